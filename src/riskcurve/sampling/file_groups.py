"""The groups of a file as a source, and the truths that their posterior leaves plausible."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count as counting
from math import ceil

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.gaussian_groups import BorrowingJeffreys
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.priors.base import ParameterDistribution
from riskcurve.priors.beta import BetaPrior
from riskcurve.priors.groups.posterior import PartialPoolingPosterior
from riskcurve.sampling.groups import KnownGroups, draw_rows, draw_statistics
from riskcurve.sampling.observed import TWO_WAY
from riskcurve.sampling.source import Probes, Source, sizes_up_to
from riskcurve.sets import Sets
from riskcurve.statistics import Spread, Statistics
from riskcurve.types import Array

MOST_SWEPT = 2000  # with more groups, the file's own sizes are the only default
REPLICATIONS = (4, 10, 20, 50, 100, 200, 500, 1000, 2000, 10_000)
WORK = {False: 50_000, True: 8000}  # groups × replications, by whether the prior is learnt from each training set
SPREAD_LIMITS = (0.025, 0.975)
FEWEST_FOR_A_VARIANCE = 4  # observations; with fewer, its posterior has no mean


def group_sizes(model: Grouped, data: Data) -> Array:
    """Return each group's n: its observations, or its exposure where the rows have one."""
    assert data.groups is not None
    each = data.sizes if model.outcome is Outcome.COUNT and data.sizes is not None else 1
    return np.bincount(data.groups, data.weights * each, model.width)


def default_sizes(model: Grouped, usual: int, largest: int) -> list[int]:
    """Return the file's `usual` size, and round ones up to `largest` at which every estimator has a finite error."""
    least = 5 if model.outcome is Outcome.DURATION or len(model.parameters) > 1 else 1
    rounded = sizes_up_to(largest, max(usual // 20, least), most=7 if model.learns_its_prior else 12)
    return [usual, *(n for n in rounded if model.width <= MOST_SWEPT and not 0.8 * usual < n < 1.25 * usual)]


def default_replications(model: Grouped) -> int:
    """Return as many replications as a few seconds allow."""
    affordable = max(WORK[model.learns_its_prior] / model.width, REPLICATIONS[0])
    return max(count for count in REPLICATIONS if count <= affordable)


def within_variance(statistics: Spread) -> float:
    """Return the variance within the groups, pooled over them; 0 where none has two different values."""
    return float(statistics.scatter.sum() / max((statistics.n - 1).sum(), 1))


def default_posterior(model: Grouped, statistics: Statistics) -> ParameterDistribution:
    """Return the posterior under the default prior. A group that the weak one leaves in doubt borrows from the rest."""
    family = model.family
    if model.learns_its_prior:
        return family.group_prior().update(family, statistics)
    prior = BetaPrior(1.0, 1.0) if family.outcome in TWO_WAY else family.jeffreys()
    if isinstance(prior, BorrowingJeffreys):
        prior = replace(prior, fewest=FEWEST_FOR_A_VARIANCE)
    assert isinstance(prior, ParameterDistribution)
    return prior.update(family, statistics)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileGroups(Source):
    """A training set has n observations in each group, or at `as_in_file` as many as the group has in the file."""

    likelihood: Grouped
    data: Data

    @cached_property
    def file_sizes(self) -> Array:
        """Return each group's n in the file."""
        return group_sizes(self.likelihood, self.data)

    def keeping_apart(self, sizes: Collection[int]) -> Source:
        if self.as_in_file is None or self.as_in_file not in sizes or np.all(self.file_sizes == self.as_in_file):
            return self
        return replace(self, as_in_file=next(n for n in counting(self.as_in_file) if n not in sizes))

    def sample(self, n: int, rng: Generator) -> Data:
        return next(iter(self.draw(n, rng, 1, keep_rows=True)))


@dataclass(frozen=True, eq=False, kw_only=True)
class PosteriorGroups(FileGroups):
    """Each training set has its own truth, drawn from `distribution`. Without a set, `truth` is a typical one."""

    distribution: ParameterDistribution

    @cached_property
    def at_spread_limits(self) -> Sequence[Source]:
        """Return this source with the groups' spread at each end of its 95% range, where the prior learns that."""
        if not isinstance(self.distribution, PartialPoolingPosterior):
            return ()
        return [replace(self, distribution=self.distribution.given_spread(u)) for u in SPREAD_LIMITS]

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        model, cases = self.likelihood, self.truth.inputs
        values = self.distribution.sample(rng, (count, model.width))
        truth = model.truth(values, None if cases is None else cases.sizes)
        if keep_rows:
            groups, sizes = self._layout(n)
            return Sets.of_rows([draw_rows(model, values, groups, rng, count, sizes)], model.statistics, truth)
        totals = self.whole.statistics.n[0]
        sizes = totals if n == self.as_in_file else n * (totals / self.file_sizes)
        return Sets.of_statistics(draw_statistics(model, values, sizes, rng, count), truth)

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        if not keep_rows:
            return 0
        return self.data.size if n == self.as_in_file else n * self.likelihood.width

    def probes(self, n: int) -> Probes | None:
        """Return extreme samples from the typical truth. Of the file's sizes, the smallest has the heaviest tail."""
        typical = KnownGroups(likelihood=self.likelihood, process=self.likelihood, truth=self.truth, text=self.text)
        return typical.probes(ceil(self.file_sizes.min()) if n == self.as_in_file else n)

    def _layout(self, n: int) -> tuple[Array, Array | None]:
        """Return the group of each row of a training set, and its exposure or precision if rows have one."""
        if n == self.as_in_file:
            rows = expand_counts(self.data)
            assert rows.groups is not None
            return rows.groups, rows.sizes
        groups = np.arange(self.likelihood.width).repeat(n)
        return groups, None if self.data.sizes is None else (self.whole.statistics.n[0] / self.file_sizes)[groups]


def expand_counts(data: Data) -> Data:
    """Return the data with a row for each observation."""
    if data.counts is None:
        return data
    return replace(data, counts=None)[np.arange(len(data)).repeat(data.counts.astype(int))]
