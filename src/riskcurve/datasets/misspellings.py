"""A language model's text or word counts, and pairs of a typed and an intended word. n counts tokens."""

import re
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.text import Corpus
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.noisy_channel import NoisyChannelLikelihood
from riskcurve.priors.base import Prior
from riskcurve.reading import missing
from riskcurve.reading.column import Column
from riskcurve.reading.numbers import Notation
from riskcurve.reading.outcomes import Observations
from riskcurve.reading.rows import FileRows
from riskcurve.reading.table import Layout, RawTable, read_table
from riskcurve.reading.words import lower_case
from riskcurve.sampling import observed
from riskcurve.sampling.source import Queries, Source, sizes_up_to
from riskcurve.types import Array

TABLE_SUFFIX = re.compile(r"\.(csv|tsv|xlsx?|ods|parquet)(\.gz)?$", re.I)


@dataclass(frozen=True)
class Misspellings(Dataset):
    """A user's corpus to learn words from, with typed and intended words to test a spelling corrector on."""

    path: str | None = None
    test: str | None = None
    encoding: str | None = None
    outcomes, default_likelihood, observed = (Outcome.WORD,), "noisy_channel", True

    def places(self) -> tuple[str, str]:
        """Return the paths of the corpus and of the test pairs, which must both be given."""
        if self.path is None or self.test is None:
            raise InputError(
                "dataset=misspellings needs dataset.path (a text, or a word,count table) and dataset.test "
                "(a typed,intended table)."
            )
        return self.path, self.test

    @cached_property
    def corpus(self) -> Corpus:
        """The word counts, from a text or from a table of words and counts."""
        path = self.places()[0]
        if not TABLE_SUFFIX.search(path):
            return Corpus.read(path, "dataset.path", self.encoding)
        sheet = read_table(path, "dataset.path", ["word", "count"], Layout(encoding=self.encoding, footer=False))
        rows = _rows_with(sheet, "word")
        words = rows.columns["word"].map(lower_case)
        times = Observations([rows.columns["count"]], rows.notation).data(Outcome.COUNT, [], None)
        counts = np.bincount(words.codes, times.outcomes).astype(int).tolist()
        return Corpus(sheet.name, Counter(dict(zip(words.texts, counts, strict=True))), sheet.digest, rows.notes)

    @cached_property
    def pairs(self) -> tuple[Column, Column, list[str], str]:
        """The typed and the intended words of the test file, with notes on how it was read and its hash."""
        layout = Layout(encoding=self.encoding, footer=False)
        sheet = read_table(self.places()[1], "dataset.test", ["typed", "intended"], layout)
        rows = _rows_with(sheet, "typed")
        typed, intended = (rows.columns[name].map(lower_case) for name in ("typed", "intended"))
        return typed, intended, list(rows.notes), sheet.digest

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        labels, (typed, intended, notes, digest) = self.corpus.commonest_first(), self.pairs
        data = self.corpus.data(labels)
        model = likelihood.bind(observed.schema_of(likelihood, data, labels))
        assert isinstance(model, NoisyChannelLikelihood)
        candidates = model.candidates(typed.texts)[typed.codes]
        words, meant = np.array(typed.cells()), np.array(intended.cells())
        slots = candidates.words.shape[1]
        matches = (candidates.words == intended.indices(labels)[:, None]) & (candidates.words >= 0)
        answers = np.where(matches.any(axis=1), matches.argmax(axis=1), slots - 1 - (words == meant))
        if not (known := np.flatnonzero(meant != "")).size:
            raise InputError("No row of dataset.test has an intended word, so nothing can be scored.")

        def names(choices: Array) -> list[str]:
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
                candidates, {"row": typed.rows.tolist(), "typed": words.tolist(), "actual": meant.tolist()}, names
            ),
            notes=[
                *self.corpus.notes,
                *notes,
                f"The vocabulary has {len(labels):,} words. "
                f"In {absent:,} of the {len(known):,} pairs it lacks the intended one.",
            ],
            hashes={"dataset.path": self.corpus.digest, "dataset.test": digest},
        )


def _rows_with(sheet: RawTable, name: str) -> FileRows:
    """Return the rows in which that column is not empty."""
    notation = Notation(likely=sheet.likely_decimal)
    gaps = {name: missing.find_gaps(sheet.columns[name], [], notation)}
    return FileRows(sheet.name, sheet.columns, notation, gaps, sheet.notes).complete([name])


class MisspellingsSample(Misspellings):
    """A short text and misspellings of its words, both written for this package."""

    def places(self) -> tuple[str, str]:
        folder = files("riskcurve").joinpath("samples")
        return self.path or str(folder.joinpath("story.txt")), self.test or str(folder.joinpath("misspellings.csv"))
