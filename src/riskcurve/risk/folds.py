"""The summaries of the folds of a cross-validation, as one. Each fold counts by its share of the test rows."""

from collections.abc import Sequence

import numpy as np

from riskcurve.risk.moments import Moments
from riskcurve.risk.summary import BY_CASE, KEPT_LOSSES, Summary
from riskcurve.types import Array


def pool_folds(folds: Sequence[Summary], shares: Array) -> Summary:
    """Return the summary of all the folds. How they differ is part of the test rows' error, not the simulation's."""
    per_set = [share / fold.sums["all"] for fold, share in zip(folds, shares, strict=True)]
    moments = {}
    for name in folds[0].moments:
        parts = [fold.moments[name] for fold in folds]
        moments[name] = _side_by_side(parts) if name in BY_CASE else _stratified(parts, np.array(per_set))
    sums = {
        name: np.sum([weight * fold.sums[name] for fold, weight in zip(folds, per_set, strict=True)], axis=0)
        for name in ("all", "undefined", "infinite", "any_infinite")
    }
    if "batch_size" in folds[0].sums:
        sums |= _batches(folds, moments["loss"])
    return Summary(
        sums,
        moments,
        np.concatenate([fold.losses[: KEPT_LOSSES // len(folds)] for fold in folds]),
        folds[0].approximation,
        next((fold.failure for fold in folds if fold.failure), ""),
        tuple(block for fold in folds for block in fold.errors),
    )


def _side_by_side(parts: Sequence[Moments]) -> Moments:
    return Moments(np.ones(()), np.concatenate([part.mean for part in parts], axis=-1), np.zeros(()))


def _stratified(parts: Sequence[Moments], per_set: Array) -> Moments:
    draws = np.array([part.weight for part in parts])
    weights = per_set * draws
    centre = (weights * [part.centre for part in parts]).sum(axis=0) / np.where(weights.any(), weights.sum(), 1)
    scatter = sum(part.scatter for part in parts) * _lost_freedom(draws)
    return Moments(draws.sum(axis=0), centre, scatter)


def _batches(folds: Sequence[Summary], whole: Moments) -> dict[str, Array]:
    """Return batch sums in which each loss is measured from its own fold's mean."""
    size = np.sum([fold.sums["batch_size"] for fold in folds], axis=0)
    offsets = sum(fold.sums["batch_loss"] - fold.sums["batch_size"] * fold.moments["loss"].centre for fold in folds)
    draws = np.array([fold.moments["loss"].weight for fold in folds])
    return {"batch_size": size, "batch_loss": size * whole.centre + offsets * np.sqrt(_lost_freedom(draws))}


def _lost_freedom(draws: Array) -> Array:
    """Return the factor that makes up for a mean having been taken out of each fold."""
    return (draws.sum() - 1) / (draws.sum() - np.count_nonzero(draws))
