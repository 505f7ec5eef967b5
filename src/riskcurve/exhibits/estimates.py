"""What each estimator makes of all the labelled rows."""

from collections.abc import Iterator

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.distributions import Distribution
from riskcurve.estimators.base import Estimator
from riskcurve.risk.cell import Cell
from riskcurve.tables import labelled, stacked
from riskcurve.types import Table, Tables

LEVELS = {"lower": 0.025, "upper": 0.975}


def fitted_beliefs(cell: Cell) -> Iterator[tuple[Estimator, Belief]]:
    training = cell.training(cell.source.whole)
    return ((estimator, training.belief(estimator)) for estimator in cell.estimators)


def estimates(cell: Cell) -> Tables:
    source, parts = cell.source, []
    if source.data is None:
        return {}
    for estimator, belief in fitted_beliefs(cell):
        evidence = np.nan
        if estimator.uses_prior:
            evidence = source.likelihood.log_evidence(cell.training(source.whole).posterior, source.data)
        for names, marginal in belief.marginals():
            table = {"parameter": list(names), **with_interval("estimate", marginal, belief, len(names))}
            parts.append(labelled(table, estimator=estimator.name) | {"log_evidence": [evidence] * len(names)})
    empty: Table = {name: [] for name in ("estimator", "parameter", "estimate", *LEVELS, "log_evidence")}
    return {"estimates": stacked([empty, *parts])}


def with_interval(name: str, spread: Distribution, belief: Belief, count: int) -> Table:
    columns = {name: spread.mean, **{key: spread.quantile(level) for key, level in LEVELS.items()}}
    exists = np.all(belief.defined)
    return {
        key: (np.where(exists, values, np.nan).ravel() + np.zeros(count)).tolist() for key, values in columns.items()
    }
