"""Laplace's evidence for a logistic model at every strength of its prior, from one ladder of fits."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from riskcurve.likelihoods.solvers.logistic import DiagonalPrior
from riskcurve.likelihoods.solvers.logistic_dense import DenseFit
from riskcurve.numerics.arrays import pick
from riskcurve.types import Array

RUNGS = 4 * np.sinh(np.linspace(-2.25, 2, 18))  # values of log g from -19 to 15, closest where it mostly is


class RoughFit(DenseFit):
    """A rough fit stops as soon as its evidence is good enough to interpolate."""

    @property
    def tolerance(self) -> float:
        """Return the promised gain after which Newton's method takes just one more step."""
        return 0.05


@dataclass(frozen=True, eq=False)
class Ladder:
    """A ladder holds the mode and the log evidence at each of the `RUNGS`, which are on the last axis."""

    modes: Array
    log_evidences: Array

    @classmethod
    def climb(cls, fit: RoughFit, prior_at: Callable[[Array], DiagonalPrior]) -> "Ladder":
        """Return the fits from the strongest prior to the weakest, each of which starts from the mode before."""
        modes: list[Array] = []
        evidences = []
        for rung in RUNGS:
            fit = replace(fit, prior=prior_at(rung[None]), start=modes[-1] if modes else None)
            modes.append(fit.solution[0])
            evidences.append(fit.laplace_log_evidence)
        return cls(np.stack(modes, axis=-1), np.stack(evidences, axis=-1))

    def log_evidence(self, log_g: Array) -> Array:
        """Return the cubic through the four nearest rungs, at points shaped (training sets, points)."""
        nearest = (np.searchsorted(RUNGS, log_g) - 2).clip(0, len(RUNGS) - 4)[..., None] + np.arange(4)
        return interpolate(RUNGS[nearest], self.log_evidences[np.arange(len(log_g))[:, None, None], nearest], log_g)

    def mode_near(self, log_g: Array) -> Array:
        """Return each training set's mode at the rung nearest to its `log_g`."""
        return pick(self.modes, np.abs(RUNGS - log_g[:, None]).argmin(axis=1)[:, None, None])


def interpolate(knots: Array, values: Array, x: Array) -> Array:
    """Return Lagrange's polynomial through the knots, which are on the last axis, at x. It is level beyond them."""
    x, total = x.clip(knots[..., 0], knots[..., -1]), np.zeros(x.shape)
    for i in range(knots.shape[-1]):
        others = np.delete(knots, i, axis=-1)
        total += values[..., i] * ((x[..., None] - others) / (knots[..., i, None] - others)).prod(axis=-1)
    return total
