"""Fixed quadrature rules. Each gives points and weights that sum to 1."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.polynomial import hermite_e, legendre
from scipy.special import expit, ndtri

from riskcurve.types import Array

Rule = tuple[Array, Array]


@cache
def tanh_sinh() -> tuple[Array, Array, Array]:
    """Return the tanh-sinh rule: points u in (0, 1), 1 - u without rounding, and weights. Singular ends do no harm."""
    t = np.arange(-30, 31) / 8
    u, rest = expit(np.pi * np.sinh(t)), expit(-np.pi * np.sinh(t))
    weights = np.cosh(t) * u * rest
    return u, rest, weights / weights.sum()


@cache
def uniform_rule(count: int) -> Rule:
    """Return the Gauss-Legendre points and weights on (0, 1)."""
    points, weights = legendre.leggauss(count)
    return (points + 1) / 2, weights / 2


@cache
def normal_rule(count: int) -> Rule:
    """Return the Gauss-Hermite points and weights for the standard normal."""
    points, weights = hermite_e.hermegauss(count)
    return points, weights / weights.sum()


def chi_square_rule(dof: int) -> Rule:
    """Return two points and their weights for a chi-square distribution, which are exact for cubics."""
    if dof <= 0:
        return np.zeros(1), np.ones(1)
    return _two_points(np.float64(dof), np.float64(2 * dof), np.float64(8 * dof))


def product_rule(rules: Sequence[Rule]) -> Rule:
    """Return every combination of the rules' points, shaped (combinations, rules)."""
    points, weights = (
        np.stack([axis.ravel() for axis in np.meshgrid(*parts, indexing="ij")], axis=-1)
        for parts in zip(*rules, strict=True)
    )
    return points, weights.prod(axis=-1)


@cache
def multinormal_rule(dimensions: int) -> Rule:
    """Return points and weights for a standard normal vector.

    They are a product rule up to three dimensions, and above that fixed points with the right mean and covariance.
    """
    if dimensions <= 3:
        return product_rule([normal_rule((24, 14, 8)[dimensions - 1])] * dimensions)
    half = max(512, 4 * dimensions)
    levels = np.tile(ndtri((np.arange(half) + 0.5) / half), (dimensions, 1))
    points = np.random.default_rng(0).permuted(levels, axis=1)
    points = np.linalg.solve(np.linalg.cholesky(points @ points.T / half), points).T
    return np.concatenate([points, -points]), np.full(2 * half, 0.5 / half)


@cache
def lattice_rule(count: int, dimensions: int) -> Array:
    """Return evenly weighted points inside the unit cube, for a function that vanishes on its faces.

    They are a rank-1 lattice of a prime `count` of points, less its corner, shaped (dimensions, count - 1). Each axis
    takes the multiplier, of a fixed few, with the least worst-case error (Sloan and Reztsov, 2002).
    """
    steps, rng = np.arange(1, count), np.random.default_rng(0)
    kernel = 1 + 6 * ((np.arange(count) / count - 0.5) ** 2 - 1 / 12)
    multipliers, product = [1], kernel[steps]
    for _ in range(dimensions - 1):
        candidates = rng.permutation(steps[: count // 2])[:48]
        errors = [(product * kernel[steps * candidate % count]).sum() for candidate in candidates]
        multipliers.append(candidates[np.argmin(errors)])
        product = product * kernel[steps * multipliers[-1] % count]
    return np.outer(multipliers, steps) % count / count


def condense(values: Array, weights: Array | None, bins: Array) -> Rule:
    """Return two points for each bin, with the bin's weight and first three moments."""
    mass = np.bincount(bins, weights)
    filled = mass > 0
    divisor = np.where(filled, mass, 1)
    mean = np.bincount(bins, values if weights is None else values * weights) / divisor
    offset = values - mean[bins]
    square = offset * offset if weights is None else offset * offset * weights
    second, third = np.bincount(bins, square) / divisor, np.bincount(bins, square * offset) / divisor
    points, shares = _two_points(mean[filled], second[filled], third[filled])
    kept = shares > 0
    return points[kept], (shares * mass[filled])[kept]


def _two_points(mean: Array | np.float64, second: Array | np.float64, third: Array | np.float64) -> Rule:
    spread = second > (1e-13 * mean) ** 2
    lean = np.where(spread, third, 0) / np.where(spread, 2 * second, 1)
    reach = np.where(spread, np.sqrt(lean**2 + second), 0)
    upper = np.where(spread, (reach - lean) / np.where(spread, 2 * reach, 1), 0)
    return np.stack([mean + lean - reach, mean + lean + reach]), np.stack([1 - upper, upper])


def gauss_rule(points: Array, weights: Array, size: int) -> tuple[Array, Array]:
    """Return `size` points and weights with the first 2 × size moments of each row's weighted points.

    Lanczos's recurrence gives the Jacobi matrix, whose eigenvalues are the points (Golub and Welsch, 1969). The weights
    of a row sum to 1. Where it has fewer than `size` distinct points, the spare ones get no weight.
    """
    mean = np.vecdot(weights, points)[..., None]
    sd = np.sqrt(np.vecdot(weights, (points - mean) ** 2))[..., None]
    scores, jacobi = (points - mean) * np.where(sd > 0, 1 / sd, 0), np.zeros((*mean.shape[:-1], size + 1, size + 1))
    previous, current, following = np.zeros(scores.shape), np.sqrt(weights), np.empty(scores.shape)
    for k in range(size):  # in three buffers, as there may be millions of points
        np.multiply(scores, current, out=following)
        jacobi[..., k, k] = np.vecdot(following, current)
        following -= previous
        following -= np.multiply(jacobi[..., k, k, None], current, out=previous)
        length = np.sqrt(np.vecdot(following, following))[..., None]
        length[length < 1e-7] = 0  # the rule already holds every distinct point
        jacobi[..., k + 1, k] = length[..., 0]
        np.multiply(length, current, out=previous)
        np.multiply(following, np.where(length > 0, 1 / length, 0), out=current)
    nodes, vectors = np.linalg.eigh(jacobi[..., :-1, :-1])
    return mean + sd * nodes, vectors[..., 0, :] ** 2
