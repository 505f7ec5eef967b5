"""The normal distribution and Student's t."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from riskcurve.distributions.base import Distribution
from riskcurve.numerics.special import LN2, log_rising
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class Normal(Distribution):
    """A normal number has the mean `centre` and the standard deviation `sd`."""

    centre: Real
    sd: Real

    @property
    def mean(self) -> Array:
        return np.broadcast_arrays(self.centre, self.sd)[0]

    @property
    def variance(self) -> Array:
        return np.square(self.sd)

    def log_density(self, x: Real) -> Array:
        return -0.5 * self._score(x) ** 2 - np.log(self.sd * np.sqrt(2 * np.pi))

    def cdf(self, x: Real) -> Array:
        return ndtr(self._score(x))

    def survival(self, x: Real) -> Array:
        return ndtr(-self._score(x))

    def quantile(self, u: Real) -> Array:
        return self.centre + self.sd * ndtri(u)

    def upper_quantile(self, u: Real) -> Array:
        return self.centre - self.sd * ndtri(u)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self.centre + self.sd * rng.standard_normal(size)

    def sum_of(self, n: Real) -> Distribution:
        return Normal(n * self.centre, np.sqrt(n) * self.sd)

    def excess(self, x: Real) -> Array:
        z = self._score(x)
        return self.sd * (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))

    def cross_entropy(self, other: Distribution) -> Array:
        if not isinstance(other, Normal):
            return super().cross_entropy(other)
        return (self.variance / (2 * other.variance) - other.log_density(self.centre)) / LN2

    def kl(self, other: Distribution) -> Array:
        if not isinstance(other, Normal):
            return super().kl(other)
        ratio = self.variance / other.variance
        return (ratio - 1 - np.log(ratio) + other._score(self.centre) ** 2) / (2 * LN2)

    def _squared_hellinger(self, other: Distribution) -> Array:
        if not isinstance(other, Normal):
            return super()._squared_hellinger(other)
        both = self.variance + other.variance
        unlike = np.log1p(-((self.sd - other.sd) ** 2) / both) / 2
        return -np.expm1(unlike - (self.centre - other.centre) ** 2 / (4 * both))

    def _score(self, x: Real) -> Array:
        return np.subtract(x, self.centre) / self.sd


@dataclass(frozen=True, eq=False)
class StudentT(Distribution):
    """Student's t has `dof` degrees of freedom, and is moved to `centre` and stretched by `scale`."""

    dof: Real
    centre: Real
    scale: Real

    @property
    def mean(self) -> Array:
        """Return the centre, also where the tails are too heavy for a mean."""
        return np.broadcast_arrays(self.centre, self.dof, self.scale)[0]

    @property
    def variance(self) -> Array:
        return np.square(self.scale) * self.dof / np.maximum(self.dof - 2, 0)

    def log_density(self, x: Real) -> Array:
        top = log_rising(self.dof / 2, 0.5) - np.log(np.sqrt(self.dof * np.pi) * self.scale)
        return top - (self.dof + 1) / 2 * np.log1p(((x - self.centre) / self.scale) ** 2 / self.dof)

    def cdf(self, x: Real) -> Array:
        return stdtr(self.dof, (x - self.centre) / self.scale)

    def survival(self, x: Real) -> Array:
        return stdtr(self.dof, (self.centre - x) / self.scale)

    def quantile(self, u: Real) -> Array:
        return self.centre + self.scale * stdtrit(self.dof, u)

    def upper_quantile(self, u: Real) -> Array:
        return self.centre - self.scale * stdtrit(self.dof, u)
