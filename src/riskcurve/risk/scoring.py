"""The one scoring path: training sets to beliefs to losses. How the sets are weighted is not its concern."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.data import Truth
from riskcurve.estimators.base import Estimator, Training
from riskcurve.numerics.arrays import weigh
from riskcurve.risk.cell import Cell
from riskcurve.risk.floor import case_corrections
from riskcurve.sets import Sets
from riskcurve.statistics import deduplicate
from riskcurve.types import Array

WITH_ERRORS = ("coverage", "width", "power", "model_variance", "reject_rate", "error_rate")  # each gets a `_se`


class Scored(NamedTuple):
    """These are one estimator's scores, with training sets on the first axis."""

    defined: Array
    columns: dict[str, Array]  # "loss" and others, averaged over the cases
    error: Array | None  # scaled so that the sum of its squares is the squared error
    by_case: dict[str, Array]  # some columns on each case of a finite test set
    estimates: dict[str, Array]  # as in `Loss.estimates`, where they were asked for
    approximation: str
    failure: str

    def at(self, rows: Array) -> "Scored":
        """Return the scores of these training sets."""
        columns, by_case, estimates = (
            {name: values[rows] for name, values in part.items()}
            for part in (self.columns, self.by_case, self.estimates)
        )
        error = None if self.error is None else self.error[rows]
        return Scored(self.defined[rows], columns, error, by_case, estimates, self.approximation, self.failure)


def score(cell: Cell, estimators: Sequence[Estimator], sets: Sets, record: bool = False) -> dict[str, Scored]:
    """Return each estimator's scores, and with `record` its estimates too."""
    training, truth = cell.training(sets), sets.truth or cell.source.truth
    return {each.name: _score(cell, each, training, truth, sets, record) for each in estimators}


def score_distinct(cell: Cell, estimators: Sequence[Estimator], sets: Sets, record: bool = False) -> dict[str, Scored]:
    """Return what `score` does, but score each statistic that repeats only once."""
    alike = sets.truth is None and not sets.batches
    statistics, back = deduplicate(sets.statistics) if alike else (None, None)
    if back is None:
        return score(cell, estimators, sets, record)
    once = score(cell, estimators, Sets.of_statistics(statistics), record)
    return {name: scored.at(back) for name, scored in once.items()}


def average_over_cases(values: Array, weights: Array, count: int) -> Array:
    """Return the average over the cases, for each of `count` training sets."""
    if np.shape(values) == (count, 1) and weights.shape == (1,):
        return values[:, 0].astype(float, copy=False)
    if np.shape(values) == (count, *weights.shape) and weights.all():
        return np.einsum("rc,c->r", values, weights)
    return np.broadcast_to(weigh(weights, values), (count, weights.shape[-1])).sum(axis=1)


def _score(cell: Cell, estimator: Estimator, training: Training, truth: Truth, sets: Sets, record: bool) -> Scored:
    belief, count = training.belief(estimator), sets.count
    scores = cell.loss.score(belief, truth) | belief.diagnostics(sets, truth)
    scores |= {name: scores[name] + correction for name, correction in case_corrections(cell).items()}
    error, shape = scores.pop("error", None), (count, len(truth.weights))
    if sets.truth:
        scores["floor"] = cell.loss.floor(truth)
    columns = {name: average_over_cases(values, truth.weights, count) for name, values in scores.items()}
    columns |= sets.breakdown(scores["loss"])
    defined = np.broadcast_to(belief.defined, (count, 1))[:, 0] & ~np.isnan(columns["loss"])
    if error is not None:
        error = np.broadcast_to(error, (*shape, *error.shape[2:]))
        error = (error.reshape(*shape, -1) * np.sqrt(truth.weights)[:, None]).reshape(count, -1)
    by_case = {name: np.broadcast_to(scores[name], shape) for name in _kept_by_case(truth) if name in scores}
    stated = cell.loss.estimates(belief, truth) if record else {}
    estimates = {name: np.broadcast_to(values, (count, 1))[:, 0] for name, values in stated.items()}
    return Scored(defined, columns, error, by_case, estimates, belief.approximation, belief.failure)


def _kept_by_case(truth: Truth) -> tuple[str, ...]:
    """Cases that were drawn from a simulated truth add to the error of every simulated column."""
    if truth.test_rows is None:
        return ()
    return ("loss",) if truth.observed else ("loss", *WITH_ERRORS)
