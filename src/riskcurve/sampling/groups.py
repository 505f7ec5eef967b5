"""Groups whose true parameters are known, each with observations of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Data, Truth
from riskcurve.distributions import Normal, Point
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.sampling.independent import Independent
from riskcurve.sampling.probes import Pair, extreme_pairs
from riskcurve.sampling.source import Probes, Source
from riskcurve.sets import Batch, Sets, chunk_sizes
from riskcurve.statistics import Spread, Statistics, Totals
from riskcurve.types import Array, Parameters, Real


def draw_statistics(model: Grouped, values: Parameters, sizes: Real, rng: Generator, count: int) -> Statistics:
    """Draw the statistics of `count` training sets without their rows.

    `values` are the true parameters, and `sizes` each group's observations, trials, exposure or total precision.
    Each is shaped (groups,) or (count, groups).
    """
    family, shape = model.family, (count, model.width)
    n = np.broadcast_to(sizes, shape)
    some = np.where(n > 0, n, 1)
    if isinstance(family, GaussianLikelihood):
        mean = Normal(values[0], np.sqrt(values[1] / some)).sample(rng, shape)
        return Spread(n.astype(float), mean, values[1] * 2 * rng.standard_gamma((some - 1) / 2))
    total = family.distribution(values).sum_of(some)
    assert total is not None
    return Totals(n, np.where(n > 0, total.sample(rng, shape), 0))


def draw_rows(
    model: Grouped, values: Parameters, groups: Array, rng: Generator, count: int, sizes: Array | None = None
) -> Batch:
    """Draw the rows of `count` training sets, in each of which row i is in the group `groups[i]`.

    `values` are as in `draw_statistics`. `sizes` are each row's trials, exposure or precision, if it has its own.
    """
    family, shape = model.family, (count, len(groups))
    outcome = family.distribution(tuple(np.broadcast_to(value, (count, model.width))[:, groups] for value in values))
    if sizes is None:
        outcomes = family.sample_rows(outcome, rng, shape)
    elif isinstance(outcome, Normal):
        outcomes = Normal(outcome.centre, outcome.sd / np.sqrt(sizes)).sample(rng, shape)
    else:
        total = outcome.sum_of(sizes)
        assert total is not None
        outcomes = total.sample(rng, shape)
    every_size = None if sizes is None else np.tile(sizes, count)
    return Batch.end_to_end(Data(outcomes.ravel(), sizes=every_size, groups=np.tile(groups, count)), count)


def true_values(truth: Truth) -> tuple[Array, ...]:
    """Return the parameters of the groups in a truth that `Grouped.truth` made."""
    return tuple(point.mean for point in truth.parameters.values())


@dataclass(frozen=True, eq=False, kw_only=True)
class KnownGroups(Source):
    """A training set of size n has n independent observations in each group."""

    likelihood: Grouped
    process: Grouped  # what the data really come from, which may have another known sd

    def sample(self, n: int, rng: Generator) -> Data:
        return next(self.batches(n, rng, 1)).table

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        groups = np.arange(self.likelihood.width).repeat(n)
        for size in chunk_sizes(count, len(groups)):
            yield draw_rows(self.process, true_values(self.truth), groups, rng, size)

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        if keep_rows:
            return super().draw(n, rng, count, keep_rows)
        model = self.process
        return Sets.of_statistics(draw_statistics(model, true_values(self.truth), n * model.schema.trials, rng, count))

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return n * self.likelihood.width if keep_rows else 0

    @cached_property
    def distinct_groups(self) -> tuple[Array, Array]:
        """Return the first group with each distinct true value, from the lowest up, and how many have that value."""
        _, first, counts = np.unique(true_values(self.truth)[0], return_index=True, return_counts=True)
        return first, counts

    @cached_property
    def single_groups(self) -> list[tuple[Independent, int]]:
        """Return each of `distinct_groups` as a source of its own, with the number of groups like it."""
        return [(self._alone(group), int(count)) for group, count in zip(*self.distinct_groups, strict=True)]

    def probes(self, n: int) -> Probes | None:
        """Return the extreme samples of the lowest and of the highest group: in that group alone, and in all."""
        model, batches, rarities = self.likelihood, [], []
        for group in self.distinct_groups[0][[0, -1]]:
            for pair in extreme_pairs(model.family, self._alone(group).truth.outcome, n):
                for chosen in (np.arange(model.width) == group, self._could_give(pair)):
                    batches.append(self._with_extremes(pair, chosen, n))
                    rarities.append(pair.rarity * max(chosen.sum(), 1))
        return Probes(Sets.of_rows(batches, model.statistics), np.array(rarities)) if batches else None

    def _alone(self, group: int) -> Independent:
        values = tuple(value[group] for value in true_values(self.truth))
        points = {name: Point(value) for name, value in zip(self.truth.parameters, values, strict=True)}
        truth = Truth(self.process.family.distribution(values), points)
        return Independent(likelihood=self.likelihood.family, truth=truth, text=self.text)

    def _could_give(self, pair: Pair) -> Array:
        """Return whether each group can have these samples."""
        rows = self.process.family.row_distribution(true_values(self.truth))
        return np.asarray((rows.log_density(np.ravel(pair.samples)[:, None]) > -np.inf).all(axis=0))

    def _with_extremes(self, pair: Pair, chosen: Array, n: int) -> Batch:
        """Return two training sets in which the chosen groups have the pair's samples, and the others ordinary ones."""
        rows = self.process.family.row_distribution(true_values(self.truth))
        ordinary = np.column_stack([rows.quantile(0.25), rows.quantile(0.75)])
        # A sample has one or two distinct rows. A lone one is listed twice, and counted once.
        samples = np.broadcast_to(np.reshape(pair.samples, (2, 1, -1)), (2, 1, 2))
        outcomes = np.where(chosen[:, None], samples, ordinary).ravel()
        counts = np.where(chosen[:, None], [*pair.counts, 0][:2], [n - n // 2, n // 2]).ravel()
        table = Data(outcomes, groups=np.tile(np.arange(len(chosen)).repeat(2), 2))
        return Batch.end_to_end(table, 2)._replace(counts=np.array([counts, counts], float))
