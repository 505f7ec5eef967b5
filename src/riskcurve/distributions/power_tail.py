"""The tail of a distribution, measured on its density, since formulas for moments hold only where those exist."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from riskcurve.types import Array, Real

LIGHT = 9.0  # above this exponent even a fourth power has a variance
SLACK = 0.01  # in a measured exponent


class PowerTail(NamedTuple):
    """A power tail falls off as a power of the distance from the centre.

    P(distance from the centre > d) = exp(log_scale) d^-exponent, far out on one side.
    """

    exponent: float
    log_scale: float

    @classmethod
    def measure(cls, log_density: Callable[[Array], Array], distances: Array) -> "PowerTail | None":
        """Return the power law that the density follows at the rising `distances`, or None for a lighter tail."""
        heights = log_density(distances)
        usable = np.isfinite(heights).cumprod() > 0
        logs, heights = np.log(distances[usable]), heights[usable]
        exponents = -np.diff(heights) / np.diff(logs) - 1
        # Rounding can spoil the furthest values, so the exponent is read where it is steadiest.
        changes = np.where(exponents[1:] > 0, np.abs(np.diff(exponents)), np.inf)
        if not len(changes):
            return None
        at = changes.argmin() + 1
        exponent = float(exponents[at])
        if exponent >= LIGHT or changes[at - 1] > 0.02 * exponent:
            return None
        return cls(exponent, heights[at + 1] + (exponent + 1) * logs[at + 1] - np.log(exponent))

    def has_moment(self, order: Real) -> Array:
        """Return whether this side's part of that moment is finite."""
        return np.less(order, self.exponent - SLACK)

    def chance(self, distance: float) -> float:
        """Return the chance of a value beyond `distance`."""
        return float(np.exp(self.log_scale - self.exponent * np.log(distance)))

    def distance(self, chance: Real) -> Array:
        """Return the distance beyond which lies `chance`."""
        return np.exp((self.log_scale - np.log(chance)) / self.exponent)
