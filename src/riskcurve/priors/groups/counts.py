"""What the Beta and the gamma models share: their centre is integrated out numerically, at each dispersion."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.numerics.adaptive_quadrature import AdaptiveQuadrature, widths_at
from riskcurve.numerics.special import log_rising
from riskcurve.priors.groups.base import Conditional, Groups, Tally
from riskcurve.types import Array


class CountGroups(Groups):
    """The prior of groups of counts has a strength, κ or s, with 1/√(1 + strength) uniform."""

    @property
    def log_reach(self) -> Array:
        return np.full(self.proper.shape, 7.0)

    @abstractmethod
    def given(self, dispersion: Array) -> "CountConditional":
        """Return the posterior at dispersions shaped (training sets, points)."""

    def rough_log_height(self, dispersion: Array) -> Array:
        given = self.given(dispersion)
        return given.with_outer_terms(given.peaks.rough_log_integral)


@dataclass(frozen=True, eq=False)
class CountConditional(Conditional):
    """This is the posterior of groups of counts at given dispersions, with the centre integrated out numerically.

    The centre is on its support's unbounded scale. Flat arrays run over the points of each training set in turn.

    At one dispersion, a group's posterior is a mixture over the centre. It is given as the conjugate distribution
    with the same mean and variance, which is exact where the groups are pooled and where they are left apart.
    """

    dispersion: Array

    @cached_property
    def strength(self) -> Array:
        """Return the prior's strength, κ or s, as a flat array."""
        return self.dispersion.ravel() ** -2

    @cached_property
    def sets(self) -> Array:
        """Return the training set of each point, as a flat array."""
        return np.repeat(np.arange(len(self.dispersion)), self.dispersion.shape[1])

    @abstractmethod
    def guess(self) -> tuple[Array, Array]:
        """Return the centre and its standard error, roughly."""

    @abstractmethod
    def log_inner_terms(self, centre: Array, points: Array) -> Array:
        """Return the terms of the log posterior that depend on the centre, at some of the points."""

    @abstractmethod
    def log_outer_terms(self) -> Array:
        """Return the terms of the log-likelihood that depend on the strength alone."""

    @cached_property
    def peaks(self) -> AdaptiveQuadrature:
        """Return the centre's posterior at each point."""
        return AdaptiveQuadrature.at_modes(self.log_inner_terms, *self.guess())

    @cached_property
    def log_height(self) -> Array:
        return self.with_outer_terms(self.peaks.grid.log_evidence)

    def with_outer_terms(self, log_integral: Array) -> Array:
        """Return the density of the log dispersion, from the integral over the centre."""
        log_prior = np.log(self.dispersion) - 1.5 * np.log1p(self.dispersion**2)
        return log_prior + (log_integral + self.log_outer_terms()).reshape(self.dispersion.shape)

    def per_group(self, flat: Array) -> Array:
        """Return a flat array shaped (training sets, 1, points), ahead of any further axis."""
        return flat.reshape(len(self.dispersion), 1, -1, *flat.shape[1:])

    def centres(self, dispersion: Array, levels: Array) -> Array:
        """Return quantiles of the centre, each at its own dispersion, for the first training set."""
        known, wanted = np.log(self.dispersion[0]), np.log(dispersion)
        nearest = np.interp(wanted, known, np.arange(len(known))).round()
        steps = np.zeros(len(levels))
        for point in range(len(known)):
            steps[nearest == point] = self.peaks.grid.smooth_quantiles(point, levels[nearest == point])
        top, width = (np.interp(wanted, known, part[: len(known)]) for part in (self.peaks.top, self.peaks.width))
        return self.support.inverse(top + width * widths_at(steps))


def log_multisets(start: Array, tally: Tally, sets: Array) -> Array:
    """Return the sum of log Γ(start + y) / (Γ(start) y!) over the groups' counts y. The factorial keeps it small."""
    terms = log_rising(start, tally.values.take(sets, axis=1))
    terms -= tally.log_factorials.take(sets, axis=1)
    terms *= tally.counts.take(sets, axis=1)
    return terms.sum(axis=0)
