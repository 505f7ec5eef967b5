"""How heavy the tail of a loss is. With P(loss > x) ~ x^(-1 / index), the mean is infinite from an index of 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.distributions.base import LEAST_CHANCE
from riskcurve.estimators.base import Estimator, Reads
from riskcurve.risk.by_category import added_counts, summarize_by_category
from riskcurve.risk.cell import Cell
from riskcurve.risk.scoring import Scored, score
from riskcurve.sampling.source import Probes
from riskcurve.statistics import Totals
from riskcurve.types import Array, Record

INFINITE = 0.985  # an index of 1, measured with some slack
UNBOUNDED_COLUMNS = ("loss", "floor", "bias", "variance", "width", "model_variance", "test_error")
LIGHT_SHAPE = 0.25  # of a generalised Pareto; an exponential tail has 0
FEWEST_IN_TAIL = 10  # simulated losses from which an index is estimated
ENOUGH_DRAWS = 25  # a variance that rests on this many draws, in effect, is taken as known


class Tail(NamedTuple):
    """A tail holds what extreme training sets show of one estimator's loss at one size."""

    indices: dict[str, float]  # by column
    reaches_infinity: bool = False  # some training set that can happen has an infinite loss
    chance: float = 0.0  # of such a training set, where it is known


def probe_tails(cell: Cell, estimators: Sequence[Estimator], n: int) -> dict[str, Tail]:
    """Return the tail of each estimator's loss, unless the loss is bounded."""
    if cell.loss.growth == "bounded":
        return {}
    found, probes = {each.name: Tail({}) for each in estimators}, cell.source.probes(n)
    if probes is None or (np.isinf(probes.rarity).all() and cell.loss.growth == "quadratic"):
        return found
    probed = [each for each in estimators if probes.sets.batches or each.reads is not Reads.ROWS]
    if np.isinf(probes.rarity).all() and not cell.source.likelihood.may_rule_out(cell.prior):
        probed = [each for each in probed if each.runs_users_code or not each.uses_prior]
    scores = score(cell, probed, probes.sets)
    return found | {each.name: _tail(cell, each, n, probes, scores[each.name]) for each in probed}


def with_tail(row: Record, tail: Tail, losses: Array) -> Record:
    """Return the row corrected for what no draw or listing shows: infinite means, and errors that mislead.

    `losses` are the finite simulated losses that were kept, and empty for an exact row.
    """
    if row["p_undefined"] == 1:
        return row
    row, index = dict(row), tail.indices.get("loss", 0)
    if tail.reaches_infinity:
        row |= {"risk": np.inf, "p_infinite": row["p_infinite"] or tail.chance}
    if index >= INFINITE:
        row |= {"risk": np.inf, "finite_risk": np.inf}
    if row["method"] == "monte_carlo" and (2 * index >= INFINITE or hides_its_variance(losses)):
        row["risk_se"] = np.nan  # the loss has no variance, or none that this many draws can show
    for key in tail.indices.keys() - {"loss"}:
        if tail.indices[key] >= INFINITE:
            row[key] = np.inf
        if row["method"] == "monte_carlo" and 2 * tail.indices[key] >= INFINITE and f"{key}_se" in row:
            row[f"{key}_se"] = np.nan
    return row


def hides_its_variance(losses: Array) -> bool:
    """Return whether the variance of these draws rests on a few of them, in a tail that looks too heavy to have one."""
    size = int(min(len(losses) / 5, 3 * np.sqrt(len(losses))))
    if size < FEWEST_IN_TAIL:
        return False
    ordered = np.sort(losses)
    excesses = ordered[-size:] - ordered[-size - 1]
    excesses = excesses[excesses > 1e-9 * np.abs(ordered[-size - 1])]
    if len(np.unique(excesses)) < FEWEST_IN_TAIL:
        return False
    squares = ((ordered - ordered.mean()) / np.ptp(ordered)) ** 2
    effective_draws = squares.sum() ** 2 / (squares**2).sum()
    if effective_draws >= ENOUGH_DRAWS or _pareto_shape(excesses) <= 0.5 + 1.5 / np.sqrt(len(excesses)):
        return False
    # A rare second kind of loss, as of an interval that misses, looks heavy beside the first. Its own tail is light.
    furthest = excesses[-len(excesses) // 3 :] - excesses[-len(excesses) // 3 - 1]
    if len(furthest) < 3 * FEWEST_IN_TAIL:  # too few for a shape, so the largest must matter to the mean
        return bool(excesses[-1] > 0.1 * np.abs(losses).sum())
    return not _pareto_shape(furthest) < LIGHT_SHAPE


def _pareto_shape(excesses: Array) -> float:
    """Return the shape of a generalised Pareto fitted to rising `excesses`, as in Zhang and Stephens (2009)."""
    size, grid = len(excesses), np.arange(40) + 0.5
    slopes = 1 / excesses[-1] + (1 - np.sqrt(len(grid) / grid)) / (3 * excesses[size // 4])
    shapes = np.log1p(-slopes[:, None] * excesses).mean(axis=1)
    profile = size * (np.log(-slopes / shapes) - shapes - 1)
    slope = np.average(slopes, weights=np.exp(profile - profile.max()))
    return float(np.log1p(-slope * excesses).mean())


def _tail(cell: Cell, estimator: Estimator, n: int, probes: Probes, scored: Scored) -> Tail:
    """Read a tail from the scores of the probes."""
    columns = dict(scored.columns)
    if scored.error is not None:
        columns["bias"] = np.abs(scored.error).max(axis=1)
        columns["variance"] = columns["bias"] ** 2
    columns = {key: np.where(scored.defined, values, np.nan) for key, values in columns.items()}
    possible = np.isinf(probes.rarity).repeat(2)[: len(scored.defined)]
    infinite = possible & np.isposinf(columns["loss"])
    indices = {
        key: _index(values[~possible], probes.rarity[np.isfinite(probes.rarity)])
        for key, values in columns.items()
        if key in UNBOUNDED_COLUMNS
    }
    return Tail(indices, True, _chance(cell, estimator, n, probes, infinite)) if infinite.any() else Tail(indices)


def _index(values: Array, rarity: Array) -> float:
    """Return the steepest growth of the values against their rarity, on logarithmic scales."""
    slopes = np.log(values[1::2] / values[::2]) / rarity
    return float(slopes[np.isfinite(slopes)].max(initial=0))


def _chance(cell: Cell, estimator: Estimator, n: int, probes: Probes, infinite: Array) -> float:
    """Return the chance of an infinite loss where the draws are independent and from one truth, and else 0."""
    source, statistics = cell.source, probes.sets.statistics
    if added_counts(cell, estimator, n) is not None:
        return float(np.nan_to_num(summarize_by_category(cell, estimator, n).sums["infinite"][0]))
    one_truth = source.with_replacement and probes.sets.truth is None and not source.likelihood.schema.groups
    if not (one_truth and isinstance(statistics, Totals) and (source.data is None or source.data.sizes is None)):
        return 0.0
    # Each of these probes repeats one value.
    values = np.unique((statistics.total / statistics.n)[infinite])
    return max(float(np.exp(statistics.n.max() * source.truth.outcome.log_density(values)).sum()), LEAST_CHANCE)
