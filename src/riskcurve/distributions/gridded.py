"""The marginal of a posterior that is known on a grid."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import sici

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.transform import Transform
from riskcurve.types import Array, Real

# Points are even in u, and lie BEND × sinh(u) standard deviations out: dense in the middle, and far into a long tail.
POINTS, REACH, BEND = 21, 3.3, 1.5
EVEN = np.linspace(-REACH, REACH, POINTS)
SCORES, WIDTHS = BEND * np.sinh(EVEN), BEND * np.cosh(EVEN) * (EVEN[1] - EVEN[0])
FINER = 8  # entries of the table of the CDF for each point
ENDLESS = 0.05  # a sum with this share in its last term is taken to have no limit


@cache
def _integrating_matrix() -> Array:
    """Return the matrix from the masses at the points to the CDF on a finer grid, by sinc interpolation."""
    places = np.arange((POINTS - 1) * FINER + 1) / FINER
    return 0.5 + sici(np.pi * (places - np.arange(POINTS)[:, None]))[0] / np.pi


@dataclass(frozen=True, eq=False)
class GridMarginal(Distribution):
    """A grid marginal is a mixture of lines of points.

    Each line has its own centre and spread, on the unconstrained scale of `transform`.
    """

    transform: Transform
    centres: Array  # (..., lines)
    spreads: Array
    masses: Array  # (..., lines, POINTS), which add up to 1

    @cached_property
    def mean(self) -> Array:
        return self._expectation(self._values)

    @cached_property
    def variance(self) -> Array:
        return self._expectation((self._values - self.mean[..., None, None]) ** 2)

    def cdf(self, x: Real) -> Array:
        return self._running(self.transform.unconstrain(x))

    def log_density(self, x: Real) -> Array:
        t, step = self.transform.unconstrain(x), 0.05 * self._typical_spread
        return np.log((self._running(t + step) - self._running(t - step)) / (2 * step)) - self.transform.log_jacobian(t)

    def quantile(self, u: Real) -> Array:
        centre = (self.masses.sum(axis=-1) * self.centres).sum(axis=-1)
        high = np.full(np.broadcast_shapes(centre.shape, np.shape(u)), 15.0)
        low = -high
        for _ in range(26):  # bisection in asinh of the distance, which reaches far and ends fine
            middle = (low + high) / 2
            short = self._running(centre + self._typical_spread * np.sinh(middle)) < u
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        return self.transform.constrain(centre + self._typical_spread * np.sinh((low + high) / 2))

    @cached_property
    def _typical_spread(self) -> Array:
        return (self.masses.sum(axis=-1) * self.spreads).sum(axis=-1)

    @cached_property
    def _values(self) -> Array:
        return self.transform.constrain(self.centres[..., None] + self.spreads[..., None] * SCORES)

    def _expectation(self, values: Array) -> Array:
        terms = np.where(self.masses == 0, 0, self.masses * values)
        at_the_end = np.abs(terms[..., -1]).sum(axis=-1) > ENDLESS * np.abs(terms).sum(axis=(-2, -1))
        return np.where(at_the_end, np.inf, terms.sum(axis=(-2, -1)))

    @cached_property
    def _table(self) -> Array:
        running = np.clip(self.masses @ _integrating_matrix(), 0, self.masses.sum(axis=-1, keepdims=True))
        running[..., 0], running[..., -1] = 0, self.masses.sum(axis=-1)
        return np.maximum.accumulate(running, axis=-1)

    def _running(self, t: Array) -> Array:
        even = np.arcsinh((t[..., None] - self.centres) / (BEND * self.spreads))
        last = self._table.shape[-1] - 1
        place = np.clip(np.nan_to_num((even + REACH) / (2 * REACH)), 0, 1) * last
        left = np.minimum(place.astype(int), last - 1)
        below, above = pick(self._table, left), pick(self._table, left + 1)
        return (below + (place - left) * (above - below)).sum(axis=-1)
