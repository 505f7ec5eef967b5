"""What a setting that a sweep picks really costs: its risk on folds that had no say in the pick."""

from collections.abc import Iterator

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.standings import find_contests
from riskcurve.ranking.stored import Stored, group_by
from riskcurve.tables import from_rows
from riskcurve.types import Array, Record, Table


def held_out_risk(fold_risks: Array, shares: Array) -> float:
    """Return the mean over folds (columns) of the risk of the setting (a row) that the others pick. Ties share."""
    weighted = fold_risks * shares
    elsewhere = weighted.sum(axis=1, keepdims=True) - weighted
    lowest = elsewhere.min(axis=0)
    picked = elsewhere <= lowest + NEGLIGIBLE * np.abs(lowest)
    return float(np.sum((weighted * picked).sum(axis=0) / picked.sum(axis=0)) / shares.sum())


def tabulate_choices(stored: Stored) -> Table:
    """Return a row for each estimator and size at which cross-validated settings compete, under the pick's keys."""
    if "fold_risks" not in stored.risks.draws:
        return {}
    found = find_contests(stored)
    comparable = set(found.places[found.comparable].tolist())
    swept = (each for each in find_comparisons(stored) if len(each.cells) > 1)
    return from_rows([row for each in swept for row in _picks(stored, each, comparable)])


def _picks(stored: Stored, comparison: Comparison, comparable: set[int]) -> Iterator[Record]:
    results, risks = stored.tables["results"], stored.risks
    for curves in group_by(comparison.curves, lambda curve: curve.estimator).values():
        for n in comparison.sizes:
            rows = (curve.points[n].place for curve in curves if np.isfinite(curve.at(n)))
            places = np.array([place for place in rows if place in comparable], int)
            by_fold = risks.numbers("fold_risks", places)
            complete = np.isfinite(by_fold).all(axis=1)
            if complete.sum() < 2 or by_fold.shape[1] < 2:
                continue
            pick = min(places[complete].tolist(), key=results["risk"].__getitem__)
            yield {key: results[key][pick] for key in [*stored.swept, "estimator", "n"]} | {
                "settings": int(complete.sum()),
                "risk": held_out_risk(by_fold[complete], risks.numbers("fold_shares", [pick])[0]),
                "whole_se": float(risks.errors[pick]),
                "apparent_risk": results["risk"][pick],
            }
