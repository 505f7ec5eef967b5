"""The lognormal and the Weibull distribution, whose logarithms have a location and a scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gamma, gammaincc, gammaln, log_ndtr, ndtr, ndtri

from riskcurve.distributions.base import Distribution
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Lognormal(Distribution):
    """A lognormal number has a normal logarithm, with mean `mu` and standard deviation `sigma`."""

    mu: Real
    sigma: Real

    @property
    def mean(self) -> Array:
        return np.exp(self.mu + np.square(self.sigma) / 2)

    @property
    def variance(self) -> Array:
        return self.mean**2 * np.expm1(np.square(self.sigma))

    def log_density(self, x: Real) -> Array:
        inside = -(self._score(x) ** 2) / 2 - np.log(self.sigma * np.sqrt(2 * np.pi)) - np.log(x)
        return _on_positives(x, inside)

    def cdf(self, x: Real) -> Array:
        return ndtr(self._score(x))

    def survival(self, x: Real) -> Array:
        return ndtr(-self._score(x))

    def log_survival(self, x: Real) -> Array:
        return log_ndtr(-self._score(x))

    def quantile(self, u: Real) -> Array:
        return np.exp(self.mu + self.sigma * ndtri(u))

    def upper_quantile(self, u: Real) -> Array:
        return np.exp(self.mu - self.sigma * ndtri(u))

    def excess(self, x: Real) -> Array:
        return self.mean * ndtr(self.sigma - self._score(x)) - x * self.survival(x)

    def _score(self, x: Real) -> Array:
        return (np.log(np.maximum(x, 0)) - self.mu) / self.sigma


@dataclass(frozen=True, eq=False)
class Weibull(Distribution):
    """A Weibull lifetime outlasts x with the chance exp(-(x / scale) ^ shape)."""

    scale: Real
    shape: Real

    @property
    def mean(self) -> Array:
        return self.scale * gamma(1 + np.divide(1, self.shape))

    @property
    def variance(self) -> Array:
        power = np.divide(1, self.shape)
        return self.mean**2 * np.expm1(gammaln(1 + 2 * power) - 2 * gammaln(1 + power))

    def log_density(self, x: Real) -> Array:
        logs = self._log_cumulative_hazard(x)
        return _on_positives(x, logs - np.exp(logs) + np.log(self.shape) - np.log(x))

    def cdf(self, x: Real) -> Array:
        return -np.expm1(self.log_survival(x))

    def survival(self, x: Real) -> Array:
        return np.exp(self.log_survival(x))

    def log_survival(self, x: Real) -> Array:
        return -np.exp(self._log_cumulative_hazard(x))

    def quantile(self, u: Real) -> Array:
        return self.scale * (-np.log1p(np.negative(u))) ** np.divide(1, self.shape)

    def upper_quantile(self, u: Real) -> Array:
        return self.scale * (-np.log(u)) ** np.divide(1, self.shape)

    def excess(self, x: Real) -> Array:
        return self.mean * gammaincc(np.divide(1, self.shape), -self.log_survival(x)) - np.minimum(x, 0)

    def _log_cumulative_hazard(self, x: Real) -> Array:
        return self.shape * (np.log(np.maximum(x, 0)) - np.log(self.scale))


def _on_positives(x: Real, log_density: Array) -> Array:
    outside = np.less_equal(x, 0)
    return np.where(outside, -np.inf, log_density) if outside.any() else log_density
