"""Rates drawn from a gamma with mean m and shape s, with log m flat and 1/√(1 + s) uniform."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions import Gamma
from riskcurve.distributions.grid_mixture import POSITIVE
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.groups.base import Populations, Tally
from riskcurve.priors.groups.counts import CountConditional, CountGroups, log_multisets
from riskcurve.types import Array, Parameters


@dataclass(frozen=True, eq=False)
class GammaGroups(CountGroups):
    """In this hierarchical model the groups' rates come from one gamma distribution.

    The posterior is improper without any event, and with an event in a group that has no exposure.
    """

    events: Array
    exposure: Array

    @cached_property
    def proper(self) -> Array:
        happened = self.events > 0
        at_once = happened & (self.exposure <= 0)
        return np.asarray(happened.any(axis=-1, keepdims=True) & ~at_once.any(axis=-1, keepdims=True))

    @cached_property
    def tallies(self) -> tuple[Tally, Tally]:
        """Return the distinct numbers of events, and exposures. Ones stand in where the posterior is improper."""
        events, exposure = np.where(self.proper, self.events, 1), np.where(self.proper, self.exposure, 1)
        return Tally.of(events), Tally.of(exposure, events)

    @cached_property
    def resolution(self) -> Array:
        return (1 + np.square(self.events).sum(axis=-1, keepdims=True)) ** -0.25

    @property
    def ceiling(self) -> Array:
        """Return the most that m counts for in a group without rows, shaped (training sets, 1, 1).

        Under the flat prior m has no mean, so the prediction for such a group would rest on the far tail alone.
        """
        rates = np.where(self.exposure > 0, (self.events + 1) / self.exposure, 0)
        return 10 * rates.max(axis=-1)[:, None, None]

    def given(self, dispersion: Array) -> "GammaConditional":
        return GammaConditional(dispersion, self)

    def sample(self, populations: Populations, rng: Generator, chosen: Array | slice) -> Parameters:
        mean, shape = populations.centre[:, None], populations.dispersion[:, None] ** -2
        posterior = Gamma(shape + self.events[0, chosen], shape / mean + self.exposure[0, chosen])
        return (posterior.sample(rng, posterior.batch),)


@dataclass(frozen=True, eq=False)
class GammaConditional(CountConditional):
    """This is the gamma model's posterior at given values of s."""

    groups: GammaGroups
    support = POSITIVE

    def guess(self) -> tuple[Array, Array]:
        exposures = self.groups.tallies[1].of_sets(self.sets)
        spans = exposures.counts * exposures.values
        pooled = exposures.totals.sum(axis=0) / spans.sum(axis=0)
        worth = self.strength / (self.strength + pooled * exposures.values)
        events = (worth * exposures.totals).sum(axis=0)
        return np.log(events / (worth * spans).sum(axis=0)), events**-0.5

    def log_inner_terms(self, centre: Array, points: Array) -> Array:
        exposures, shape = self.groups.tallies[1].of_sets(self.sets[points]), self.strength[points]
        odds = np.maximum(exposures.values * (np.exp(centre) / shape), 1e-300)
        return -(exposures.totals * np.log1p(1 / odds) + shape * exposures.counts * np.log1p(odds)).sum(axis=0)

    def log_outer_terms(self) -> Array:
        return log_multisets(self.strength, self.groups.tallies[0], self.sets)

    def marginal(self, index: int) -> Gamma:
        events, exposure = self.groups.events[..., None], self.groups.exposure[..., None]
        strength, ceiling = self.per_group(self.strength), np.where(exposure > 0, np.inf, self.groups.ceiling)
        weights, centres = self.per_group(self.peaks.grid.weights), self.per_group(np.exp(self.peaks.nodes))

        def scale_at(centre: Array) -> Array:
            return 1 / (strength / np.minimum(centre, ceiling) + exposure)

        usual = scale_at(self.per_group(np.exp(self.peaks.top)))
        first, second = np.zeros(usual.shape), np.zeros(usual.shape)
        for weight, centre in zip(np.moveaxis(weights, -1, 0), np.moveaxis(centres, -1, 0), strict=True):
            excess = scale_at(centre) / usual - 1
            first += weight * excess
            second += weight * excess**2
        scale, doubt = usual * (1 + first), (second - first**2) / (1 + first) ** 2
        whole = strength + events
        shape = whole / (1 + doubt * (whole + 1))
        # After one event the mean wait, E 1/rate, is barely finite. The shape that matches it keeps it so.
        product = scale * (strength * (weights / centres).sum(axis=-1) + exposure)
        shape = np.where(events == 1, np.maximum(shape, whole / (whole - strength / product)), shape)
        return Gamma(shape, shape / (whole * scale))

    def mode(self) -> Array:
        posterior = self.marginal(0)
        return np.asarray(GammaPrior(posterior.shape, posterior.rate).mode()[0])

    def populations(self, dispersion: Array, levels: Array) -> Populations:
        mean = self.centres(dispersion, levels[0])
        return Populations(mean, mean * dispersion, dispersion)
