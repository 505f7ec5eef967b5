"""Roots in one dimension. An element's answer never depends on the rest of its batch."""

from collections.abc import Callable

import numpy as np

from riskcurve.types import Array, Real

Function = Callable[[Array], Array]


def bracket_root(rising: Function, start: Array, step: Real) -> tuple[Array, Array]:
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


def find_root(rising: Function, slope: Function, low: Array, high: Array) -> Array:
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


def find_integer_root(rising: Function, low: Array, high: Array) -> Array:
    """Return the least whole number at which a rising function reaches 0."""
    low, high = np.floor(low), np.ceil(high)
    while (wide := (high - low > 1) & (high < 2**52)).any():
        middle = np.floor((low + high) / 2)
        reached = rising(middle) >= 0
        low, high = np.where(wide & ~reached, middle, low), np.where(wide & reached, middle, high)
    return high
