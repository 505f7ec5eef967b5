"""A text, or a folder of texts, as a bag of words or of characters."""

from dataclasses import dataclass
from typing import Literal

from riskcurve.caching import cached_property
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.reading.corpus import Corpus
from riskcurve.reading.labels import UNKNOWN
from riskcurve.sampling import observed
from riskcurve.sampling.source import Source, sizes_up_to


@dataclass(frozen=True)
class Text(Dataset):
    """This dataset is a user's text, with another to test on if there is one."""

    path: str | None = None
    unit: Literal["word", "char"] = "word"
    test: str | None = None
    encoding: str | None = None
    outcomes, default_likelihood, observed = (Outcome.LABEL,), "categorical", True

    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        """The training text and any test text stand under the key that names each."""
        if self.path is None:
            raise InputError("dataset=text needs a file or a folder: add dataset.path=FILE.")
        paths = {"dataset.path": self.path, "dataset.test": self.test}
        return {key: Corpus.read(path, key, self.encoding, self.unit) for key, path in paths.items() if path}

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        train, test = self.corpora["dataset.path"], self.corpora.get("dataset.test")
        labels = train.commonest_first()
        if test:
            labels.append(UNKNOWN)
        data, hashes = train.data(labels), {key: corpus.digest for key, corpus in self.corpora.items()}
        notes = [f"Read {data.size:,} {self.unit}s of {len(train.counts):,} types from {train.name}."]
        notes += [note for corpus in self.corpora.values() for note in corpus.notes]
        if test is None:
            return observed.open_population(likelihood, data, labels, train.name, notes=notes, hashes=hashes)
        cases = test.data(labels)
        notes.append(
            f"{cases.weights[-1]:,.0f} of the {cases.size:,} in {test.name} are of other types, and count as {UNKNOWN}."
        )
        model = likelihood.bind(observed.schema_of(likelihood, data, labels))
        truth = observed.make_test_truth(Outcome.LABEL, cases, len(labels))
        sizes = sizes_up_to(data.size, min(100, data.size // 10), 9)
        return observed.open_pool(model, data, truth, train.name, notes=notes, hashes=hashes, sizes=sizes)
