"""Linear algebra on stacks of small matrices, where one bad matrix must not fail the stack."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from riskcurve.types import Array


def transpose(matrices: Array) -> Array:
    """Return the transpose of each matrix on the last two axes."""
    return np.swapaxes(matrices, -1, -2)


def diagonal(matrices: Array) -> Array:
    """Return the diagonal of each matrix on the last two axes."""
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def outer(vectors: Array) -> Array:
    """Return the outer product of each vector with itself."""
    return vectors[..., :, None] * vectors[..., None, :]


def cholesky(matrices: Array) -> Array:
    """Return the lower factors, with NaN in the factor of a matrix that is singular to working precision."""
    lower = np.zeros(matrices.shape)
    for j in range(matrices.shape[-1]):
        column = matrices[..., j:, j] - np.einsum("...ik,...k->...i", lower[..., j:, :j], lower[..., j, :j])
        pivot = np.where(column[..., 0] > 1e-13 * matrices[..., j, j], column[..., 0], np.nan)
        lower[..., j:, j] = column / np.sqrt(pivot)[..., None]
    return lower


def solve_lower(lower: Array, vectors: Array) -> Array:
    """Solve lower triangular systems by forward substitution. The leading axes broadcast."""
    solved = np.empty(np.broadcast_shapes(lower.shape[:-1], vectors.shape))
    for i in range(lower.shape[-1]):
        known = np.einsum("...k,...k->...", lower[..., i, :i], solved[..., :i])
        solved[..., i] = (vectors[..., i] - known) / lower[..., i, i]
    return solved


def solve_upper(upper: Array, vectors: Array) -> Array:
    """Solve upper triangular systems by back substitution. The leading axes broadcast."""
    return solve_lower(upper[..., ::-1, ::-1], vectors[..., ::-1])[..., ::-1]


def log_determinant(factor: Array) -> Array:
    """Return the log determinant of the matrix whose triangular factor is given."""
    return 2 * np.log(np.abs(diagonal(factor))).sum(axis=-1)


def gram(tables: Array) -> Array:
    """Return XᵀX for each table X."""
    return transpose(tables) @ tables


def qr_factor(tables: Array, gram: Callable[[Array], Array] = gram) -> Array:
    """Return the square factor R of each table's QR factorisation.

    In a simulation's many tall tables, Cholesky of the Gram matrix is several times faster. It squares
    the condition number, so it is kept only where no column is close to the span of those before it.
    """
    count, rows, size = tables.shape
    upper, doubtful = np.zeros((count, size, size)), np.ones(count, bool)
    if count > 1 and rows > size:
        products = np.ascontiguousarray(gram(tables))
        lengths = diagonal(products).copy()
        products.reshape(count, -1)[:, :: size + 1] *= 1 + 2e-15  # so that rounding leaves it positive definite
        with suppress(np.linalg.LinAlgError):
            upper = np.linalg.cholesky(products, upper=True)
            doubtful = ~(diagonal(upper) ** 2 > np.append(np.full(size - 1, 1e-4), 1e-11) * lengths).all(axis=1)
    if rows and doubtful.any():
        upper[doubtful] = 0
        factors = np.asarray(np.linalg.qr(tables[doubtful], mode="r"))
        factors *= np.copysign(1, diagonal(factors))[..., None]  # as Cholesky's, so the choice changes no result
        upper[doubtful, : min(rows, size)] = factors
    return upper
