"""Independent gamma priors on a gamma's shape and rate.

Given the shape, the rate's posterior is a gamma again, so only the shape needs quadrature.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, xlog1py, xlogy

from riskcurve.caching import cached_property
from riskcurve.distributions import BetaPrime, Distribution, Gamma, Mixture
from riskcurve.distributions.tabulated import Tabulated
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.transform import Transform
from riskcurve.priors.base import ParameterDistribution, format_values
from riskcurve.statistics import Means, take
from riskcurve.types import Array, NonNegative, Parameters, Real, Shape


@dataclass(frozen=True, eq=False)
class GammaShapeRatePrior(ParameterDistribution):
    """This prior puts one gamma on the shape of a gamma likelihood, and another on its rate.

    A rate of 0 makes that prior improper, and free of any scale. `seen` sums up the data so far.
    """

    shape_shape: NonNegative
    shape_rate: NonNegative
    rate_shape: NonNegative
    rate_rate: NonNegative
    seen: Means = field(default_factory=lambda: Means(np.zeros(()), np.ones(()), np.zeros(())), kw_only=True)
    default_likelihood = "gamma"

    def describe(self) -> str:
        shape = _describe_gamma("shape", self.shape_shape, self.shape_rate)
        return f"{shape} on the shape and {_describe_gamma('rate', self.rate_shape, self.rate_rate)} on the rate"

    def update(self, likelihood: object, statistics: Means) -> "GammaShapeRatePrior":
        parts, n = (self.seen, statistics), self.seen.n + statistics.n
        mean = np.where(n > 0, sum(part.n / n * part.mean for part in parts), 1)
        gap = sum(part.n * (part.gap + (part.mean / mean - 1 - np.log(part.mean / mean))) for part in parts)
        return replace(self, seen=Means(n, mean, np.where(n > 0, gap / n, 0)))

    def marginal(self, index: int = 0) -> Distribution:
        if not index:
            return self._shape
        shapes, weights = self._shape.points
        return Mixture(weights, self._rate_given(shapes, self._columns))

    def predictive(self) -> Distribution:
        """Return the distribution of the next outcome, averaged over the shape and the rate."""
        shapes, weights = self._shape.points
        rate = self._rate_given(shapes, self._columns)
        return Mixture(weights, BetaPrime(shapes, rate.shape, rate.rate))

    def mode(self) -> Parameters:
        def log_top(shapes: Array) -> Array:
            """The highest density of the rate given each shape, up to a constant."""
            power = self.rate_shape + self._columns.n * shapes
            return np.where(power > 1, -_log_gamma_rest(power - 1) - np.log(power - 1), -gammaln(power))

        shape = self._shape.mode(log_top)
        rate = self._rate_given(shape, self.seen)
        return shape, np.maximum(rate.shape - 1, 0) / rate.rate

    def typical(self) -> Parameters:
        return self._shape.mean, self._rate_given(self._shape.mean, self.seen).mean

    def log_density(self, parameters: Parameters) -> Array:
        shape, rate = parameters
        return self._shape.log_density(shape) + self._rate_given(shape, self.seen).log_density(rate)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        shape = self._shape.sample(rng, size)
        return shape, self._rate_given(shape, self.seen).sample(rng, size)

    @property
    def proper(self) -> Array:
        rate_is_proper = (self.seen.n > 0) | (self.rate_shape > 0 and self.rate_rate > 0)
        finite_near_zero = self.shape_shape + self.seen.n > (0 if self.rate_shape else 1)
        return rate_is_proper & finite_near_zero & (self._decay(self.seen) > 0)

    @property
    def _columns(self) -> Means:
        return take(self.seen, (..., None))

    def _rate_given(self, shape: Real, seen: Means) -> Gamma:
        return Gamma(self.rate_shape + seen.n * shape, self.rate_rate + seen.n * seen.mean)

    def _decay(self, seen: Means) -> Array:
        """Return the rate at which the shape's density falls off, far out."""
        return self.shape_rate + seen.n * seen.gap + xlog1py(seen.n, self.rate_rate / (seen.n * seen.mean))

    @cached_property
    def _shape(self) -> Tabulated:
        seen = self._columns
        decay = self._decay(seen)

        def log_kernel(shape: Array) -> Array:
            # Tight data have huge shapes, so the large terms of the log gammas are cancelled by hand.
            total = seen.n * shape
            power = self.rate_shape + total
            gammas = _log_gamma_rest(power) - seen.n * _log_gamma_rest(shape)
            rate_prior = xlogy(self.rate_shape, power) + xlog1py(total, self.rate_shape / total)
            return (self.shape_shape - 1) * np.log(shape) - decay * shape + gammas + rate_prior

        guess = (self.shape_shape + self.seen.n / 2) / (self.shape_rate + self.seen.n * self.seen.gap)
        return Tabulated(log_kernel, Transform(0, np.inf), stack_columns(guess), splits=1)


def _log_gamma_rest(x: Array) -> Array:
    """Return log Γ(x) - x log x + x, by Stirling's series where the difference would cancel."""
    log = np.log(x)
    return np.where(x > 1e3, (np.log(2 * np.pi) - log) / 2 + 1 / (12 * x), gammaln(x) - x * (log - 1))


def _describe_gamma(name: str, shape: float, rate: float) -> str:
    if rate:
        return f"Gamma({format_values(shape, rate)})"
    return {0: f"1 / {name}", 0.5: f"1 / √{name}"}.get(shape, f"{name}^{shape - 1:g}")
