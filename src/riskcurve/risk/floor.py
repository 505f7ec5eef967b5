"""The risk of someone who knows the truth, and its use as a control variate."""

import numpy as np

from riskcurve.data import Truth
from riskcurve.losses.base import Oracle, Scores
from riskcurve.numerics.arrays import weigh
from riskcurve.risk.cell import Cell
from riskcurve.types import Array


def floor_of(cell: Cell) -> float:
    """Return the floor under the cell's loss, which is NaN where the truth is not known."""
    truth = cell.source.finer_truth or cell.source.truth
    return _average(cell.loss.floor(truth), truth)


def case_corrections(cell: Cell) -> Scores:
    """Return, for each column, what the oracle scores on average less what it scores on each case.

    Added to an estimator's scores, this takes out the luck of the cases, which the two mostly share.
    """
    source = cell.source
    if source.finer_truth is None:
        return {}
    key = "corrections", repr(cell.loss), cell.loss.describe()
    if key not in source.memo:
        own, finer = (cell.loss.score(Oracle(truth), truth) for truth in (source.truth, source.finer_truth))
        source.memo[key] = {
            name: _average(finer[name], source.finer_truth) - own[name] for name in own if name != "error"
        }
    return source.memo[key]


def _average(values: Array, truth: Truth) -> float:
    return float(np.sum(weigh(truth.weights, values)))
