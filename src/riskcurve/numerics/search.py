"""Roots and peaks in one dimension. An element's answer never depends on the rest of its batch."""

from collections.abc import Callable

import numpy as np

from riskcurve.types import Array, Real

Function = Callable[[Array], Array]


def bracket(rising: Function, start: Array, step: Real) -> tuple[Array, Array]:
    """Return points below and above the root of a rising function."""
    ends = []
    for sign in (-1, 1):
        end = start + sign * step
        for _ in range(200):
            short = rising(end) >= 0 if sign < 0 else rising(end) < 0
            if not short.any():
                break
            end = np.where(short, start + 4 * (end - start), end)
        ends.append(end)
    return ends[0], ends[1]


def root(rising: Function, slope: Function, low: Array, high: Array) -> Array:
    """Find a root by Newton's method, with bisection wherever a step would leave the bracket."""
    x = (low + high) / 2
    active = np.isfinite(x)
    for _ in range(120):
        value = rising(x)
        low, high = np.where(value < 0, x, low), np.where(value < 0, high, x)
        newton = x - value / slope(x)
        moved = np.where((newton >= low) & (newton <= high), newton, (low + high) / 2)
        settled = ~(np.abs(moved - x) > 1e-12 * np.abs(x)) | ~(np.abs(value) > 1e-15)
        x = np.where(active, moved, x)
        active = active & ~settled
        if not active.any():
            break
    return x


def whole_root(rising: Function, low: Array, high: Array) -> Array:
    """Return the least whole number at which a rising function reaches 0."""
    low, high = np.floor(low), np.ceil(high)
    while (wide := (high - low > 1) & (high < 2**52)).any():
        middle = np.floor((low + high) / 2)
        reached = rising(middle) >= 0
        low, high = np.where(wide & ~reached, middle, low), np.where(wide & reached, middle, high)
    return high


def pick(values: Array, index: Array) -> Array:
    """Return `values[..., index]` element by element. The leading axes broadcast."""
    shape = np.broadcast_shapes(values.shape[:-1], index.shape)
    spread = np.broadcast_to(values, (*shape, values.shape[-1]))
    return np.take_along_axis(spread, np.broadcast_to(index, shape)[..., None], axis=-1)[..., 0]


def peak(function: Function, grid: Array, rounds: int) -> Array:
    """Zoom in on the highest point of a sorted grid (the last axis), fourfold in each round."""
    for _ in range(rounds):
        best = function(grid).argmax(axis=-1)
        low, high = (pick(grid, np.clip(best + side, 0, grid.shape[-1] - 1)) for side in (-1, 1))
        grid = np.concatenate([_spaced(low, pick(grid, best))[..., :-1], _spaced(pick(grid, best), high)], axis=-1)
    return pick(grid, function(grid).argmax(axis=-1))


def polished_peak(function: Function, grid: Array, width: Array) -> Array:
    """Return the place of a smooth peak.

    Heights locate a smooth peak to only half the digits; one Newton step finds the rest.
    """
    top = peak(function, grid, rounds=16)
    step = 2e-3 * width
    far_left, left, middle, right, far_right = np.moveaxis(
        function(top[..., None] + step[..., None] * np.arange(-2, 3)), -1, 0
    )
    slope = (far_left - 8 * left + 8 * right - far_right) / 12
    bend, wide_bend = left - 2 * middle + right, (far_left - 2 * middle + far_right) / 4
    smooth = (np.abs(bend - wide_bend) < 0.05 * -bend) & (np.abs(slope) < 0.1 * -bend)
    return np.where(smooth, top - step * slope / bend, top)


def _spaced(low: Array, high: Array) -> Array:
    return low[..., None] + (high - low)[..., None] * np.linspace(0, 1, 5)
