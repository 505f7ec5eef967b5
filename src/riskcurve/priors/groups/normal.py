"""Means drawn from N(μ, τ²), with μ and τ flat. The noise's σ is known, or shared and has p(σ²) ∝ 1/σ²."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution, InverseGamma, Normal, StudentT
from riskcurve.numerics.adaptive_quadrature import AdaptiveQuadrature
from riskcurve.numerics.grid import GridPosterior
from riskcurve.priors.groups.base import GRID_SIZE, Conditional, Groups, Populations
from riskcurve.types import Array, Parameters


@dataclass(frozen=True, eq=False)
class NormalGroups(Groups):
    """In this hierarchical model σ is known. The posterior is improper unless three groups have rows."""

    n: Array
    means: Array  # 0 in a group without rows
    sd: Array  # (training sets, 1)

    @property
    def proper(self) -> Array:
        return (self.n > 0).sum(axis=-1, keepdims=True) >= 3

    @cached_property
    def resolution(self) -> Array:
        return np.where(self.proper, np.square(self.n).sum(axis=-1, keepdims=True), 1) ** -0.25

    @property
    def log_reach(self) -> Array:
        fit = self.given(self.resolution)
        gaps = np.where(self.n > 0, np.abs(self.means - fit.centre) / self.sd + self.n**-0.5, 0)
        return np.log(np.where(self.proper, gaps.max(axis=-1, keepdims=True), 1)) + 12

    def given(self, dispersion: Array) -> "NormalConditional":
        return NormalConditional(dispersion, self)

    def sample(self, populations: Populations, rng: Generator, chosen: Array | slice) -> Parameters:
        centre, spread, dispersion = (part[:, None] for part in populations)
        shrinkage = 1 / (1 + self.n[0, chosen] * dispersion**2)
        means = Normal(shrinkage * centre + (1 - shrinkage) * self.means[0, chosen], spread * np.sqrt(shrinkage))
        return (means.sample(rng, means.batch),)


@dataclass(frozen=True, eq=False)
class NormalConditional(Conditional):
    """This is the posterior at given values of τ/σ, in closed form. Variances are in units of σ²."""

    dispersion: Array
    groups: NormalGroups

    @cached_property
    def shrinkage(self) -> Array:
        """Return the centre's share in each group's estimate, shaped (training sets, groups, points)."""
        return 1 / (1 + self.groups.n[..., None] * self.dispersion[:, None] ** 2)

    @cached_property
    def precision(self) -> Array:
        """Return the precision of μ."""
        return self._total(1.0)

    @cached_property
    def centre(self) -> Array:
        """Return the mean of μ."""
        return self._total(self.groups.means[..., None]) / self.precision

    @cached_property
    def between(self) -> Array:
        """Return the weighted sum of squares of the groups' means about the centre."""
        return self._total((self.groups.means[..., None] - self.centre[:, None]) ** 2)

    @property
    def log_volume(self) -> Array:
        """Return the terms of the log height that are free of the outcomes."""
        return np.log(self.dispersion) + (np.log(self.shrinkage).sum(axis=1) - np.log(self.precision)) / 2

    @cached_property
    def log_height(self) -> Array:
        return self.log_volume - self.between / (2 * self.groups.sd**2)

    @property
    def variances(self) -> Array:
        """Return the variance of each group's true mean."""
        return self.shrinkage * (self.dispersion[:, None] ** 2 + self.shrinkage / self.precision[:, None])

    def mode(self) -> Array:
        return self.shrinkage * self.centre[:, None] + (1 - self.shrinkage) * self.groups.means[..., None]

    def marginal(self, index: int) -> Distribution:
        return Normal(self.mode(), self.groups.sd[..., None] * np.sqrt(self.variances))

    def populations(self, dispersion: Array, levels: Array) -> Populations:
        sd = self._noise(dispersion, levels[1])
        error = np.exp(-self._at(dispersion, np.log(self.precision)) / 2)
        return Populations(
            self._at(dispersion, self.centre) + sd * error * ndtri(levels[0]), sd * dispersion, dispersion
        )

    def _noise(self, dispersion: Array, levels: Array) -> Array:
        return self.groups.sd[0]

    def _at(self, dispersion: Array, values: Array) -> Array:
        return np.interp(np.log(dispersion), np.log(self.dispersion[0]), values[0])

    def _total(self, values: Array | float) -> Array:
        return (self.groups.n[..., None] * self.shrinkage * values).sum(axis=1)


@dataclass(frozen=True, eq=False)
class SharedVarianceGroups(NormalGroups):
    """These groups share one unknown σ, of which `sd` is a first guess. Some group's rows must differ."""

    scatter: Array  # within the groups, shaped (training sets, 1)

    @property
    def proper(self) -> Array:
        return super().proper & (self.scatter > 0)

    @cached_property
    def dof(self) -> Array:
        """Return the degrees of freedom of σ²: μ takes one from the rows, and the flat prior on τ another."""
        return self.n.sum(axis=-1, keepdims=True) - 2

    def given(self, dispersion: Array) -> "SharedVarianceConditional":
        return SharedVarianceConditional(dispersion, self)

    def sample(self, populations: Populations, rng: Generator, chosen: Array | slice) -> Parameters:
        (means,) = super().sample(populations, rng, chosen)
        return means, np.broadcast_to((populations.spread / populations.dispersion)[:, None] ** 2, np.shape(means))

    def mode(self, places: Array, log_heights: Array) -> Parameters:
        """Return the means and the variance at the mode of log τ, which is not that of log τ/σ."""
        ends = self.given(self.dispersion_at(places[:, [0, -1]]))
        low, high = (np.log(ends.dispersion * np.sqrt(ends.squares / self.dof)) + np.array([-1, 1])).T
        rough = GridPosterior.placed(
            lambda at: self._log_sd(at).rough_log_integral.reshape(np.shape(at)), low, high, GRID_SIZE
        )
        grid = GridPosterior(
            lambda at: self._log_sd(at).grid.log_evidence.reshape(at.shape), rough.points, rough.log_heights
        )
        log_spread = grid.mode[:, None]
        log_sd = self._log_sd(log_spread).top[:, None]
        means = self.given(np.exp(log_spread - log_sd)).mode()[..., 0]
        return means, np.broadcast_to(np.exp(2 * log_sd), means.shape)

    def _log_sd(self, log_spread: Array) -> AdaptiveQuadrature:
        """Return the posterior of log σ at each log τ."""
        sets = np.repeat(np.arange(len(log_spread)), log_spread.shape[1])

        def log_density(log_sd: Array, points: Array) -> Array:
            own = sets[points]
            groups = SharedVarianceGroups(self.n[own], self.means[own], self.sd[own], self.scatter[own])
            given = groups.given(np.exp(log_spread.ravel()[points] - log_sd)[:, None])
            return (given.log_volume - groups.dof * log_sd[:, None])[:, 0] - given.squares[:, 0] / np.exp(
                2 * log_sd
            ) / 2

        return AdaptiveQuadrature.at_modes(log_density, np.log(self.sd[sets, 0]), (2 * self.dof[sets, 0]) ** -0.5)


@dataclass(frozen=True, eq=False)
class SharedVarianceConditional(NormalConditional):
    """With σ unknown, the posterior at given values of τ/σ is normal-inverse-gamma."""

    groups: SharedVarianceGroups

    @property
    def squares(self) -> Array:
        """Return the sum of squares within and between the groups."""
        return self.groups.scatter + self.between

    @cached_property
    def log_height(self) -> Array:
        return self.log_volume - self.groups.dof / 2 * np.log(self.squares)

    def marginal(self, index: int) -> Distribution:
        if index:
            return InverseGamma(
                self.groups.dof[..., None] / 2, np.broadcast_to(self.squares[:, None] / 2, self.shrinkage.shape)
            )
        return self._student(self.variances)

    def predictive(self) -> Distribution:
        return self._student(self.variances + 1)

    def _student(self, variances: Array) -> StudentT:
        dof = self.groups.dof[..., None]
        return StudentT(dof, self.mode(), np.sqrt(variances * self.squares[:, None] / dof))

    def _noise(self, dispersion: Array, levels: Array) -> Array:
        return np.sqrt(InverseGamma(self.groups.dof[0] / 2, self._at(dispersion, self.squares) / 2).quantile(levels))
