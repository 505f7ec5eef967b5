"""Families with one parameter, whose sufficient statistic is the sum of the observations."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from riskcurve.distributions import Distribution, Finite, Mixture
from riskcurve.distributions.base import LEAST_CHANCE
from riskcurve.distributions.counts import Counts
from riskcurve.distributions.grid_mixture import GridMixture
from riskcurve.likelihoods.family import Family
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.density import DensityPrior
from riskcurve.priors.discrete import DiscretePrior
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.priors.mixture import MixturePrior
from riskcurve.priors.scalar import ScalarPrior
from riskcurve.statistics import ContinuousStatistic, Listing, Totals
from riskcurve.types import Array, Parameters, Real, Shape

GENERAL_PRIORS = (ScalarPrior, JeffreysPrior, DensityPrior, DiscretePrior, MixturePrior)


class ScalarFamily(Family):
    """An exponential family with one parameter, which is a number between `bounds`."""

    bounds: ClassVar[tuple[float, float]]
    priors: ClassVar[tuple[type[Prior], ...]] = ()  # the conjugate ones; every general prior on one number fits too

    @classmethod
    def accepts(cls, prior: type[Prior]) -> bool:
        return issubclass(prior, cls.priors + GENERAL_PRIORS)

    @abstractmethod
    def from_mean(self, mean: Array) -> Array:
        """Return the parameter at which one outcome has this mean."""

    @abstractmethod
    def information(self, parameter: Real) -> Array:
        """Return the Fisher information in one outcome."""

    @property
    def trials(self) -> int:
        """The number of outcomes in one simulated row."""
        return 1

    def log_kernel(self, parameter: Real, statistics: Totals) -> Array:
        """Return the log-likelihood, up to a term without the parameter."""
        natural = self.natural_parameters((parameter,))
        return natural[..., 0] * statistics.total - statistics.n * self.log_partition(natural)

    def compound(self, mixing: Distribution, sizes: Any) -> Distribution:
        """Return the next outcome when the parameter has the distribution `mixing`."""
        if isinstance(mixing, GridMixture):
            return Mixture(mixing.weights, self.compound(mixing.parts, None if sizes is None else sizes[..., None]))
        if isinstance(mixing, Mixture) and not isinstance(mixing.parts, Distribution):
            return Mixture(mixing.weights, [self.compound(part, sizes) for part in mixing.parts])
        points, weights = (np.moveaxis(part, 0, -1) for part in mixing.nodes())
        return Mixture(weights, self.distribution((points,), None if sizes is None else sizes[..., None]))

    def predictive(self, posterior: ParameterDistribution, sizes: Any = None) -> Distribution:
        return self.compound(posterior.marginal(), sizes)

    def sufficient_statistics(self, x: Array) -> Array:
        return np.asarray(x, float)[..., None]

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Totals:
        sample = np.asarray(sample)
        each = np.broadcast_to(self.trials if sizes is None else sizes, sample.shape)
        if weights is not None:
            sample, each = sample * weights, each * weights
        return Totals(np.asarray(each.sum(axis=-1)), np.asarray(sample.sum(axis=-1)))

    def maximize(self, statistics: Totals) -> Parameters:
        return (self.from_mean(statistics.total / statistics.n),)

    def closest(self, truth: Distribution) -> Parameters:
        return (self.from_mean(truth.mean),)

    def standard_error(self, index: int, parameters: Parameters, statistics: Totals) -> Array:
        return (statistics.n * self.information(parameters[0])) ** -0.5

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Totals | None:
        total = truth.sum_of(n * self.trials)
        if total is None or isinstance(total, Finite):  # a table of sums cannot give the samples behind them
            return None
        return Totals(np.full(shape, n * self.trials), total.sample(rng, shape))

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing | ContinuousStatistic | None:
        if not n:
            return Listing(1, lambda: (Totals(np.zeros((1, 1)), np.zeros((1, 1))), np.ones(1)))
        total = truth.sum_of(n * self.trials)
        if total is None:
            return None
        if not total.discrete:
            return ContinuousStatistic(lambda sizes, scores: _totals_at(truth, sizes, scores))
        rows = np.ptp(total.window()) + 1 if isinstance(total, Counts) else len(total.nodes()[0])
        return Listing(float(rows), lambda: _listed(total, n * self.trials))


def _listed(total: Distribution, n: int) -> tuple[Totals, Array]:
    """Return every sum of n outcomes that can matter, with its chance."""
    values, weights = total.nodes()
    # The ends put the MLE on a boundary, where a loss may be infinite, so they stay however unlikely.
    ends = np.array([end for end in (0, n) if not values[0] <= end <= values[-1]], float)
    chances = total.log_density(ends)
    values = np.concatenate([values, ends[chances > -np.inf]])[:, None]
    weights = np.concatenate([weights, np.maximum(np.exp(chances[chances > -np.inf]), LEAST_CHANCE)])
    return Totals(np.full(values.shape, float(n)), values), weights


def _totals_at(truth: Distribution, sizes: Array, scores: Array) -> Totals:
    total = truth.sum_of(sizes)
    assert total
    tail = ndtr(-np.abs(scores))
    return Totals(sizes[:, None], np.where(scores < 0, total.quantile(tail), total.upper_quantile(tail))[:, None])
