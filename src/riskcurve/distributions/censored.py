"""Observed lifetimes of which some were cut short. A prediction of such a one is scored by its survival."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions.base import Distribution
from riskcurve.distributions.finite import Finite, Point
from riskcurve.numerics.kaplan_meier import KaplanMeier
from riskcurve.numerics.special import LN2
from riskcurve.types import Array, Real

STEP = 1e-6  # relative, for the slope of a log density


def log_survival(lifetime: Distribution, x: Real) -> Array:
    """Return the log chance of outlasting x. Where that rounds to 0, it is the density over its rate of decay."""
    logs = lifetime.log_survival(x)
    lost = np.isneginf(logs)
    if not lost.any():
        return logs
    log_density = lifetime.log_density(x)
    decay = (lifetime.log_density(np.multiply(x, 1 - STEP)) - log_density) / np.multiply(x, STEP)
    return np.where(lost & (decay > 0) & np.isfinite(decay), log_density - np.log(decay), logs)


def log_chances(lifetime: Distribution, times: Real, events: Array) -> Array:
    """Return the log density of each row that ended, and the log survival of each that was cut short."""
    return np.where(events, lifetime.log_density(times), log_survival(lifetime, times))


@dataclass(frozen=True, eq=False, kw_only=True)
class CensoredPoint(Point):
    """A censored point holds one observed time for each case, which is only a lower bound where `events` is False."""

    events: Array

    def cross_entropy(self, other: Distribution) -> Array:
        return -log_chances(other, self.value, self.events) / LN2


@dataclass(frozen=True, eq=False)
class CensoredSample(Finite):
    """A censored sample is summed up by the Kaplan-Meier distribution.

    What outlasts the last time is put on that time, so the distribution holds only before it.
    """

    ended: Finite  # the times of the rows that ended
    cut_short: Finite
    share_cut_short: float

    @classmethod
    def of_rows(cls, times: Array, events: Array, counts: Array) -> "CensoredSample":
        """Return the distribution of some rows, each of which occurs `counts` times."""
        curve = KaplanMeier.of(times, events, counts)
        falls = -np.diff(curve.survival[:-1], prepend=1, append=0)
        ended, cut_short = (Finite.of(times[rows], counts[rows]) for rows in (events, ~events))
        return cls(curve.times[falls > 0], falls[falls > 0], ended, cut_short, counts[~events].sum() / counts.sum())

    def log_density(self, x: Real) -> Array:
        """Return the log chance of a row that ended at x. Infinity stands for the rows that did not end."""
        ended = self.ended.log_density(x) + np.log1p(-self.share_cut_short) if self.share_cut_short < 1 else -np.inf
        return np.where(np.isposinf(x), np.log(self.share_cut_short), ended)

    def cross_entropy(self, other: Distribution) -> Array:
        """Return the mean log loss of the rows, whose lowest value is at the censored MLE."""
        share = self.share_cut_short
        ended = self.ended.cross_entropy(other) if share < 1 else 0
        outlasted = self._expect_beside(other.batch, lambda x: log_survival(other, x), self.cut_short.smooth_nodes())
        return (1 - share) * ended - share * outlasted / LN2
