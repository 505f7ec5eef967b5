"""From what is believed of each group to the comparisons: how it differs from the first, and what choosing it costs."""

from collections.abc import Callable
from math import ceil

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from riskcurve.distributions import Distribution
from riskcurve.numerics.arrays import unique_rows
from riskcurve.numerics.threads import map_on_idle_threads
from riskcurve.types import Array, Table

REACH = 6.0  # a table of quantiles runs between these normal scores
QUANTILES, FEWEST_QUANTILES, MOST_QUANTILES = 400_000, 61, 1201  # of all the groups, and of one
POINTS, FEWEST_POINTS, MOST_POINTS = 10**7, 1000, 300_000  # likewise, of a lattice or a sample
BLOCK = 10**6  # numbers worked on at once
NEGLECTED = 1e-4  # the chance that any group which is not drawn would have been the best in a draw

Draw = Callable[[Array], Array]  # from the places of some groups to their values, shaped (places, draws)


def compare_independent(groups: Distribution, lower_is_better: bool) -> Table:
    """Return the comparisons of independent groups, which are the batch of one distribution, by quadrature.

    Only quantiles are used, so a density may be infinite and a tail may have no mean.
    """
    mean, sign = np.ravel(groups.mean), -1 if lower_is_better else 1
    scores = np.linspace(-REACH, REACH, np.clip(QUANTILES // len(mean), FEWEST_QUANTILES, MOST_QUANTILES))
    levels = ndtr(sign * scores).reshape(-1, *(1,) * len(groups.batch))
    merits = sign * groups.quantile(levels).reshape(len(scores), -1).T
    merits = np.maximum.accumulate(merits, axis=1)  # rounding must not make a quantile fall
    own, other = _fibonacci_lattice(_points(len(mean)))
    first = np.interp(other, scores, merits[0])
    leads = (np.interp(own, scores, row) - first for row in merits)
    p_best, least_loss = _against_all(merits, scores, int(np.argmax(sign * mean)))
    return _table(mean, sign, np.array([_against_first(lead) for lead in leads]), p_best, least_loss)


def compare_joint(groups: Distribution, sampler: Callable[[int], Draw], lower_is_better: bool) -> Table:
    """Return the comparisons of groups that depend on each other. `sampler(count)` makes so many joint draws.

    `groups` has the marginals, whose means are exact. Twins, which have the same marginal, share their draws, and
    only one of them is drawn unless they can be the best.
    """
    mean, sign, count = np.ravel(groups.mean), -1 if lower_is_better else 1, _points(np.size(groups.mean))
    twins = unique_rows([mean, np.ravel(groups.variance)])[1]
    kinds = np.r_[0, twins[1:] + 1]  # the first group's twins do differ from it
    drawn, leads = _draw_leads(groups, sampler(count), np.unique(kinds, return_index=True)[1], sign)
    top = leads.max(axis=0)
    winners = leads == top
    wins = np.einsum("gd,d->g", winners, 1 / winners.sum(axis=0) / count)
    p_best = (np.bincount(twins[drawn], wins) / np.bincount(twins))[twins]
    least_loss = float(np.mean(top - leads[np.argmax(sign * mean[drawn])], dtype=float))

    order = np.argsort(kinds[drawn], kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(kinds[drawn][order])) + 1)
    against_first = np.empty((kinds.max() + 1, 3))
    against_first[np.unique(kinds)] = [_against_first(leads[run].ravel()) for run in runs]
    return _table(mean, sign, against_first[kinds], p_best, least_loss)


def _draw_leads(groups: Distribution, draw: Draw, needed: Array, sign: int) -> tuple[Array, Array]:
    """Return the places of the groups that were drawn, and each one's lead over the first in every draw.

    The `needed` ones are drawn, starting with the first group, and then those of the others that could be the best.
    """
    first = sign * draw(needed[:1])

    def leads_of(places: Array) -> list[Array]:
        blocks = np.array_split(places, max(ceil(len(places) * first.size / BLOCK), 1))
        return map_on_idle_threads(lambda block: (sign * draw(block) - first).astype(np.float32), blocks)

    leads = np.concatenate([np.zeros(first.shape, np.float32), *leads_of(needed[1:])])
    others = np.setdiff1d(np.arange(np.size(groups.mean)), needed)
    if not len(others):
        return needed, leads
    below = np.ravel(groups.cdf(sign * (leads.max(axis=0) + first).min()))[others]
    contenders = others[_are_worth_drawing(below if sign < 0 else 1 - below)]
    return np.r_[needed, contenders], np.concatenate([leads, *leads_of(contenders)])


def _are_worth_drawing(chances: Array) -> Array:
    """Return which of these chances to keep, so that the others add up to next to nothing."""
    order = np.argsort(chances)
    return ~(chances[order].cumsum() < NEGLECTED)[np.argsort(order)]


def _points(groups: int) -> int:
    return min(max(POINTS // groups, FEWEST_POINTS), MOST_POINTS)


def _fibonacci_lattice(fewest: int) -> tuple[Array, Array]:
    """Return the two normal scores of at least so many points, which cover the plane far more evenly than draws."""
    step, count = 1, 2
    while count < fewest:
        step, count = count, step + count
    scores = ndtri((np.arange(count) + 0.5) / count)
    return scores, scores[np.arange(count) * step % count]


def _against_first(leads: Array) -> tuple[float, float, float]:
    """Return the ends of the central 95% of evenly weighted leads, and the chance of a lead. Ties share."""
    leads, tail = np.sort(leads), round(0.025 * len(leads))
    behind = (leads.searchsorted(0, "left") + leads.searchsorted(0, "right")) / 2
    chance = np.nan if np.isnan(leads[-1]) else 1 - behind / len(leads)
    return (leads[tail - 1] + leads[tail]) / 2, (leads[-tail] + leads[-tail - 1]) / 2, float(chance)


def _against_all(merits: Array, scores: Array, leader: int) -> tuple[Array, float]:
    """Return each group's chance of being the highest, and how far the leader falls short of that on average.

    The highest has the product of the groups' CDFs for its own. Each step of it on a grid is shared among the groups
    as their log CDFs rise, so the chances add up to 1.
    """
    p_best, least = np.zeros(len(merits)), merits[:, 0].max()
    if not np.isfinite(merits).all():
        return p_best + np.nan, np.nan
    contenders = np.flatnonzero(merits[:, -1] >= least)
    grid = np.unique(merits[merits >= least])
    grid = np.unique(np.r_[grid[:: ceil(len(grid) * len(contenders) / (5 * BLOCK))], grid[-1], merits[leader]])

    def log_cdf(group: int) -> Array:
        return log_ndtr(np.r_[scores[0], np.interp(grid, merits[group], scores, right=np.inf)])

    log_cdfs = np.array([log_cdf(group) for group in contenders.tolist()])
    highest, rises = log_cdfs.sum(axis=0), np.diff(log_cdfs, axis=1)
    p_best[contenders] = rises @ (np.diff(np.exp(highest)) / np.maximum(rises.sum(axis=0), 1e-300))
    beaten = np.maximum(np.exp(log_cdf(leader)) - np.exp(highest), 0)[1:]
    tails = np.delete(_beyond_table(merits, scores), leader).sum() + _beyond_table(-merits[:, ::-1], scores)[leader]
    return p_best, float(np.diff(grid) @ (beaten[1:] + beaten[:-1]) / 2 + tails)


def _beyond_table(merits: Array, scores: Array) -> Array:
    """Return each group's mean excess over its last quantile, for a tail that goes on as a power. It may be ∞."""
    before, last = (merits[:, -2:] - merits[:, [len(scores) // 2]]).T
    rarer, rarest = ndtr(-scores[-2:])
    index = np.log(np.divide(last, before, out=np.ones(len(last)), where=before > 0)) / np.log(rarer / rarest)
    return np.divide(rarest * last * index, 1 - index, out=np.full(len(last), np.inf), where=index < 0.9999)


def _table(mean: Array, sign: int, against_first: Array, p_best: Array, least_loss: float) -> Table:
    """Return the columns. Choosing a group costs what the leader does, plus the gap between their means."""
    ends, p_better = np.sort(sign * against_first[:, :2], axis=1), against_first[:, 2]
    ends[0], p_better[0] = 0, np.nan
    columns = {
        "difference": mean - mean[0],
        "lower": ends[:, 0],
        "upper": ends[:, 1],
        "p_better": p_better,
        "p_best": p_best,
        "expected_loss": least_loss + (np.max(sign * mean) - sign * mean),
    }
    return {name: values.tolist() for name, values in columns.items()}
