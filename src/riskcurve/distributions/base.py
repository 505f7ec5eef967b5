"""What every distribution can do. A subclass gives its density and CDF, and overrides what it knows better."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from riskcurve.numerics.arrays import weigh
from riskcurve.numerics.quadrature import Rule, tanh_sinh
from riskcurve.numerics.roots import bracket_root, find_integer_root, find_root
from riskcurve.numerics.special import LN2, TIE
from riskcurve.types import Array, Real, Shape

CHUNK = 50_000  # values of a function held at once while its expectation is summed
LEAST_CHANCE = float(np.finfo(float).tiny)  # stands for a chance that is positive but underflows


class Distribution(ABC):
    """A distribution object is a batch of probability distributions of one kind, whose parameters broadcast.

    Log densities are in nats; entropy, cross-entropy and KL are in bits.
    """

    @property
    @abstractmethod
    def mean(self) -> Array:
        """Return the expected value of each component."""

    @property
    @abstractmethod
    def variance(self) -> Array:
        """Return the variance of each component."""

    @abstractmethod
    def log_density(self, x: Real) -> Array:
        """Return the log of the density at x, or of the chance of x if the outcomes are discrete."""

    @abstractmethod
    def cdf(self, x: Real) -> Array:
        """Return P(X ≤ x)."""

    @property
    def discrete(self) -> bool:
        """Return whether the outcomes have chances rather than a density."""
        return False

    @property
    def heavy_tailed(self) -> bool:
        """Return whether a tail is known to fall off as a power, so slowly that a loss may have no mean or variance."""
        return False

    @property
    def batch(self) -> Shape:
        """Return the shape of the batch, without the axes of one outcome."""
        return np.shape(self.mean)

    @property
    def median(self) -> Array:
        """Return the quantile at one half."""
        return self.quantile(0.5)

    def survival(self, x: Real) -> Array:
        """Return P(X > x)."""
        return 1 - self.cdf(x)

    def log_survival(self, x: Real) -> Array:
        """Return log P(X > x). Override it to keep the far tail accurate."""
        return np.log(self.survival(x))

    def below(self, x: Real) -> Array:
        """Return P(X < x)."""
        return self.cdf(np.ceil(x) - 1 if self.discrete else x)

    def quantile(self, u: Real) -> Array:
        """Return the least x at which the CDF reaches u."""

        level = np.multiply(u, 1 - TIE) if self.discrete else u  # a step of the CDF may fall short of u by rounding

        def shortfall(x: Array) -> Array:
            return self.cdf(x) - level

        centre = np.where(np.isfinite(self.mean), self.mean, 1) + np.zeros_like(u)
        spread = np.sqrt(np.where(np.isfinite(self.variance), self.variance, centre**2 + 1))
        if self.discrete:
            return find_integer_root(shortfall, *bracket_root(shortfall, centre, np.maximum(spread, 1)))
        low, high = bracket_root(shortfall, centre, spread)
        return find_root(shortfall, lambda x: np.exp(self.log_density(x)), low, high)

    def upper_quantile(self, u: Real) -> Array:
        """Return the quantile at 1 - u. Override it to keep the far tail accurate."""
        return self.quantile(1 - np.maximum(u, 1e-15))

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        """Draw an array of outcomes with the shape `size`."""
        return self.quantile(rng.random(size))

    def sum_of(self, n: Real) -> "Distribution | None":
        """Return the distribution of the sum of n draws, where it is known."""
        return None

    def nodes(self) -> Rule:
        """Return points and weights for expectations, along a new first axis."""
        u, rest, weights = (self._leading(part) for part in tanh_sinh())
        half = len(u) // 2
        return np.concatenate([self.quantile(u[:half]), self.upper_quantile(rest[half:])]), weights

    def smooth_nodes(self) -> Rule:
        """Return fewer nodes, where that is enough for a smooth function."""
        return self.nodes()

    def expect(self, function: Callable[[Array], Array]) -> Array:
        """Return E f(X), for a function of many outcomes at once. A vector's components are on the last axis."""
        return _weighted_sum(function, *self.nodes(), 1)

    def excess(self, x: Real) -> Array:
        """Return E max(X - x, 0)."""
        if self.discrete:
            return self._expect_beside(np.shape(x), lambda y: np.maximum(y - x, 0), self.nodes())
        # The integral starts at x, so that no node straddles the kink.
        tail = self.survival(x)
        u, _, weights = (part.reshape(-1, *(1,) * tail.ndim) for part in tanh_sinh())
        gaps = np.nan_to_num(self.upper_quantile(u * tail) - x, posinf=0)
        return tail * (weights * gaps).sum(axis=0)

    def entropy(self) -> Array:
        """Return the entropy, in bits."""
        return self.cross_entropy(self)

    def cross_entropy(self, other: "Distribution") -> Array:
        """Return the expected log loss of `other` on outcomes from this distribution, in bits."""
        return -self._expect_beside(other.batch, other.log_density, self.smooth_nodes()) / LN2

    def kl(self, other: "Distribution") -> Array:
        """Return the divergence KL(self ‖ other), in bits."""
        return np.maximum(-self._expect_log_ratio(other, lambda ratio: ratio) / LN2, 0)

    def hellinger(self, other: "Distribution") -> Array:
        """Return the Hellinger distance, ‖√p - √q‖ / √2."""
        return np.sqrt(np.clip(self._squared_hellinger(other), 0, 1))

    def _squared_hellinger(self, other: "Distribution") -> Array:
        """Return the squared Hellinger distance, 1 - ∫√(pq)."""
        return -self._expect_log_ratio(other, lambda ratio: np.expm1(ratio / 2))

    def _expect_log_ratio(self, other: "Distribution", function: Callable[[Array], Array]) -> Array:
        def term(x: Array) -> Array:
            own = self.log_density(x)
            return np.where(np.isfinite(own), function(other.log_density(x) - own), 0)

        return self._expect_beside(other.batch, term, self.smooth_nodes())

    def _expect_beside(self, batch: Shape, function: Callable[[Array], Array], nodes: Rule) -> Array:
        """Return the expectation of a function that has a batch shape of its own."""
        joint = np.broadcast_shapes(batch, self.batch)
        room = (slice(None),) + (None,) * (len(joint) - len(self.batch))
        return _weighted_sum(function, nodes[0][room], nodes[1][room], int(np.prod(joint)))

    def _leading(self, values: Array) -> Array:
        """Return `values` with its first axis ahead of the batch axes."""
        return values.reshape(len(values), *(1,) * len(self.batch), *values.shape[1:])


def _weighted_sum(function: Callable[[Array], Array], points: Array, weights: Array, width: int) -> Array:
    # Terms are added one by one, so a result is the same whatever the width of its batch.
    step = max(CHUNK // width, 1)
    total = np.zeros(())
    for first in range(0, len(points), step):
        some, values = weights[first : first + step], function(points[first : first + step])
        terms = weigh(some.reshape(some.shape + (1,) * (np.ndim(values) - some.ndim)), values)
        terms[0] += total
        total = terms[0] if len(terms) == 1 else np.cumsum(terms, axis=0)[-1]
    return total
