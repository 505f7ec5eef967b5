"""Groups whose true parameters are known, each with observations of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.data import Data, Truth
from riskcurve.distributions import Normal
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.sampling.source import Source
from riskcurve.sets import Batch, Sets, chunks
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
    return Totals(n, total.sample(rng, shape) * (n > 0))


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


def true_values(truth: Truth) -> Parameters:
    """Return the parameters of the groups in a truth that `Grouped.truth` made."""
    return tuple(point.mean for point in truth.parameters.values())


@dataclass(frozen=True, eq=False, kw_only=True)
class KnownGroups(Source):
    """A training set of size n has n independent observations in each group."""

    likelihood: Grouped

    def sample(self, n: int, rng: Generator) -> Data:
        return next(self.batches(n, rng, 1)).table

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        groups = np.arange(self.likelihood.width).repeat(n)
        for size in chunks(count, len(groups)):
            yield draw_rows(self.likelihood, true_values(self.truth), groups, rng, size)

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        if keep_rows:
            return super().draw(n, rng, count, keep_rows)
        model = self.likelihood
        return Sets.of_statistics(draw_statistics(model, true_values(self.truth), n * model.schema.trials, rng, count))

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return n * self.likelihood.width if keep_rows else 0
