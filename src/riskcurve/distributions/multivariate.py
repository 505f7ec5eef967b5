"""The multivariate normal and t. The CDF and the quantiles are those of each component."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.normal import Normal, StudentT
from riskcurve.distributions.positive import Gamma
from riskcurve.numerics import matrices
from riskcurve.numerics.quadrature import Rule, multinormal_rule
from riskcurve.numerics.special import LN2, log_rising
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class Elliptical(Distribution):
    """An elliptical distribution of vectors has contours that are ellipsoids about `centre`, shaped by `scale`."""

    centre: Array
    scale: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "centre", np.asarray(self.centre, float))
        object.__setattr__(self, "scale", np.asarray(self.scale, float))

    @property
    @abstractmethod
    def components(self) -> Distribution:
        """Return the marginal distribution of each component."""

    @property
    def batch(self) -> Shape:
        return np.broadcast_shapes(self.centre.shape[:-1], self.scale.shape[:-2])

    @property
    def dimensions(self) -> int:
        """Return the number of components in one outcome."""
        return self.centre.shape[-1]

    @property
    def mean(self) -> Array:
        return self.centre

    @property
    def variance(self) -> Array:
        return self.components.variance

    @cached_property
    def factor(self) -> Array:
        """Return the lower Cholesky factor of `scale`."""
        return matrices.cholesky(self.scale)

    def cdf(self, x: Real) -> Array:
        return self.components.cdf(x)

    def quantile(self, u: Real) -> Array:
        return self.components.quantile(u)

    def excess(self, x: Real) -> Array:
        return self.components.excess(x)

    def _distance(self, x: Real) -> Array:
        """Return the squared Mahalanobis distance of x from the centre."""
        white = matrices.solve_lower(self.factor, x - self.centre)
        return np.einsum("...i,...i->...", white, white)

    def _coloured(self, white: Array) -> Array:
        return self.centre + np.einsum("...ij,...j->...i", self.factor, white)


class MultivariateNormal(Elliptical):
    """A multivariate normal vector has the mean `centre` and the covariance `scale`."""

    @property
    def covariance(self) -> Array:
        """Return the covariance matrix, which is `scale` itself."""
        return self.scale

    @property
    def components(self) -> Distribution:
        return Normal(self.centre, np.sqrt(matrices.diagonal(self.scale)))

    def log_density(self, x: Real) -> Array:
        constant = self.dimensions * np.log(2 * np.pi) + matrices.log_determinant(self.factor)
        return -(self._distance(x) + constant) / 2

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self._coloured(rng.standard_normal((*np.broadcast_shapes(size), self.dimensions)))

    def nodes(self) -> Rule:
        points, weights = multinormal_rule(self.dimensions)
        return self._coloured(self._leading(points)), self._leading(weights)

    def cross_entropy(self, other: Distribution) -> Array:
        if not isinstance(other, MultivariateNormal):
            return super().cross_entropy(other)
        white = matrices.solve_lower(other.factor[..., None, :, :], matrices.transpose(self.factor))
        return ((white**2).sum(axis=(-2, -1)) / 2 - other.log_density(self.centre)) / LN2

    def kl(self, other: Distribution) -> Array:
        return np.maximum(self.cross_entropy(other) - self.entropy(), 0)

    def _squared_hellinger(self, other: Distribution) -> Array:
        if not isinstance(other, MultivariateNormal):
            return super()._squared_hellinger(other)
        middle = MultivariateNormal(other.centre, (self.scale + other.scale) / 2)
        own, theirs, both = (matrices.log_determinant(part.factor) for part in (self, other, middle))
        return -np.expm1((own + theirs) / 4 - both / 2 - middle._distance(self.centre) / 8)


@dataclass(frozen=True, eq=False)
class MultivariateT(Elliptical):
    """A multivariate t vector has Student's heavy tails, with `dof` degrees of freedom."""

    dof: Real

    @property
    def covariance(self) -> Array:
        """Return the covariance matrix, which is finite only above two degrees of freedom."""
        return self.scale * np.asarray(self.dof / np.maximum(self.dof - 2, 0))[..., None, None]

    @property
    def components(self) -> Distribution:
        return StudentT(np.asarray(self.dof)[..., None], self.centre, np.sqrt(matrices.diagonal(self.scale)))

    def log_density(self, x: Real) -> Array:
        half = self.dimensions / 2
        top = log_rising(self.dof / 2, half) - half * np.log(self.dof * np.pi)
        fall = (self.dof / 2 + half) * np.log1p(self._distance(x) / self.dof)
        return top - matrices.log_determinant(self.factor) / 2 - fall

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        precision = Gamma(self.dof / 2, self.dof / 2).sample(rng, size)
        white = rng.standard_normal((*precision.shape, self.dimensions))
        return self._coloured(white / np.sqrt(precision)[..., None])

    def nodes(self) -> Rule:
        points, weights = (self._leading(part) for part in multinormal_rule(self.dimensions))
        precisions, shares = Gamma(self.dof / 2 + np.zeros(self.batch), self.dof / 2).nodes()
        white = points[:, None] / np.sqrt(precisions)[..., None]
        joint = weights[:, None] * shares
        return self._coloured(white.reshape(-1, *white.shape[2:])), joint.reshape(-1, *joint.shape[2:])
