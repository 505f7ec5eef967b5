"""Integrals of many unimodal densities of one number at once, on a logarithmic scale."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.grid import GridPosterior
from riskcurve.types import Array

LogDensities = Callable[[Array, Array], Array]  # from a point for each of some densities, and which those are

STEPS = 0.42 * np.arange(-6, 7)  # nodes lie 2 sinh(step) widths from the peak, so that they reach long tails
WIDEST = 4.0
MOST_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class AdaptiveQuadrature:
    """Adaptive quadrature integrates each density on nodes that are centred on its mode and scaled by its width."""

    log_density: LogDensities
    top: Array
    width: Array
    log_height: Array

    @classmethod
    def at_modes(cls, log_density: LogDensities, start: Array, width: Array) -> "AdaptiveQuadrature":
        """Return the quadrature at modes that parabolas find from rough guesses. Each density stops on its own."""
        top, width, height = start.copy(), np.minimum(width, WIDEST), np.zeros(len(start))
        active = np.arange(len(start))
        for _ in range(MOST_ROUNDS):
            at, step = top[active], np.minimum(width[active], 1)
            left, middle, right = (log_density(at + side * step, active) for side in (-1, 0, 1))
            slope = (right - left) / (2 * step)
            bend = np.maximum((2 * middle - left - right) / step**2, np.minimum(4 * width[active], WIDEST) ** -2)
            move = np.clip(slope / bend, -2, 2)
            change = np.abs(np.log(width[active] ** 2 * bend))
            top[active], width[active], height[active] = at + move, bend**-0.5, middle + slope * move / 2
            active = active[(np.abs(move) > np.minimum(0.7 * width[active], 1)) | (change > 1.5)]
            if not len(active):
                break
        return cls(log_density, top, width, height)

    @property
    def rough_log_integral(self) -> Array:
        """Return Laplace's approximation to the log of each integral."""
        return self.log_height + np.log(np.sqrt(2 * np.pi) * self.width)

    @property
    def nodes(self) -> Array:
        """Return the points of the quadrature, shaped (densities, nodes)."""
        return self.top[:, None] + self.width[:, None] * widths_at(STEPS)

    @cached_property
    def grid(self) -> GridPosterior:
        """Return each density over `STEPS`. Its weights go with `nodes`, and its evidence is the integral."""
        every = np.arange(len(self.top))

        def log_density(steps: Array) -> Array:
            heights = (self.log_density(self.top + self.width * widths_at(step), every) for step in steps.T)
            return stack_columns(*heights) + np.log(2 * self.width[:, None] * np.cosh(steps))

        steps = np.broadcast_to(STEPS, (len(every), len(STEPS)))
        return GridPosterior(log_density, steps, log_density(steps))


def widths_at(steps: Array) -> Array:
    """Return how many widths from its peak a step of the quadrature lies."""
    return 2 * np.sinh(steps)
