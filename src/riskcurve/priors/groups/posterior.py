"""The posterior of groups: a mixture over a grid of dispersions, for each training set."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.distributions import Mixture
from riskcurve.distributions.grid_mixture import POSITIVE, GridMixture
from riskcurve.errors import InputError
from riskcurve.numerics.grid import GridPosterior
from riskcurve.numerics.quadrature import lattice_rule
from riskcurve.priors.base import ParameterDistribution
from riskcurve.priors.groups.base import Conditional, Groups, Populations, log_jacobian
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters, Real, Shape


@dataclass(frozen=True, eq=False)
class Hyperparameter:
    """A hyperparameter's posterior is held as evenly weighted values."""

    values: Array
    has_mean: bool

    @property
    def mean(self) -> Array:
        """Return the mean, or the median where the mean may not exist."""
        return np.asarray(self.values.mean()) if self.has_mean else self.quantile(0.5)

    def quantile(self, u: Real) -> Array:
        """Return the value that leaves the share `u` below it."""
        return np.asarray(np.quantile(self.values, u))


@dataclass(frozen=True, eq=False)
class PartialPoolingPosterior(ParameterDistribution):
    """This is the posterior of every group under a hierarchical prior, which shrinks each toward the others.

    Results are shaped (training sets, groups), and NaN where the posterior is improper.

    `sample`, `centre`, `spread` and `given_spread` are for one training set.
    """

    groups: Groups
    statistics: Statistics
    fixed: Array | None = None  # the one place on the grid at which the dispersion is held, if any

    @property
    def proper(self) -> Array:
        return self.groups.proper

    def marginal(self, index: int = 0) -> GridMixture:
        return GridMixture(self._weights, self._given.marginal(index), POSITIVE) if index else self._first_marginal

    def predictive(self) -> Mixture:
        """Return each group's next outcome, in a family with more than one parameter."""
        return GridMixture(self._weights, self._given.predictive())

    def mode(self) -> Parameters:
        modes = self.groups.mode(self._places, self._given.log_height)
        return tuple(np.where(self.proper, mode, np.nan) for mode in modes)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        """Draw from the joint posterior of all the groups. `size` is (draws, groups)."""
        return self.groups.sample(self._populations(rng.random((3, size[0]))), rng, slice(None))

    def sampler(self, rng: Generator, count: int) -> Callable[[Array], Array]:
        """Return what draws the groups at some places, shaped (places, count). All its calls make one joint sample."""
        populations, seed = self._populations(rng.random((3, count))), rng.integers(2**63)

        def draw(places: Array) -> Array:
            own = default_rng([seed, *places[:1]])  # so that the order of the calls does not matter
            return np.transpose(self.groups.sample(populations, own, places)[0])

        return draw

    @property
    def centre(self) -> Hyperparameter:
        """Return the mean of the population from which the groups' true values come."""
        return Hyperparameter(self._even_populations.centre, self.groups.bounded)

    @property
    def spread(self) -> Hyperparameter:
        """Return the standard deviation of that population, on the parameter's own scale."""
        return Hyperparameter(self._even_populations.spread, self.groups.bounded)

    def given_spread(self, u: float) -> "PartialPoolingPosterior":
        """Return the posterior with the strength held where the groups' dispersion has its quantile `u`."""
        return replace(self, fixed=self._grid.smooth_quantiles(0, np.array([[u]])))

    @property
    def log_integral(self) -> Array:
        """Return the log of the integral of the model's heights, for each training set."""
        return self._grid.log_evidence

    def update(self, likelihood: object, statistics: Statistics) -> ParameterDistribution:
        raise InputError("A posterior of groups cannot be updated. Update the prior with all the rows at once.")

    def log_density(self, parameters: Parameters) -> Array:
        """Return the density of each group's first parameter on its own."""
        return self.marginal().log_density(parameters[0])

    @cached_property
    def _first_marginal(self) -> GridMixture:
        return GridMixture(self._weights, self._given.marginal(0), self._given.support)

    @cached_property
    def _places(self) -> Array:
        return self.groups.places() if self.fixed is None else self.fixed

    @cached_property
    def _given(self) -> Conditional:
        return self.groups.given(self.groups.dispersion_at(self._places))

    @cached_property
    def _grid(self) -> GridPosterior:
        def log_density(place: Array) -> Array:
            return self.groups.given(self.groups.dispersion_at(place)).log_height + log_jacobian(place)

        return GridPosterior(log_density, self._places, self._given.log_height + log_jacobian(self._places))

    @property
    def _weights(self) -> Array:
        return np.where(self.proper, self._grid.weights, np.nan)[:, None]

    @cached_property
    def _even_populations(self) -> Populations:
        return self._populations(lattice_rule(8191, 3))

    def _populations(self, levels: Array) -> Populations:
        """Turn three rows of uniform numbers into hyperparameters."""
        if self.fixed is None:
            places = self._grid.smooth_quantiles(0, levels[0])
        else:
            places = np.full(levels.shape[1], self.fixed.item())
        found = self._given.populations(self.groups.dispersion_at(places)[0], levels[1:])
        return Populations(*(np.where(self.proper[0], part, np.nan) for part in found))
