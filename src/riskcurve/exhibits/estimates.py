"""What each estimator makes of all the labelled rows."""

from collections.abc import Iterator

import numpy as np

from riskcurve.beliefs import Belief, Estimate
from riskcurve.data import Data
from riskcurve.estimators.base import Estimator
from riskcurve.estimators.mle import MaximumLikelihood
from riskcurve.exhibits.clusters import widen_for_clusters
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.risk.cell import Cell
from riskcurve.tables import add_labels, concat_tables
from riskcurve.types import Array, Table, Tables

LEVELS = {"lower": 0.025, "upper": 0.975}


def fit_estimators(cell: Cell) -> Iterator[tuple[Estimator, Belief]]:
    """Yield each estimator with its fit to all the labelled rows."""
    training = cell.training(cell.source.whole)
    return ((estimator, training.belief(estimator)) for estimator in cell.estimators)


def tabulate_estimates(cell: Cell) -> Tables:
    """Return the table of estimates, with a row for each estimator and parameter; simulated data have none."""
    source, parts = cell.source, []
    if source.data is None:
        return {}
    terms = source.likelihood.terms
    for estimator, belief in fit_estimators(cell):
        evidence = np.nan
        if estimator.uses_prior:
            evidence = source.likelihood.log_evidence(cell.training(source.whole).posterior, source.data)
        for names, marginal in belief.marginals():
            table = {"parameter": list(names), "term": [terms.get(name, "") for name in names]}
            table |= _columns("estimate", marginal, belief.has_estimates, len(names))
            parts.append(add_labels(table, estimator=estimator.name) | {"log_evidence": [evidence] * len(names)})
    empty: Table = {name: [] for name in ("estimator", "parameter", "term", "estimate", *LEVELS, "log_evidence")}
    table = widen_for_clusters(concat_tables([empty, *parts]), cell)
    return {"estimates": table | _robust_columns(table, cell)}


def _robust_columns(table: Table, cell: Cell) -> Table:
    """Return the limits that do not assume the likelihood, on the MLE's rows. A file with inputs has none."""
    source = cell.source
    if source.data is None or not isinstance(source.likelihood, Parametric | Grouped):
        return {}
    if "robust" not in source.memo:
        from riskcurve.exhibits.checks import independent_rows  # kept off the start-up path

        source.memo["robust"] = _robust_by_name(source.likelihood, independent_rows(cell))
    limits, nothing = source.memo["robust"], (np.nan, np.nan)
    names = {estimator.name for estimator in cell.estimators if type(estimator) is MaximumLikelihood}
    rows = zip(table["estimator"], table["parameter"], strict=True)
    pairs = [limits.get(parameter, nothing) if estimator in names else nothing for estimator, parameter in rows]
    return {"robust_lower": [pair[0] for pair in pairs], "robust_upper": [pair[1] for pair in pairs]}


def _robust_by_name(model: Parametric | Grouped, data: Data) -> dict[str, tuple[float, float]]:
    from riskcurve.checks.robust import robust_limits  # kept off the start-up path

    found: dict[str, tuple[float, float]] = {}
    for index, parameter in enumerate(model.parameters):
        if limits := robust_limits(model, data, parameter):
            found |= zip(model.components(index), zip(*(end.tolist() for end in limits), strict=True), strict=False)
    return found


def with_interval(name: str, spread: Estimate, belief: Belief, count: int) -> Table:
    """Return `count` rows of a prediction, under `name`, and of its 95% interval; NaN where it does not exist."""
    return _columns(name, spread, belief.defined, count)


def _columns(name: str, spread: Estimate, exists: Array, count: int) -> Table:
    columns = {name: spread.mean, **{key: spread.quantile(level) for key, level in LEVELS.items()}}
    return {
        key: (np.where(np.all(exists), values, np.nan).ravel() + np.zeros(count)).tolist()
        for key, values in columns.items()
    }
