"""Training sets: their rows, and the statistics that are worked out from those or drawn in their place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data, Truth
from riskcurve.statistics import Statistics, concatenate, count_sets
from riskcurve.types import Array

RAW_CHUNK = 800_000  # numbers of raw data held at once


class Batch(NamedTuple):
    """A batch holds some training sets of one size, each of which is a choice among the rows of one table."""

    table: Data
    rows: Array  # (training sets, n)
    counts: Array | None = None  # how often each of those rows is taken, where that is not once

    @classmethod
    def end_to_end(cls, table: Data, count: int) -> "Batch":
        """Return `count` training sets whose rows follow each other in `table`."""
        return cls(table, np.arange(len(table)).reshape(count, len(table) // count))

    @classmethod
    def whole(cls, table: Data) -> "Batch":
        """Return all of `table` as one training set."""
        return cls(table, np.arange(len(table))[None], None if table.counts is None else table.counts[None])

    def observations(self) -> Iterator[Array]:
        """Yield the row of each single observation, shaped (training sets, n), for some of the sets at a time."""
        if self.counts is None:
            yield self.rows
            return
        # Counts have no order, so one is drawn. It follows from the counts, and so repeats.
        counts, first = self.counts.astype(int), 0
        shuffler = np.random.default_rng(crc32(counts.tobytes()))
        for size in chunk_sizes(len(counts), int(counts[0].sum())):
            some = slice(first, first := first + size)
            listed = np.repeat(self.rows[some].ravel(), counts[some].ravel())
            yield shuffler.permuted(listed.reshape(size, len(listed) // size), axis=1)


Summarizer = Callable[[Data, Array, Array | None], Statistics]


def no_columns(losses: Array) -> dict[str, Array]:
    """Return no further columns for the results."""
    return {}


@dataclass(frozen=True, eq=False)
class Sets:
    """Training sets come in blocks. A block has no `batches` where only the statistics were drawn or listed."""

    count: int
    summarize: Callable[[], Statistics]
    batches: Sequence[Batch] = ()
    truth: Truth | None = None  # where it is not the source's
    breakdown: Callable[[Array], dict[str, Array]] = no_columns  # more columns, from the loss on each case

    @classmethod
    def of_statistics(cls, statistics: Statistics, truth: Truth | None = None) -> "Sets":
        """Return the sets that have these statistics, without their rows."""
        return cls(count_sets(statistics), lambda: statistics, truth=truth)

    @classmethod
    def of_rows(cls, batches: Sequence[Batch], summarizer: Summarizer, truth: Truth | None = None) -> "Sets":
        """Return the sets that have these rows. `summarizer` runs only if their statistics are asked for."""
        count = sum(len(batch.rows) for batch in batches)
        return cls(count, lambda: concatenate([summarizer(*batch) for batch in batches]), batches, truth)

    @cached_property
    def statistics(self) -> Statistics:
        """Return the likelihood's sufficient statistics, with the training sets on the first axis."""
        return self.summarize()

    def __iter__(self) -> Iterator[Data]:
        """Yield each training set as a table with one row for each observation."""
        for batch in self.batches:
            table = replace(batch.table, counts=None)
            yield from (table[rows] for some in batch.observations() for rows in some)


def chunk_sizes(count: int, numbers_each: int) -> Iterator[int]:
    """Yield the size of each chunk, when `count` training sets are split so that their raw data stay small."""
    step = max(RAW_CHUNK // max(numbers_each, 1), 1)
    return (min(step, count - first) for first in range(0, count, step))
