"""Sufficient statistics: named tuples of arrays, with training sets on the first axis of each."""

from collections.abc import Callable
from dataclasses import dataclass
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from riskcurve.types import Array

Statistics: TypeAlias = Any  # a tuple, which may hold other tuples
Index: TypeAlias = int | slice | Array | list[int] | tuple[int | slice | Array | EllipsisType | None, ...]


class Totals(NamedTuple):
    """These statistics give the size of each training set, and the sum of its outcomes."""

    n: Array  # observations, trials or exposure
    total: Array


class Tallies(NamedTuple):
    """These statistics count how often each label occurs in each training set."""

    counts: Array  # categories on the last axis


class Spread(NamedTuple):
    """These statistics give each training set's size, its mean, and its sum of squares or products about the mean."""

    n: Array
    mean: Array
    scatter: Array  # the sum of squared deviations from the mean; a matrix for vectors


class Means(NamedTuple):
    """These statistics give each training set's size, its mean, and the log of its mean less the mean of its logs."""

    n: Array
    mean: Array
    gap: Array  # log(arithmetic mean / geometric mean)


@dataclass(frozen=True, eq=False)
class Listing:
    """A listing gives every statistic that can matter at one n, with its chance.

    It is built only if it is affordable.
    """

    rows: float
    build: Callable[[], tuple[Statistics, Array]]


@dataclass(frozen=True, eq=False)
class ContinuousStatistic:
    """A continuous statistic of one dimension is given as a function of n and of its normal score."""

    at: Callable[[Array, Array], Statistics]


def map_arrays(function: Callable[..., Array], *statistics: Statistics) -> Statistics:
    """Return `function` of each array, or of the matching arrays of several statistics, in the same structure."""
    first = statistics[0]
    if not isinstance(first, tuple):
        return function(*statistics)
    parts = (map_arrays(function, *fields) for fields in zip(*statistics, strict=True))
    return tuple(parts) if type(first) is tuple else type(first)(*parts)  # a named tuple keeps its kind


def take(statistics: Statistics, index: Index) -> Statistics:
    """Return the statistics of the training sets at `index`."""
    return map_arrays(lambda array: array[index], statistics)


def concatenate(statistics: list[Statistics]) -> Statistics:
    """Return several batches of statistics as one, in order."""
    if len(statistics) == 1:
        return statistics[0]
    return map_arrays(_pad_and_concatenate, *statistics)


def _pad_and_concatenate(*arrays: Array) -> Array:
    """Return the arrays end to end. Statistics that list fewer rows are filled up with rows of no weight."""
    width = max(array.shape[-1] for array in arrays)
    if arrays[0].ndim > 1 and any(array.shape[-1] < width for array in arrays):
        before = [(0, 0)] * (arrays[0].ndim - 1)
        arrays = tuple(np.pad(array, [*before, (0, width - array.shape[-1])]) for array in arrays)
    return np.concatenate(arrays)


def count_sets(statistics: Statistics) -> int:
    """Return the number of training sets."""
    return count_sets(statistics[0]) if isinstance(statistics, tuple) else len(statistics)


def deduplicate(statistics: Statistics) -> tuple[Statistics, Array | None]:
    """Return each distinct statistic once, and where each original is among them. Only small counts repeat."""
    if any(isinstance(array, tuple) or array.dtype.kind != "i" or array[0].size > 16 for array in statistics):
        return statistics, None
    digits = np.array([column for array in statistics for column in array.reshape(len(array), -1).T])
    digits -= digits.min(axis=1, keepdims=True)
    bases = digits.max(axis=1) + 1
    if np.log2(bases).sum() > 62:
        return statistics, None
    keys = np.einsum("k,kr->r", bases.cumprod() // bases, digits)
    # NumPy sorts numbers of 16 bits in linear time.
    _, first, back = np.unique(keys.astype(np.min_scalar_type(keys.max())), return_index=True, return_inverse=True)
    return take(statistics, first), back
