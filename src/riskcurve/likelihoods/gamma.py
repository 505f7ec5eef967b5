"""Positive measurements with a shape and a rate."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, polygamma

from riskcurve.distributions import Distribution, Gamma
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.gaussian import centre_sample
from riskcurve.likelihoods.parametric_beliefs import FamilyPosterior
from riskcurve.numerics.arrays import stack_columns, weigh
from riskcurve.numerics.special import log_minus_digamma, trigamma
from riskcurve.priors.gamma_shape_rate import GammaShapeRatePrior
from riskcurve.statistics import Means
from riskcurve.types import Array, Parameters, Real, Shape

LARGEST_RAW_SAMPLE = 1000
CONFIDENCE_PRIOR = GammaShapeRatePrior(0, 0, 0, 0)


class GammaLikelihood(Family):
    """Positive outcomes follow a gamma distribution whose shape and rate are both unknown."""

    outcome = Outcome.POSITIVE
    parameters = ("shape", "rate")
    priors = (GammaShapeRatePrior,)
    default_prior, weak_prior, default_dataset = "gamma_shape_rate", "gamma_shape_only", "waits"

    def describe(self) -> str:
        return "gamma"

    @property
    def cost(self) -> int:
        return 200

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Gamma(*parameters)

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Means:
        n, mean, _ = centre_sample(np.asarray(sample, float), weights)
        mean = np.where(n > 0, mean, 1)
        ratio = sample / mean[..., None]
        gaps = weigh(1 if weights is None else weights, ratio - 1 - np.log(ratio))
        return Means(n, mean, np.asarray(gaps.sum(axis=-1) / np.where(n > 0, n, 1)))

    def maximize(self, statistics: Means) -> Parameters:
        """Return the MLE, solving log k - ψ(k) = gap by Newton's method in 1 / k from Minka's approximation."""
        gap = np.where(statistics.gap > 0, statistics.gap, np.nan)
        shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(5):
            shape = 1 / (1 / shape - (log_minus_digamma(shape) - gap) / (shape * _curvature(shape)))
        return shape, shape / statistics.mean

    def closest(self, truth: Distribution) -> Parameters:
        if isinstance(truth, Gamma):
            return truth.shape + 0 * truth.rate, truth.rate
        return self.maximize(self.summarize(*truth.nodes()))

    def standard_error(self, index: int, parameters: Parameters, statistics: Means) -> Array:
        shape, rate = parameters
        return np.sqrt((rate**2 * trigamma(shape) if index else shape) / (statistics.n * _curvature(shape)))

    def confidence_limit(self, statistics: Means, index: int, u: float) -> Array:
        """Return the posterior's quantile under 1 / (shape × rate), whose intervals cover as they claim."""
        return FamilyPosterior(self, CONFIDENCE_PRIOR, statistics).credible_limit(index, u)

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Means | None:
        """Draw the statistics without the samples.

        The mean is exact. The gap, a sum of n - 1 independent terms, has its first three cumulants.
        """
        if n <= LARGEST_RAW_SAMPLE or not isinstance(truth, Gamma):
            return None
        k = truth.shape
        first = log_minus_digamma(k) - log_minus_digamma(n * k)
        second = trigamma(k) / n - trigamma(n * k)
        scale = (polygamma(2, n * k) - polygamma(2, k) / n**2) / (2 * second)
        gap = first + scale * (rng.standard_gamma(second / scale**2, shape) - second / scale**2)
        return Means(np.full(shape, float(n)), Gamma(n * k, n * truth.rate).sample(rng, shape), gap)

    @property
    def statistic_names(self) -> Sequence[str]:
        return ["log x", "x"]

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stack_columns(parameters[0] - 1, -parameters[1])

    def sufficient_statistics(self, x: Array) -> Array:
        return stack_columns(np.log(x), x)

    def log_partition(self, natural: Array) -> Array:
        return gammaln(natural[..., 0] + 1) - (natural[..., 0] + 1) * np.log(-natural[..., 1])


def _curvature(shape: Real) -> Array:
    """Return k ψ'(k) - 1, by its series where the difference would cancel."""
    return np.where(np.greater(shape, 1e4), (0.5 + 1 / (6 * shape)) / shape, shape * trigamma(shape) - 1)
