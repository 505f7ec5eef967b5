"""A text, or a folder of texts, as a bag of words or of characters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.paths import expand_user
from riskcurve.priors.base import Prior
from riskcurve.reading.files import File, decoding_notes
from riskcurve.reading.outcomes import UNKNOWN
from riskcurve.reading.words import count_words
from riskcurve.sampling import observed
from riskcurve.sampling.source import Source, sizes_up_to


class Corpus(NamedTuple):
    """The counts of a text's words or characters, with notes on how it was read."""

    name: str
    counts: Counter[str]
    digest: str
    notes: Sequence[str] = ()

    @classmethod
    def read(cls, path: str, key: str, encoding: str | None, unit: str = "word") -> "Corpus":
        """Count the units of a file, or of all the files in and below a folder."""
        place, counts, digest = expand_user(path), Counter[str](), sha256()
        western, replacements = [], Counter[str]()
        try:
            paths = sorted(_files_in(place, set())) if place.is_dir() else [place]
        except OSError as error:
            raise InputError(f"{key}: cannot read {error.filename}: {error.strerror}.") from None
        for each in paths:
            file = File.at(each, key)
            digest.update(file.content)
            decoded = file.unpack().decode(encoding)
            counts.update(count_words(decoded.text) if unit == "word" else decoded.text)
            replacements[file.name] += decoded.replacements
            if decoded.assumed_western:
                western.append(file.name)
        if not counts:
            raise InputError(f"{key}: {place} has no words.")
        return cls(place.name, counts, digest.hexdigest(), decoding_notes(western, replacements))

    def commonest_first(self) -> list[str]:
        """Return the units from the commonest to the rarest. Those that tie are in sorted order."""
        return sorted(sorted(self.counts), key=self.counts.__getitem__, reverse=True)

    def data(self, labels: list[str]) -> Data:
        """Return the counts as data over these labels. Whatever is not among the labels counts as the last."""
        counts = np.array([self.counts[label] for label in labels], float)
        counts[-1] += self.counts.total() - counts.sum()
        return Data(np.arange(len(labels)), None, counts)


def _files_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files that are neither hidden nor empty. Links are followed, but no folder is entered twice."""
    seen.add(real := folder.resolve())
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir():
            if path.resolve() not in seen and path.resolve() not in real.parents:
                yield from _files_in(path, seen)
        elif path.is_file() and path.stat().st_size:
            yield path


@dataclass(frozen=True)
class Text(Dataset):
    """A user's text, with another to test on if there is one."""

    path: str | None = None
    unit: Literal["word", "char"] = "word"
    test: str | None = None
    encoding: str | None = None
    outcomes, default_likelihood, observed = (Outcome.LABEL,), "categorical", True

    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        """The training text and any test text, by the key that names each."""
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
