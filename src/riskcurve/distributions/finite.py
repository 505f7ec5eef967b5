"""Distributions on a list of numbers, or on one."""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import LEAST_CHANCE, Distribution
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.quadrature import Rule, condense
from riskcurve.numerics.special import TIE
from riskcurve.types import Array, Real, Shape

SMOOTH_BINS = 96
LONGEST_SUM = 4_000  # values in the window of a sum that is still convolved exactly


def _rounding(x: Real) -> Array:
    """Return how far a value may lie from x and still tie with it. This is finite even at ±∞."""
    return TIE * np.minimum(np.abs(x), sys.float_info.max)


@dataclass(frozen=True, eq=False)
class Point(Distribution):
    """A point mass puts all the probability on `value`, whose last `event_ndim` axes are one outcome."""

    value: Real
    event_ndim: int = 0

    @property
    def discrete(self) -> bool:
        return True

    @property
    def batch(self) -> Shape:
        return self.mean.shape[: self.mean.ndim - self.event_ndim]

    @property
    def mean(self) -> Array:
        return np.asarray(self.value)

    @property
    def variance(self) -> Array:
        return np.zeros(())

    def log_density(self, x: Real) -> Array:
        return np.where(self.mean == x, 0, -np.inf)

    def cdf(self, x: Real) -> Array:
        return (self.mean <= x + _rounding(x)).astype(float)

    def below(self, x: Real) -> Array:
        return (self.mean < x - _rounding(x)).astype(float)

    def quantile(self, u: Real) -> Array:
        return self.mean + np.zeros_like(u)

    def excess(self, x: Real) -> Array:
        return np.maximum(self.mean - x, 0)

    def nodes(self) -> Rule:
        return self.mean[None], np.ones((1, *self.batch))


@dataclass(frozen=True, eq=False)
class Finite(Distribution):
    """A finite distribution has distinct `values` in rising order, and their chances on the last axis of `weights`."""

    values: Array
    weights: Array

    @classmethod
    def of(cls, sample: Array, counts: Array | None = None) -> "Finite":
        """Return the empirical distribution of a sample, in which each value occurs `counts` times."""
        values, back = np.unique(sample, return_inverse=True)
        weights = np.bincount(back, counts)
        return cls(values[weights > 0].astype(float), weights[weights > 0] / weights.sum())

    @property
    def discrete(self) -> bool:
        return True

    @cached_property
    def mean(self) -> Array:
        return (self.weights * self.values).sum(axis=-1)

    @cached_property
    def variance(self) -> Array:
        return (self.weights * (self.values - self.mean[..., None]) ** 2).sum(axis=-1)

    def log_density(self, x: Real) -> Array:
        index = np.minimum(np.searchsorted(self.values, x), len(self.values) - 1)
        return np.where(self.values[index] == x, np.log(pick(self.weights, np.asarray(index))), -np.inf)

    def cdf(self, x: Real) -> Array:
        return pick(self._running, np.asarray(np.searchsorted(self.values, x, "right")))

    def below(self, x: Real) -> Array:
        return pick(self._running, np.asarray(np.searchsorted(self.values, x)))

    def quantile(self, u: Real) -> Array:
        inner, level = self._running[..., 1:-1], np.asarray(u) * (1 - TIE)
        index = (inner < level[..., None]).sum(axis=-1) if self.batch else np.searchsorted(inner, level)
        return self.values[index]

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self.quantile(rng.random(size))

    def excess(self, x: Real) -> Array:
        upper = pick(self._upper_sums, np.asarray(np.searchsorted(self.values, x, "right")))
        return upper + (self.mean - x) * self.survival(x)

    def sum_of(self, n: Real) -> Distribution | None:
        """Return the sum by repeated convolution, for values whole steps apart whose sum stays narrow.

        Negligible sums are left out, but for the least and the greatest, where a loss may be infinite.
        """
        steps = self.values - self.values[0]
        if np.ndim(n) or self.batch or (np.abs(steps - steps.round()) > 1e-12 * steps).any():
            return None
        if 24 * np.sqrt(n * self.variance) + 2 * steps[-1] > LONGEST_SUM:
            return None
        single, total, offset = np.bincount(steps.round().astype(int), self.weights), np.ones(1), 0
        for bit in f"{int(n):b}":
            total, offset = np.convolve(total, total), 2 * offset
            if bit == "1":
                total = np.convolve(total, single)
            first, last = np.flatnonzero(total > 1e-30)[[0, -1]]
            total, offset = total[first : last + 1] / total.sum(), offset + first
        sums, ends = offset + np.arange(len(total)), n * steps[[0, -1]].round()
        dropped = ~np.isin(ends, sums)
        chances = np.maximum(self.weights[[0, -1]] ** n, LEAST_CHANCE)
        return Finite.of(n * self.values[0] + np.append(sums, ends[dropped]), np.append(total, chances[dropped]))

    def nodes(self) -> Rule:
        return self._leading(self.values), np.moveaxis(self.weights, -1, 0)

    def smooth_nodes(self) -> Rule:
        if self.batch or len(self.values) <= 4 * SMOOTH_BINS or not (self.values % 1).any():
            return self.nodes()
        return self._condensed

    @cached_property
    def _condensed(self) -> Rule:
        # A bin ends at each step in rank or in value, so both the bulk and the tails are resolved.
        place = (self.values - self.values[0]) / np.ptp(self.values)
        bins = (SMOOTH_BINS * place).astype(int) + (SMOOTH_BINS * self._running[:-1]).astype(int)
        return condense(self.values, self.weights, bins)

    @cached_property
    def _running(self) -> Array:
        return np.concatenate([np.zeros((*self.batch, 1)), self.weights.cumsum(axis=-1)], axis=-1)

    @cached_property
    def _upper_sums(self) -> Array:
        terms = self.weights * (self.values - self.mean[..., None])
        return np.concatenate([np.zeros((*self.batch, 1)), -terms.cumsum(axis=-1)], axis=-1)
