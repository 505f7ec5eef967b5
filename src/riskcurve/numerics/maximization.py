"""The maxima of a batch of smooth functions of a few numbers, by Newton's method on finite differences."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from riskcurve.numerics import matrices
from riskcurve.types import Array, Real

# From points, with their coordinates on a last axis, to log densities. A point that is not needed is NaN.
Height = Callable[[Array], Array]

LONGEST_STEP = 2.0  # or three standard deviations, where that is more
PROBE = 0.003  # the finite difference, in standard deviations
FIRST_SPREAD = 0.03
MOST_RETREATS = 8  # in a row, each to a quarter of a step that led down


class Maximum(NamedTuple):
    """A maximum holds the highest point of each function, and the covariance of the normal that has its curvature."""

    point: Array
    covariance: Array
    found: Array


def find_maximum(
    height: Height, start: Array, tolerance: float = 1e-11, most_steps: int = 100, spread: Real = FIRST_SPREAD
) -> Maximum:
    """Return each function's maximum, climbing from `start` until a step promises less than `tolerance`.

    No result depends on the rest of its batch. `spread` is a guess at the standard deviations. A looser tolerance gets
    wider differences, which bear more rounding. Each step calls `height` once, whether it goes on from a higher
    point or retreats from a lower one.
    """
    probe = min(PROBE * (tolerance / 1e-11) ** 0.25, 0.1)
    point, step, spacing = start, np.zeros(start.shape), np.broadcast_to(probe * spread, start.shape)
    batch, covariance = start.shape[:-1], np.full((*start.shape, start.shape[-1]), np.nan)
    active, steady = np.ones(batch, bool), np.zeros(batch, bool)
    value, retreats = np.full(batch, -np.inf), np.zeros(batch, int)
    for _ in range(most_steps):
        reached, slope, curvature = _derivatives(height, np.where(active[..., None], point + step, np.nan), spacing)
        rose = _no_lower(reached, value) & active
        point, value = np.where(rose[..., None], point + step, point), np.where(rose, reached, value)
        moving = np.asarray(rose & np.isfinite(curvature).all(axis=(-2, -1)))
        covariance[moving] = _positive_inverse(curvature[moving])
        retreats = np.where(rose, 0, retreats + active)
        stuck, gain = retreats >= MOST_RETREATS, np.full(batch, np.inf)
        step[active] /= 4
        step[rose | stuck] = 0
        step[moving], gain[moving] = _newton_step(slope[moving], covariance[moving])
        wanted = np.where(rose[..., None], _next_spacing(curvature, spacing, probe), spacing)
        steady, spacing = np.where(rose, (wanted > spacing / 20).all(axis=-1), steady), wanted
        active &= np.isfinite(value) & ~(steady & (stuck | (gain < tolerance * (1 + np.abs(value)))))
        if not active.any():
            break
    rose = _no_lower(height((point + step)[..., None, :])[..., 0], value)
    found = ~active & np.isfinite(covariance[..., 0, 0])
    return Maximum(np.where(rose[..., None], point + step, point), covariance, found)


def curvature_covariance(height: Height, point: Array) -> Array:
    """Return the covariance of the normal that has the function's curvature at `point`."""
    spacing = np.full(point.shape, PROBE * FIRST_SPREAD)
    for _ in range(4):
        curvature = _derivatives(height, point, spacing)[2]
        spacing = _next_spacing(curvature, spacing, PROBE)
    usable = np.isfinite(curvature).all(axis=(-2, -1), keepdims=True)
    return np.where(usable, _positive_inverse(np.where(usable, curvature, 1.0)), np.nan)


def _next_spacing(curvature: Array, spacing: Array, probe: float) -> Array:
    """Return `probe` standard deviations, reached by stages, as far too wide a difference overstates the curvature."""
    wanted = np.minimum(probe / np.sqrt(np.abs(matrices.diagonal(curvature))), 3 * probe)
    return np.maximum(np.fmax(wanted, spacing / 100), 1e-13)


def _derivatives(height: Height, point: Array, spacing: Array) -> tuple[Array, Array, Array]:
    """Return the value, the gradient and minus the Hessian, by central differences."""
    size = point.shape[-1]
    axes, pairs = np.eye(size), list(combinations(range(size), 2))
    moves = np.array([*axes, *(axes[i] + axes[j] for i, j in pairs)])
    values = height(point[..., None, :] + spacing[..., None, :] * np.vstack([np.zeros(size), moves, -moves]))
    centre, (up, down) = values[..., :1], np.split(values[..., 1:], 2, axis=-1)
    falls = 2 * centre - up - down
    curvature = np.zeros((*point.shape, size))
    curvature[..., range(size), range(size)] = falls[..., :size]
    for place, (i, j) in enumerate(pairs, size):
        curvature[..., i, j] = curvature[..., j, i] = (falls[..., place] - falls[..., i] - falls[..., j]) / 2
    return centre[..., 0], (up - down)[..., :size] / (2 * spacing), curvature / matrices.outer(spacing)


def _positive_inverse(curvature: Array) -> Array:
    """Return the inverse with every curvature taken as positive, so that a step always leads uphill."""
    scales = matrices.outer(np.sqrt(np.maximum(np.abs(matrices.diagonal(curvature)), 1e-8)))
    values, vectors = np.linalg.eigh(curvature / scales)
    return (vectors / np.maximum(np.abs(values), 1e-6)[..., None, :]) @ matrices.transpose(vectors) / scales


def _newton_step(slope: Array, covariance: Array) -> tuple[Array, Array]:
    """Return Newton's step, shortened to a safe length, and twice the gain that the whole step promises."""
    step = np.einsum("...ij,...j->...i", covariance, slope)
    reach = np.clip(3 * np.sqrt(matrices.diagonal(covariance)), LONGEST_STEP, 4 * LONGEST_STEP)
    return step / np.maximum(np.abs(step) / reach, 1).max(axis=-1, keepdims=True), (step * slope).sum(axis=-1)


def _no_lower(reached: Array, value: Array) -> Array:
    return reached >= value - 1e-13 * np.abs(value)
