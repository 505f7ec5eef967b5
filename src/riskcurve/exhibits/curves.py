"""The points of the figures that show single training sets or single estimates, not risks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import default_rng

from riskcurve.data import Data, Features
from riskcurve.estimators.base import Estimator
from riskcurve.estimators.bayes import Bayes
from riskcurve.estimators.mle import MaximumLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.regression import Regression
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.priors.base import ParameterDistribution
from riskcurve.risk.cell import Cell
from riskcurve.sets import Batch, Sets
from riskcurve.statistics import Totals
from riskcurve.tables import add_labels, concat_tables
from riskcurve.types import Array, Table, Tables

DRAWS = 8000
LARGE_N = 500  # at which the MLE's spread stands for its limit, also under a wrong model
LARGEST_EXAMPLE = 1000


def _spread_out(sizes: Sequence[int], most: int) -> list[int]:
    """Return at most so many of the sizes that are small enough to draw, evenly spread."""
    usable = [n for n in sizes if 0 < n <= LARGEST_EXAMPLE]
    return sorted({usable[round(i)] for i in np.linspace(0, len(usable) - 1, most)}) if usable else []


def _curve(name: str, x: Array, y: Array, **labels: object) -> Table:
    return add_labels({"x": np.ravel(x).tolist(), "y": np.ravel(y).tolist()}, **labels, curve=name)


def _judged_number(cell: Cell) -> str | None:
    family = cell.source.likelihood
    if not isinstance(family, Parametric) or family.ranks[0]:
        return None
    return cell.loss.judged if cell.loss.judged in family.parameters else family.parameters[0]


def illustrate_sampling(cell: Cell) -> Tables:
    """Return histograms of one estimator's error at several n, in units of the normal limit's sd."""
    source, name = cell.source, _judged_number(cell)
    if name is None or not source.with_replacement or source.no_verdict:
        return {}
    own = [each for each in cell.estimators if not each.runs_users_code] or [MaximumLikelihood()]
    shown = own[-1] if len(own) == 2 else own[0]
    count = DRAWS // (8 if source.likelihood.cost * cell.prior.cost > 1 else 1)

    def errors(estimator: Estimator, n: int, draws: int) -> Array:
        sets = source.draw(n, default_rng([cell.seed, n]), draws)
        belief = estimator.believe(cell.training(sets))
        error = belief.parameter(name).mean - (sets.truth or source.truth).parameters[name].mean
        return error[belief.defined & np.isfinite(error)]

    far = errors(MaximumLikelihood(), LARGE_N, count // (2 if source.rows_drawn(LARGE_N) else 1))
    unit = np.sqrt(LARGE_N * np.mean(far**2)) if len(far) else 0
    curves = [(n, errors(shown, n, count) * np.sqrt(n) / unit) for n in _spread_out(cell.sizes, 4)] if unit else []
    parts = [_curve(shown.name, *_histogram(z), parameter=name, n=n) for n, z in curves if len(np.unique(z)) > 1]
    return {"sampling": concat_tables(parts)} if parts else {}


def _histogram(values: Array) -> tuple[Array, Array]:
    """Return edges and densities. On a lattice, edges fall between its points, so that each bin gets its share."""
    points = np.unique(values.round(9))
    edges = np.arange(-4.5, 4.6, 0.25)
    if len(points) < len(values) / 10:
        between = np.concatenate(
            [[1.5 * points[0] - points[1] / 2], (points[1:] + points[:-1]) / 2, [1.5 * points[-1] - points[-2] / 2]]
        )
        edges = between[:: max(round(0.25 / np.median(np.diff(points))), 1)]
    heights = np.histogram(values, edges)[0] / np.diff(edges) / len(values)
    return edges, np.append(heights, 0)


def _examples(cell: Cell, sizes: Sequence[int]) -> list[tuple[int, Data]]:
    """Return nested training sets, which show the data as they arrive."""
    source, rng = cell.source, default_rng(cell.seed)
    pool = source.data
    if pool is None:
        whole = source.sample(max(sizes, default=0), rng)
        return [(n, whole[np.arange(n)]) for n in sizes]
    places = rng.choice(pool.size, min(pool.size, LARGEST_EXAMPLE), replace=False)
    rows = np.searchsorted(pool.weights.cumsum(), places, "right")
    earlier = [(n, replace(pool, counts=None)[rows[:n]]) for n in sizes[:-1] if n < pool.size]
    return [*earlier, (pool.size, pool)]


def illustrate_updates(cell: Cell) -> Tables:
    """Return the prior, the posterior after more and more data, and the likelihood of the last."""
    family, name, prior = cell.source.likelihood, _judged_number(cell), cell.prior
    if (
        name is None
        or not isinstance(prior, ParameterDistribution)
        or not any(each.uses_prior for each in cell.estimators)
    ):
        return {}
    sizes = _spread_out([n for n in cell.sizes if n <= 200 and n >= min(2, cell.sizes[-1])], 3)
    index, seen = (
        family.parameters.index(name),
        [(n, family.statistics_of(data)) for n, data in _examples(cell, sizes)],
    )
    distributions = {0: prior} | {n: prior.update(family, statistics) for n, statistics in seen}
    spreads = {
        n: distribution.marginal(index) for n, distribution in distributions.items() if np.all(distribution.proper)
    }
    if not seen or seen[-1][0] not in spreads:
        return {}
    parts = []
    for n, spread in spreads.items():
        if spread.discrete:
            x = np.ravel(spread.nodes()[0])
        else:
            x = np.linspace(spread.quantile(0.0003).item(), spread.quantile(0.9997).item(), 150)
        parts.append(_curve("posterior" if n else "prior", x, np.exp(spread.log_density(x)), parameter=name, n=n))
    if isinstance(family, ScalarFamily) and not spread.discrete:
        n, statistics = seen[min(1, len(seen) - 1)]
        drawn = np.unique([value for part in parts for value in part["x"]])
        parts.append(_curve("likelihood", *_likelihood(family, statistics, drawn), parameter=name, n=n))
    return {"updates": concat_tables(parts)}


def _likelihood(family: ScalarFamily, statistics: Totals, drawn: Array) -> tuple[Array, Array]:
    """Return the likelihood with an area of 1, wherever it lies: a strong prior may be far from its peak."""
    weak = family.jeffreys()
    distribution = weak.update(family, statistics) if isinstance(weak, ParameterDistribution) else None
    x = whole = drawn
    if distribution is not None and np.all(distribution.proper):
        spread = distribution.marginal(0)
        x, whole = (
            np.linspace(spread.quantile(tail).item(), spread.quantile(1 - tail).item(), points)
            for tail, points in ((1e-4, 150), (1e-9, 2000))
        )
    logs = np.ravel(family.log_kernel(whole, statistics))
    area = np.trapezoid(np.exp(logs - logs.max()), whole)
    return x, np.exp(np.ravel(family.log_kernel(x, statistics)) - logs.max()) / area


def illustrate_fits(cell: Cell) -> Tables:
    """Return each estimator's curve through one training set, and the predictive band of Bayes."""
    source, model = cell.source, cell.source.likelihood
    pool = model.schema.inputs
    if not isinstance(model, Regression) or pool.numbers.shape[1] != 1 or pool.level_names or pool.vocabulary:
        return {}
    x = np.linspace(pool.numbers.min(), pool.numbers.max(), 150)
    grid, parts = Features.of_numbers(x[:, None], pool.number_names), []
    sizes = _spread_out([n for n in cell.sizes if 10 <= n <= 100] or cell.sizes, 3)
    examples = (
        _examples(cell, sizes) if source.data else [(n, source.sample(n, default_rng([cell.seed, n]))) for n in sizes]
    )
    for n, data in examples:
        training, shown = (
            cell.training(Sets.of_rows([Batch.whole(data)], model.statistics)),
            data[np.arange(min(len(data), LARGEST_EXAMPLE))],
        )
        curves = {"data": (shown.inputs.numbers, shown.outcomes)}
        if "curve" in source.truth.parameters:
            curves["truth"] = source.truth.inputs.numbers, source.truth.parameters["curve"].mean
        for estimator in cell.estimators:
            if (belief := training.belief(estimator)).defined.all():
                curves[estimator.name] = x, belief.parameter("curve", grid).mean
        if (posterior := Bayes().believe(training)).defined.all():
            curves |= {key: (x, posterior.predict(grid).quantile(u)) for key, u in (("lower", 0.025), ("upper", 0.975))}
        parts += [_curve(name, *points, input=pool.number_names[0], n=n) for name, points in curves.items()]
    return {"fits": concat_tables(parts)} if parts else {}
