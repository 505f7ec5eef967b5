"""A Gaussian with its mean and variance unknown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from riskcurve.data import Data
from riskcurve.distributions import Distribution, Normal
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.quadrature import chi_square_rule, normal_rule, product_rule
from riskcurve.priors.groups.prior import SharedVarianceGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.priors.normal_inverse_gamma import NormalInverseGammaPrior
from riskcurve.statistics import Listing, Spread, Statistics
from riskcurve.types import Array, Parameters, Shape


class GaussianLikelihood(Family):
    """Outcomes follow a normal distribution whose mean and variance are both unknown."""

    outcome = Outcome.REAL
    parameters = ("mean", "variance")
    priors = (NormalInverseGammaPrior, JeffreysPrior, HierarchicalPrior)
    default_prior, default_dataset = "normal_inverse_gamma", "normal"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Normal(parameters[0], np.sqrt(parameters[1]))

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Spread:
        n, mean, deviations = centre_sample(np.asarray(sample, float), weights)
        squares = deviations**2 if weights is None else deviations**2 * weights
        return Spread(n, mean, np.asarray(squares.sum(axis=-1)))

    def statistics_of(self, data: Data) -> Statistics:
        """Return the statistics of all the data, as one training set.

        10000000.1 is not quite that in binary, but differences between such decimals can be made exact.
        """
        x = data.outcomes
        decimals = 14 - int(np.log10(np.abs(x).max(initial=1)))
        if not len(x) or np.any(x.round(decimals) != x):
            return super().statistics_of(data)
        spread = super().statistics_of(replace(data, outcomes=(x - x[0]).round(decimals)))
        return spread._replace(mean=spread.mean + x[0])

    def maximize(self, statistics: Spread) -> Parameters:
        variance = np.where(statistics.scatter > 0, statistics.scatter / statistics.n, np.nan)
        return np.where(statistics.n > 0, statistics.mean, np.nan), variance

    def closest(self, truth: Distribution) -> Parameters:
        return truth.mean, truth.variance

    def standard_error(self, index: int, parameters: Parameters, statistics: Spread) -> Array:
        variance = parameters[1]
        return np.sqrt((2 * variance**2 if index else variance) / statistics.n)

    def group_prior(self) -> SharedVarianceGroupPrior:
        return SharedVarianceGroupPrior()

    def jeffreys(self) -> NormalInverseGammaPrior:
        return NormalInverseGammaPrior(0.0, 0.0, -0.5, 0.0)

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Spread | None:
        if not isinstance(truth, Normal):
            return None
        return _spread(truth, n, rng.standard_normal(shape), 2 * rng.standard_gamma(max(n - 1, 0) / 2, shape))

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing | None:
        """Return a small Gauss rule, which is exact, as every estimate is a polynomial in the statistics."""
        if not (quadratic and isinstance(truth, Normal)):
            return None
        points, weights = product_rule([normal_rule(3), chi_square_rule(n - 1)])
        return Listing(len(weights), lambda: (_spread(truth, n, points[:, :1], points[:, 1:]), weights))

    @property
    def statistic_names(self) -> Sequence[str]:
        return ["x", "x²"]

    def natural_parameters(self, parameters: Parameters) -> Array:
        mean, variance = parameters
        return stack_columns(mean / variance, -0.5 / variance)

    def sufficient_statistics(self, x: Array) -> Array:
        return stack_columns(x, np.square(x))

    def log_partition(self, natural: Array) -> Array:
        return -(natural[..., 0] ** 2) / (4 * natural[..., 1]) + np.log(-np.pi / natural[..., 1]) / 2


def centre_sample(sample: Array, weights: Array | None) -> tuple[Array, Array, Array]:
    """Return the size, the mean and the deviations, along the last axis.

    They are measured from a member of the sample, so equal values deviate by exactly 0.
    """
    weights = np.ones(sample.shape[-1]) if weights is None else weights
    shape = np.broadcast_shapes(sample.shape, weights.shape)
    n = np.broadcast_to(weights.sum(axis=-1), shape[:-1])
    if not shape[-1]:
        return n, np.zeros(shape[:-1]), np.zeros(shape)
    member = np.broadcast_to(weights.argmax(axis=-1)[..., None], (*shape[:-1], 1))
    origin = np.take_along_axis(np.broadcast_to(sample, shape), member, axis=-1)
    offsets = sample - origin
    shift = np.einsum("...i,...i->...", offsets, weights) / np.where(n > 0, n, 1)
    offsets -= shift[..., None]
    return n, np.asarray(origin[..., 0] + shift), offsets


def _spread(truth: Normal, n: int, normal: Array, chi_square: Array) -> Spread:
    mean = truth.centre + truth.sd * normal / np.sqrt(max(n, 1))
    return Spread(np.full(mean.shape, float(n)), mean, truth.variance * chi_square)
