"""The risks under the other truths that a file leaves plausible."""

from collections.abc import Sequence
from math import nan

import numpy as np

from riskcurve.risk.cell import Cell
from riskcurve.risk.rows import Scoring, tabulate_risks
from riskcurve.sampling.plausible import has_many_labels
from riskcurve.tables import add_labels, concat_tables, height, take_rows
from riskcurve.types import Tables

KEPT = ("estimator", "n", "risk", "risk_se", "finite_risk", "p_infinite", "p_undefined", "folds")


def true_value(cell: Cell) -> tuple[str, float]:
    """Return the name and the true value of a model's one number; no name and NaN where it has more."""
    parameters = cell.source.truth.parameters
    if len(parameters) != 1:
        return "", nan
    ((name, value),) = parameters.items()
    return (name, float(value.mean.item())) if np.size(value.mean) == 1 else ("", nan)


def tabulate_other_truths(cell: Cell, scorings: Sequence[Scoring]) -> Tables:
    """Return the table `truths`, with a row for each prior, other truth, estimator and size."""
    parts, moves = [], "labels" if has_many_labels(cell.source.likelihood) else "mean"
    for place, (other, scoring) in enumerate(zip(cell.other_truths, scorings, strict=True)):
        table, (name, value) = tabulate_risks(other, [scoring]), true_value(other)
        kept = {column: table[column] for column in KEPT if column in table}
        parts.append(add_labels(kept, truth=place, moves=moves, parameter=name, value=value))
    if not parts:
        return {}
    by_truth = np.arange(sum(map(height, parts))).reshape(len(parts), len(cell.priors), -1)
    return {"truths": take_rows(concat_tables(parts), by_truth.swapaxes(0, 1).ravel().tolist())}
