"""Fewer rows with the same log likelihood, so that the cost of a fit does not grow with the sample."""

import numpy as np

from riskcurve.likelihoods.solvers.samples import WeightedRows
from riskcurve.numerics.quadrature import gauss_rule

GAUSS_POINTS = 12


def drop_weightless(rows: WeightedRows) -> WeightedRows:
    """Return the rows that have a weight, and only as many others as give every sample the same length."""
    used = rows.weights > 0
    kept = np.argsort(~used, axis=-1, kind="stable")[..., : used.sum(axis=-1).max(initial=0)]
    return WeightedRows(*(np.take_along_axis(part, kept, axis=-1) if part.shape[-1] else part for part in rows))


def merge_equal_rows(rows: WeightedRows) -> WeightedRows:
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
    return WeightedRows(kept[0], weights.reshape(shape), kept[1] if len(kept) > 1 else rows.sizes)


def compress_values(rows: WeightedRows) -> WeightedRows:
    """Return a few rows whose logarithms have the same first 23 moments: Golub and Welsch's Gauss rule."""
    logs, n = np.where(rows.weights > 0, np.log(rows.values), -np.inf), rows.n[..., None]
    highest = np.nan_to_num(logs.max(axis=-1, keepdims=True), neginf=0)  # measured from it, equal rows stay equal
    offsets = np.where(rows.weights > 0, logs - highest, 0)
    points, shares = gauss_rule(offsets, rows.weights / np.where(n > 0, n, 1), GAUSS_POINTS)
    return WeightedRows(np.exp(highest + points), n * shares, rows.sizes)


def compress_sizes(rows: WeightedRows) -> WeightedRows:
    """Return rows in which a Gauss rule stands for the many exposures that go with each count."""
    order = np.argsort(rows.values, axis=-1)
    values, weights, sizes = (np.take_along_axis(part, order, axis=-1).astype(float) for part in rows)
    starts = np.flatnonzero(np.diff(values, prepend=-np.inf))  # of each run of equal counts, through all the samples
    lengths = np.diff(starts, append=values.size)
    grades = np.ceil(np.log2(lengths))  # runs of about one length are compressed together
    for grade in np.unique(grades[lengths > GAUSS_POINTS]):
        runs = (grades == grade) & (lengths > GAUSS_POINTS)
        steps = np.arange(lengths[runs].max())
        inside = steps < lengths[runs, None]
        places = starts[runs, None] + steps * inside
        rule = compress_values(WeightedRows.of(sizes.take(places), weights.take(places) * inside))
        weights.put(places, 0)
        weights.put(places[:, :GAUSS_POINTS], rule.weights)
        sizes.put(places[:, :GAUSS_POINTS], rule.values)
    return drop_weightless(WeightedRows(values, weights, sizes))
