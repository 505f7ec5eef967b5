"""Distributions of scatter and covariance matrices."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, stdtrit

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.positive import InverseGamma
from riskcurve.numerics import matrices
from riskcurve.types import Array, Real, Shape

LATTICE, STRIDE = 987, 610  # Fibonacci numbers spread a lattice most evenly over the square


def bartlett(normals: Array, chi_squares: Array, dof: float) -> Array:
    """Return a lower factor of a standard Wishart matrix. With `dof` below the dimension it is singular."""
    size = chi_squares.shape[-1]
    factor = np.sqrt(chi_squares)[..., None] * np.eye(size)
    rows, columns = np.tril_indices(size, -1)
    factor[..., rows, columns] = normals * (columns < dof)
    return factor


def draw_bartlett(rng: Generator, dof: float, size: int, shape: Shape) -> Array:
    """Draw lower factors of standard Wishart matrices with `size` rows, in a batch of this shape."""
    chi_squares = 2 * rng.standard_gamma(np.maximum(dof - np.arange(size), 0) / 2, (*shape, size))
    return bartlett(rng.standard_normal((*shape, size * (size - 1) // 2)), chi_squares, dof)


@dataclass(frozen=True, eq=False)
class InverseWishart(Distribution):
    """An inverse Wishart draws a covariance matrix whose inverse is Wishart.

    The CDF and the quantiles are those of each entry, from a lattice, and are good to about 0.2%.
    """

    dof: Array
    scale: Array

    @property
    def batch(self) -> Shape:
        return self.scale.shape[:-2]

    @property
    def mean(self) -> Array:
        return self.scale / np.maximum(self._spare - 2, 0)

    @property
    def variance(self) -> Array:
        spare, products = self._spare, matrices.outer(matrices.diagonal(self.scale))
        top = spare * self.scale**2 + (spare - 2) * products
        return top / ((spare - 1) * (spare - 2) ** 2 * np.maximum(spare - 4, 0))

    def log_density(self, x: Real) -> Array:
        size = self.scale.shape[-1]
        own, at = matrices.cholesky(self.scale), matrices.cholesky(np.asarray(x))
        trace = (matrices.solve_lower(at[..., None, :, :], matrices.transpose(own)) ** 2).sum(axis=(-2, -1))
        gammas = gammaln((self.dof[..., None] - np.arange(size)) / 2).sum(axis=-1)
        constant = self.dof * (matrices.log_determinant(own) - size * np.log(2)) / 2 - gammas
        kernel = (self.dof + size + 1) * matrices.log_determinant(at) + trace
        return constant - size * (size - 1) / 4 * np.log(np.pi) - kernel / 2

    def cdf(self, x: Real) -> Array:
        return (self._entries <= np.asarray(x)[..., None]).mean(axis=-1)

    def quantile(self, u: Real) -> Array:
        place = np.clip(u * LATTICE - 0.5, 0, LATTICE - 1.001)
        first, share = int(place), place % 1
        return (1 - share) * self._entries[..., first] + share * self._entries[..., first + 1]

    def upper_quantile(self, u: Real) -> Array:
        """Return each entry's quantile at 1 - u. The diagonal, which is an inverse gamma, is exact however far out."""
        exact = InverseGamma(self._spare / 2, self.scale / 2).upper_quantile(u)
        return np.where(np.eye(self.scale.shape[-1], dtype=bool), exact, super().upper_quantile(u))

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        factor = draw_bartlett(rng, float(self.dof), self.scale.shape[-1], np.broadcast_shapes(size))
        half = matrices.solve_lower(factor[..., None, :, :], matrices.cholesky(self.scale))
        return half @ matrices.transpose(half)

    @property
    def _spare(self) -> Array:
        return (self.dof - self.scale.shape[-1] + 1)[..., None, None]

    @cached_property
    def _entries(self) -> Array:
        """Return sorted values of each entry: Σᵢⱼ is Σᵢᵢ, an inverse gamma, times an independent Student t."""
        steps = np.arange(LATTICE)
        spares, back = np.unique(self._spare, return_inverse=True)
        back = back.reshape(self._spare.shape)
        variances = InverseGamma(spares[:, None] / 2, 0.5).quantile((steps + 0.5) / LATTICE)[back]
        slopes = stdtrit(spares[:, None] + 1, (steps * STRIDE % LATTICE + 0.5) / LATTICE)[back]
        rest = np.maximum(matrices.outer(matrices.diagonal(self.scale)) - self.scale**2, 0)
        return np.sort(variances * (self.scale[..., None] + np.sqrt(rest / (self._spare + 1))[..., None] * slopes))
