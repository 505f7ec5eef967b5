"""The ways of weighting training sets. Each part gives summaries; parts of the same rows add up."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import ceil
from typing import ClassVar

import numpy as np

from riskcurve.estimators.base import Estimator, Reads
from riskcurve.risk.by_category import summarize_by_category
from riskcurve.risk.cell import Cell
from riskcurve.risk.moments import Segments
from riskcurve.risk.quadrature import normal_nodes
from riskcurve.risk.scoring import Scored, score, score_distinct
from riskcurve.risk.stacking import stack_priors
from riskcurve.risk.summary import Summary, list_replications, summarize
from riskcurve.sets import Sets
from riskcurve.statistics import ContinuousStatistic, Listing, Statistics, concatenate, take
from riskcurve.types import Array, Growth

Summaries = dict[str, Summary]  # by estimator

LARGEST_BLOCK = 16_384
BLOCK_NUMBERS = 2**19  # held at once for a block
BLOCK_WORK = 2**23  # numbers of raw data behind a block
SHARES = 8  # the fewest blocks for users' code, which may be slow, so that workers can share it out
TRIAL_PART = 16  # its first block is so many times smaller, and soon shows its pace


def merge_summaries(first: Summaries, second: Summaries) -> Summaries:
    """Return each estimator's summary of two blocks of training sets together."""
    return {name: summary + second[name] for name, summary in first.items()}


def numbers_per_set(cell: Cell) -> int:
    """Return the numbers held for one training set. The prior and the loss are left out, so they change no draw."""
    likelihood, cases = cell.source.likelihood, len(cell.source.truth.weights)
    choices = len(likelihood.labels) if likelihood.takes_inputs else 0
    return likelihood.width * likelihood.cost + cases * max(choices, 1)


def work_per_set(cell: Cell, n: int) -> int:
    """Return roughly the numbers that it takes to simulate one training set of size n."""
    likelihood, rows = cell.source.likelihood, cell.source.rows_drawn(n, cell.keeps_rows)
    return numbers_per_set(cell) + rows * likelihood.row_width * likelihood.cost


@dataclass(frozen=True, eq=False)
class Part(ABC):
    """A part is some rows of the results, with the way in which their training sets are weighted."""

    sizes: Sequence[int]
    estimators: Sequence[Estimator]
    growth: Growth = "other"  # what its training sets are chosen to be exact for

    method: ClassVar[str] = "exact"
    sees_tails: ClassVar[bool] = True  # an infinite risk shows in it without probes

    @abstractmethod
    def run(self, cell: Cell) -> Summaries:
        """Return each estimator's summary over this part's training sets."""

    def needs_probes(self, cell: Cell) -> bool:
        """Return whether extreme training sets must be scored beside this part, to find an infinite risk."""
        return not self.sees_tails

    def work(self, cell: Cell) -> float:
        """Return roughly how many numbers the part goes through, by which work is bundled."""
        return 10**6

    def summaries(self, cell: Cell, sets: Sets, segments: Segments, first_draw: int | None = None) -> Summaries:
        """Return each estimator's summary, paired with the baseline, which is scored here even if its row is not."""
        baseline = cell.baseline if cell.baseline and self._serves(cell, cell.baseline, sets) else None
        scored_by = list({each.name: each for each in [*self.estimators, *filter(None, [baseline])]}.values())
        if first_draw is None:
            scored = score(cell, scored_by, sets)
        else:
            scored = score_distinct(cell, scored_by, sets, record=first_draw < cell.recorded)
        paired = scored[baseline.name] if baseline else None
        summaries = {each.name: summarize(scored[each.name], paired, segments, first_draw) for each in self.estimators}
        if first_draw is None or first_draw >= cell.recorded:
            return summaries
        return {
            name: replace(summary, replications=(list_replications(scored[name], first_draw, cell.recorded),))
            for name, summary in summaries.items()
        }

    def _serves(self, cell: Cell, estimator: Estimator, sets: Sets) -> bool:
        if estimator.reads is Reads.ROWS:
            return bool(sets.batches)
        return self.growth in ("other", cell.growth_for(estimator))


class OnlySet(Part):
    """This method scores the one training set that a size has: the whole pool, or the empty set."""

    def run(self, cell: Cell) -> Summaries:
        sets = cell.source.only_set(self.sizes[0])
        assert sets
        return self.summaries(cell, sets, Segments.single(np.ones(1)))


class ShortLists(Part):
    """This method lists the statistics of several sizes, and scores them in one batch under all the cell's priors.

    They are kept for the other cells of a sweep.
    """

    def run(self, cell: Cell) -> Summaries:
        key, memo = ("lists", tuple(self.sizes), self.growth), cell.source.memo
        if key not in memo:
            statistics, weights = zip(*(list_statistics(cell, n, self.growth) for n in self.sizes), strict=True)
            segments = Segments(np.concatenate(weights), np.array([len(part) for part in weights]))
            memo[key] = Sets.of_statistics(concatenate(list(statistics))), segments
        sets, segments = memo[key]
        if (copies := len(cell.priors)) > 1:
            cell = replace(cell, prior=stack_priors(cell.priors, sets.count), more_priors=())
            sets, segments = Sets.of_statistics(concatenate([sets.statistics] * copies)), segments.tile(copies)
        return self.summaries(cell, sets, segments)

    def work(self, cell: Cell) -> float:
        return 50_000 * cell.prior.cost * len(cell.priors)


class LongList(Part):
    """This method lists the statistics of one size, and scores them a block at a time."""

    def run(self, cell: Cell) -> Summaries:
        statistics, weights = list_statistics(cell, self.sizes[0], self.growth)
        step = int(np.clip(BLOCK_NUMBERS // (numbers_per_set(cell) * cell.prior.cost), 1, LARGEST_BLOCK))
        blocks = (slice(first, first + step) for first in range(0, len(weights), step))
        parts = (
            self.summaries(cell, Sets.of_statistics(take(statistics, at)), Segments.single(weights[at]))
            for at in blocks
        )
        return reduce(merge_summaries, parts)


class Quadrature(Part):
    """This method integrates over a continuous statistic. Each estimator has nodes of its own, at its own steps."""

    sees_tails = False

    def run(self, cell: Cell) -> Summaries:
        return {estimator.name: self._integrate(cell, estimator) for estimator in self.estimators}

    def _integrate(self, cell: Cell, estimator: Estimator) -> Summary:
        continuous, sizes = cell.source.exact(self.sizes[0], self.growth), np.array(self.sizes, float)
        assert isinstance(continuous, ContinuousStatistic)

        def scored(problems: Array, scores: Array) -> Scored:
            return score(cell, [estimator], Sets.of_statistics(continuous.at(sizes[problems], scores)))[estimator.name]

        def integrands(problems: Array, scores: Array) -> Array:
            found = scored(problems, scores)
            squared_error = [] if found.error is None else [(found.error**2).sum(axis=1)]
            return np.array([*found.columns.values(), *squared_error])

        problems, scores, weights = normal_nodes(integrands, len(sizes))
        return summarize(scored(problems, scores), None, Segments(weights, np.bincount(problems)))


class ByCategory(Part):
    """This method sums a risk over the categories, with one binomial expectation for each."""

    def run(self, cell: Cell) -> Summaries:
        return {each.name: summarize_by_category(cell, each, self.sizes[0]) for each in self.estimators}


@dataclass(frozen=True, eq=False)
class Simulation(Part):
    """This method draws training sets. A block's random numbers follow from the seed, n and its place alone."""

    first: int = 0
    count: int = 0
    each: int = 0  # the work on one training set
    method, sees_tails = "monte_carlo", False

    def needs_probes(self, cell: Cell) -> bool:
        return self.first == cell.first_draw

    def run(self, cell: Cell) -> Summaries:
        rng = np.random.default_rng([cell.seed, self.sizes[0], self.first])
        sets = cell.source.draw(self.sizes[0], rng, self.count, cell.keeps_rows)
        return self.summaries(cell, sets, Segments.single(np.ones(self.count)), self.first)

    def work(self, cell: Cell) -> float:
        calls = sum(each.runs_users_code for each in self.estimators)
        posterior = max(cell.source.likelihood.width, 10) * cell.prior.cost
        return 20_000 + self.count * (posterior + self.each + calls * (1000 + self.sizes[0]))

    def blocks(self, cell: Cell) -> Iterator["Simulation"]:
        """Yield the blocks of the replications. Their sizes follow from the config alone."""
        each = work_per_set(cell, self.sizes[0])
        step = max(min(BLOCK_NUMBERS // numbers_per_set(cell), BLOCK_WORK // each, LARGEST_BLOCK), 1)
        trial = 0
        if cell.source.runs_users_code or any(
            one.runs_users_code and one.reads is Reads.ROWS for one in cell.estimators
        ):
            step = min(step, max(ceil(cell.replications / SHARES), 2))
            trial = step // TRIAL_PART
        for first, end in pairwise(sorted({trial, *range(0, cell.replications, step), cell.replications})):
            yield replace(self, first=cell.first_draw + first, count=end - first, each=each)


def list_statistics(cell: Cell, n: int, growth: Growth) -> tuple[Statistics, Array]:
    """Return every statistic of size n that can matter, with its chance."""
    listing = cell.source.exact(n, growth)
    assert isinstance(listing, Listing)
    return listing.build()
