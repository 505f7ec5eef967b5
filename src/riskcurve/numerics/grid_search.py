"""The maxima of a batch of functions of one number, by ever finer grids. It needs no derivatives and no start."""

from collections.abc import Callable

import numpy as np

from riskcurve.numerics.arrays import pick
from riskcurve.types import Array


def zoom_to_maximum(function: Callable[[Array], Array], grid: Array, rounds: int) -> Array:
    """Return the highest point near a sorted grid (the last axis), by zooming in fourfold in each round."""
    return _highest(function, _zoom(function, grid, rounds))


def find_smooth_maximum(function: Callable[[Array], Array], grid: Array, width: Array) -> Array:
    """Return the place of a peak that is about so wide.

    Heights locate a smooth peak to only half the digits; one Newton step finds the rest. A kink needs more zooming.
    """
    grid = _zoom(function, grid, rounds=7)
    top, smooth = _newton_step(function, _highest(function, grid), width)
    settled = smooth | np.isnan(width)
    if settled.all():
        return top
    return np.where(settled, top, _newton_step(function, zoom_to_maximum(function, grid, rounds=9), width)[0])


def _zoom(function: Callable[[Array], Array], grid: Array, rounds: int) -> Array:
    for _ in range(rounds):
        best = function(grid).argmax(axis=-1)
        low, high = (pick(grid, np.clip(best + side, 0, grid.shape[-1] - 1)) for side in (-1, 1))
        grid = np.concatenate([_spaced(low, pick(grid, best))[..., :-1], _spaced(pick(grid, best), high)], axis=-1)
    return grid


def _highest(function: Callable[[Array], Array], grid: Array) -> Array:
    return pick(grid, function(grid).argmax(axis=-1))


def _newton_step(function: Callable[[Array], Array], top: Array, width: Array) -> tuple[Array, Array]:
    """Return the place after one step, and whether the function is smooth enough there for the step to be taken."""
    step = 2e-3 * width
    far_left, left, middle, right, far_right = np.moveaxis(
        function(top[..., None] + step[..., None] * np.arange(-2, 3)), -1, 0
    )
    slope = (far_left - 8 * left + 8 * right - far_right) / 12
    bend, wide_bend = left - 2 * middle + right, (far_left - 2 * middle + far_right) / 4
    smooth = (np.abs(bend - wide_bend) < 0.05 * -bend) & (np.abs(slope) < 0.1 * -bend)
    return np.where(smooth, top - step * slope / bend, top), smooth


def _spaced(low: Array, high: Array) -> Array:
    return low[..., None] + (high - low)[..., None] * np.linspace(0, 1, 5)
