"""Samples as weighted rows, for a model that has no smaller statistic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from riskcurve.numerics.arrays import weigh
from riskcurve.types import Array, Parameters, Real

TERMS_AT_ONCE = 200_000
Term = Callable[[Parameters, Array, Array | None], Array]  # of the parameters, and of some rows' values and sizes


class WeightedRows(NamedTuple):
    """Weighted rows lie along a last axis. `sizes` has no entries on that axis where the rows have none."""

    values: Array
    weights: Array
    sizes: Array

    @classmethod
    def of(cls, values: Array, weights: Array | None = None, sizes: Array | None = None) -> "WeightedRows":
        """Return the rows, each of which counts once where there are no weights."""
        weights = np.broadcast_to(1.0 if weights is None else weights, values.shape)
        return cls(values.astype(float), weights, np.empty((*values.shape[:-1], 0)) if sizes is None else sizes)

    @property
    def n(self) -> Array:
        """Return the number of observations in each sample."""
        return self.weights.sum(axis=-1)

    def sizes_or(self, usual: float) -> Array:
        """Return each row's trials or exposure, which is `usual` where the rows have none."""
        return self.sizes if self.sizes.shape[-1] else np.full(self.values.shape, float(usual))

    def sum(self, values: Array) -> Array:
        """Return the weighted sum of one number for each row."""
        return weigh(self.weights, values).sum(axis=-1)

    def moments(self, values: Array) -> tuple[Array, Array]:
        """Return the weighted mean and variance of one number for each row. Equal numbers have exactly no variance."""
        values, n = np.where(self.weights > 0, values, np.nan), self.n
        highest = np.fmax.reduce(values, axis=-1, initial=-np.inf)
        offsets = np.where(self.weights > 0, values - highest[..., None], 0)
        shift = (self.weights * offsets).sum(axis=-1) / n
        return highest + shift, (self.weights * (offsets - shift[..., None]) ** 2).sum(axis=-1) / n

    def total(self, term: Term, parameters: Parameters) -> Array:
        """Return the weighted sum of a term over the rows. The parameters have their batch shape, and more axes."""
        shape, batch = np.broadcast_shapes(*map(np.shape, parameters)), self.values.shape[:-1]
        columns = [np.broadcast_to(value, shape).reshape(*batch, -1) for value in parameters]
        total, step = np.zeros(columns[0].shape), max(TERMS_AT_ONCE // columns[0].size, 1)
        for first in range(0, self.values.shape[-1], step):
            # With the rows on a first axis, each is one quick pass over all the parameters.
            values, weights, sizes = (np.moveaxis(part[..., first : first + step], -1, 0)[..., None] for part in self)
            total += weigh(weights, term(tuple(columns), values, sizes if len(sizes) else None)).sum(axis=0)
        return total.reshape(shape)


class Sample(NamedTuple):
    """A sample holds the observations that are exact, and those of which only a lower bound is known."""

    exact: WeightedRows
    censored: WeightedRows

    @property
    def exact_count(self) -> Array:
        """Return the number of observations that are exact."""
        return self.exact.n

    @property
    def length(self) -> int:
        """Return the number of rows that a log likelihood passes over."""
        return self.exact.values.shape[-1] + self.censored.values.shape[-1]

    @property
    def mean_size(self) -> Array:
        """Return the average exposure of a row, which is 1 where there is none."""
        return np.nan_to_num(self.exact.sum(self.exact.sizes_or(1)) / self.exact.n, nan=1)

    def log_moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance of the logarithms of all the rows, censored or not."""
        rows = WeightedRows(*(np.concatenate(parts, axis=-1) for parts in zip(*self, strict=True)))
        return rows.moments(np.log(rows.values))


def align(each: Real, parameter: Real) -> Array:
    """Return one number for each sample, with room for the axes that `parameter` has after the samples' own."""
    return np.reshape(each, np.shape(each) + (1,) * (np.ndim(parameter) - np.ndim(each)))
