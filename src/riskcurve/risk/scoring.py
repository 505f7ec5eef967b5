"""The one scoring path: training sets to beliefs to losses. How the sets are weighted is not its concern."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.data import Truth
from riskcurve.estimators.base import Estimator, Training
from riskcurve.numerics.special import weighted
from riskcurve.risk.cell import Cell
from riskcurve.risk.floor import case_corrections
from riskcurve.sets import Sets
from riskcurve.statistics import distinct
from riskcurve.types import Array


class Scored(NamedTuple):
    """One estimator's scores, with training sets on the first axis."""

    defined: Array
    columns: dict[str, Array]  # "loss" and others, averaged over the cases
    error: Array | None  # scaled so that the sum of its squares is the squared error
    by_case: Array | None  # the loss on each case of a finite test set
    approximation: str
    failure: str

    def at(self, rows: Array) -> "Scored":
        error, by_case = (None if part is None else part[rows] for part in (self.error, self.by_case))
        columns = {name: values[rows] for name, values in self.columns.items()}
        return self._replace(defined=self.defined[rows], columns=columns, error=error, by_case=by_case)


def score(cell: Cell, estimators: Sequence[Estimator], sets: Sets) -> dict[str, Scored]:
    training, truth = cell.training(sets), sets.truth or cell.source.truth
    return {estimator.name: _score(cell, estimator, training, truth, sets) for estimator in estimators}


def score_distinct(cell: Cell, estimators: Sequence[Estimator], sets: Sets) -> dict[str, Scored]:
    """As `score`, with each statistic that repeats scored once."""
    alike = sets.truth is None and not sets.batches
    statistics, back = distinct(sets.statistics) if alike else (None, None)
    if back is None:
        return score(cell, estimators, sets)
    return {name: scored.at(back) for name, scored in score(cell, estimators, Sets.of_statistics(statistics)).items()}


def over_cases(values: Array, weights: Array, count: int) -> Array:
    """The average over the cases, for each of `count` training sets."""
    if np.shape(values) == (count, 1) and weights.shape == (1,):
        return values[:, 0].astype(float, copy=False)
    if np.shape(values) == (count, *weights.shape) and weights.all():
        return np.einsum("rc,c->r", values, weights)
    return np.broadcast_to(weighted(weights, values), (count, weights.shape[-1])).sum(axis=1)


def _score(cell: Cell, estimator: Estimator, training: Training, truth: Truth, sets: Sets) -> Scored:
    belief, count = training.belief(estimator), sets.count
    scores = cell.loss.score(belief, truth) | belief.diagnostics(sets, truth)
    scores |= {name: scores[name] + correction for name, correction in case_corrections(cell).items()}
    error, shape = scores.pop("error", None), (count, len(truth.weights))
    if sets.truth:
        scores["floor"] = cell.loss.floor(truth)
    columns = {name: over_cases(values, truth.weights, count) for name, values in scores.items()}
    columns |= sets.breakdown(scores["loss"])
    defined = np.broadcast_to(belief.defined, (count, 1))[:, 0] & ~np.isnan(columns["loss"])
    if error is not None:
        error = np.broadcast_to(error, (*shape, *error.shape[2:]))
        error = (error.reshape(*shape, -1) * np.sqrt(truth.weights)[:, None]).reshape(count, -1)
    by_case = None if truth.test_rows is None else np.broadcast_to(scores["loss"], shape)
    return Scored(defined, columns, error, by_case, belief.approximation, belief.failure)
