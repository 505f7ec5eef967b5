"""A Gaussian of several columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution, MultivariateNormal
from riskcurve.distributions.point_cloud import PointCloud
from riskcurve.distributions.wishart import bartlett, draw_bartlett
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.gaussian import centre_sample
from riskcurve.numerics import matrices
from riskcurve.numerics.quadrature import chi_square_rule, normal_rule, product_rule
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.priors.normal_inverse_wishart import NormalInverseWishart, NormalInverseWishartPrior
from riskcurve.statistics import Listing, Spread
from riskcurve.types import Array, Parameters, Shape


class MultivariateGaussianLikelihood(Family):
    """Vectors follow a normal distribution whose mean and covariance are both unknown."""

    outcome = Outcome.VECTOR
    parameters, ranks = ("mean", "covariance"), (1, 2)
    priors = (NormalInverseWishartPrior, JeffreysPrior)
    default_prior, default_dataset = "normal_inverse_wishart", "normal_2d"

    def describe(self) -> str:
        return "multivariate Gaussian"

    @property
    def width(self) -> int:
        return self.row_width * (self.row_width + 1)

    @property
    def row_width(self) -> int:
        return len(self.labels)

    @property
    def pool_moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance of each component in the pool."""
        return self.schema.outcome.mean, self.schema.outcome.variance

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return MultivariateNormal(np.asarray(parameters[0]), np.asarray(parameters[1]))

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Spread:
        across = None if weights is None else weights[..., None, :]
        n, mean, deviations = centre_sample(matrices.transpose(np.asarray(sample, float)), across)
        scaled = deviations if across is None else deviations * across
        return Spread(n[..., 0], mean, scaled @ matrices.transpose(deviations))

    def maximize(self, statistics: Spread) -> Parameters:
        n = statistics.n[..., None]
        regular = np.isfinite(matrices.cholesky(statistics.scatter)[..., -1:, -1]) & (n > statistics.mean.shape[-1])
        return np.where(n > 0, statistics.mean, np.nan), statistics.scatter / np.where(regular, n, np.nan)[..., None]

    def closest(self, truth: Distribution) -> Parameters:
        if isinstance(truth, PointCloud):
            return self.maximize(self.summarize(truth.points, truth.weights * len(truth.weights) ** 2))
        assert isinstance(truth, MultivariateNormal)
        return truth.mean, truth.covariance

    def standard_error(self, index: int, parameters: Parameters, statistics: Spread) -> Array:
        covariance, n = np.asarray(parameters[1]), statistics.n[..., None]
        variances = matrices.diagonal(covariance)
        return np.sqrt((covariance**2 + matrices.outer(variances)) / n[..., None] if index else variances / n)

    def confidence_limit(self, statistics: Spread, index: int, u: float) -> Array:
        """Return limits that are exact for each column's mean and variance, whatever the number of columns."""
        matching = replace(self.jeffreys(), dof=np.asarray(self.row_width - 2.0))
        limit = matching.update(self, statistics).marginal(index).quantile(u)
        return limit if index else np.where(matrices.diagonal(statistics.scatter) > 0, limit, np.nan)

    def jeffreys(self) -> NormalInverseWishart:
        size = len(self.labels)
        return NormalInverseWishart(np.zeros(size), np.zeros(()), -np.ones(()), np.zeros((size, size)))

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Spread | None:
        if not isinstance(truth, MultivariateNormal):
            return None
        size = truth.dimensions
        return _spread(truth, n, rng.standard_normal((*shape, size)), draw_bartlett(rng, n - 1, size, shape))

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing | None:
        """Return a small Gauss rule, which is exact, as every estimate is a polynomial in Bartlett's variables."""
        if not (quadratic and isinstance(truth, MultivariateNormal)):
            return None
        size = truth.dimensions
        normals = size * (size + 1) // 2

        def build() -> tuple[Spread, Array]:
            rules = [normal_rule(3)] * normals + [chi_square_rule(n - 1 - i) for i in range(size)]
            points, weights = product_rule(rules)
            mean, below, chi_squares = np.split(points[:, None], [size, normals], axis=-1)
            return _spread(truth, n, mean, bartlett(below, chi_squares, n - 1)), weights

        return Listing(3.0 ** min(normals, 100) * 2**size, build)

    @property
    def statistic_names(self) -> Sequence[str]:
        return [*map(str, self.labels), *(f"{row} × {column}" for row in self.labels for column in self.labels)]

    def natural_parameters(self, parameters: Parameters) -> Array:
        precision = np.linalg.inv(parameters[1])
        return np.concatenate([precision @ parameters[0], -precision.ravel() / 2])

    def sufficient_statistics(self, x: Array) -> Array:
        return np.concatenate([x, matrices.outer(x).reshape(*x.shape[:-1], -1)], axis=-1)

    def log_partition(self, natural: Array) -> Array:
        size = int(np.sqrt(len(natural)))
        shift, precision = natural[:size], -2 * natural[size:].reshape(size, size)
        return (shift @ np.linalg.solve(precision, shift) - np.linalg.slogdet(precision / (2 * np.pi))[1]) / 2


def _spread(truth: MultivariateNormal, n: int, normal: Array, factor: Array) -> Spread:
    mean = truth.centre + np.einsum("...ij,...j->...i", truth.factor, normal) / np.sqrt(max(n, 1))
    half = np.einsum("...ij,...jk->...ik", truth.factor, factor)
    return Spread(np.full(mean.shape[:-1], float(n)), mean, np.einsum("...ik,...jk->...ij", half, half))
