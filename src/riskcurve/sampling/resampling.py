"""Training sets made of the rows of a table, with replacement or without."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.numerics.arrays import weigh
from riskcurve.sampling.guide import GuideTable
from riskcurve.sampling.probes import make_probe
from riskcurve.sampling.source import Probes, Source
from riskcurve.sets import Batch, Sets, chunk_sizes
from riskcurve.statistics import ContinuousStatistic, Listing, Statistics, concatenate
from riskcurve.types import Array, Growth

DRAWS_A_COUNT, LONG_TABLE = 4, 1000
MOST_LISTED = 2 * 10**7  # observations
RowChoice = tuple[Array, Array | None]  # the rows of each set, and how often each is taken


def take_every_row(counts: Array) -> RowChoice:
    """Return the choice in which each set takes every row as often as `counts` says."""
    return np.broadcast_to(np.arange(counts.shape[1]), counts.shape), counts


@dataclass(frozen=True, eq=False, kw_only=True)
class Resampling(Source):
    """Resampling draws the rows of a table with replacement, each by its weight."""

    table: Data

    def choose(self, n: int, rng: Generator, count: int) -> RowChoice:
        """Draw the rows of `count` training sets of size n."""
        if n > self._most_drawn_singly:
            return take_every_row(rng.multinomial(n, self.chances.probs, count))
        if self.data is None:  # a reweighted table, whose weights are no whole numbers
            return self._guide.indices(rng.random((count, n))), None
        return self.rows_at(rng.integers(int(self._ends[-1]), size=(count, n))), None

    def rows_at(self, places: Array) -> Array:
        """Return the row of each observation, where a row may count for several. A search is the slow way."""
        if self.table.counts is None:
            return places
        return self._rows[places] if self._ends[-1] <= MOST_LISTED else np.searchsorted(self._ends, places, "right")

    @property
    def _most_drawn_singly(self) -> int:
        """A row's count costs as much as several draws, which matters in a long table whose rows are only summed."""
        rows, only_sums = len(self.table), isinstance(self.likelihood, Family) and self.likelihood.row_width == 1
        return DRAWS_A_COUNT * rows if only_sums and rows >= LONG_TABLE else rows

    @cached_property
    def _guide(self) -> GuideTable:
        return GuideTable(self.chances.probs)

    @cached_property
    def _ends(self) -> Array:
        return self.table.weights.cumsum()

    @cached_property
    def _rows(self) -> Array:
        return np.repeat(np.arange(len(self.table), dtype=np.int32), self.table.weights.astype(int))

    def sample(self, n: int, rng: Generator) -> Data:
        """Draw one training set of size n."""
        return next(iter(self.draw(n, rng, 1, keep_rows=True)))

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        """Draw the rows of `count` training sets, in batches that fit in memory."""
        own = default_rng(rng.integers(2**63))
        for size in chunk_sizes(count, self.rows_drawn(n) * self.likelihood.row_width):
            yield Batch(self.table, *self.choose(n, own, size))

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        """Return the rows that one training set takes, which are never more than the table has."""
        return min(n, len(self.table))

    def probes(self, n: int) -> Probes | None:
        """Return the most one-sided training sets of size n."""
        if not n:
            return None
        if self.table.events is not None:  # one set in which nothing ends, and one in which all ends at once
            rows = self.ranked[np.array([[0], [self.table.events[self.ranked].argmax()]])]
            batch = Batch(self.table, rows, np.full((2, 1), float(n)))
            return Probes(Sets.of_rows([batch], self.likelihood.statistics), np.full(1, np.inf))
        return make_probe(self.likelihood, self.table, self.ranked[:1], np.full(1, float(n)))

    @cached_property
    def chances(self) -> Categorical:
        """Return the distribution of the row that one draw takes."""
        return Categorical(self.table.weights / self.table.weights.sum())

    @cached_property
    def ranked(self) -> Array:
        """Return the rows that occur, ordered so that the first ones make the most one-sided training set."""
        outcomes, weights = self.table.outcomes, self.table.weights
        keys = outcomes if outcomes.ndim == 1 else outcomes[:, 0]
        if self.likelihood.takes_inputs and self.likelihood.labels:
            keys = -np.bincount(outcomes, weights)[outcomes] * len(self.likelihood.labels) + outcomes
        order = np.argsort(keys, kind="stable") if self.table.events is None else np.lexsort((keys, self.table.events))
        return order[weights[order] > 0]


@dataclass(frozen=True, eq=False, kw_only=True)
class Population(Resampling):
    """A population is observed data that stand for the truth."""

    likelihood: Parametric
    sums_are_known: bool  # each row is one outcome, so the likelihood may know the distribution of its statistics

    def exact(self, n: int, growth: Growth) -> Listing | ContinuousStatistic | None:
        """Return the distribution of the statistics, where the likelihood can list it."""
        if not self.sums_are_known:
            return None
        return self.likelihood.enumerate(self.truth.outcome, n, growth == "quadratic")


@dataclass(frozen=True, eq=False, kw_only=True)
class Pool(Resampling):
    """A pool gives its rows without replacement, and what is learnt from them is scored on test rows."""

    with_replacement = False

    def choose(self, n: int, rng: Generator, count: int) -> RowChoice:
        """Draw the rows of `count` training sets, none of which takes an observation twice."""
        if n > len(self.table):
            return take_every_row(rng.multivariate_hypergeometric(self.table.weights.astype(np.int64), n, count))
        places = np.array([rng.choice(self.table.size, n, replace=False) for _ in range(count)])
        return self.rows_at(places), None

    def only_set(self, n: int) -> Sets | None:
        """Return the whole pool or the empty set, if n is the size of either."""
        if n == self.pool_size:
            return self.whole
        return None if n else self.draw(0, default_rng(0), 1, keep_rows=True)

    def probes(self, n: int) -> Probes | None:
        """Return the most one-sided training set that the pool can give."""
        weights = self.table.weights[self.ranked]
        counts = np.clip(n - (weights.cumsum() - weights), 0, weights)
        return make_probe(self.likelihood, self.table, self.ranked[counts > 0], counts[counts > 0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Sentences(Pool):
    """A pool of sentences has tokens for rows, and gives them a sentence at a time."""

    sentences: Array  # of each token
    words: Array  # of each token
    test_words: Array  # -1 where the pool does not have the word

    @property
    def pool_size(self) -> int:
        """Return the number of sentences that `all` stands for."""
        return self.all_means or self._sentence_count

    @property
    def _sentence_count(self) -> int:
        return int(self.sentences[-1]) + 1

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        """Draw `count` training sets of n sentences."""
        chosen = [np.flatnonzero(rng.permutation(self._sentence_count)[self.sentences] < n) for _ in range(count)]
        return self._sets(
            chosen,
            lambda: concatenate([self.likelihood.statistics(self.table, *self._padded(rows, n)) for rows in chosen]),
        )

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        """Return about how many tokens n sentences have."""
        return n * len(self.table) // self._sentence_count

    def probes(self, n: int) -> Probes | None:
        """Return the sentences that leave out the rarest tag."""
        counts = np.bincount(self.table.outcomes, minlength=len(self.likelihood.labels))
        tested = np.unique(self.truth.outcome.nodes()[0])
        has_it = np.bincount(self.sentences, self.table.outcomes == tested[counts[tested].argmin()])
        rows = np.flatnonzero(np.isin(self.sentences, np.argsort(has_it, kind="stable")[:n]))
        return make_probe(self.likelihood, self.table, rows)

    @cached_property
    def whole(self) -> Sets:
        """Return all the sentences as one training set."""
        return self._sets([np.arange(len(self.table))], lambda: self.likelihood.statistics_of(self.table))

    def _sets(self, chosen: list[Array], summarize: Callable[[], Statistics]) -> Sets:
        batches, known = [Batch(self.table, rows[None]) for rows in chosen], np.array([*map(self._known, chosen)])
        return Sets(len(chosen), summarize, batches, breakdown=partial(self._by_familiarity, known))

    def _by_familiarity(self, known: Array, losses: Array) -> dict[str, Array]:
        """Return the risk on the test words that each training set holds, and on the others."""
        parts = {"risk_known": known * self.truth.weights, "risk_unknown": ~known * self.truth.weights}
        means = {name: weigh(part, losses).sum(axis=1) / part.sum(axis=1) for name, part in parts.items()}
        return means | {"unknown_share": parts["risk_unknown"].sum(axis=1)}

    def _padded(self, rows: Array, n: int) -> RowChoice:
        """Statistics that keep their rows must all have as many, so the spare ones weigh nothing."""
        if self.likelihood.row_width == 1:
            return rows[None], None
        most = np.sort(np.bincount(self.sentences))[self._sentence_count - n :].sum()
        return np.pad(rows, (0, most - len(rows)))[None], (np.arange(most) < len(rows))[None].astype(float)

    def _known(self, rows: Array) -> Array:
        return (np.bincount(self.words[rows], minlength=self.words.max() + 2) > 0)[self.test_words]
