"""What a model of groups provides. Its one strength is a dispersion: 1/√κ, 1/√s or τ/σ."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln

from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution
from riskcurve.distributions.grid_mixture import LINE, Support
from riskcurve.numerics.grid import GridPosterior
from riskcurve.types import Array, Parameters

GRID_SIZE = 24
LOWEST_PLACE = -2.5  # the dispersion there is under a millionth of the resolution


class Populations(NamedTuple):
    """Populations are values of the hyperparameters, each of which describes the groups' true values."""

    centre: Array  # their mean
    spread: Array  # their standard deviation
    dispersion: Array


class Conditional(ABC):
    """A conditional is the posterior at given dispersions, shaped (training sets, points), with all else summed out."""

    support: ClassVar[Support] = LINE

    @property
    @abstractmethod
    def log_height(self) -> Array:
        """Return the posterior density of the log dispersion, up to a constant."""

    @abstractmethod
    def marginal(self, index: int) -> Distribution:
        """Return a parameter's posterior, with the batch shape (training sets, groups, points)."""

    @abstractmethod
    def mode(self) -> Array:
        """Return the mode of each group's first parameter, shaped (training sets, groups, points)."""

    @abstractmethod
    def populations(self, dispersion: Array, levels: Array) -> Populations:
        """Turn two rows of uniform numbers into hyperparameters, at dispersions within the first training set's."""

    def predictive(self) -> Distribution:
        """Return each group's next outcome, where the family cannot work it out from the first parameter."""
        raise NotImplementedError


class Groups(ABC):
    """A model of groups holds the statistics of each training set under one hierarchical prior."""

    bounded: ClassVar[bool] = False  # whether the centre and the spread are sure to have posterior means

    @property
    @abstractmethod
    def proper(self) -> Array:
        """Return whether the posterior exists, shaped (training sets, 1)."""

    @property
    @abstractmethod
    def resolution(self) -> Array:
        """Return the dispersion that the data can just tell from 0, shaped (training sets, 1)."""

    @property
    @abstractmethod
    def log_reach(self) -> Array:
        """Return the log dispersion beyond which the posterior has no mass, shaped (training sets, 1)."""

    @abstractmethod
    def given(self, dispersion: Array) -> Conditional:
        """Return the posterior at dispersions shaped (training sets, points)."""

    @abstractmethod
    def sample(self, populations: Populations, rng: Generator, chosen: Array | slice) -> Parameters:
        """Draw the first training set's chosen groups once for each population, shaped (populations, groups)."""

    def rough_log_height(self, dispersion: Array) -> Array:
        """Return the density of the log dispersion, well enough to place a grid."""
        return self.given(dispersion).log_height

    def dispersion_at(self, place: Array) -> Array:
        """Return the dispersion at a place on the grid, which is logarithmic but hurries through the flat low end."""
        return self.resolution * np.exp(place - np.exp(-place))

    def places(self) -> Array:
        """Return a grid for each training set that holds its posterior's mass."""
        high = (self.log_reach - np.log(self.resolution))[:, 0]

        def log_density(place: Array) -> Array:
            return self.rough_log_height(self.dispersion_at(place)) + log_jacobian(place)

        return GridPosterior.placed(log_density, np.full_like(high, LOWEST_PLACE), high, GRID_SIZE).points

    def mode(self, places: Array, log_heights: Array) -> Parameters:
        """Return each group's mode, with the log dispersion at its own."""
        grid = GridPosterior(lambda place: self.given(self.dispersion_at(place)).log_height, places, log_heights)
        return (self.given(self.dispersion_at(grid.mode[:, None])).mode()[..., 0],)


def log_jacobian(place: Array) -> Array:
    """Return the log of the slope of the log dispersion along the grid."""
    return np.log1p(np.exp(-place))


@dataclass(frozen=True, eq=False)
class Tally:
    """A tally holds each training set's distinct values, shaped (values, training sets) and padded with zeros."""

    values: Array
    counts: Array
    totals: Array  # of a second quantity, over the groups that have the value

    @classmethod
    def of(cls, values: Array, beside: Array | float = 0.0) -> "Tally":
        """Tally the positive values in each row. Zeros add nothing to a likelihood."""
        order = np.argsort(values, axis=-1, kind="stable")
        ordered = np.take_along_axis(values, order, axis=-1)
        beside = np.take_along_axis(np.broadcast_to(beside, values.shape), order, axis=-1)
        rank = (np.diff(ordered, axis=-1, prepend=0) > 0).cumsum(axis=-1) - 1
        sets, width, kept = len(values), max(rank.max() + 1, 1), ordered > 0
        cell = (rank * sets + np.arange(sets)[:, None])[kept]
        distinct = np.zeros(width * sets)
        distinct[cell] = ordered[kept]
        counts, totals = np.bincount(cell, minlength=width * sets), np.bincount(cell, beside[kept], width * sets)
        return cls(*(part.reshape(width, sets).astype(float) for part in (distinct, counts, totals)))

    @cached_property
    def log_factorials(self) -> Array:
        """Return the log factorial of each value."""
        return gammaln(self.values + 1)

    def of_sets(self, sets: Array) -> "Tally":
        """Return a column for each of the training sets that are named, which may repeat."""
        return Tally(*(part.take(sets, axis=1) for part in (self.values, self.counts, self.totals)))
