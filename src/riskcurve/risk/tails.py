"""How heavy the tail of a loss is. With P(loss > x) ~ x^(-1 / index), the mean is infinite from an index of 1."""

from collections.abc import Sequence
from typing import NamedTuple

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
