"""Chances drawn from Beta(mκ, (1 - m)κ), with m and 1/√(1 + κ) uniform."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit, log_expit

from riskcurve.caching import cached_property
from riskcurve.distributions import Beta
from riskcurve.distributions.grid_mixture import UNIT
from riskcurve.priors.beta import BetaPrior
from riskcurve.priors.groups.base import Populations, Tally
from riskcurve.priors.groups.counts import CountConditional, CountGroups, log_multisets
from riskcurve.types import Array, Parameters


@dataclass(frozen=True, eq=False)
class BetaGroups(CountGroups):
    """In this hierarchical model the groups' chances come from one beta distribution.

    Its heights are the binomial chances of the groups' totals times the prior, so they give the evidence.
    """

    successes: Array
    failures: Array
    bounded = True

    @cached_property
    def tallies(self) -> tuple[Tally, Tally, Tally]:
        """Return the distinct numbers of successes, of failures and of trials."""
        trials = self.successes + self.failures
        return Tally.of(self.successes), Tally.of(self.failures), Tally.of(trials, self.successes)

    @property
    def proper(self) -> Array:
        """Return that the posterior always exists, as the prior is proper."""
        return np.ones((len(self.successes), 1), bool)

    @cached_property
    def resolution(self) -> Array:
        return (1 + np.square(self.successes + self.failures).sum(axis=-1, keepdims=True)) ** -0.25

    def given(self, dispersion: Array) -> "BetaConditional":
        return BetaConditional(dispersion, self)

    def sample(self, populations: Populations, rng: Generator, chosen: Array | slice) -> Parameters:
        mean, strength = populations.centre[:, None], populations.dispersion[:, None] ** -2
        return (
            rng.beta(mean * strength + self.successes[0, chosen], (1 - mean) * strength + self.failures[0, chosen]),
        )


@dataclass(frozen=True, eq=False)
class BetaConditional(CountConditional):
    """This is the beta model's posterior at given values of κ."""

    groups: BetaGroups
    support = UNIT

    def guess(self) -> tuple[Array, Array]:
        trials = self.groups.tallies[2].of_sets(self.sets)
        worth = (self.strength + 1) / (self.strength + trials.values)  # of one trial, beside the others of its group
        successes = 1 + (worth * trials.totals).sum(axis=0)
        failures = 1 + (worth * (trials.counts * trials.values - trials.totals)).sum(axis=0)
        return np.log(successes / failures), np.sqrt(1 / successes + 1 / failures)

    def log_inner_terms(self, centre: Array, points: Array) -> Array:
        successes, failures, _ = self.groups.tallies
        strength, sets = self.strength[points], self.sets[points]
        up = log_multisets(strength * expit(centre), successes, sets)
        down = log_multisets(strength * expit(-centre), failures, sets)
        return up + down + log_expit(centre) + log_expit(-centre)

    def log_outer_terms(self) -> Array:
        return -log_multisets(self.strength, self.groups.tallies[2], self.sets)

    def marginal(self, index: int) -> Beta:
        weights, nodes = self.peaks.grid.weights, self.peaks.nodes
        mean, rest = ((weights * expit(sign * nodes)).sum(axis=-1) for sign in (1, -1))
        variance = (weights * (expit(nodes) - mean[:, None]) ** 2).sum(axis=-1)
        strength = self.per_group(self.strength)
        a = strength * self.per_group(mean) + self.groups.successes[..., None]
        b = strength * self.per_group(rest) + self.groups.failures[..., None]
        doubt = strength**2 * self.per_group(variance) / (a * b)  # the centre's variance, over the most there can be
        kept = (1 - doubt) / (1 + doubt * (a + b))
        return Beta(a * kept, b * kept)

    def mode(self) -> Array:
        posterior = self.marginal(0)
        (mode,) = BetaPrior(posterior.a, posterior.b).mode()
        return np.where(np.isnan(mode), posterior.mean, mode)  # a group without rows may have a peak at each end

    def populations(self, dispersion: Array, levels: Array) -> Populations:
        mean = self.centres(dispersion, levels[0])
        return Populations(mean, np.sqrt(mean * (1 - mean) / (1 + dispersion**-2)), dispersion)
