"""A change of variable between a parameter's range and the whole line."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit

from riskcurve.numerics.grid_search import find_smooth_maximum
from riskcurve.types import Array, Real

FAR_END = 200.0  # on the whole line, this far out stands for the end of a range


@dataclass(frozen=True)
class Transform:
    """A transform maps the whole line onto (low, high), which smooths out a density's singular ends."""

    low: float
    high: float

    def constrain(self, t: Array) -> Array:
        """Return the value in (low, high) at the position t on the line."""
        if np.isfinite(self.high - self.low):
            return self.low + (self.high - self.low) * expit(t)
        if np.isfinite(self.low):
            return self.low + np.exp(t)
        return self.high - np.exp(-t) if np.isfinite(self.high) else np.sinh(t)

    def unconstrain(self, x: Real) -> Array:
        """Return the position on the line of the value x. It is the inverse of `constrain`."""
        x = np.clip(x, self.low, self.high)
        if np.isfinite(self.high - self.low):
            t = logit((x - self.low) / (self.high - self.low))
        elif np.isfinite(self.low):
            t = np.log(x - self.low)
        else:
            t = -np.log(self.high - x) if np.isfinite(self.high) else np.arcsinh(x)
        return np.clip(t, -FAR_END, FAR_END)

    def log_jacobian(self, t: Array) -> Array:
        """Return the log of the derivative of `constrain` at t."""
        if np.isfinite(self.high - self.low):
            return np.log(self.high - self.low) + 2 * log_expit(t) - t
        if np.isfinite(self.low):
            return t
        return -t if np.isfinite(self.high) else np.logaddexp(t, -t) - np.log(2)

    def find_mode(self, log_density: Callable[[Array], Array], grid: Array, width: Array) -> Array:
        """Return the mode of a density whose peaks the sorted `grid` resolves. It may lie on an end."""
        ends = np.full((*grid.shape[:-1], 1), FAR_END)

        def height(t: Array) -> Array:
            return np.nan_to_num(log_density(self.constrain(t)), nan=-np.inf, neginf=-np.inf)

        t = find_smooth_maximum(height, np.concatenate([-ends, grid, ends], axis=-1), width)
        # Near an end the heights tie to rounding, so the end itself is tried.
        for end in (-FAR_END, FAR_END):
            t = np.where(height(np.full_like(ends, end))[..., 0] >= height(t[..., None])[..., 0] - 1e-13, end, t)
        return np.where(t <= -FAR_END, self.low, np.where(t >= FAR_END, self.high, self.constrain(t)))
