"""For a user's own scores: what each fit makes of a score, and the scores at which its action changes."""

from functools import partial

import numpy as np
from scipy.special import expit

from riskcurve.beliefs import Belief
from riskcurve.data import Data, Features
from riskcurve.estimators.no_inputs import NoInputs
from riskcurve.exhibits.estimates import fit_estimators
from riskcurve.likelihoods.recalibration import RecalibrationLikelihood
from riskcurve.losses.decision import Choice
from riskcurve.risk.cell import Cell
from riskcurve.tables import add_labels, concat_tables, from_rows
from riskcurve.types import Array, Table, Tables

SCORES = np.unique(np.r_[np.linspace(0, 1, 51), expit(np.linspace(-14, 14, 56))])
REFINEMENTS, PIECES = 8, 32  # each change of action is located to 32⁻⁸ of a step of SCORES
BINS = 10
CLEARLY = 2.5  # standard errors


def tabulate_cutoffs(cell: Cell) -> Tables:
    """Return the scores in bins, each fit's curve and, under a loss that decides, each action's range of scores."""
    likelihood, data = cell.source.likelihood, cell.source.data
    if not isinstance(likelihood, RecalibrationLikelihood) or data is None:
        return {}
    fits = {
        estimator.name: belief
        for estimator, belief in fit_estimators(cell)
        if not estimator.runs_users_code and not isinstance(estimator, NoInputs) and np.all(belief.defined)
    }
    failure, success = map(str, likelihood.labels)
    about = {"column": data.inputs.number_names[0], "success": success, "failure": failure}
    curves = (
        add_labels({"score": SCORES.tolist(), "chance": _chances(belief, SCORES)[:, 1].tolist()}, estimator=name)
        for name, belief in fits.items()
    )
    found = {
        "scores": add_labels(_bins(data), **about, reversed=int(_are_reversed(data))),
        "recalibration": concat_tables(curves),
    }
    if isinstance(cell.loss, Choice):
        found["cutoffs"] = concat_tables(
            add_labels(_ranges(cell.loss, fit), estimator=name) for name, fit in fits.items()
        )
    return {name: table for name, table in found.items() if table}


def _chances(belief: Belief, scores: Array) -> Array:
    return belief.predict(Features.of_numbers(scores[:, None], ["score"])).mean[0]


def _actions(choice: Choice, belief: Belief, scores: Array) -> Array:
    """Return the place of each score's action among the labels, or -1 where it is passed on."""
    decision = choice.act(_chances(belief, scores))
    return np.where(decision.answered, decision.shares.argmax(axis=-1), -1)


def _ranges(choice: Choice, belief: Belief) -> Table:
    """Return a row for each run of scores with one action. `includes_lower` says which side has the cut-off itself."""
    act, scores = partial(_actions, choice, belief), SCORES
    for _ in range(REFINEMENTS):
        changes = np.flatnonzero(np.diff(act(scores)))
        scores = np.unique(np.r_[0, np.linspace(scores[changes], scores[changes + 1], PIECES + 1).ravel(), 1])
    changes = np.flatnonzero(np.diff(act(scores)))
    ends = np.unique([0, *(float(f"{score:.8g}") for score in scores[changes]), 1])
    inside, at_lower, names = act((ends[:-1] + ends[1:]) / 2), act(ends[:-1]), [*map(str, choice.labels), "reject"]
    return from_rows(
        [
            {"action": names[action], "lower": lower, "upper": upper, "includes_lower": int(action == first)}
            for action, first, lower, upper in zip(inside, at_lower, ends[:-1].tolist(), ends[1:].tolist(), strict=True)
        ]
    )


def _bins(data: Data) -> Table:
    """Return the mean score and the share of successes in bins of about equally many observations."""
    values, places = np.unique(data.inputs.numbers[:, 0], return_inverse=True)
    counts = np.bincount(places, data.weights, len(values))
    bins = np.unique((BINS * (counts.cumsum() - counts / 2) / counts.sum()).astype(int), return_inverse=True)[1][places]
    sizes = np.bincount(bins, data.weights)
    score, share = (np.bincount(bins, data.weights * each) / sizes for each in (values[places], data.outcomes))
    return {"score": score.tolist(), "share": share.tolist(), "rows": sizes.astype(int).tolist()}


def _are_reversed(data: Data) -> bool:
    """Return whether success is clearly rarer at higher scores, by the score test of their correlation."""
    covariance = np.cov(data.inputs.numbers[:, 0], data.outcomes, aweights=data.weights, ddof=0)
    return bool(covariance[0, 1] * np.sqrt(data.size) < -CLEARLY * np.sqrt(covariance[0, 0] * covariance[1, 1]) - 1e-12)
