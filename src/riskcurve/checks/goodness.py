"""The checks of a likelihood against the rows of a file: spread, zeros, skew and tails."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.checks.bootstrap import null_departures, subsample
from riskcurve.checks.fitted import Fitted, Model, family_of
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.types import Array

LEVEL = 0.01
SHARES = {"spread": 4, "zeros": 1, "skew": 1, "tails": 1}  # of the level; the spread bears most on an interval
CHECKED = (Outcome.SUCCESSES, Outcome.COUNT, Outcome.DURATION, Outcome.POSITIVE, Outcome.REAL)
MOST_ROWS, MOST_GROUPS = 100_000, 40
FEWEST_SPARE = 3  # observations beyond those that the parameters take up
TAIL = 0.04  # the share of the draws that an exponential tail is fitted to
NORMAL_SCALE = 0.4  # of that tail for normal draws, in standard deviations


class Check(NamedTuple):
    """A check sets one feature of the rows beside what the fitted model expects.

    The p-value allows for the other checks.
    """

    name: str
    observed: float
    expected: float
    p_value: float

    @property
    def rejected(self) -> bool:
        """Return whether the model is shown to be wrong in this."""
        return self.p_value < LEVEL


@dataclass(frozen=True)
class Goodness:
    """The goodness of fit lists the checks that apply to a file, the plainest first. There may be none."""

    checks: tuple[Check, ...] = ()

    @property
    def overall(self) -> Check:
        """Return all the checks as one."""
        return Check("overall", np.nan, np.nan, min((check.p_value for check in self.checks), default=np.nan))

    @property
    def worst(self) -> Check:
        """Return the plainest check that rejects, or else the nearest to it. A wrong spread upsets the others too."""
        rejected = (check for check in self.checks if check.rejected)
        return next(rejected, min(self.checks, key=lambda check: check.p_value, default=self.overall))


def goodness_of_fit(model: Model, data: Data, seed: int) -> Goodness:
    """Return the checks of a model against its rows, within groups where it has them."""
    family, rng = family_of(model), default_rng(seed)
    single_trials = family.outcome is Outcome.SUCCESSES and (data.sizes is None or data.sizes.max() <= 1)
    if family.outcome not in CHECKED or single_trials:
        return Goodness()
    data = _telling_rows(model, data, rng)
    groups = 1 if data.groups is None else len(np.unique(data.groups))
    if data.size < groups * len(family.parameters) + FEWEST_SPARE:
        return Goodness()
    fit = Fitted(model, data)
    seen, drawn = fit.departures(), null_departures(fit, rng)
    features = _features(fit, seen)
    # Westfall and Young's single step: each surprise is set against the greatest in each drawn file.
    surprises = np.array(
        [_two_sided_surprise(drawn[name], np.r_[seen[name], drawn[name]]) + np.log(SHARES[name]) for name in features]
    )
    p_values = np.exp(-_surprise(surprises[:, 1:].max(axis=0), surprises[:, 0], least_scale=1))
    return Goodness(tuple(Check(name, *features[name], p) for name, p in zip(features, p_values.tolist(), strict=True)))


def _telling_rows(model: Model, data: Data, rng: Generator) -> Data:
    """Return a bounded number of rows, from the largest groups, without those that the fit leaves no freedom."""
    data = subsample(data, MOST_ROWS, rng) if len(data) > MOST_ROWS else data[np.flatnonzero(data.weights)]
    variance = np.broadcast_to(Fitted(model, data).distribution.variance, (1, len(data)))[0]
    data = data[np.flatnonzero(variance > 0)]
    if data.groups is None or not len(data):
        return data
    sizes = np.bincount(data.groups, data.weights)
    largest = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    telling = largest[sizes[largest] > len(model.parameters)]
    return data[np.flatnonzero(np.isin(data.groups, telling))]


def _features(fit: Fitted, seen: dict[str, Array]) -> dict[str, tuple[float, float]]:
    """Return what is observed and what is expected, for each check that applies."""
    distribution, x = fit.distribution, fit.rows.outcomes
    pairs: dict[str, tuple[Array | float, Array | float]] = {}
    if (
        distribution.discrete or len(fit.model.parameters) == 1
    ):  # a second parameter of a density is fitted to the spread
        variances = fit.average((x - distribution.mean) ** 2), fit.average(distribution.variance)
        pairs["spread"] = variances if fit.data.events is None else (1 + seen["spread"], 1.0)
    zeros = fit.average(x == 0) * fit.data.size, fit.average(fit.chance_of_zero) * fit.data.size
    if distribution.discrete and np.max(zeros) > 0.1:
        pairs["zeros"] = np.rint(zeros[0]), zeros[1]
    pairs |= {name: (seen[name], 0.0) for name in ("skew", "tails") if name in seen}
    return {name: (np.asarray(first).item(), np.asarray(second).item()) for name, (first, second) in pairs.items()}


def _two_sided_surprise(draws: Array, values: Array) -> Array:
    scale = NORMAL_SCALE * float(draws.std())
    return np.maximum(_surprise(draws, values, scale), _surprise(-draws, -values, scale))


def _surprise(draws: Array, values: Array, least_scale: float) -> Array:
    """Return -log of the chance of a draw at least as high as each value. Where draws run out, the tail is fitted."""
    draws, count = np.sort(draws), round(TAIL * len(draws))
    start, rounding = draws[-count - 1], 1e-9 * np.abs(draws).max() + 1e-12
    ranked = -np.log((len(draws) - draws.searchsorted(values - rounding) + 1) / (len(draws) + 1))
    scale = max(draws[-count:].mean() - start, least_scale, rounding)
    fitted = (values - start) / scale - np.log(TAIL)
    return np.where(values > start + rounding, fitted, ranked)
