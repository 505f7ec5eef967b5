"""Continuous distributions of positive numbers: the gamma, and those made from gammas."""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import special

from riskcurve.distributions.base import Distribution
from riskcurve.numerics.special import LN2, log_rising
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class Gamma(Distribution):
    """The gamma distribution is given by its shape and its rate. With a shape of 1 it is the exponential."""

    shape: Real
    rate: Real

    @property
    def mean(self) -> Array:
        return np.divide(self.shape, self.rate)

    @property
    def variance(self) -> Array:
        return self.mean / self.rate

    def log_density(self, x: Real) -> Array:
        inside = self._log_constant() + special.xlogy(self.shape - 1, x) - self.rate * x
        return np.where(np.less(x, 0), -np.inf, inside)

    def cdf(self, x: Real) -> Array:
        return special.gammainc(self.shape, self.rate * np.maximum(x, 0))

    def survival(self, x: Real) -> Array:
        return special.gammaincc(self.shape, self.rate * np.maximum(x, 0))

    def quantile(self, u: Real) -> Array:
        return np.maximum(special.gammaincinv(self.shape, u) / self.rate, 1e-300 * np.sign(u))

    def upper_quantile(self, u: Real) -> Array:
        return special.gammainccinv(self.shape, u) / self.rate

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return np.maximum(rng.standard_gamma(self.shape, size), 1e-300 * np.sign(self.shape)) / self.rate

    def sum_of(self, n: Real) -> Distribution:
        return Gamma(n * self.shape, self.rate)

    def excess(self, x: Real) -> Array:
        return self.mean * Gamma(self.shape + 1, self.rate).survival(x) - x * self.survival(x)

    def cross_entropy(self, other: Distribution) -> Array:
        if not isinstance(other, Gamma):
            return super().cross_entropy(other)
        mean_log = special.digamma(self.shape) - np.log(self.rate)
        return (other.rate * self.mean - (other.shape - 1) * mean_log - other._log_constant()) / LN2

    def _squared_hellinger(self, other: Distribution) -> Array:
        if not isinstance(other, Gamma):
            return super()._squared_hellinger(other)
        shape, rate = (self.shape + other.shape) / 2, (self.rate + other.rate) / 2
        lean = (self.rate - other.rate) / (2 * rate)
        rates = (self.shape * np.log1p(lean) + other.shape * np.log1p(-lean)) / 2
        shapes = special.gammaln(shape) - (special.gammaln(self.shape) + special.gammaln(other.shape)) / 2
        return -np.expm1(rates + shapes)

    def _log_constant(self) -> Array:
        return special.xlogy(self.shape, self.rate) - special.gammaln(self.shape)


@dataclass(frozen=True, eq=False)
class InverseGamma(Distribution):
    """The inverse gamma is the distribution of 1 / X, where X is a gamma with this `shape` and the rate `scale`."""

    shape: Real
    scale: Real

    @property
    def mean(self) -> Array:
        return self.scale / np.maximum(self.shape - 1, 0)

    @property
    def variance(self) -> Array:
        return self.mean**2 / np.maximum(self.shape - 2, 0)

    def log_density(self, x: Real) -> Array:
        outside = np.less_equal(x, 0) | np.isposinf(x)
        x = np.where(outside, 1, x)
        return np.where(outside, -np.inf, Gamma(self.shape, self.scale).log_density(1 / x) - 2 * np.log(x))

    def cdf(self, x: Real) -> Array:
        return Gamma(self.shape, self.scale).survival(1 / np.maximum(x, 0))

    def quantile(self, u: Real) -> Array:
        return 1 / Gamma(self.shape, self.scale).upper_quantile(u)

    def upper_quantile(self, u: Real) -> Array:
        return 1 / Gamma(self.shape, self.scale).quantile(u)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return 1 / Gamma(self.shape, self.scale).sample(rng, size)


@dataclass(frozen=True, eq=False)
class Beta(Distribution):
    """The beta distribution has a density on (0, 1) that is proportional to x^(a - 1) (1 - x)^(b - 1)."""

    a: Real
    b: Real

    @property
    def mean(self) -> Array:
        return np.divide(self.a, self.a + self.b)

    @property
    def variance(self) -> Array:
        return self.mean * self.b / ((self.a + self.b) * (self.a + self.b + 1))

    def log_density(self, x: Real) -> Array:
        kernel = special.xlogy(self.a - 1, x) + special.xlog1py(self.b - 1, -x)
        return np.where(np.abs(x - 0.5) > 0.5, -np.inf, kernel - special.betaln(self.a, self.b))

    def cdf(self, x: Real) -> Array:
        return special.betainc(self.a, self.b, np.clip(x, 0, 1))

    def quantile(self, u: Real) -> Array:
        return special.betaincinv(self.a, self.b, u)

    def upper_quantile(self, u: Real) -> Array:
        return np.minimum(special.betainccinv(self.a, self.b, u), 1 - 2**-53)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.beta(self.a, self.b, size)


@dataclass(frozen=True, eq=False)
class BetaPrime(Distribution):
    """The beta prime distribution is a gamma of shape `a` whose rate is Gamma(b, scale)."""

    a: Real
    b: Real
    scale: Real

    @property
    def mean(self) -> Array:
        return self.a * self.scale / np.maximum(self.b - 1, 0)

    @property
    def variance(self) -> Array:
        return self.mean**2 * (self.a + self.b - 1) / (self.a * np.maximum(self.b - 2, 0))

    def log_density(self, x: Real) -> Array:
        constant = log_rising(self.b, self.a) - special.gammaln(self.a) - self.a * np.log(self.scale)
        kernel = (self.a - 1) * np.log(np.maximum(x, 1e-300)) - (self.a + self.b) * np.log1p(x / self.scale)
        return np.where(np.less(x, 0), -np.inf, constant + kernel)

    def cdf(self, x: Real) -> Array:
        x = np.clip(x, 0, sys.float_info.max)
        return special.betainc(self.a, self.b, x / (x + self.scale))

    def quantile(self, u: Real) -> Array:
        return self.scale * special.betaincinv(self.a, self.b, u) / special.betainccinv(self.b, self.a, u)

    def upper_quantile(self, u: Real) -> Array:
        return 1 / BetaPrime(self.b, self.a, 1 / self.scale).quantile(u)


class Lomax(BetaPrime):
    """The Lomax distribution is an exponential whose rate is Gamma(shape, scale)."""

    def __init__(self, shape: Real, scale: Real) -> None:
        super().__init__(1.0, shape, scale)
