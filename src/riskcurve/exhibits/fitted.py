"""What each estimator makes of the whole pool: its estimates, and its predictions for the test rows."""

from collections.abc import Iterator

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.datasets.base import Queries
from riskcurve.distributions import Distribution
from riskcurve.estimators import Estimator
from riskcurve.likelihoods.base import Outcome
from riskcurve.losses.decision import Choice, ZeroOne
from riskcurve.numerics.search import pick
from riskcurve.risk.cell import Cell
from riskcurve.tables import height, labelled, stacked
from riskcurve.types import Table, Tables

LEVELS = {"lower": 0.025, "upper": 0.975}


def _beliefs(cell: Cell) -> Iterator[tuple[Estimator, Belief]]:
    training = cell.training(cell.source.whole)
    return ((estimator, training.belief(estimator)) for estimator in cell.estimators)


def estimates(cell: Cell) -> Tables:
    source, parts = cell.source, []
    if source.data is None:
        return {}
    for estimator, belief in _beliefs(cell):
        evidence = np.nan
        if estimator.uses_prior:
            evidence = source.likelihood.log_evidence(cell.training(source.whole).posterior, source.data)
        for names, marginal in belief.marginals():
            table = {"parameter": list(names), **_with_interval("estimate", marginal, belief, len(names))}
            parts.append(labelled(table, estimator=estimator.name) | {"log_evidence": [evidence] * len(names)})
    empty: Table = {name: [] for name in ("estimator", "parameter", "estimate", *LEVELS, "log_evidence")}
    return {"estimates": stacked([empty, *parts])}


def _with_interval(name: str, spread: Distribution, belief: Belief, count: int) -> Table:
    columns = {name: spread.mean, **{key: spread.quantile(level) for key, level in LEVELS.items()}}
    exists = np.all(belief.defined)
    return {
        key: (np.where(exists, values, np.nan).ravel() + np.zeros(count)).tolist() for key, values in columns.items()
    }


def predictions(cell: Cell) -> Tables:
    queries, likelihood = cell.source.queries, cell.source.likelihood
    if queries is None or likelihood.outcome is Outcome.VECTOR:
        return {}
    parts = []
    for estimator, belief in _beliefs(cell):
        predicted, columns = belief.predict(queries.inputs), dict(queries.columns)
        if not likelihood.labels:
            columns |= _with_interval("prediction", predicted, belief, height(columns))
        if likelihood.labels or isinstance(cell.loss, Choice):
            choice = cell.loss if isinstance(cell.loss, Choice) else ZeroOne(labels=likelihood.labels)
            columns |= _decisions(choice, predicted, belief, queries)
        parts.append(labelled(columns, estimator=estimator.name))
    return {"predictions": stacked(parts)}


def _decisions(choice: Choice, predicted: Distribution, belief: Belief, queries: Queries) -> Table:
    """`best` is the answer whether it is given or not, and `probability` is that answer's."""
    rows, probs = height(queries.columns), choice.classes(predicted).mean[0]
    if not np.all(belief.defined):
        return {"action": [""] * rows, "best": [""] * rows, "probability": [np.nan] * rows}
    decision = choice.act(probs)
    best = decision.shares.argmax(axis=-1)
    chance, answered, best = (np.broadcast_to(part, rows) for part in (pick(probs, best), decision.answered, best))
    names = queries.names(best) if queries.names else [str(choice.labels[i]) for i in best.tolist()]
    actions = [name if sure else "reject" for name, sure in zip(names, answered.tolist(), strict=True)]
    return {"action": actions, "best": names, "probability": chance.tolist()}
