"""What every source of training sets provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from riskcurve.batches import Batch
from riskcurve.caching import cached_property
from riskcurve.data import Data, Truth
from riskcurve.likelihoods.base import Likelihood
from riskcurve.statistics import Continuum, Listing, Statistics
from riskcurve.types import Array, Growth, Table

SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
RAW_CHUNK = 800_000  # numbers of raw data held at once


class Sets(NamedTuple):
    """A batch of training sets."""

    statistics: Statistics
    samples: Callable[[], Iterator[Array]] | None = None
    truth: Truth | None = None  # where it is not the source's
    known: Array | None = None  # whether each set has seen the word of each case
    batches: Callable[[], Iterator[Batch]] | None = None


class Probes(NamedTuple):
    """Pairs of extreme training sets, which show an infinite risk that no simulation would.

    `rarity` is the log of how much rarer the second of each pair is. It is infinite for a pair of
    sets that have a positive chance of their own.
    """

    sets: Sets
    rarity: Array


class Queries(NamedTuple):
    """The test rows that get a prediction, whether their outcome is known or not."""

    inputs: Any
    columns: Table  # what identifies each row, and its `actual` outcome
    names: Callable[[Array], list[str]] | None = None  # of each row's choice, where rows differ in theirs


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(ABC):
    likelihood: Likelihood  # bound to these data
    truth: Truth
    text: str  # completes "Training sets were drawn ..."
    sizes: Sequence[int] = SIZES
    replications: int = 10_000
    data: Data | None = None  # the observed training pool
    queries: Queries | None = None
    notes: Sequence[str] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)
    folds: Sequence["Source"] = ()  # where the risk is cross-validated: each training part, with its own test rows
    all_means: int | None = None  # the size that `all` stands for, where training parts differ a little in theirs
    rows_read: str = ""  # a digest of the file's rows that were used
    finer_truth: Truth | None = None  # so many cases that the floor is exact; too many to score each training set on
    no_verdict: str = ""  # why the risks cannot rank the estimators

    with_replacement: ClassVar[bool] = True

    @abstractmethod
    def draw(self, n: int, rng: Generator, count: int, raw: bool = False) -> Sets:
        """`raw` asks for samples also where that changes how the statistics are drawn."""

    def rows_drawn(self, n: int, raw: bool = False) -> int:
        """The rows that one training set takes to draw; 0 where its statistics are drawn directly."""
        return n

    def exact(self, n: int, growth: Growth) -> Listing | Continuum | None:
        return None

    def only_set(self, n: int) -> Sets | None:
        """The training set of size n, where there is but one."""
        return None

    def category_draws(self, n: int) -> int | None:
        """The independent draws of a label that make a training set, where that is what it is."""
        return None

    def probes(self, n: int) -> Probes | None:
        return None

    def example(self, n: int, rng: Generator) -> Data | None:
        """One training set, for a figure."""
        samples = self.draw(n, rng, 1, raw=True).samples
        return Data(next(samples())) if samples else None

    @property
    def pool_size(self) -> int | None:
        """What `all` means among the sample sizes."""
        return None if self.data is None else self.all_means or self.data.size

    @property
    def test_size(self) -> float:
        """The number of test rows; 0 where the truth is a distribution."""
        return 0.0 if self.truth.test_rows is None else float(self.truth.test_rows.sum())

    @cached_property
    def whole(self) -> Sets:
        """The pool, as one training set."""
        data = self.data
        assert data is not None
        return Sets(
            self.likelihood.statistics_of(data),
            lambda: iter([repeated(data.outcomes, data.weights)]),
            batches=lambda: iter([Batch(data, np.arange(len(data))[None], data.weights[None])]),
        )

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """Small results that the cells of a sweep share."""
        return {}


def chunks(count: int, numbers_each: int) -> Iterator[int]:
    """Splits `count` training sets into batches whose raw data stay small."""
    step = max(RAW_CHUNK // max(numbers_each, 1), 1)
    return (min(step, count - first) for first in range(0, count, step))


def repeated(outcomes: Array, counts: Array) -> Array:
    return np.repeat(outcomes, counts.astype(int), axis=0)


def sizes_up_to(largest: int, smallest: int = 1, most: int = 12) -> list[int]:
    """Round numbers, evenly spread on a log scale, and `largest` itself."""
    for steps in ((1, 2, 5), (1, 3), (1,)):
        rounded = (step * 10**power for power in range(13) for step in steps)
        sizes = [size for size in rounded if smallest <= size < 0.8 * largest]
        if len(sizes) < most:
            break
    return [*sizes, largest]
