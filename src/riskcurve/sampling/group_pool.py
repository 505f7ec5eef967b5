"""The groups of a file as a pool to draw from without replacement, where later rows score the estimators."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.data import Data, Truth
from riskcurve.distributions import Point
from riskcurve.likelihoods.grouped import GroupCases
from riskcurve.numerics.arrays import unique_rows
from riskcurve.sampling.file_groups import FileGroups, expand_counts
from riskcurve.sampling.source import Probes
from riskcurve.sets import Batch, Sets, chunk_sizes
from riskcurve.types import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupPool(FileGroups):
    """A training set takes n of each group's rows, or all where the group has fewer."""

    with_replacement = False
    pool_is_luck = False  # the estimates to publish come from these very rows, and only the later ones are a sample

    def only_set(self, n: int) -> Sets | None:
        if n == self.as_in_file:
            return self.whole
        return None if n else self.draw(0, default_rng(0), 1, keep_rows=True)

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        for size in chunk_sizes(count, self.rows_drawn(n)):
            yield self._at_random(self._taken(n), rng, size)

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return self.data.size

    def probes(self, n: int) -> Probes | None:
        """Return the training sets with the lowest and with the highest outcomes in every group."""
        sets = Sets.of_rows([self._extremes(self._taken(n))], self.likelihood.statistics)
        return Probes(sets, np.full(1, np.inf))

    def _taken(self, n: int) -> Array:
        return self.file_sizes if n == self.as_in_file else np.minimum(self.file_sizes, n)

    def _at_random(self, taken: Array, rng: Generator, count: int) -> Batch:
        return self._first(taken, rng.random((count, len(self._rows))))

    def _extremes(self, taken: Array) -> Batch:
        return self._first(taken, np.array([self._rows.outcomes, -self._rows.outcomes]))

    def _first(self, taken: Array, keys: Array) -> Batch:
        """Return a training set for each row of `keys`, with those rows of each group whose keys are lowest."""
        groups = self._rows.groups
        assert groups is not None
        in_order = np.sort(groups)
        rank = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
        ordered = np.lexsort((keys, np.broadcast_to(groups, keys.shape)))
        return Batch(self._rows, ordered[:, rank < taken[in_order]])

    @cached_property
    def _rows(self) -> Data:
        return expand_counts(self.data)


class TrialPool(GroupPool):
    """A pool of successes and failures draws each group's rows as counts."""

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return 2 * self.likelihood.width

    def _at_random(self, taken: Array, rng: Generator, count: int) -> Batch:
        trials, successes = (part[0].astype(int) for part in self.whole.statistics)
        drawn = rng.hypergeometric(successes, trials - successes, taken.astype(int), (count, len(taken)))
        return self._with_successes(taken, drawn)

    def _extremes(self, taken: Array) -> Batch:
        trials, successes = (part[0] for part in self.whole.statistics)
        fewest, most = np.maximum(taken - (trials - successes), 0), np.minimum(taken, successes)
        return self._with_successes(taken, np.array([fewest, most]))

    def _with_successes(self, taken: Array, successes: Array) -> Batch:
        count, width = successes.shape
        table = Data(np.arange(2).repeat(width), groups=np.tile(np.arange(width), 2))
        return Batch(table, np.tile(np.arange(2 * width), (count, 1)), np.hstack([taken - successes, successes]))


class ExposurePool(GroupPool):
    """A pool of events draws part of each group's exposure, which holds each event with a chance that is its share."""

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return self.likelihood.width

    def _at_random(self, taken: Array, rng: Generator, count: int) -> Batch:
        events = self.whole.statistics.total[0].astype(int)
        return self._with_events(taken, rng.binomial(events, taken / self.file_sizes, (count, len(taken))))

    def _extremes(self, taken: Array) -> Batch:
        events = self.whole.statistics.total[0]
        fewest, most = np.where(taken < self.file_sizes, 0, events), np.where(taken > 0, events, 0)
        return self._with_events(taken, np.array([fewest, most]))

    def _with_events(self, taken: Array, events: Array) -> Batch:
        count, width = events.shape
        table = Data(events.ravel(), sizes=np.tile(taken, count), groups=np.tile(np.arange(width), count))
        return Batch.end_to_end(table, count)


def merge_within_groups(data: Data) -> Data:
    """Return equal rows of a group as one, with their count. Rows that never occur are left out."""
    assert data.groups is not None
    parts = [data.outcomes, data.groups] if data.sizes is None else [data.sizes, data.outcomes, data.groups]
    first, back = unique_rows(parts)
    counts = np.bincount(back, data.weights).astype(data.weights.dtype)
    return replace(data[first], counts=counts)[counts > 0]


def make_later_truth(cases: Data) -> Truth:
    """Return test rows as cases, weighted so that each group counts the same."""
    assert cases.groups is not None
    in_group = np.bincount(cases.groups, cases.weights)
    return Truth(
        Point(cases.outcomes),
        inputs=GroupCases(cases.groups, cases.sizes),
        weights=cases.weights / in_group[cases.groups] / np.count_nonzero(in_group),
        observed=True,
        has_density=False,
        test_rows=cases.weights,
    )
