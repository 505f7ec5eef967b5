"""Damped Newton's method for a batch of convex problems."""

from abc import ABC, abstractmethod

import numpy as np

from riskcurve.types import Array


class Objective(ABC):
    """An objective is a convex function of weights, with one problem on each index of the first axis."""

    @abstractmethod
    def value(self, weights: Array) -> Array:
        """Return the value of each problem at its weights."""

    @abstractmethod
    def step(self, weights: Array) -> tuple[Array, Array]:
        """Return the Newton step, and its decrement: twice the fall in value that it promises."""


def minimize(objective: Objective, weights: Array, tolerance: float) -> tuple[Array, Array]:
    """Return the minimiser and each problem's last step, which stays large where the minimum is at infinity."""
    across = (slice(None),) + (None,) * (weights.ndim - 1)
    active = np.ones(len(weights), bool)
    last = np.zeros_like(weights)
    value = objective.value(weights)
    for _ in range(100):
        step, decrement = objective.step(weights)
        last = np.where(active[across], step, last)
        size = active.astype(float)
        for _ in range(50):
            moved = weights + size[across] * last
            reached = objective.value(moved)
            too_far = active & (reached > value - 1e-4 * size * decrement + 1e-12 * (1 + np.abs(value)))
            if not too_far.any():
                break
            size[too_far] /= 3
        weights, value = moved, reached
        active &= decrement > tolerance
        if not active.any():
            break
    return weights, last


def solve_damped(hessians: Array, vectors: Array) -> Array:
    """Return H⁻¹ v, with a trace of damping that keeps redundant directions still."""
    return np.linalg.solve(add_damping(hessians), vectors[..., None])[..., 0]


def add_damping(hessians: Array) -> Array:
    """Return the Hessians with just enough added to their diagonals to make them invertible."""
    scale = np.diagonal(hessians, axis1=-2, axis2=-1)
    floor = 1e-14 * scale.max(axis=-1, keepdims=True, initial=1.0)  # above the rounding of a Hessian of 0
    return hessians + (1e-13 * scale + floor)[..., None] * np.eye(hessians.shape[-1])
