"""Which losses go with which targets."""

from collections.abc import Collection
from dataclasses import replace

from riskcurve.errors import InputError
from riskcurve.losses.base import Oracle
from riskcurve.losses.decision import CostMatrix, Reject, ZeroOne
from riskcurve.losses.estimation import Interval
from riskcurve.risk.cell import Cell
from riskcurve.targets.target import Target

INTERVAL_COLUMNS = ("width", "coverage", "power")
LOSSES_WITH = {
    "width": "loss=interval",
    "coverage": "loss=interval",
    "power": "loss=interval",
    "error_rate": "loss=zero_one, reject or cost_matrix, or loss=selection with groups",
    "reject_rate": "loss=reject, or loss=cost_matrix with a `reject` action",
}


def default_loss(target: object) -> str:
    """Return the loss for a config that names none. Its `target` is checked only later."""
    on_intervals = isinstance(target, dict) and any(target.get(column) is not None for column in INTERVAL_COLUMNS)
    return "interval" if on_intervals else "squared"


def bind_target(target: Target, cell: Cell) -> Target:
    """Return the target in the columns that the cell's loss gives, and refuse one that it does not give."""
    if isinstance(cell.loss, ZeroOne) and target.error_rate is not None:  # its risk is its error rate
        lowest = target.error_rate if target.risk is None else min(target.risk, target.error_rate)
        target = replace(target, risk=lowest, error_rate=None)
    if isinstance(cell.loss, Interval) and target.power is not None and cell.loss.null_value is None:
        raise InputError(
            "target.power is the chance that the interval leaves out a null value. Give it, as in loss.null_value=0."
        )
    for column in target.values:
        if column != "risk" and column not in _columns(cell):
            raise InputError(
                f"target.{column}: the {cell.loss.describe()} has no {column}. "
                f"Use {LOSSES_WITH[column]}, or target.risk."
            )
    return target


def _columns(cell: Cell) -> Collection[str]:
    """Return what the loss gives beside the risk. Any other than these shows it when it scores the truth itself."""
    loss, truth = cell.loss, cell.source.truth
    if isinstance(loss, Interval):
        return INTERVAL_COLUMNS
    if isinstance(loss, Reject) or (isinstance(loss, CostMatrix) and loss.matrix.shape[1] > len(loss.labels)):
        return "error_rate", "reject_rate"
    if isinstance(loss, CostMatrix):
        return ("error_rate",)
    return () if truth.observed else loss.score(Oracle(truth), truth).keys()
