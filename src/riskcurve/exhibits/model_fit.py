"""The points of the figure that shows a file's rows against the model fitted to them."""

import numpy as np
from numpy.random import default_rng
from scipy.special import ndtri

from riskcurve.data import Data
from riskcurve.distributions import Binomial, Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.binomial import BinomialLikelihood
from riskcurve.likelihoods.candidates import NUMBERS, shuffled
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.regression import Regression
from riskcurve.risk.cell import Cell
from riskcurve.tables import add_labels, concat_tables
from riskcurve.types import Array, Parameters, Table, Tables

MOST_POINTS, MOST_BINS, CURVE_POINTS = 1000, 40, 60
FEWEST_ROWS = 5
FARTHEST = 1e-15  # a smaller tail is lost to rounding, so its residual is drawn at 8


def illustrate_model_fit(cell: Cell) -> Tables:
    """Return the table `model_fit`, whose column `figure` says which kind of figure suits these rows."""
    model, data = cell.source.likelihood, cell.source.data
    if data is None or data.events is not None or data.size < FEWEST_ROWS:
        return {}
    family, table = model.family if isinstance(model, Grouped) else model, Table()
    if isinstance(model, Regression):
        table = _residuals(cell, data)
    elif isinstance(family, Parametric) and family.outcome in (*NUMBERS, Outcome.SUCCESSES):
        table = _without_inputs(cell, family, data)
    return {"model_fit": table} if table else {}


def _without_inputs(cell: Cell, family: Parametric, data: Data) -> Table:
    if family.outcome is Outcome.SUCCESSES and data.sizes is None:  # single trials fit, whatever their rows do
        return {}
    best = tuple(np.ravel(value) for value in family.maximize(cell.source.whole.statistics))
    if data.groups is not None:
        return _quantiles(family, best, data, data.groups)
    best = tuple(value[0] for value in best)
    if np.isnan(best).any():
        return {}
    if data.sizes is None:
        return _histogram(family.distribution(best), data)
    if np.ptp(data.sizes) == 0:
        return _histogram(_of_rows(family, best, data.sizes[0]), data)
    return _funnel(family, best, data)


def _of_rows(family: Parametric, parameters: Parameters, sizes: Array | None) -> Distribution:
    """Return the distribution of whole rows. A binomial's own is that of one trial."""
    if isinstance(family, BinomialLikelihood) and sizes is not None:
        return Binomial(sizes, parameters[0])
    return family.distribution(parameters, sizes)


def _table(figure: str, **curves: tuple[Array, Array]) -> Table:
    parts = ({"x": np.ravel(x).tolist(), "y": np.ravel(y).tolist()} for x, y in curves.values())
    return concat_tables(add_labels(part, figure=figure, curve=name) for name, part in zip(curves, parts, strict=True))


def _histogram(fitted: Distribution, data: Data) -> Table:
    """Return the edges of bins with the rows in each, and the rows that the model expects at their middles."""
    values, bins = data.outcomes, int(np.clip(2 * np.sqrt(data.size), 8, MOST_BINS))
    seen = np.quantile(values, [0.002, 0.998], weights=data.weights, method="inverted_cdf")
    low, high = min(seen[0], fitted.quantile(0.01).item()), max(seen[1], fitted.quantile(0.99).item())
    if np.any(values % 1):
        edges = np.linspace(low, high, bins + 1)
    else:  # each bin holds equally many whole numbers
        step = np.ceil((high - low + 1) / bins)
        edges = np.arange(np.floor(low), high + step + 0.5, step) - 0.5
    observed = np.histogram(values, edges, weights=data.weights)[0]
    expected = data.size * np.diff(np.ravel(fitted.cdf(np.floor(edges) if fitted.discrete else edges)))
    return _table("histogram", data=(edges, np.append(observed, 0)), model=((edges[1:] + edges[:-1]) / 2, expected))


def _funnel(family: Parametric, best: Parameters, data: Data) -> Table:
    """Return each row's rate against its trials or exposure, with the limits that should hold 95% of them."""
    shown = shuffled(data, MOST_POINTS)
    assert shown.sizes is not None
    sizes = np.unique(np.quantile(shown.sizes, np.linspace(0, 1, CURVE_POINTS), method="nearest"))
    sizes = sizes[sizes > 0]
    rows = _of_rows(family, best, sizes)
    return _table(
        "trials" if family.outcome is Outcome.SUCCESSES else "exposure",
        data=(shown.sizes, shown.outcomes / shown.sizes),
        model=(sizes, rows.mean / sizes),
        lower=(sizes, rows.quantile(0.025) / sizes),
        upper=(sizes, rows.quantile(0.975) / sizes),
    )


def _quantiles(family: Parametric, best: Parameters, data: Data, groups: Array) -> Table:
    """Return Dunn and Smyth's randomised quantile residuals against a normal's quantiles, each within its group."""
    data = data[(np.bincount(groups, data.weights) > 1)[groups]]  # a row that is alone in its group has no residual
    if data.size < FEWEST_ROWS:
        return {}
    shown = shuffled(data, MOST_POINTS)
    assert shown.groups is not None
    rows = _of_rows(family, tuple(np.take(each, shown.groups) for each in best), shown.sizes)
    below, through = rows.below(shown.outcomes), rows.cdf(shown.outcomes)
    chances = below + default_rng(0).random(len(shown)) * (through - below)
    residuals = np.sort(ndtri(chances[np.isfinite(chances)].clip(FARTHEST, 1 - FARTHEST)))
    return _table("quantiles", data=(ndtri((np.arange(len(residuals)) + 0.5) / len(residuals)), residuals))


def _residuals(cell: Cell, data: Data) -> Table:
    """Return residuals against fitted values, under Bayes where it exists, with their means along the way."""
    training, shown = cell.training(cell.source.whole), shuffled(data, MOST_POINTS)
    belief = training.posterior if training.posterior.defined.all() else training.likelihood.mle(training.statistics)
    if not belief.defined.all():
        return {}
    fitted = np.ravel(belief.parameter("curve", shown.inputs).mean)
    residuals = shown.outcomes - fitted
    stretches = np.array_split(np.argsort(fitted, kind="stable"), int(np.clip(len(shown) // 15, 2, 12)))
    x, y = (np.array([values[rows].mean() for rows in stretches]) for values in (fitted, residuals))
    return _table("residuals", data=(fitted, residuals), model=(x, y))
