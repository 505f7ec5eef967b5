"""Weighted means and variances that can be built a block at a time."""

from dataclasses import dataclass, field

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Segments:
    """Segments hold the weights of training sets, in runs that each belong to one sample size."""

    weights: Array
    lengths: Array
    _totals: dict[int, Array] = field(default_factory=dict)  # of the weights, by the axes of the values

    @classmethod
    def single(cls, weights: Array) -> "Segments":
        """Return one run that holds all the sets."""
        return cls(weights, np.array([len(weights)]))

    def tile(self, copies: int) -> "Segments":
        """Return so many copies of these runs, one after another."""
        return Segments(np.tile(self.weights, copies), np.tile(self.lengths, copies))

    def total(self, values: Array) -> Array:
        """Return the sum of the values in each run."""
        if values.ndim > 1 and len(self.lengths) == 1:
            return values.sum(axis=0, keepdims=True)
        return np.add.reduceat(values, self._starts)

    @cached_property
    def _starts(self) -> Array:
        return self.lengths.cumsum() - self.lengths

    @cached_property
    def _all_count(self) -> bool:
        return bool(self.weights.all())

    def weight(self, axes: int = 1) -> Array:
        """Return the total weight of each run, shaped to go with values that have so many axes."""
        if axes not in self._totals:
            self._totals[axes] = self.total(self.weights.reshape(-1, *(1,) * (axes - 1)))
        return self._totals[axes]

    def weight_of(self, marked: Array) -> Array:
        """Return the weight of the marked sets in each run."""
        return self.total(self.weights * marked) if marked.any() else np.zeros(len(self.lengths))

    def count_of(self, marked: Array) -> Array:
        """Return the number of the marked sets in each run, however little they weigh."""
        return self.total(marked.astype(float)) if marked.any() else np.zeros(len(self.lengths))

    def only(self, kept: Array) -> "Segments":
        """Return the same runs, with no weight on the sets that are not `kept`."""
        return self if kept.all() else Segments(self.weights * kept, self.lengths)

    def moments(self, values: Array, spread: bool = True) -> "Moments":
        """Return the weighted mean of the values in each run, and with `spread` their scatter too."""
        weights, weight = self.weights.reshape(-1, *(1,) * (values.ndim - 1)), self.weight(values.ndim)
        if self._all_count:
            mean = self.total(weights * values) / weight
        else:
            values = np.where(weights > 0, values, 0)
            mean = self.total(weights * values) / np.where(weight > 0, weight, 1)
        if not spread:
            return Moments(weight, mean, np.zeros(()))
        offsets = values - (mean if len(mean) == 1 else mean.repeat(self.lengths, axis=0))
        return Moments(weight, mean, self.total(weights * offsets * offsets))


@dataclass(frozen=True, eq=False)
class Moments:
    """Moments hold the total weight, the mean and the sum of squared offsets from it, for each sample size."""

    weight: Array
    centre: Array  # 0 where there is no weight
    scatter: Array

    @np.errstate(invalid="ignore", over="ignore")
    def __add__(self, other: "Moments") -> "Moments":
        """Return the moments of both, by Chan, Golub and LeVeque's update, which does not cancel."""
        weight, gap = self.weight + other.weight, other.centre - self.centre
        share = other.weight / np.where(weight > 0, weight, 1)
        centre = np.where(np.isfinite(gap), self.centre + share * gap, self.centre + other.centre)
        return Moments(weight, centre, self.scatter + other.scatter + self.weight * share * gap**2)

    @property
    def mean(self) -> Array:
        """Return the mean, which is NaN where there is no weight."""
        return np.where(self.weight > 0, self.centre, np.nan)

    @property
    def standard_error(self) -> Array:
        """Return the standard error of the mean, where the weights count independent draws."""
        return np.sqrt(self.scatter / (self.weight * (self.weight - 1)))
