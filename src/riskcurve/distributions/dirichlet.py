"""The Dirichlet distribution, over the probabilities of labels."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import digamma, gammaln, xlogy

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.positive import Beta
from riskcurve.numerics.arrays import unique_rows
from riskcurve.numerics.quadrature import Rule
from riskcurve.numerics.special import LN2
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class Dirichlet(Distribution):
    """A Dirichlet draws chances that sum to 1. The CDF and the quantiles are those of each component."""

    alpha: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", np.asarray(self.alpha, float))

    @cached_property
    def total(self) -> Array:
        """Return the sum of the shapes, on a last axis of length 1."""
        return self.alpha.sum(axis=-1, keepdims=True)

    @property
    def batch(self) -> Shape:
        return self.alpha.shape[:-1]

    @property
    def mean(self) -> Array:
        return self.alpha / self.total

    @property
    def variance(self) -> Array:
        return self._components().variance

    def log_density(self, x: Real) -> Array:
        return xlogy(self.alpha - 1, x).sum(axis=-1) + self._log_constant()

    def cdf(self, x: Real) -> Array:
        return self._components().cdf(x)

    def quantile(self, u: Real) -> Array:
        if np.ndim(u):
            return self._components().quantile(u)
        # Counts repeat, and each quantile is a root search: do each distinct one once.
        a, b = self.alpha.ravel(), (self.total - self.alpha).ravel()
        first, back = unique_rows([a, b])
        found = np.where(b[first] > 0, Beta(a[first], b[first]).quantile(u), 1)
        return found[back].reshape(self.alpha.shape)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        shape = (*np.broadcast_shapes(size), self.alpha.shape[-1])
        # Gammas of small shape underflow, so they are drawn as logarithms.
        logs = np.log(rng.standard_gamma(self.alpha + 1, shape)) + np.log(rng.random(shape)) / self.alpha
        draws = np.exp(logs - logs.max(axis=-1, keepdims=True))
        return draws / draws.sum(axis=-1, keepdims=True)

    def nodes(self) -> Rule:
        """Return a fixed sample, over which expectations of general functions are good to about 1%."""
        return self.sample(np.random.default_rng(0), (20_000, *self.batch)), self._leading(np.full(20_000, 5e-5))

    def cross_entropy(self, other: Distribution) -> Array:
        if not isinstance(other, Dirichlet):
            return super().cross_entropy(other)
        mean_log = digamma(self.alpha) - digamma(self.total)
        return -(((other.alpha - 1) * mean_log).sum(axis=-1) + other._log_constant()) / LN2

    def kl(self, other: Distribution) -> Array:
        return self.cross_entropy(other) - self.entropy()

    def _components(self) -> Beta:
        return Beta(self.alpha, self.total - self.alpha)

    def _log_constant(self) -> Array:
        return gammaln(self.total[..., 0]) - gammaln(self.alpha).sum(axis=-1)
