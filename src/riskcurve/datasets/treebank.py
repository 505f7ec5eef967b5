"""Tagged sentences. n counts sentences."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data, Features
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.reading.column import Column
from riskcurve.reading.conllu import Tokens, read_conllu
from riskcurve.reading.contexts import context
from riskcurve.reading.files import File
from riskcurve.sampling import observed
from riskcurve.sampling.resampling import Sentences
from riskcurve.sampling.source import Queries, Source, sizes_up_to
from riskcurve.types import Share

UNTAGGED = "_"
DEFAULT_CONTEXTS = ("word", "suffix3", "shape", "previous_lower", "next_lower")


@dataclass(frozen=True)
class Treebank(Dataset):
    path: str | None = None
    tag: Literal["upos", "xpos"] = "upos"
    test: str | None = None
    test_share: Share = 0.25
    encoding: str | None = None
    outcomes, has_inputs, default_likelihood, observed = (Outcome.LABEL,), (True,), "backoff_tagger", True

    @cached_property
    def banks(self) -> dict[str, tuple[Tokens, str]]:
        """The tokens of each file, and its hash."""
        if self.path is None:
            raise InputError("dataset=treebank needs a CoNLL-U file: add dataset.path=FILE.")
        paths = {"dataset.path": self.path, "dataset.test": self.test}
        found = {key: File.at(path, key) for key, path in paths.items() if path}
        return {key: (read_conllu(f.name, f.text(self.encoding), self.tag), f.digest) for key, f in found.items()}

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        train, test = self._split(seed)
        for tokens in (train, test):
            tokens.tags.refuse(
                tokens.tags.where(UNTAGGED.__eq__), "is no tag. Tag every word, or try another dataset.tag."
            )
        labels = sorted({*train.tags.texts, *test.tags.texts})
        names = getattr(likelihood, "contexts", None)
        seen = {name: context(train, name) for name in (DEFAULT_CONTEXTS if names is None else names)}
        levels = {name: column.texts for name, column in seen.items()}
        codes = (
            [column.codes for column in seen.values()],
            [context(test, name).indices(levels[name]) for name in seen],
        )
        data, cases = (
            Data(
                part.tags.indices(labels),
                Features.of_levels(np.array(found, int).reshape(-1, len(part.tags)).T, levels),
            )
            for part, found in zip((train, test), codes, strict=True)
        )
        model, count = (likelihood.bind(observed.schema_of(likelihood, data, labels)), int(train.sentences[-1]) + 1)
        shown = {"row": test.words.rows.tolist(), "word": test.words.cells(), "actual": test.tags.cells()}
        return Sentences(
            likelihood=model,
            table=data,
            data=data,
            truth=observed.held_out(Outcome.LABEL, cases, len(labels), test.sentences),
            sentences=train.sentences,
            words=train.words.codes,
            test_words=test.words.indices(train.words.texts),
            text=(
                f"without replacement from the {count:,} sentences of {train.words.source}, "
                f"and scored on {len(cases):,} test words"
            ),
            sizes=sizes_up_to(count, 10 if count > 1000 else 1, 7),
            replications=observed.rounded_replications(2e6 / (len(cases) * len(labels) + model.width))
            if model.cost == 1
            else 3,
            queries=Queries(cases.inputs, shown),
            notes=[
                f"The pool has {len(data):,} words in {count:,} sentences, with {len(labels)} tags. n counts sentences."
            ],
            hashes={key: digest for key, (_, digest) in self.banks.items() if digest},
        )

    def _split(self, seed: int) -> tuple[Tokens, Tokens]:
        train = self.banks["dataset.path"][0]
        if self.test:
            return train, self.banks["dataset.test"][0]
        aside = observed.set_aside(np.zeros(train.sentences[-1] + 1, int), self.test_share, seed)
        return train.within(np.flatnonzero(~aside)), train.within(np.flatnonzero(aside))


class TaggedSample(Treebank):
    """A few sentences written for this package, and model-labelled."""

    @cached_property
    def banks(self) -> dict[str, tuple[Tokens, str]]:
        lines = files("riskcurve").joinpath("samples/tagged.txt").read_text("utf-8").splitlines()
        tokens = [(*token.rsplit("/", 1), i) for i, line in enumerate(lines) for token in line.split()]
        words, tags, sentences = zip(*tokens, strict=True)
        name = "the built-in sample (model-labelled)"
        return {
            "dataset.path": (
                Tokens(Column.of("form", name, words), Column.of("upos", name, tags), np.array(sentences)),
                "",
            )
        }
