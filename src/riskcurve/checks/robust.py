"""Estimates whose errors come from the sample's own moments, and so hold whatever the likelihood."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from riskcurve.checks.fitted import Model
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.types import Array

CHANCES = (Outcome.BINARY, Outcome.SUCCESSES, Outcome.LABEL, Outcome.TALLIES)


class Ratio(NamedTuple):
    """A ratio estimator divides two sums, and comes with its standard error and the number of observations."""

    estimate: Array
    error: Array
    n: Array

    @classmethod
    def of(cls, tops: Array, bottoms: Array | float, data: Data) -> "Ratio":
        """Return the ratio estimator within each group of the rows, or for each column of `tops`."""

        def total(values: Array) -> Array:
            values = np.broadcast_to(values, tops.shape)
            if data.groups is None:
                return np.atleast_1d(weights @ values)
            return np.bincount(data.groups, weights * values)

        weights, bottoms = data.weights, np.asarray(bottoms, float)
        n, size = total(np.ones(())), total(bottoms)
        estimate = total(tops) / size
        residuals = tops - bottoms * (estimate if data.groups is None else estimate[data.groups])
        return cls(estimate, np.sqrt(total(residuals**2) * n / (n - 1)) / size, n)

    @property
    def reach(self) -> Array:
        """Return half the width of Student's 95% interval, which is NaN where the rows are all alike."""
        return np.where(self.error > 1e-15 * np.abs(self.estimate), stdtrit(self.n - 1, 0.975) * self.error, np.nan)

    def limits(self, least: float = -np.inf, most: float = np.inf) -> tuple[Array, Array]:
        """Return the ends of the 95% intervals, within a range."""
        return np.maximum(self.estimate - self.reach, least), np.minimum(self.estimate + self.reach, most)


def sample_mean(model: Model, data: Data) -> Ratio:
    """Return the mean outcome: for each trial, each unit of exposure, or each lifetime that ended."""
    kind, x = model.outcome, data.outcomes
    if kind is Outcome.LABEL:
        shares = np.bincount(x, data.counts, len(model.labels)) / data.size
        return Ratio(shares, np.sqrt(shares * (1 - shares) / (data.size - 1)), np.array(data.size))
    if kind is Outcome.TALLIES:
        return Ratio.of(x, x.sum(axis=1, keepdims=True), data)
    if data.sizes is not None:
        return Ratio.of(x * data.sizes if kind is Outcome.REAL else x, data.sizes, data)
    return Ratio.of(x, 1.0 if data.events is None else data.events, data)


def mean_limits(model: Model, mean: Ratio) -> tuple[Array, Array]:
    """Return the ends of the mean's interval, within what the outcome allows."""
    signed = model.outcome in (Outcome.REAL, Outcome.VECTOR)
    return mean.limits(-np.inf if signed else 0, 1 if model.outcome in CHANCES else np.inf)


def robust_limits(model: Model, data: Data, parameter: str) -> tuple[Array, Array] | None:
    """Return the 95% limits of each component of a mean, rate, chance or variance; None for another parameter."""
    kind = model.outcome
    if parameter == "rate" and kind is Outcome.DURATION:
        lower, upper = mean_limits(model, sample_mean(model, data))
        return 1 / upper, 1 / lower
    if data.events is not None and not data.events.all():
        return None
    is_chance, is_rate = parameter in ("p", "probs") and kind in CHANCES, parameter == "rate" and kind is Outcome.COUNT
    if parameter == "mean" or is_chance or is_rate:
        return mean_limits(model, sample_mean(model, data))
    if parameter != "variance":
        return None
    centres = sample_mean(model, data).estimate
    squares = Ratio.of((data.outcomes - (centres if data.groups is None else centres[data.groups])) ** 2, 1.0, data)
    variance, factor = squares.estimate * squares.n / (squares.n - 1), np.exp(squares.reach / squares.estimate)
    return variance / factor, variance * factor
