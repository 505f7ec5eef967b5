"""What each estimator makes of all the labelled rows."""

from collections.abc import Iterator

import numpy as np

from riskcurve.beliefs import Belief, Estimate
from riskcurve.estimators.base import Estimator
from riskcurve.exhibits.clusters import widened_for_clusters
from riskcurve.risk.cell import Cell
from riskcurve.tables import labelled, stacked
from riskcurve.types import Array, Table, Tables

LEVELS = {"lower": 0.025, "upper": 0.975}


def fitted_beliefs(cell: Cell) -> Iterator[tuple[Estimator, Belief]]:
    """Yield each estimator with its fit to all the labelled rows."""
    training = cell.training(cell.source.whole)
    return ((estimator, training.belief(estimator)) for estimator in cell.estimators)


def estimates(cell: Cell) -> Tables:
    """Return the table of estimates, with a row for each estimator and parameter; simulated data have none."""
    source, parts = cell.source, []
    if source.data is None:
        return {}
    terms = source.likelihood.terms
    for estimator, belief in fitted_beliefs(cell):
        evidence = np.nan
        if estimator.uses_prior:
            evidence = source.likelihood.log_evidence(cell.training(source.whole).posterior, source.data)
        for names, marginal in belief.marginals():
            table = {"parameter": list(names), "term": [terms.get(name, "") for name in names]}
            table |= _columns("estimate", marginal, belief.has_estimates, len(names))
            parts.append(labelled(table, estimator=estimator.name) | {"log_evidence": [evidence] * len(names)})
    empty: Table = {name: [] for name in ("estimator", "parameter", "term", "estimate", *LEVELS, "log_evidence")}
    return {"estimates": widened_for_clusters(stacked([empty, *parts]), cell)}


def with_interval(name: str, spread: Estimate, belief: Belief, count: int) -> Table:
    """Return `count` rows of a prediction, under `name`, and of its 95% interval; NaN where it does not exist."""
    return _columns(name, spread, belief.defined, count)


def _columns(name: str, spread: Estimate, exists: Array, count: int) -> Table:
    columns = {name: spread.mean, **{key: spread.quantile(level) for key, level in LEVELS.items()}}
    return {
        key: (np.where(np.all(exists), values, np.nan).ravel() + np.zeros(count)).tolist()
        for key, values in columns.items()
    }
