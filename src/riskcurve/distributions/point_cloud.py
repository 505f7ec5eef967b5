"""A distribution on a list of vectors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.finite import Finite
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class PointCloud(Distribution):
    """A point cloud draws a vector from the weighted rows of `points`. The CDF is that of each component."""

    points: Array
    weights: Array

    @property
    def batch(self) -> Shape:
        return ()

    @cached_property
    def components(self) -> list[Finite]:
        """Return the marginal distribution of each component."""
        return [Finite.of(column, self.weights) for column in self.points.T]

    @property
    def mean(self) -> Array:
        return np.array([part.mean for part in self.components])

    @property
    def variance(self) -> Array:
        return np.array([part.variance for part in self.components])

    def log_density(self, x: Real) -> Array:
        return np.log((np.asarray(x)[..., None, :] == self.points).all(axis=-1) @ self.weights)

    def cdf(self, x: Real) -> Array:
        return self._by_component(Finite.cdf, x)

    def below(self, x: Real) -> Array:
        return self._by_component(Finite.below, x)

    def quantile(self, u: Real) -> Array:
        return self._by_component(Finite.quantile, u)

    def excess(self, x: Real) -> Array:
        return self._by_component(Finite.excess, x)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.choice(self.points, size, p=self.weights)

    def nodes(self) -> Rule:
        return self.points, self.weights

    def _by_component(self, method: Callable[[Finite, Real], Array], x: Real) -> Array:
        columns = np.moveaxis(x + np.zeros(len(self.components)), -1, 0)
        pairs = zip(self.components, columns, strict=True)
        return np.stack([method(part, column) for part, column in pairs], axis=-1)
