"""For a file without inputs: the checks of its likelihood, and what to quote if they reject it."""

import numpy as np
from scipy.special import ndtri

from riskcurve.checks.fitted import Fitted
from riskcurve.checks.goodness import CHECKED, Goodness, goodness_of_fit
from riskcurve.checks.robust import CHANCES, mean_limits, sample_mean
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.candidates import best_fitting, possible_families
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.numerics.kaplan_meier import KaplanMeier
from riskcurve.risk.cell import Cell
from riskcurve.tables import from_rows
from riskcurve.types import Record, Tables

# A misfit matters if it moves the centre by so many standard errors, or the standard error by this factor.
SHIFT, SE_RATIO = 0.5, 1.1


def tabulate_checks(cell: Cell) -> Tables:
    """Return the table of checks, and one row that sums up the misfit."""
    source = cell.source
    model, data = source.likelihood, source.data
    if data is None or not isinstance(model, Parametric | Grouped):
        return {}
    key = ("misfit", cell.seed)
    found = check_fit(cell)
    if key not in source.memo:
        source.memo[key] = _misfit(Fitted(model, data, statistics=source.whole.statistics), found, cell.seed)
    rows = [
        {
            "check": each.name,
            "observed": each.observed,
            "expected": each.expected,
            "p_value": each.p_value,
            "rejected": "true" if each.rejected else "false",
        }
        for each in (found.overall, *found.checks)
    ]
    return {"checks": from_rows(rows), "misfit": from_rows([source.memo[key]])}


def check_fit(cell: Cell) -> Goodness:
    """Return the checks of the cell's file, which the cells of a sweep share."""
    source, key = cell.source, ("goodness", cell.seed)
    if key not in source.memo:
        assert isinstance(source.likelihood, Parametric | Grouped)
        source.memo[key] = goodness_of_fit(source.likelihood, independent_rows(cell), cell.seed)
    return source.memo[key]


def independent_rows(cell: Cell) -> Data:
    """Return the rows whose spread is observed. The trials of one row may have more in common than the model says."""
    rows = cell.source.rows_of_trials or cell.source.data
    assert rows is not None
    return rows


def _misfit(fit: Fitted, found: Goodness, seed: int) -> Record:
    model, data = fit.model, fit.data
    worst, rejected = found.worst, found.overall.rejected
    row: Record = {
        "rejected": int(rejected),
        "worst": worst.name,
        "observed": worst.observed,
        "expected": worst.expected,
    }
    row |= {"matters": int(rejected), "quantity": "", "estimate": np.nan, "lower": np.nan, "upper": np.nan}
    row |= {"better": "", "better_rejected": 0}
    if isinstance(model, Grouped) or model.outcome not in (*CHECKED, Outcome.BINARY):
        return row
    censored = data.events is not None and not data.events.all()
    row |= _median(fit, rejected) if censored else _mean(fit, rejected)
    return row | _better(model, data, seed) if rejected else row


def _better(model: Parametric, data: Data, seed: int) -> Record:
    """Return the likelihood that fits best, if that is another one, and whether it is rejected too."""
    families = possible_families(data, model.outcome)
    name = next(iter(best_fitting(data, model.outcome)), None)
    if name is None or type(families[name]) is type(model):
        return {}
    rejected = goodness_of_fit(families[name].bind(model.schema), data, seed).overall.rejected
    if rejected and type(model) not in map(type, families.values()):  # it was not compared with this model
        return {}
    return {"better": name, "better_rejected": int(rejected)}


def _mean(fit: Fitted, rejected: bool) -> Record:
    """Return the sample's mean with its own interval, and whether the model's would differ from that."""
    model, data = fit.model, fit.data
    mean = sample_mean(model, data)
    lower, upper = mean_limits(model, mean)
    is_rate = model.outcome is Outcome.COUNT and data.sizes is not None
    return {
        "matters": int(rejected and _moves_the_mean(fit, mean.estimate.item(), mean.error.item())),
        "quantity": "chance" if model.outcome in CHANCES else "rate" if is_rate else "mean",
        "estimate": mean.estimate.item(),
        "lower": lower.item(),
        "upper": upper.item(),
    }


def _moves_the_mean(fit: Fitted, estimate: float, error: float) -> bool:
    sizes = np.ones(()) if fit.rows.sizes is None else fit.rows.sizes
    scale = sizes if fit.model.outcome is Outcome.REAL else 1  # a measurement counts by its precision
    size = fit.average(sizes)
    centre = fit.average(scale * fit.distribution.mean) / size
    claimed = np.sqrt(fit.average(scale**2 * fit.distribution.variance) / fit.data.size) / size
    return not (abs(centre - estimate) <= SHIFT * error and error / SE_RATIO <= claimed <= error * SE_RATIO)


def _median(fit: Fitted, rejected: bool) -> Record:
    """Return the Kaplan-Meier median with its interval, and whether the model's lies away from it."""
    data = fit.data
    assert data.events is not None
    median = KaplanMeier.of(data.outcomes, data.events, data.counts).median()
    error = (median.upper - median.lower) / (2 * ndtri(0.975))
    matters = rejected and not abs(fit.distribution.median - median.estimate) <= SHIFT * error < np.inf
    return {"matters": int(matters), "quantity": "median", **median._asdict()}
