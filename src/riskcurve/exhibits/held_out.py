"""How well a likelihood predicts observations that it was not fitted to, where a sweep compares likelihoods."""

import numpy as np

from riskcurve.data import Data
from riskcurve.distributions.censored import log_chances
from riskcurve.exhibits.facts import CONTINUOUS
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.candidates import shuffled
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.numerics.special import LN2
from riskcurve.risk.cell import Cell
from riskcurve.sets import Sets
from riskcurve.tables import from_rows, join_numbers
from riskcurve.types import Array, Tables

FOLDS, MOST_BATCHES = 10, 200
MOST_OBSERVATIONS = 50_000
FEWEST_OBSERVATIONS = 5


def tabulate_held_out(cell: Cell) -> Tables:
    """Return one row: the cross-validated log loss of Bayes in bits, and the same on the rows that it was fitted to.

    Every likelihood gets the same folds. `batches` are shares of the loss that add up to it, for paired errors.
    """
    family, data = cell.source.likelihood, cell.source.data
    if not (cell.has_rival_likelihoods and isinstance(family, Parametric)) or data is None:
        return {}
    if data.outcomes.ndim > 1 or data.size < FEWEST_OBSERVATIONS:
        return {}
    rows = shuffled(data, MOST_OBSERVATIONS, cell.seed)
    places, losses = np.arange(len(rows)), np.empty(len(rows))
    for fold in range(min(FOLDS, len(rows))):
        tested = places % FOLDS == fold
        losses[tested] = _log_losses(cell, family, rows[~tested], rows[tested])
    row = {
        "log_loss": float(losses.mean()),
        "apparent_loss": float(_log_losses(cell, family, rows, rows).mean()),
        "observations": len(rows),
        "scale": "density" if family.outcome in CONTINUOUS else "probability",
        "batches": join_numbers(np.bincount(places % MOST_BATCHES, losses) / len(rows)),
    }
    return {"held_out": from_rows([row])}


def _log_losses(cell: Cell, family: Parametric, train: Data, test: Data) -> Array:
    """Return the bits that each test row costs. One that was cut short costs those of surviving so long."""
    statistics = family.statistics_of(train)
    if family.outcome is Outcome.SUCCESSES:  # its predictive is that of one trial, which cannot show a row's spread
        return -np.ravel(family.row_log_density(family.maximize(statistics), test)) / LN2
    posterior = cell.training(Sets.of_statistics(statistics)).posterior
    if not posterior.defined.all():
        return np.full(len(test), np.nan)
    predicted = posterior.predict(test.sizes)
    x = test.outcomes
    logs = predicted.log_density(x) if test.events is None else log_chances(predicted, x, test.events)
    if family.outcome is Outcome.LABEL:  # the list of labels is the whole file's, and must not give a test row away
        logs = np.where(np.isin(test.outcomes, train.outcomes), logs, -np.inf)
    return -np.ravel(logs) / LN2
