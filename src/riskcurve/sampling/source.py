"""What every source of training sets provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypedDict

from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Data, Inputs, Truth
from riskcurve.likelihoods.base import Likelihood
from riskcurve.sets import Batch, Sets
from riskcurve.statistics import ContinuousStatistic, Listing, concatenate
from riskcurve.types import Array, Growth, Table

SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


class Probes(NamedTuple):
    """Probes are pairs of extreme training sets, which show an infinite risk that no simulation would.

    `rarity` is the log of how much rarer the second of each pair is. It is infinite for a pair of
    sets that have a positive chance of their own.
    """

    sets: Sets
    rarity: Array


class Queries(NamedTuple):
    """Queries are the test rows that get a prediction, whether their outcome is known or not."""

    inputs: Inputs
    columns: Table  # what identifies each row, and its `actual` outcome
    names: Callable[[Array], list[str]] | None = None  # of each row's choice, where rows differ in theirs


class Details(TypedDict, total=False):
    """These are the fields of a source that a dataset may set as it opens one."""

    sizes: Sequence[int]
    replications: int
    rows_of_trials: Data | None
    queries: Queries | None
    notes: Sequence[str]
    hashes: Mapping[str, str]
    rows_read: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(ABC):
    """A source is a dataset opened for a likelihood. It gives training sets, and the truth to score them against."""

    likelihood: Likelihood  # bound to these data
    truth: Truth
    text: str  # completes "Training sets were drawn ..."
    sizes: Sequence[int] = SIZES
    replications: int = 10_000
    data: Data | None = None  # the observed training pool
    rows_of_trials: Data | None = None  # the file's own rows, where `data` holds their single trials
    queries: Queries | None = None
    notes: Sequence[str] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)
    folds: Sequence["Source"] = ()  # where the risk is cross-validated: each training part, with its own test rows
    clusters: Array | None = None  # rows of `data` with the same number are not independent
    all_means: int | None = None  # the size that `all` stands for, where training parts differ a little in theirs
    as_in_file: int | None = None  # the n at which each group has the size that it has in the file
    rows_read: str = ""  # a digest of the file's rows that were used
    finer_truth: Truth | None = None  # so many cases that the floor is exact; too many to score each training set on
    no_verdict: str = ""  # why the risks cannot rank the estimators

    with_replacement: ClassVar[bool] = True
    pool_is_luck: ClassVar[bool] = True  # whether the risks speak of other pools too, and not just of `data`
    runs_users_code: ClassVar[bool] = False  # which may be slow, and unsafe in threads

    @abstractmethod
    def sample(self, n: int, rng: Generator) -> Data:
        """Draw one training set of size n. This is a source's one duty; the rest only makes it faster or exact."""

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        """Draw the rows of `count` training sets."""
        return (Batch.whole(self.sample(n, rng)) for _ in range(count))

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        """Draw `count` training sets. Unless their rows are to be kept, a source may draw the statistics alone."""
        batches = self.batches(n, rng, count)
        if keep_rows:
            return Sets.of_rows(list(batches), self.likelihood.statistics)
        return Sets.of_statistics(concatenate([self.likelihood.statistics(*batch) for batch in batches]))

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        """Return the rows that one training set takes to draw; 0 where its statistics are drawn directly."""
        return n

    def exact(self, n: int, growth: Growth) -> Listing | ContinuousStatistic | None:
        """Return the distribution of the statistics, as far as a function of that growth can tell, if it is known."""
        return None

    def only_set(self, n: int) -> Sets | None:
        """Return the training set of size n, where there is but one."""
        return None

    def category_draws(self, n: int) -> int | None:
        """Return how many independent draws of a label make a training set, or None if it is anything else."""
        return None

    def probes(self, n: int) -> Probes | None:
        """Return extreme training sets of size n, which show an infinite risk that no simulation would."""
        return None

    def keeping_apart(self, sizes: Collection[int]) -> "Source":
        """Return this source such that `all` is taken for none of these sizes, unless it means the same."""
        return self

    @property
    def pool_size(self) -> int | None:
        """Return what `all` means among the sample sizes."""
        return None if self.data is None else self.as_in_file or self.all_means or self.data.size

    @property
    def test_size(self) -> float:
        """Return the number of test rows; 0 where the truth is a distribution."""
        return 0.0 if self.truth.test_rows is None else float(self.truth.test_rows.sum())

    @cached_property
    def whole(self) -> Sets:
        """Return the pool, as one training set."""
        data = self.data
        assert data is not None
        return Sets(1, lambda: self.likelihood.statistics_of(data), [Batch.whole(data)])

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """Return the cache of small results that the cells of a sweep share."""
        return {}


def sizes_up_to(largest: int, smallest: int = 1, most: int = 12) -> list[int]:
    """Return round numbers, evenly spread on a log scale, and `largest` itself."""
    for steps in ((1, 2, 5), (1, 3), (1,)):
        rounded = (step * 10**power for power in range(13) for step in steps)
        sizes = [size for size in rounded if smallest <= size < 0.8 * largest]
        if len(sizes) < most:
            break
    return [*sizes, largest]
