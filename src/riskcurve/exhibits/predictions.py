"""What the fit to a whole pool predicts for each row that it is asked about."""

from dataclasses import replace

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Features
from riskcurve.distributions import Distribution
from riskcurve.estimators.base import Estimator, Training
from riskcurve.exhibits.estimates import fit_estimators, with_interval
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.grouped import GroupCases, Grouped
from riskcurve.losses.decision import Choice, CostMatrix, Reject, ZeroOne
from riskcurve.numerics.arrays import pick
from riskcurve.priors.base import ParameterDistribution
from riskcurve.risk.cell import Cell
from riskcurve.sampling.source import Queries
from riskcurve.sets import Sets
from riskcurve.tables import add_labels, concat_tables, height, is_text
from riskcurve.types import Array, Table, Tables

MOST_CLASSES = 20  # with more, their chances get no columns
NO_ESTIMATE = "No prediction: this estimate does not exist for the training rows."
FROM_PRIOR = "The group is new, so this is the prior's prediction."
FROM_ALL_GROUPS = "The group is new, so this is the prediction for all the groups together."
NO_ROWS = "No prediction: the group is new."


def tabulate_predictions(cell: Cell) -> Tables:
    """Return a row for each estimator and query. One without a prediction stays, and its `note` says why."""
    queries, likelihood = cell.source.queries, cell.source.likelihood
    if queries is None or likelihood.outcome is Outcome.VECTOR:
        return {}
    inputs, rows = queries.inputs, height(queries.columns)
    unusable: Array = np.zeros(rows, bool)
    if isinstance(inputs, Features) and inputs.incomplete is not None and not likelihood.skips_missing_inputs:
        # The model gets stand-ins for the missing numbers, and what it makes of those rows is thrown away.
        unusable, inputs = inputs.incomplete, replace(inputs, numbers=np.nan_to_num(inputs.numbers))
    new: Array = inputs.groups < 0 if isinstance(inputs, GroupCases) else np.zeros(rows, bool)
    shown = dict(queries.columns)
    notes, parts = shown.pop("note", [""] * rows), []
    for estimator, belief in fit_estimators(cell):
        answers, undefined = _answers(cell, belief.predict(inputs), belief, queries)
        reasons = np.where(undefined & ~unusable, NO_ESTIMATE, np.array(notes, object))
        if new.any():
            unseen, lacking = _for_new_group(cell, estimator, queries) or (answers, np.ones(rows, bool))
            answers = {name: np.where(new, unseen[name], values).tolist() for name, values in answers.items()}
            undefined = np.where(new, lacking, undefined)
            predicts = cell.prior_is_learnt or (
                isinstance(cell.prior, ParameterDistribution) and np.all(cell.prior.proper)
            )
            own = FROM_PRIOR if estimator.uses_prior and predicts else FROM_ALL_GROUPS
            reasons = np.where(new, np.where(lacking, NO_ROWS, own), reasons)
        table = shown | _blanked(answers, unusable | undefined) | {"note": reasons.tolist()}
        parts.append(add_labels(table, estimator=estimator.name))
    return {"predictions": concat_tables(parts)}


def _for_new_group(cell: Cell, estimator: Estimator, queries: Queries) -> tuple[Table, Array] | None:
    """Return the answers as if every row were in one more group, which has no rows. A user's function gives none."""
    model, data = cell.source.likelihood, cell.source.data
    assert isinstance(model, Grouped) and data is not None
    if estimator.runs_users_code:
        return None
    wider = Grouped.of(model.family, [*model.schema.groups, ""], data)
    belief = Training(wider, cell.prior, Sets.of_statistics(wider.statistics_of(data))).belief(estimator)
    cases = replace(queries.inputs, groups=np.full(len(queries.inputs), model.width))
    return _answers(cell, belief.predict(cases), belief, queries)


def _answers(cell: Cell, predicted: Distribution, belief: Belief, queries: Queries) -> tuple[Table, Array]:
    """Return the columns of one estimator's predictions, and the rows for which it has none."""
    labels, answers = cell.source.likelihood.labels, Table()
    if not labels:
        answers |= with_interval("prediction", predicted, belief, height(queries.columns))
    if labels or isinstance(cell.loss, Choice):
        choice = cell.loss if isinstance(cell.loss, Choice) else ZeroOne(labels=labels)
        probs = choice.classes(predicted).mean[0]
        answers |= _decisions(choice, probs, queries)
        if 0 < len(labels) <= MOST_CLASSES and queries.names is None:
            chances = np.broadcast_to(probs, (height(queries.columns), len(labels)))
            answers |= {f"p[{label}]": column for label, column in zip(labels, chances.T.tolist(), strict=True)}
    return answers, np.isnan(answers["probability" if labels else "prediction"]) | ~np.all(belief.defined)


def _decisions(choice: Choice, probs: Array, queries: Queries) -> Table:
    """Return each row's action. `best` is the answer whether it is given or not, and `probability` is that answer's.

    Under a cost matrix the best answer need not be the most probable, whose `confidence` a threshold goes by.
    """
    rows, decision = height(queries.columns), choice.act(probs)
    best = decision.shares.argmax(axis=-1)
    chance, answered, best = (np.broadcast_to(part, rows) for part in (pick(probs, best), decision.answered, best))
    names = queries.names(best) if queries.names else [str(choice.labels[i]) for i in best.tolist()]
    table: Table = {"action": _actions(names, answered), "best": names, "probability": chance.tolist()}
    if isinstance(choice, CostMatrix) and choice.may_reject:
        table["confidence"] = np.broadcast_to(probs.max(axis=-1), rows).tolist()
    if isinstance(choice, CostMatrix | Reject) and choice.confidence is not None:
        table["least_cost_action"] = _actions(names, replace(choice, confidence=None).act(probs).answered)
    return table


def _actions(answers: list[str], answered: Array) -> list[str]:
    given = np.broadcast_to(answered, len(answers)).tolist()
    return [answer if sure else "reject" for answer, sure in zip(answers, given, strict=True)]


def _blanked(table: Table, rows: Array) -> Table:
    """Return the table with those rows empty."""
    if not rows.any():
        return table
    return {
        name: np.where(rows, "" if is_text(values) else np.nan, np.array(values, object)).tolist()
        for name, values in table.items()
    }
