"""The rule of least expected cost, scored beside a confidence threshold on the same training sets."""

from collections.abc import Sequence
from dataclasses import replace

from riskcurve.losses.decision import CostMatrix, Reject
from riskcurve.risk.cell import Cell
from riskcurve.risk.rows import Scoring, tabulate_risks
from riskcurve.types import Tables

KEPT = ("estimator", "n", "risk", "risk_se", "whole_se", "reject_rate", "error_rate", "folds", "test_folds")


def with_least_cost(cell: Cell) -> Cell:
    """Return the cell with a twin that has no threshold, at its largest size. A cell without one stays as it is."""
    if not isinstance(cell.loss, Reject | CostMatrix) or cell.loss.confidence is None:
        return cell
    loss = replace(cell.loss, confidence=None)

    def twin(of: Cell) -> Cell:
        alone = replace(of, baseline=None, other_truths=(), keep_replications=False)
        return replace(alone, loss=loss, sizes=[max(of.sizes)], folds=[twin(fold) for fold in of.folds])

    return replace(cell, least_cost=twin(cell))


def tabulate_least_cost(cell: Cell, scorings: Sequence[Scoring]) -> Tables:
    """Return the table `least_cost`, with a row for each estimator, if the cell has such a twin."""
    if cell.least_cost is None:
        return {}
    table = tabulate_risks(cell.least_cost, scorings)
    return {"least_cost": {column: table[column] for column in KEPT if column in table}}
