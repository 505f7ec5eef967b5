"""Risks that are sums over categories, of one binomial expectation each, are exact at any vocabulary size."""

from collections.abc import Iterator

import numpy as np

from riskcurve.distributions import Binomial
from riskcurve.distributions.base import LEAST_CHANCE
from riskcurve.estimators.base import Estimator
from riskcurve.numerics.arrays import weigh
from riskcurve.numerics.quadrature import condense
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.risk.cell import Cell
from riskcurve.risk.moments import Moments
from riskcurve.risk.summary import Summary
from riskcurve.types import Array, Real

MOST_DISTINCT = 4000
BIN_WIDTH = 0.01  # in log p. Two Gauss points a bin then leave an error near 1e-12
TERMS_AT_ONCE = 100_000
RARE = 1e-9  # below this chance of a miss, two misses at once do not count
MOST_EXCLUDED = 16  # categories whose subsets are summed over, for the chance of a miss
MOST_CONDITIONED = 12  # the same, for the risk given that none is missed


def added_counts(cell: Cell, estimator: Estimator, n: int) -> Real | None:
    """Return what the estimator adds to each count, where its risk is a sum over categories."""
    if cell.source.category_draws(n) is None or not isinstance(cell.prior, DirichletPrior):
        return None
    if cell.loss.category_terms(np.ones(1), np.ones(1)) is None:
        return None
    return estimator.pseudo_counts(cell.prior.shapes)


def summarize_by_category(cell: Cell, estimator: Estimator, n: int) -> Summary:
    """Return the exact risk. Where a miss makes it infinite, its finite part is given if that is within reach."""
    added, draws, probs = (
        added_counts(cell, estimator, n),
        cell.source.category_draws(n),
        cell.source.truth.outcome.mean,
    )
    assert added is not None and draws is not None
    total = draws + np.broadcast_to(added, probs.shape).sum()
    if np.ndim(added):
        chances, repeats = probs, np.ones(len(probs))
    else:
        chances, repeats = cell.source.memo.get("kinds") or cell.source.memo.setdefault("kinds", _kinds(probs))
    added = np.broadcast_to(added, chances.shape)

    def terms(some: Array | slice, counts: Real) -> dict[str, Array]:
        return cell.loss.category_terms(chances[some], (counts + added[some]) / total) or {}

    unseen = terms(slice(None), 0.0)
    infinite = np.isinf(unseen["loss"]) & ((chances < 1) | (draws == 0))
    chance = _chance_of_a_miss(chances[infinite], repeats[infinite], draws) if infinite.any() else 0.0
    conditioned = RARE <= chance < 0.999 and repeats.sum() <= MOST_CONDITIONED
    within_reach = bool(total) and (chance < RARE or conditioned)
    loss, bias, variance = np.zeros((3, len(chances)))
    for some in _batches(chances, draws) if within_reach else ():
        counts, weights = Binomial(draws, chances[some]).nodes()
        weights = np.where(infinite[some] & (counts == 0), 0, weights)
        for column, category in enumerate(some) if conditioned else ():
            others = (repeats - (np.arange(len(chances)) == category))[infinite]
            left = draws - counts[:, column]
            missed = _inclusion_exclusion(chances[infinite] / (1 - chances[category]), others, left)
            weights[:, column] *= (1 - missed) / (1 - chance)
        scores = terms(some, counts)
        loss[some] = weigh(weights, scores["loss"]).sum(axis=0)
        if "error" in scores:
            bias[some] = (weights * scores["error"]).sum(axis=0)
            variance[some] = (weights * (scores["error"] - bias[some]) ** 2).sum(axis=0)

    exists, endless = np.full(1, float(total > 0)), np.full(1, float(infinite.any()))
    moments = {"loss": Moments(np.full(1, float(within_reach)), (repeats * loss).sum()[None], np.zeros(1))}
    if "error" in unseen:
        moments["error"] = Moments(exists, np.sqrt((repeats * bias**2).sum())[None], (repeats * variance).sum()[None])
    sums = {"all": np.ones(1), "undefined": 1 - exists, "infinite": np.full(1, chance), "any_infinite": endless}
    return Summary(sums, moments)


def _kinds(probs: Array) -> tuple[Array, Array]:
    """Return probabilities that stand for all of them, and for how many each stands."""
    if len(probs) <= 50 * MOST_DISTINCT and len((kinds := np.unique(probs, return_counts=True))[0]) <= MOST_DISTINCT:
        return kinds[0], kinds[1].astype(float)
    bins = np.minimum(np.log(probs) / -BIN_WIDTH, 750 / BIN_WIDTH).astype(int)
    return condense(probs, None, bins)


def _batches(chances: Array, draws: int) -> Iterator[Array]:
    """Yield the categories in batches whose windows of counts are alike in width."""
    low, high = Binomial(draws, chances).window()
    order = np.argsort(low - high, kind="stable")
    while len(order):
        step = max(int(TERMS_AT_ONCE / (high - low + 1)[order[0]]), 1)
        yield order[:step]
        order = order[step:]


def _chance_of_a_miss(chances: Array, repeats: Array, draws: int) -> float:
    """Return the chance that some of these categories is never drawn, or NaN where that is out of reach."""
    misses = np.exp(draws * np.log1p(-chances))
    if repeats.sum() > draws or (repeats * np.log1p(-misses)).sum() < -30:
        return 1.0
    if (either := float((repeats * misses).sum())) < RARE:
        return max(either, LEAST_CHANCE)
    return float(_inclusion_exclusion(chances, repeats, draws)) if repeats.sum() <= MOST_EXCLUDED else np.nan


def _inclusion_exclusion(chances: Array, repeats: Array, draws: Real) -> Array:
    """Return the chance that some of these categories is never drawn, for each number of `draws`."""
    left, signs = np.ones(1), -np.ones(1)
    for chance in chances.repeat(np.rint(repeats).astype(int)):
        left, signs = np.append(left, left - chance), np.append(signs, -signs)
    return (signs[1:] * left[1:].clip(0) ** np.asarray(draws)[..., None]).sum(axis=-1)
