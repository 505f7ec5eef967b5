"""Distributions of whole numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import betainc, betaincc, gammainc, gammaincc, gammaln, rel_entr, xlog1py, xlogy

from riskcurve.distributions.base import Distribution
from riskcurve.numerics.quadrature import Rule
from riskcurve.numerics.special import LN2, TIE, log_multichoose
from riskcurve.types import Array, Real, Shape

LONGEST_WINDOW = 5_000_000
NO_EXTRA_SPREAD = 1e20  # stands for an infinite shape or concentration


class Counts(Distribution):
    """A distribution of whole numbers takes its expectations as sums over the window of values that can matter."""

    @property
    def discrete(self) -> bool:
        return True

    def window(self) -> tuple[Array, Array]:
        """Return the least and the greatest value of the window."""
        low, high = self._bulk()
        while (long := (self.survival(high) > 1e-18) & (high - low < LONGEST_WINDOW)).any():
            high = np.where(long, 2 * high - low, high)
        return low, high

    def nodes(self) -> Rule:
        low, high = self.window()
        points = low + self._leading(np.arange(int((high - low).max()) + 1))
        return np.minimum(points, high), _normalized(np.where(points > high, -np.inf, self._log_weights(points)))

    def smooth_nodes(self) -> Rule:
        # Away from 0 the trapezoid rule on every few values is as good as the whole sum.
        low, high = self.window()
        stride = np.where(low > 0, np.maximum(np.sqrt(self.variance) // 3, 1), 1)
        points = low + stride * self._leading(np.arange(int(((high - low) / stride).max()) + 1))
        return np.minimum(points, high), _normalized(np.where(points > high, -np.inf, self.log_density(points)))

    def _bulk(self) -> tuple[Array, Array]:
        reach = 12 * np.sqrt(self.variance) + np.where(self.variance > 0, 30, 0)
        return np.maximum(np.floor(self.mean - reach), 0), np.ceil(self.mean + reach)

    def _log_weights(self, points: Array) -> Array:
        """Return the log density at consecutive points, up to a constant."""
        return self.log_density(points)


@dataclass(frozen=True, eq=False)
class Binomial(Counts):
    """The binomial counts the successes in `trials` independent trials, each with the chance `p`."""

    trials: Real
    p: Real

    @property
    def mean(self) -> Array:
        return np.multiply(self.trials, self.p)

    @property
    def variance(self) -> Array:
        return self.mean * (1 - self.p)

    def log_density(self, x: Real) -> Array:
        ways = gammaln(self.trials + 1) - gammaln(x + 1) - gammaln(self.trials - x + 1)
        return on_counts(x, ways + xlogy(x, self.p) + xlog1py(self.trials - x, -self.p), self.trials)

    def cdf(self, x: Real) -> Array:
        k = np.floor(x)
        inside = betaincc(k + 1, self.trials - k, self.p)
        return np.where(k < 0, 0, np.where(k >= self.trials, 1, inside))

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.binomial(np.asarray(self.trials, int), self.p, size)

    def sum_of(self, n: Real) -> Distribution | None:
        return Binomial(n * self.trials, self.p)

    def window(self) -> tuple[Array, Array]:
        low, high = self._bulk()
        return low, np.minimum(high, self.trials)

    def _log_weights(self, points: Array) -> Array:
        return _from_ratios((self.trials - points) / (points + 1) * np.divide(self.p, 1 - self.p))


class Bernoulli(Binomial):
    """A Bernoulli trial is 1 with the chance `p`, and otherwise 0."""

    def __init__(self, p: Real) -> None:
        super().__init__(1, p)

    def log_density(self, x: Real) -> Array:
        return on_counts(x, xlogy(x, self.p) + xlog1py(1 - x, -self.p), 1)

    def cdf(self, x: Real) -> Array:
        return 1 - self.survival(x)

    def survival(self, x: Real) -> Array:
        return np.where(np.less(x, 0), 1, np.where(np.less(x, 1), self.p, 0))

    def quantile(self, u: Real) -> Array:
        return np.where(np.isnan(self.p), np.nan, 1 - self.p < u * (1 - TIE))

    def nodes(self) -> Rule:
        return self._leading(np.arange(2.0)), np.stack([np.subtract(1, self.p), self.mean])

    def smooth_nodes(self) -> Rule:
        return self.nodes()

    def kl(self, other: Distribution) -> Array:
        if not isinstance(other, Bernoulli):
            return super().kl(other)
        # log1p of the gap keeps the digits that log(p / q) loses as q nears p.
        p, q = self.p, other.p
        near = -xlog1py(p, np.divide(q - p, p)) - xlog1py(1 - p, np.divide(p - q, 1 - p))
        far = rel_entr(p, q) + rel_entr(1 - p, 1 - q)
        return np.maximum(np.where(np.abs(q - p) < 0.1 * np.minimum(p, 1 - p), near, far), 0) / LN2

    def _squared_hellinger(self, other: Distribution) -> Array:
        if not isinstance(other, Bernoulli):
            return super()._squared_hellinger(other)
        p, q = self.p, other.p
        return ((np.sqrt(p) - np.sqrt(q)) ** 2 + (np.sqrt(1 - p) - np.sqrt(1 - q)) ** 2) / 2


@dataclass(frozen=True, eq=False)
class Poisson(Counts):
    """The Poisson counts the independent events that occur where `rate` of them are expected."""

    rate: Real

    @property
    def mean(self) -> Array:
        return np.asarray(self.rate, float)

    @property
    def variance(self) -> Array:
        return self.mean

    def log_density(self, x: Real) -> Array:
        return on_counts(x, xlogy(x, self.rate) - self.rate - gammaln(x + 1))

    def cdf(self, x: Real) -> Array:
        return np.where(np.less(x, 0), 0, gammaincc(np.floor(x) + 1, self.rate))

    def survival(self, x: Real) -> Array:
        return np.where(np.less(x, 0), 1, gammainc(np.floor(x) + 1, self.rate))

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.poisson(self.rate, size)

    def sum_of(self, n: Real) -> Distribution:
        return Poisson(n * self.rate)

    def excess(self, x: Real) -> Array:
        return self.rate * self.survival(x - 1) - x * self.survival(x)

    def _log_weights(self, points: Array) -> Array:
        return _from_ratios(self.rate / (points + 1))


@dataclass(frozen=True, eq=False)
class NegativeBinomial(Counts):
    """The negative binomial counts the failures before `shape` successes at these `odds`.

    It is also a Poisson whose rate is Gamma(shape, odds).
    """

    shape: Real
    odds: Real

    @property
    def mean(self) -> Array:
        return np.divide(self.shape, self.odds)

    @property
    def variance(self) -> Array:
        return self.mean * (1 + np.divide(1, self.odds))

    def log_density(self, x: Real) -> Array:
        return on_counts(x, log_multichoose(self.shape, x) + self.log_kernel(x))

    def log_kernel(self, x: Real) -> Array:
        """Return the part of the log chance of x that depends on the odds, which is linear in x."""
        return -self.shape * np.log1p(np.divide(1, self.odds)) - xlog1py(x, self.odds)

    def cdf(self, x: Real) -> Array:
        return 1 - self.survival(x)

    def survival(self, x: Real) -> Array:
        above = np.where(np.equal(x, np.inf), 0, betainc(np.floor(x) + 1, self.shape, 1 / (1 + self.odds)))
        return np.where(np.less(x, 0), 1, above)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.poisson(rng.standard_gamma(self.shape, size) / self.odds)

    def sum_of(self, n: Real) -> Distribution:
        return NegativeBinomial(n * self.shape, self.odds)


def on_counts(x: Real, log_density: Array, most: Real = np.inf) -> Array:
    """Return `log_density` at the whole numbers from 0 to `most`, and minus infinity elsewhere."""
    return np.where((np.floor(x) == x) & np.greater_equal(x, 0) & np.less_equal(x, most), log_density, -np.inf)


def _from_ratios(ratios: Array) -> Array:
    """Return log weights from p(k + 1) / p(k). At n = 10⁹ log-gamma would lose six digits."""
    return np.concatenate([np.zeros_like(ratios[:1]), np.cumsum(np.log(ratios[:-1]), axis=0)])


def _normalized(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max(axis=0))
    return weights / weights.sum(axis=0)
