"""What the fit to a whole pool predicts for each row that it is asked about."""

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.distributions import Distribution
from riskcurve.exhibits.estimates import fitted_beliefs, with_interval
from riskcurve.likelihoods.base import Outcome
from riskcurve.losses.decision import Choice, ZeroOne
from riskcurve.numerics.search import pick
from riskcurve.risk.cell import Cell
from riskcurve.sampling.source import Queries
from riskcurve.tables import height, labelled, stacked
from riskcurve.types import Table, Tables


def predictions(cell: Cell) -> Tables:
    queries, likelihood = cell.source.queries, cell.source.likelihood
    if queries is None or likelihood.outcome is Outcome.VECTOR:
        return {}
    parts = []
    for estimator, belief in fitted_beliefs(cell):
        predicted, columns = belief.predict(queries.inputs), dict(queries.columns)
        if not likelihood.labels:
            columns |= with_interval("prediction", predicted, belief, height(columns))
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
