"""Weighted means and variances that can be built a block at a time."""

from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Segments:
    """Training sets with their weights, in runs that each belong to one sample size."""

    weights: Array
    lengths: Array

    @classmethod
    def single(cls, weights: Array) -> "Segments":
        return cls(weights, np.array([len(weights)]))

    def total(self, values: Array) -> Array:
        if values.ndim > 1 and len(self.lengths) == 1:
            return values.sum(axis=0, keepdims=True)
        return np.add.reduceat(values, self._starts)

    @cached_property
    def _starts(self) -> Array:
        return self.lengths.cumsum() - self.lengths

    def moments(self, values: Array, kept: Array, spread: bool = True) -> "Moments":
        """Of the sets that are `kept`."""
        weights = (self.weights * kept).reshape(-1, *(1,) * (values.ndim - 1))
        values = values if weights.all() else np.where(weights > 0, values, 0)
        weight = self.total(weights)
        mean = self.total(weights * values) / np.where(weight > 0, weight, 1)
        if not spread:
            return Moments(weight, mean, np.zeros(()))
        offsets = values - (mean if len(mean) == 1 else mean.repeat(self.lengths, axis=0))
        return Moments(weight, mean, self.total(weights * offsets * offsets))


@dataclass(frozen=True, eq=False)
class Moments:
    weight: Array
    centre: Array  # 0 where there is no weight
    scatter: Array

    @np.errstate(invalid="ignore", over="ignore")
    def __add__(self, other: "Moments") -> "Moments":
        """Chan, Golub and LeVeque's update, which does not cancel."""
        weight, gap = self.weight + other.weight, other.centre - self.centre
        share = other.weight / np.where(weight > 0, weight, 1)
        centre = np.where(np.isfinite(gap), self.centre + share * gap, self.centre + other.centre)
        return Moments(weight, centre, self.scatter + other.scatter + self.weight * share * gap**2)

    @property
    def mean(self) -> Array:
        return np.where(self.weight > 0, self.centre, np.nan)

    @property
    def standard_error(self) -> Array:
        """Where the weights count independent draws."""
        return np.sqrt(self.scatter / (self.weight * (self.weight - 1)))
