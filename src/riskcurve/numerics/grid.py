"""The posterior of one hyperparameter, on an even grid that is placed where its mass is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.types import Array, Real

LogDensity = Callable[[Array], Array]  # from points to their log heights, both shaped (training sets, points)

NEGLIGIBLE_FALL = 12.0  # nats below the highest point
MOST_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class GridPosterior:
    """A grid holds one posterior for each training set.

    Equal weights on an even grid are very accurate for a smooth density.
    """

    log_density: LogDensity  # up to the evidence
    points: Array  # (training sets, points)
    log_heights: Array

    @classmethod
    def placed(cls, log_density: LogDensity, low: Array, high: Array, size: int) -> "GridPosterior":
        """Return grids narrowed from `low` and `high` until the mass fills most of their `size` points."""
        for _ in range(MOST_ROUNDS):
            points = np.linspace(low, high, size, axis=-1)
            heights = np.nan_to_num(log_density(points), nan=-np.inf, neginf=-np.inf, posinf=np.inf)
            matter = heights >= heights.max(axis=-1, keepdims=True) - NEGLIGIBLE_FALL
            first = np.maximum(matter.argmax(axis=-1) - 1, 0)
            last = np.minimum(size - matter[..., ::-1].argmax(axis=-1), size - 1)
            coarse = last - first < 0.6 * size
            if not coarse.any():
                break
            low, high = np.where(coarse, pick(points, first), low), np.where(coarse, pick(points, last), high)
        return cls(log_density, points, heights)

    @cached_property
    def weights(self) -> Array:
        """Return the share of the posterior at each point."""
        return softmax(self.log_heights)

    @property
    def step(self) -> Array:
        """Return the distance between neighbouring points."""
        return self.points[..., 1] - self.points[..., 0]

    @property
    def log_evidence(self) -> Array:
        """Return the log of the integral of the density."""
        return log_sum_exp(self.log_heights) + np.log(self.step)

    @cached_property
    def mode(self) -> Array:
        """Return the highest point, found by fitting ever narrower parabolas."""
        top = pick(self.points, self.log_heights.argmax(axis=-1))
        for reach in (self.step / 2, self.step / 16):
            around = top[..., None] + reach[..., None] * np.array([-1, 0, 1])
            left, middle, right = np.moveaxis(self.log_density(around), -1, 0)
            bend = 2 * middle - left - right
            move = np.where(bend > 0, reach * (right - left) / (2 * bend), 0)
            top = np.clip(top + np.clip(move, -self.step, self.step), self.points[..., 0], self.points[..., -1])
        return top

    def quantile(self, u: Real) -> Array:
        """Return the quantile, with each point's weight spread evenly over its step."""
        running = self.weights.cumsum(axis=-1)
        place = (running[..., :-1] < u).sum(axis=-1)
        beyond = (pick(running, place) - u) / pick(self.weights, place)
        return pick(self.points, place) + self.step * (0.5 - beyond)

    def smooth_quantiles(self, row: int, levels: Array) -> Array:
        """Return many quantiles of one posterior, whose density is interpolated between the points by sincs."""
        size = self.points.shape[-1]
        edges = np.linspace(-0.5, size - 0.5, 16 * size + 1)
        density = np.sinc((edges[1:, None] + edges[:-1, None]) / 2 - np.arange(size)) @ self.weights[row]
        running = np.maximum.accumulate(np.append(0, density.cumsum()))
        return self.points[row, 0] + self.step[row] * np.interp(levels * running[-1], running, edges)
