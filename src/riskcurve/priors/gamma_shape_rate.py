"""Independent gamma priors on a gamma's shape and rate.

Given the shape, the rate's posterior is a gamma again, so only the shape needs quadrature.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, xlogy

from riskcurve.caching import cached_property
from riskcurve.distributions import BetaPrime, Distribution, Gamma, Mixture
from riskcurve.distributions.tabulated import Stretch, Tabulated
from riskcurve.numerics.special import stacked
from riskcurve.priors.base import Law, shown
from riskcurve.statistics import Means, taken
from riskcurve.types import Array, NonNegative, Parameters, Positive, Real, Shape


@dataclass(frozen=True, eq=False)
class GammaShapeRatePrior(Law):
    shape_shape: Positive
    shape_rate: Positive
    rate_shape: NonNegative
    rate_rate: NonNegative
    seen: Means = field(default_factory=lambda: Means(np.zeros(()), np.ones(()), np.zeros(())), kw_only=True)
    default_likelihood = "gamma"

    def describe(self) -> str:
        rate = f"Gamma({shown(self.rate_shape, self.rate_rate)})" if self.rate_rate else "1 / rate"
        return f"Gamma({shown(self.shape_shape, self.shape_rate)}) on the shape and {rate} on the rate"

    def update(self, likelihood: Any, statistics: Means) -> "GammaShapeRatePrior":
        parts, n = (self.seen, statistics), self.seen.n + statistics.n
        mean = np.where(n > 0, sum(part.n * part.mean for part in parts) / n, 1)
        gap = sum(part.n * (part.gap + np.log(mean / part.mean)) for part in parts)
        return replace(self, seen=Means(n, mean, np.where(n > 0, gap / n, 0)))

    def marginal(self, index: int = 0) -> Distribution:
        if not index:
            return self._shape
        shapes, weights = self._shape.points
        return Mixture(weights, self._rate_given(shapes, self._columns))

    def predictive(self) -> Distribution:
        shapes, weights = self._shape.points
        rate = self._rate_given(shapes, self._columns)
        return Mixture(weights, BetaPrime(shapes, rate.shape, rate.rate))

    def mode(self) -> Parameters:
        def log_top(shapes: Array) -> Array:
            """The highest density of the rate given each shape, up to a constant."""
            power = self.rate_shape + self._columns.n * shapes
            excess = np.maximum(power - 1, 0)
            return xlogy(excess, excess) - excess - gammaln(power)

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
        return (self.seen.n > 0) | (self.rate_shape > 0 and self.rate_rate > 0)

    @property
    def _columns(self) -> Means:
        return taken(self.seen, (..., None))

    def _rate_given(self, shape: Real, seen: Means) -> Gamma:
        return Gamma(self.rate_shape + seen.n * shape, self.rate_rate + seen.n * seen.mean)

    @cached_property
    def _shape(self) -> Tabulated:
        seen = self._columns
        slope = seen.n * (np.log(seen.mean / (self.rate_rate + seen.n * seen.mean)) - seen.gap) - self.shape_rate

        def log_kernel(shape: Array) -> Array:
            gammas = gammaln(self.rate_shape + seen.n * shape) - seen.n * gammaln(shape)
            return (self.shape_shape - 1) * np.log(shape) + slope * shape + gammas

        guess = (self.shape_shape + self.seen.n / 2) / (self.shape_rate + self.seen.n * self.seen.gap)
        return Tabulated(log_kernel, Stretch(0, np.inf), stacked(guess), splits=1)
