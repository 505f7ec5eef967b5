"""The conjugate prior of a multivariate Gaussian."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution, MultivariateNormal, MultivariateT
from riskcurve.distributions.wishart import InverseWishart
from riskcurve.errors import InputError
from riskcurve.numerics import matrices
from riskcurve.priors.base import ParameterDistribution, Prior, format_values
from riskcurve.priors.protocols import HasPoolMoments
from riskcurve.statistics import Spread
from riskcurve.types import Array, Parameters, Positive, Real, Shape


@dataclass(frozen=True)
class NormalInverseWishartPrior(Prior):
    """A config gives the conjugate prior for a multivariate Gaussian by these keys.

    A `mean` or `scale` of None is taken from the training pool; a `dof` of None is dimensions + 2.
    """

    mean: float | list[float] | None
    count: Positive
    dof: Positive | None
    scale: Positive | list[list[float]] | None
    class_alpha: Positive = 2.0
    default_likelihood = "multivariate_gaussian"

    def bind(self, likelihood: HasPoolMoments) -> Prior:
        centre, variance = likelihood.pool_moments
        size = len(centre)
        dof = size + 2 if self.dof is None else self.dof
        if dof <= size - 1:
            raise InputError(f"prior.dof must be above {size - 1} for {size} columns.")
        if isinstance(self.mean, list) and len(self.mean) != size:
            raise InputError(f"prior.mean must be one number or a list of {size}, one for each column.")
        if isinstance(self.scale, list):
            scale = parse_covariance("prior.scale", self.scale, size)
        else:
            scale = np.diag(variance) if self.scale is None else self.scale * np.eye(size)
        mean = centre if self.mean is None else np.zeros(size) + self.mean
        return NormalInverseWishart(
            mean,
            np.asarray(self.count),
            np.asarray(dof),
            scale,
            class_alpha=self.class_alpha,
            mean_from_pool=self.mean is None,
            scale_from_pool=self.scale is None,
        )


def parse_covariance(key: str, rows: list[list[float]], size: int) -> Array:
    """Return the rows given under `key` as a matrix, and refuse one that is no covariance of this size."""
    if len(rows) == size and all(len(row) == size for row in rows):
        matrix = np.array(rows)
        if np.allclose(matrix, matrix.T, rtol=1e-9, atol=0) and np.isfinite(matrices.cholesky(matrix)).all():
            return matrix
    raise InputError(f"{key} must be a symmetric, positive definite matrix of {size} rows of {size} numbers.")


@dataclass(frozen=True, eq=False)
class NormalInverseWishart(ParameterDistribution):
    """Under this distribution, covariance ~ InvWishart(dof, scale) and mean ~ N(mean, covariance / count)."""

    mean: Array
    count: Array
    dof: Array
    scale: Array
    _: KW_ONLY
    class_alpha: float = 2.0  # of the Dirichlet on the class shares, in a classifier
    mean_from_pool: bool = False
    scale_from_pool: bool = False

    def describe(self) -> str:
        if self.dof < 0:
            return "Jeffreys' (∝ |covariance|^(-(d + 1) / 2))"
        values = {"mean": self.mean, "count": self.count, "dof": self.dof, "scale": self.scale}
        parts = (f"{key} {format_values(value)}" for key, value in values.items())
        return f"normal-inverse-Wishart({', '.join(parts)})"

    @property
    def from_pool(self) -> bool:
        return self.mean_from_pool or self.scale_from_pool

    def update(self, likelihood: object, statistics: Spread) -> "NormalInverseWishart":
        n, gap = statistics.n, statistics.mean - self.mean
        share = np.where(n > 0, n / (self.count + n), 0)
        scale = self.scale + statistics.scatter + (self.count * share)[..., None, None] * matrices.outer(gap)
        return NormalInverseWishart(self.mean + share[..., None] * gap, self.count + n, self.dof + n, scale)

    def marginal(self, index: int = 0) -> Distribution:
        return InverseWishart(self.dof, self.scale) if index else self._student(0)

    def predictive(self) -> Distribution:
        """Return the distribution of the next vector, which is a multivariate t."""
        return self._student(1)

    def mode(self) -> Parameters:
        return self.mean, self.scale / (self.dof + self._size + 2)[..., None, None]

    def typical(self) -> Parameters:
        return self.mode()

    def log_density(self, parameters: Parameters) -> Array:
        mean, covariance = parameters
        return self.marginal(1).log_density(covariance) + self._mean_given(covariance).log_density(mean)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        covariance = self.marginal(1).sample(rng, size)
        return self._mean_given(covariance).sample(rng, size), covariance

    @property
    def proper(self) -> Array:
        full_rank = np.isfinite(matrices.cholesky(self.scale)[..., -1, -1])
        return (self.count > 0) & (self.dof > self._size - 1) & full_rank

    @property
    def _size(self) -> int:
        return self.mean.shape[-1]

    def _mean_given(self, covariance: Real) -> MultivariateNormal:
        return MultivariateNormal(self.mean, covariance / self.count[..., None, None])

    def _student(self, noise: int) -> MultivariateT:
        dof = self.dof - self._size + 1
        return MultivariateT(self.mean, self.scale * ((noise + 1 / self.count) / dof)[..., None, None], dof)
