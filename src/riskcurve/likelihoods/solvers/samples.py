"""Samples as weighted rows, for a model that has no smaller statistic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from riskcurve.numerics.arrays import weigh
from riskcurve.statistics import concatenate, map_arrays, take
from riskcurve.types import Array, Parameters, Real

GAUSS_POINTS = 12
TERMS_AT_ONCE = 200_000
Term = Callable[[Parameters, Array, Array | None], Array]  # of the parameters, and of some rows' values and sizes


class Weighted(NamedTuple):
    """Observations along a last axis. `sizes` has no entries on that axis where the rows have none."""

    values: Array
    weights: Array
    sizes: Array

    @classmethod
    def of(cls, values: Array, weights: Array | None = None, sizes: Array | None = None) -> "Weighted":
        """Return the rows, each of which counts once where there are no weights."""
        weights = np.broadcast_to(1.0 if weights is None else weights, values.shape)
        return cls(values.astype(float), weights, np.empty((*values.shape[:-1], 0)) if sizes is None else sizes)

    @property
    def n(self) -> Array:
        """The number of observations in each sample."""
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
    """The observations that are exact, and those of which only a lower bound is known."""

    exact: Weighted
    censored: Weighted

    @property
    def exact_count(self) -> Array:
        """The number of observations that are exact."""
        return self.exact.n

    @property
    def length(self) -> int:
        """The number of rows that a log likelihood passes over."""
        return self.exact.values.shape[-1] + self.censored.values.shape[-1]

    @property
    def mean_size(self) -> Array:
        """The average exposure of a row, which is 1 where there is none."""
        return np.nan_to_num(self.exact.sum(self.exact.sizes_or(1)) / self.exact.n, nan=1)

    def log_moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance of the logarithms of all the rows, censored or not."""
        rows = Weighted(*(np.concatenate(parts, axis=-1) for parts in zip(*self, strict=True)))
        return rows.moments(np.log(rows.values))


def align(each: Real, parameter: Real) -> Array:
    """Return one number for each sample, with room for the axes that `parameter` has after the samples' own."""
    return np.reshape(each, np.shape(each) + (1,) * (np.ndim(parameter) - np.ndim(each)))


def drop_weightless(rows: Weighted) -> Weighted:
    """Return the rows that have a weight, and only as many others as give every sample the same length."""
    used = rows.weights > 0
    kept = np.argsort(~used, axis=-1, kind="stable")[..., : used.sum(axis=-1).max(initial=0)]
    return Weighted(*(np.take_along_axis(part, kept, axis=-1) if part.shape[-1] else part for part in rows))


def distinct_rows(rows: Weighted) -> Weighted:
    """Return equal rows as one. A sample with fewer of them than the others is filled up with rows of no weight."""
    keys = [rows.values, rows.sizes] if rows.sizes.shape[-1] else [rows.values]
    order = np.lexsort(keys)
    keys = [np.take_along_axis(key, order, axis=-1) for key in keys]
    places = np.any([np.diff(key, prepend=key[..., :1]) != 0 for key in keys], axis=0).cumsum(axis=-1)
    shape = (*places.shape[:-1], int(places.max(initial=0)) + 1)
    flat = (places + shape[-1] * np.arange(np.prod(shape[:-1], dtype=int)).reshape(*shape[:-1], 1)).ravel()
    weights = np.bincount(flat, np.take_along_axis(rows.weights, order, axis=-1).ravel(), np.prod(shape))
    kept = [key[..., :1].repeat(shape[-1], axis=-1).astype(float) for key in keys]
    for merged, key in zip(kept, keys, strict=True):
        np.put_along_axis(merged, places, key, axis=-1)
    return Weighted(kept[0], weights.reshape(shape), kept[1] if len(kept) > 1 else rows.sizes)


def gauss_rows(rows: Weighted) -> Weighted:
    """Return a few rows whose logarithms have the same first 23 moments: Golub and Welsch's Gauss rule."""
    logs, n = np.log(rows.values), rows.weights.sum(axis=-1, keepdims=True)
    mean, variance = (np.nan_to_num(moment)[..., None] for moment in rows.moments(logs))
    scores = np.where((rows.weights > 0) & (variance > 0), (logs - mean) / np.sqrt(variance), 0)
    jacobi = np.zeros((*n.shape[:-1], GAUSS_POINTS, GAUSS_POINTS))
    before, current = np.zeros(logs.shape), np.sqrt(rows.weights / np.where(n > 0, n, 1))
    following = np.empty(logs.shape)
    for k in range(GAUSS_POINTS):  # Lanczos's recurrence, in three buffers, as a sample may have millions of rows
        np.multiply(scores, current, out=following)
        jacobi[..., k, k] = np.vecdot(following, current)
        if k + 1 == GAUSS_POINTS:
            break
        following -= before
        following -= np.multiply(jacobi[..., k, k, None], current, out=before)
        length = np.sqrt(np.vecdot(following, following))[..., None]
        length[length < 1e-7] = 0  # the rule already holds every distinct value
        jacobi[..., k + 1, k] = length[..., 0]
        np.multiply(length, current, out=before)
        np.multiply(following, np.where(length > 0, 1 / length, 0), out=current)
    points, vectors = np.linalg.eigh(jacobi)
    return Weighted(np.exp(mean + np.sqrt(variance) * points), n * vectors[..., 0, :] ** 2, rows.sizes)


def gauss_sizes(rows: Weighted) -> Weighted:
    """Return rows in which a Gauss rule stands for the many exposures that go with each count."""
    samples = [_gauss_sizes_of_one(take(rows, index)) for index in np.ndindex(rows.values.shape[:-1])]
    return map_arrays(lambda part: part.reshape(*rows.values.shape[:-1], -1), concatenate(samples))


def _gauss_sizes_of_one(rows: Weighted) -> Weighted:
    order, parts = np.argsort(rows.values), []
    for equal in np.split(order, np.flatnonzero(np.diff(rows.values[order])) + 1):
        sizes, weights = rows.sizes[equal], rows.weights[equal]
        if len(equal) > GAUSS_POINTS:
            sizes, weights, _ = gauss_rows(Weighted.of(sizes, weights))
        parts.append((np.full(len(sizes), rows.values[equal[0]]), weights, sizes))
    return Weighted(*np.concatenate(parts, axis=1)[:, None])
