"""A language model's text or word counts, and pairs of a typed and an intended word. n counts tokens."""

import re
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.noisy_channel import NoisyChannelLikelihood
from riskcurve.priors.base import Prior
from riskcurve.reading import missing
from riskcurve.reading.column import Column
from riskcurve.reading.corpus import Corpus
from riskcurve.reading.numbers import Notation
from riskcurve.reading.outcomes import Observations
from riskcurve.reading.rows import FileRows
from riskcurve.reading.table import RawTable, TableLayout, read_table
from riskcurve.reading.words import lower_case
from riskcurve.sampling import observed
from riskcurve.sampling.source import Queries, Source, sizes_up_to
from riskcurve.types import Array

TABLE_SUFFIX = re.compile(r"\.(csv|tsv|xlsx?|ods|parquet)(\.gz)?$", re.I)


class WordPairs(NamedTuple):
    """Word pairs are the typed and the intended words of a file, with notes on how it was read and its hash."""

    typed: Column
    intended: Column
    notes: list[str]
    digest: str


@dataclass(frozen=True)
class Misspellings(Dataset):
    """This dataset learns words from a user's corpus, and tests a spelling corrector on typed and intended words."""

    path: str | None = None
    test: str | None = None
    encoding: str | None = None
    outcomes, default_likelihood, observed = (Outcome.WORD,), "noisy_channel", True

    def paths(self) -> tuple[str, str]:
        """Return the paths of the corpus and of the test pairs, which must both be given."""
        if self.path is None or self.test is None:
            raise InputError(
                "dataset=misspellings needs dataset.path (a text, or a word,count table) and dataset.test "
                "(a typed,intended table)."
            )
        return self.path, self.test

    @cached_property
    def corpus(self) -> Corpus:
        """The word counts come from a text, or from a table of words and counts."""
        path = self.paths()[0]
        if not TABLE_SUFFIX.search(path):
            return Corpus.read(path, "dataset.path", self.encoding)
        raw = read_table(path, "dataset.path", ["word", "count"], TableLayout(encoding=self.encoding, footer=False))
        rows = _rows_with(raw, "word")
        words = rows.columns["word"].map(lower_case)
        times = Observations([rows.columns["count"]], rows.notation).data(Outcome.COUNT, [], None)
        counts = np.bincount(words.codes, times.outcomes).astype(int).tolist()
        return Corpus(raw.name, Counter(dict(zip(words.texts, counts, strict=True))), raw.digest, rows.notes)

    @cached_property
    def pairs(self) -> WordPairs:
        """The pairs come from the test file, and are in lower case."""
        layout = TableLayout(encoding=self.encoding, footer=False)
        raw = read_table(self.paths()[1], "dataset.test", ["typed", "intended"], layout)
        rows = _rows_with(raw, "typed")
        typed, intended = (rows.columns[name].map(lower_case) for name in ("typed", "intended"))
        return WordPairs(typed, intended, list(rows.notes), raw.digest)

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        labels, (typed, intended, notes, digest) = self.corpus.commonest_first(), self.pairs
        data = self.corpus.data(labels)
        model = likelihood.bind(observed.schema_of(likelihood, data, labels))
        assert isinstance(model, NoisyChannelLikelihood)
        candidates = model.candidates(typed.texts)[typed.codes]
        words, meant = np.array(typed.cells()), np.array(intended.cells())
        slots = candidates.words.shape[1]
        matches = (candidates.words == intended.indices(labels)[:, None]) & (candidates.words >= 0)
        otherwise = np.where(words == meant, slots - 2, slots - 1)  # the slots of the typed word and of any other
        answers = np.where(matches.any(axis=1), matches.argmax(axis=1), otherwise)
        if not (known := np.flatnonzero(meant != "")).size:
            raise InputError("No row of dataset.test has an intended word, so nothing can be scored.")

        def chosen_words(choices: Array) -> list[str]:
            chosen = candidates.words[np.arange(len(words)), choices]
            return np.where(chosen >= 0, np.array(labels)[chosen], words).tolist()

        absent = np.sum(intended.indices(labels)[known] < 0)
        return observed.open_pool(
            model,
            data,
            observed.make_test_truth(Outcome.WORD, Data(answers, candidates)[known], slots),
            self.corpus.name,
            sizes=sizes_up_to(data.size, max(data.size // 1000, 10), 8),
            replications=20,
            queries=Queries(
                candidates,
                {"row": typed.rows.tolist(), "typed": words.tolist(), "actual": meant.tolist()},
                chosen_words,
            ),
            notes=[
                *self.corpus.notes,
                *notes,
                f"The vocabulary has {len(labels):,} words. "
                f"In {absent:,} of the {len(known):,} pairs it lacks the intended one.",
            ],
            hashes={"dataset.path": self.corpus.digest, "dataset.test": digest},
        )


def _rows_with(raw: RawTable, name: str) -> FileRows:
    """Return the rows in which that column is not empty."""
    notation = Notation(likely=raw.likely_decimal)
    gaps = {name: missing.find_gaps(raw.columns[name], [], notation)}
    return FileRows(raw.name, raw.columns, notation, gaps, raw.notes).complete([name])


class MisspellingsSample(Misspellings):
    """This dataset is a short text and misspellings of its words, both written for this package."""

    def paths(self) -> tuple[str, str]:
        folder = files("riskcurve").joinpath("samples")
        return self.path or str(folder.joinpath("story.txt")), self.test or str(folder.joinpath("misspellings.csv"))
