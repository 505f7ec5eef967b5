"""For groups: the table to publish, their comparisons, and the points of the figures. All are under Bayes."""

from functools import partial
from itertools import compress
from math import ceil

import numpy as np
from numpy.random import default_rng

from riskcurve.checks.dispersion import with_observed_spread
from riskcurve.data import Data
from riskcurve.distributions import Distribution
from riskcurve.exhibits.checks import check_fit, independent_rows
from riskcurve.exhibits.estimates import LEVELS
from riskcurve.exhibits.group_comparisons import compare_independent, compare_joint
from riskcurve.likelihoods.grouped import Grouped, GroupPosterior
from riskcurve.losses.selection import Selection
from riskcurve.priors.groups.posterior import PartialPoolingPosterior
from riskcurve.risk.cell import Cell
from riskcurve.sampling.file_groups import default_posterior, group_sizes
from riskcurve.sampling.groups import draw_statistics
from riskcurve.sampling.source import sizes_up_to
from riskcurve.sets import Sets
from riskcurve.statistics import Statistics, Totals
from riskcurve.tables import from_rows
from riskcurve.types import Table, Tables
from riskcurve.wording import join_names

MOST_ARMS = 10  # with more groups, the question is no longer which one to choose
CURVE_POINTS, TESTS_DRAWN = 120, 10_000
SIZE_RANGE = 20  # wrong picks are shown for tests up to this many times smaller and larger than the file's


def tabulate_groups(cell: Cell) -> Tables:
    """Return what holds for all the groups and, for a file, each group's estimates and comparisons."""
    model = cell.source.likelihood
    if not isinstance(model, Grouped):
        return {}
    about: dict[str, object] = {
        "parameter": model.parameters[0],
        "few": int(model.width <= MOST_ARMS),
        "lower_is_better": int(model.schema.lower_is_better),
        "selects": int(isinstance(cell.loss, Selection)),
    }
    if cell.source.data is None:
        return {"grouping": from_rows([about])}
    posterior, names = _posterior(cell), {"group": list(model.schema.groups)}
    each = posterior.distribution.marginal()
    about["without_posterior"] = join_names(compress(model.schema.groups, ~np.resize(posterior.exists, model.width)))
    shares_a_variance = len(model.parameters) > 1 and isinstance(posterior.distribution, PartialPoolingPosterior)
    about["observed_spread"] = int(check_fit(cell).overall.rejected and not shares_a_variance)
    return {
        "grouping": from_rows([about | _learnt(posterior)]),
        "groups": names | _estimates(model, cell.source.data, each),
        "comparisons": names | _comparisons(model, posterior, each, cell.seed),
    }


def illustrate_groups(cell: Cell) -> Tables:
    """Return, for a file with few groups, their posterior densities and the chance of a wrong pick in a new test."""
    model = cell.source.likelihood
    if not isinstance(model, Grouped) or cell.source.data is None or model.width > MOST_ARMS:
        return {}
    return {
        "group_posteriors": _densities(model, _posterior(cell).distribution.marginal()),
        "wrong_picks": _wrong_picks(model, cell.source.data, _evidence(cell).statistics, cell.seed),
    }


def _evidence(cell: Cell) -> Sets:
    """Return the file, or what its groups are worth by their observed spread where the model is rejected."""
    source = cell.source
    model, statistics = source.likelihood, source.whole.statistics
    assert isinstance(model, Grouped)
    if not check_fit(cell).overall.rejected or not isinstance(statistics, Totals):  # a Gaussian fits its spread
        return source.whole
    return Sets.of_statistics(with_observed_spread(model, independent_rows(cell), statistics))


def _posterior(cell: Cell) -> GroupPosterior:
    posterior = cell.training(_evidence(cell)).posterior
    assert isinstance(posterior, GroupPosterior)
    return posterior


def _learnt(posterior: GroupPosterior) -> dict[str, float]:
    """Return the centre and the standard deviation of the groups' true values, if the prior learns them."""
    distribution = posterior.distribution
    if not isinstance(distribution, PartialPoolingPosterior):
        return {"shrunk": 0}
    # Medians, as with few groups the means need not exist.
    ends = {f"spread_{name}": distribution.spread.quantile(level).item() for name, level in LEVELS.items()}
    return {
        "shrunk": 1,
        "centre": distribution.centre.quantile(0.5).item(),
        "spread": distribution.spread.quantile(0.5).item(),
        **ends,
    }


def _estimates(model: Grouped, data: Data, each: Distribution) -> Table:
    _, raw = next(model.mle(model.statistics_of(data)).marginals())
    sizes, ends = group_sizes(model, data), {name: each.quantile(level) for name, level in LEVELS.items()}
    mean = np.where(np.isnan(ends["lower"]), np.nan, each.mean)
    columns = {"n": sizes if np.any(sizes % 1) else sizes.astype(int), "raw": raw.mean, "shrunken": mean, **ends}
    return {name: np.ravel(values).tolist() for name, values in columns.items()}


def _comparisons(model: Grouped, posterior: GroupPosterior, each: Distribution, seed: int) -> Table:
    distribution, rng = posterior.distribution, default_rng(seed)
    lower_is_better = model.schema.lower_is_better
    if not isinstance(distribution, PartialPoolingPosterior) or not posterior.defined.all():
        return compare_independent(each, lower_is_better)
    return compare_joint(each, partial(distribution.sampler, rng), lower_is_better)


def _densities(model: Grouped, marginal: Distribution) -> Table:
    """Return each group's density over nearly all its mass, but for tails so heavy that they would hide the rest."""
    low, first, third, high = (marginal.quantile(level) for level in (0.001, 0.25, 0.75, 0.999))
    ends = np.maximum(low, first - 4 * (third - first)), np.minimum(high, third + 4 * (third - first))
    x = np.linspace(*ends, 2 * CURVE_POINTS + 1)[1::2]  # midpoints, as a density may be infinite at an end
    names = [name for name in model.schema.groups for _ in range(CURVE_POINTS)]
    return {"group": names, "x": x.T.ravel().tolist(), "y": np.exp(marginal.log_density(x)).T.ravel().tolist()}


def _wrong_picks(model: Grouped, data: Data, seen: Statistics, seed: int) -> Table:
    """Return how often the best raw value is not the best group's, with truths drawn as they are for the risks."""
    rng, sizes = default_rng(seed), group_sizes(model, data)
    values = default_posterior(model, seen).sample(rng, (TESTS_DRAWN, model.width))
    truth = model.truth(values)
    loss = Selection().bind(model, truth)
    precision = seen.n[0] / sizes  # 1, unless rows have a standard error or vary more than the model says
    rows = []
    for n in sizes_up_to(ceil(SIZE_RANGE * sizes.mean()), ceil(sizes.mean() / SIZE_RANGE)):
        statistics = draw_statistics(model, values, n * precision, rng, TESTS_DRAWN)
        wrong = loss.score(model.mle(statistics), truth)["error_rate"]
        rows.append({"n": n, "error_rate": float(wrong.mean()), "error_rate_se": float(wrong.std() / TESTS_DRAWN**0.5)})
    return from_rows(rows)
