"""Kaplan and Meier's survival curve, which assumes no model for lifetimes of which some were cut short."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from riskcurve.types import Array

ROUNDING = 1e-10  # a curve this near to a half is at a half


class Median(NamedTuple):
    """A median lifetime comes with its 95% interval. Each is infinite where its curve never falls to a half."""

    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class KaplanMeier:
    """The Kaplan-Meier curve gives the survival at each distinct time, in order.

    A lifetime cut short at a time is still at risk at that time.
    """

    times: Array
    at_risk: Array
    ended: Array

    @classmethod
    def of(cls, times: Array, events: Array, counts: Array | None = None) -> "KaplanMeier":
        """Return the curve of some rows. `events` is True where one ended, and `counts` how often each occurs."""
        counts = np.ones(len(times)) if counts is None else counts
        held = counts > 0
        distinct, back = np.unique(times[held].astype(float), return_inverse=True)
        leaving, ended = np.bincount(back, counts[held]), np.bincount(back, (counts * events)[held])
        return cls(distinct, leaving[::-1].cumsum()[::-1], ended)

    @property
    def survival(self) -> Array:
        """Return the share of lifetimes that outlast each time."""
        return np.cumprod(1 - self.ended / self.at_risk)

    def band(self, level: float = 0.95) -> tuple[Array, Array]:
        """Return pointwise limits, from Greenwood's variance on the log-log scale. They are NaN at a survival of 0."""
        survival = self.survival
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = np.cumsum(self.ended / (self.at_risk * (self.at_risk - self.ended)))
            power = np.exp(ndtri((1 + level) / 2) * np.sqrt(variance) / -np.log(survival))
            return survival**power, survival ** (1 / power)

    def median(self) -> Median:
        """Return where the curve falls to a half, and where its band does: Brookmeyer and Crowley's interval."""
        survival, (lower, upper) = self.survival, self.band()
        reaches, leaves = self._first(survival <= 0.5 + ROUNDING), self._first(survival < 0.5 - ROUNDING)
        estimate = (reaches + leaves) / 2 if np.isfinite(leaves) else reaches
        return Median(estimate, min(self._first(lower <= 0.5), estimate), self._first(upper < 0.5))

    def _first(self, holds: Array) -> float:
        return float(self.times[holds].min(initial=np.inf))
