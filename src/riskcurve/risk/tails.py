"""How heavy the tail of a loss is. With P(loss > x) ~ x^(-1 / index), the mean is infinite from an index of 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from riskcurve.estimators.base import Estimator
from riskcurve.risk.cell import Cell
from riskcurve.risk.scoring import score
from riskcurve.types import Array

INFINITE = 0.985  # an index of 1, measured with some slack


class Tail(NamedTuple):
    indices: dict[str, float]  # by column
    reaches_infinity: bool = False  # some training set that can happen has an infinite loss


def tails(cell: Cell, estimators: Sequence[Estimator], n: int) -> dict[str, Tail]:
    probes = cell.source.probes(n) if cell.loss.growth != "bounded" else None
    if probes is None or (np.isinf(probes.rarity).all() and cell.loss.growth == "quadratic"):
        return {}
    found, probed = {}, [each for each in estimators if probes.sets.samples or not each.needs_samples]
    for name, scored in score(cell, probed, probes.sets).items():
        columns = {key: np.where(scored.defined, values, np.nan) for key, values in scored.columns.items()}
        if np.isinf(probes.rarity).all():
            found[name] = Tail({}, bool(np.isposinf(columns["loss"]).any()))
            continue
        if scored.error is not None:
            columns["bias"] = np.where(scored.defined, np.abs(scored.error).max(axis=1), np.nan)
        growing = (key for key in columns if key in ("loss", "bias", "width", "test_error"))
        found[name] = Tail({key: _index(columns[key], probes.rarity) for key in growing})
    return found


def _index(values: Array, rarity: Array) -> float:
    slopes = np.log(values[1::2] / values[::2]) / rarity
    return float(slopes[np.isfinite(slopes)].max(initial=0))


def apply_tail(row: dict[str, Any], tail: Tail, losses: Array) -> None:
    """Corrects a row of the results for what no draw or listing shows: infinite means, and errors that mislead.

    `losses` are the finite simulated losses that were kept, and empty for an exact row.
    """
    if row["p_undefined"] == 1:
        return
    index = tail.indices.get("loss", 0)
    if tail.reaches_infinity:
        row["risk"] = np.inf
    if index >= INFINITE:
        row |= {key: np.inf for key in ("risk", "finite_risk", "variance") if key in row}
    if 2 * index >= INFINITE and row["method"] == "monte_carlo":
        row["risk_se"] = np.nan  # the loss has no variance, so the simulated one misleads
    for key in tail.indices.keys() - {"loss"}:
        if tail.indices[key] >= INFINITE:
            row[key] = np.inf
