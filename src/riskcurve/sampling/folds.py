"""Cross-validation: a table dealt out into folds, so that each observation is tested once.

A fold is given as how many of each row's observations it holds out.
"""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.sampling.source import Source
from riskcurve.types import Array

MOST_FOLDS, ALWAYS_AFFORDABLE = 1000, 10
MOST_COPIED = 10**7  # rows in all the training parts together
AnySource = TypeVar("AnySource", bound=Source)


def count_folds(share: float, units: int, noun: str, rows: int) -> int:
    """Return the number of folds for a test share: at least 2, and at most one for each unit that is dealt out."""
    if units < 2:
        raise InputError(f"Cross-validation needs at least 2 {noun}, and there is {units}. Give dataset.test.")
    count = max(2, round(min(1 / share, units)))
    most = max(ALWAYS_AFFORDABLE, min(MOST_FOLDS, MOST_COPIED // rows))
    if count > most:
        raise InputError(
            f"dataset.test_share={share:g} makes {count:,} folds, and the limit for {rows:,} rows is {most:,}. "
            "Use a larger share, such as 0.1."
        )
    return count


def split(strata: Array, count: int, seed: int, counts: Array | None = None, clusters: Array | None = None) -> Array:
    """Return how many of each row's observations each fold holds out, shaped (folds, rows).

    Each fold gets its share of each stratum, as nearly as keeping `clusters` (numbered from 0) together allows.
    """
    rng, folds = default_rng(seed), np.arange(count)[:, None]
    if clusters is not None:
        held = _deal_clusters(strata, counts, clusters, count, rng)[clusters] == folds
        return held if counts is None else np.where(held, counts, 0)
    if counts is not None:
        return _deal_counts(strata, counts, count, rng)
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    return np.argsort(order) % count == folds


def _deal_counts(strata: Array, counts: Array, count: int, rng: Generator) -> Array:
    """Deal as if each observation had a row of its own, without listing them."""
    held, dealt = np.zeros((count, len(counts))), 0
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        left = counts[rows].astype(np.int64)
        size = int(left.sum())
        for turn in range(count):
            taken = rng.multivariate_hypergeometric(left, len(range(turn, size, count)))
            held[(dealt + turn) % count, rows] = taken
            left -= taken
        dealt += size
    return held


def _deal_clusters(strata: Array, counts: Array | None, clusters: Array, count: int, rng: Generator) -> Array:
    """Return each cluster's fold. Stratum by stratum, the largest cluster left goes to the smallest fold."""
    sizes = np.bincount(clusters, counts)
    # A cluster belongs to the rarest stratum that it has, since that is the one that a fold could lack.
    rarity = np.argsort(np.argsort(np.bincount(strata, counts), kind="stable"))
    rarest = np.full(len(sizes), len(rarity))
    np.minimum.at(rarest, clusters, rarity[strata])
    folds, loads = np.empty(len(sizes), int), [(0.0, fold) for fold in range(count)]
    for cluster in np.lexsort([rng.random(len(sizes)), -sizes, rarest]).tolist():
        load, fold = loads[0]
        folds[cluster] = fold
        heapq.heapreplace(loads, (load + float(sizes[cluster]), fold))
    return folds


def partition(data: Data, held: Array) -> tuple[Data, Data]:
    """Return a fold's training part and its test part. Both know only the training part's levels and words."""
    train, test = _taken(data, data.weights - held), _taken(data, held)
    train_inputs, test_inputs = (part.inputs.known_to(train.inputs) for part in (train, test))
    return replace(train, inputs=train_inputs), replace(test, inputs=test_inputs)


def in_fold_order(data: Data, held: Array) -> tuple[Data, Array]:
    """Return the test cases of all the folds, end to end, and the row of `data` that each comes from."""
    folds, rows = np.nonzero(held)
    return replace(data[rows], counts=None if data.counts is None else held[folds, rows]), rows


def _taken(data: Data, counts: Array) -> Data:
    rows = np.flatnonzero(counts)
    return replace(data[rows], counts=None if data.counts is None else counts[rows])


def attach_folds(whole: AnySource, folds: Sequence[Source], described: str) -> AnySource:
    """Give the source of all the rows its folds. `all` is then the size of the smallest training part."""
    smallest = min(folds, key=lambda fold: fold.pool_size or 0)
    size, largest = smallest.pool_size or 0, max(fold.pool_size or 0 for fold in folds)
    sizes = f"{size:,}" if size == largest else f"{size:,} to {largest:,}"
    note = (
        f"Risks are cross-validated on {len(folds):,} folds, so n is at most the size of a training part ({sizes}). "
        "Estimates come from all the labelled rows."
    )
    return replace(
        whole,
        folds=[replace(fold, all_means=size, sizes=smallest.sizes) for fold in folds],
        all_means=size,
        sizes=smallest.sizes,
        replications=smallest.replications,
        text=(
            f"without replacement from the training part of each of {len(folds):,} folds of {described}, "
            "and scored on the part that the fold holds out"
        ),
        notes=[*whole.notes, note],
    )
