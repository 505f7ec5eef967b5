"""A prior on a few numbers whose posterior has no closed form, and is found on a grid.

The other parameters lie on a grid around the joint peak. For each of its points, the first parameter gets a line of
points around its own conditional peak, so the grid follows a ridge that bends or widens.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution
from riskcurve.distributions.gridded import ENDLESS, POINTS, SCORES, WIDTHS, GridMarginal
from riskcurve.numerics import matrices
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.maximization import Maximum, find_maximum
from riskcurve.numerics.special import log_sum_exp
from riskcurve.numerics.transform import FAR_END, Transform
from riskcurve.priors.base import LogLikelihood, ParameterDistribution
from riskcurve.priors.protocols import NumericModel
from riskcurve.statistics import Statistics, take
from riskcurve.types import Array, Parameters

WIDEST_SPREAD = 4.0  # on the unconstrained scale; a flatter peak is that of an improper posterior, or of a long tail


def parameters_at(transforms: Sequence[Transform], points: Array) -> Parameters:
    """Return the parameters at points on the unconstrained scales, whose coordinates are on the last axis."""
    return tuple(transform.constrain(points[..., index]) for index, transform in enumerate(transforms))


def points_at(transforms: Sequence[Transform], parameters: Parameters) -> Array:
    """Return the reverse of `parameters_at`. The end of a range is at ±`FAR_END`."""
    return stack_columns(
        *(transform.unconstrain(value) for transform, value in zip(transforms, parameters, strict=True))
    )


def needed_log_likelihood(model: NumericModel, parameters: Parameters, statistics: Statistics) -> Array:
    """Return the log likelihood, skipping each training set whose first parameter is NaN, as its search has ended."""
    batch, logs = statistics.exact_count.shape, np.full(np.shape(parameters[0]), np.nan)
    needed = np.asarray(~np.isnan(parameters[0]).reshape(*batch, -1).all(axis=-1))
    if needed.any():
        logs[needed] = model.log_likelihood(take(tuple(map(np.asarray, parameters)), needed), take(statistics, needed))
    return logs


class NumericPrior(ParameterDistribution):
    """A numeric prior has its posterior found on a grid.

    A subclass gives `log_density`. A proper one also gives `marginal`, `sample` and `typical`.
    """

    @abstractmethod
    def log_density(self, parameters: Parameters) -> Array:
        """Return the log density of the parameters, each on its own scale."""

    def update(self, likelihood: NumericModel, statistics: Statistics) -> ParameterDistribution:
        return NumericPosterior(self, likelihood, statistics)

    def marginal(self, index: int = 0) -> Distribution:
        raise NotImplementedError("An improper prior has no marginal.")

    def mode(self) -> Parameters:
        raise NotImplementedError("Only a posterior has a mode. Update the prior, if only with no data.")

    def log_evidence(self, posterior: "NumericPosterior", log_likelihood: LogLikelihood) -> Array:
        return np.where(self.proper, posterior.log_total, np.nan)

    @property
    def cost(self) -> int:
        return 10


@dataclass(frozen=True, eq=False)
class NumericPosterior(ParameterDistribution):
    """A numeric posterior is held, for each training set, on a grid over the parameters."""

    prior: NumericPrior
    model: NumericModel
    statistics: Statistics

    def update(self, likelihood: NumericModel, statistics: Statistics) -> ParameterDistribution:
        raise NotImplementedError("Update the prior with all the data at once.")

    def log_density(self, parameters: Parameters) -> Array:
        logs = self.prior.log_density(parameters) + self.model.log_likelihood(parameters, self.statistics)
        return logs - self.log_total

    def marginal(self, index: int = 0) -> Distribution:
        transform, (centres, spreads) = self.model.transforms[index], self._lines
        if not index:
            return GridMarginal(transform, centres, spreads, self._masses)
        others = len(self.model.transforms) - 1
        by_axis = self._masses.sum(axis=-1).reshape(*self._masses.shape[:-2], *[POINTS] * others)
        masses = by_axis.sum(axis=tuple(axis - others for axis in range(others) if axis != index - 1))
        return GridMarginal(
            transform, self._maximum.point[..., [index]], self._spreads[..., [index]], masses[..., None, :]
        )

    def mode(self) -> Parameters:
        """Return the joint mode, which may be on the lower end of a range."""
        transforms = self.model.transforms

        def height(points: Array) -> Array:
            return self._log_joint(parameters_at(transforms, points))

        top = find_maximum(height, self._maximum.point, spread=self._spreads)
        own = top.point[..., None, :]
        lowered = np.where(np.eye(len(transforms), dtype=bool), np.minimum(own, -FAR_END), own)
        on_the_end = height(lowered) >= height(own) - 1e-9
        exists = top.found[..., None] | on_the_end.any(axis=-1, keepdims=True)
        return parameters_at(transforms, np.where(exists, np.where(on_the_end, -np.inf, top.point), np.nan))

    def nodes(self) -> tuple[Parameters, Array]:
        """Return parameters and their weights, along a last axis, that stand for the posterior in a prediction."""
        lines = np.indices([POINTS] * (len(self.model.transforms) - 1)).reshape(-1, self._masses.shape[-2])
        every_other = (lines % 2 == 0).all(axis=0)
        points = stack_columns(self._firsts, *self._beside_lines)[..., every_other, ::2, :]
        masses = self._masses[..., every_other, ::2]
        masses = masses.reshape(*masses.shape[:-2], -1)
        # Where there is no mass the parameters may overflow, so the peak's stand in.
        points = np.where(
            masses[..., None] > 1e-14, points.reshape(*masses.shape, -1), self._maximum.point[..., None, :]
        )
        return parameters_at(self.model.transforms, points), masses / masses.sum(axis=-1, keepdims=True)

    @cached_property
    def proper(self) -> Array:
        """Return whether the mass dies away before every edge of the grid."""
        marginals = (self.marginal(index) for index in range(len(self.model.transforms)))
        edges = [each.masses[..., [0, -1]].sum(axis=(-2, -1)) for each in marginals if isinstance(each, GridMarginal)]
        return self._maximum.found & (np.max(edges, axis=0) < ENDLESS)

    @cached_property
    def log_total(self) -> Array:
        """Return the log of the integral of the prior times the likelihood."""
        return log_sum_exp(self._log_masses.reshape(*self._log_masses.shape[:-2], -1))

    def _log_joint(self, parameters: Parameters) -> Array:
        return self.prior.log_density(parameters) + needed_log_likelihood(self.model, parameters, self.statistics)

    def _height(self, *coordinates: Array) -> Array:
        """Return the log density on the unconstrained scales, where the other coordinates broadcast to the first."""
        pairs = list(zip(self.model.transforms, coordinates, strict=True))
        parameters = tuple(transform.constrain(each) for transform, each in pairs)
        return self._log_joint(parameters) + sum(transform.log_jacobian(each) for transform, each in pairs)

    @cached_property
    def _maximum(self) -> Maximum:
        start = np.nan_to_num(points_at(self.model.transforms, self.model.rough_estimates(self.statistics)))
        start = np.where(np.abs(start) < FAR_END, start, 2 * np.sign(start))
        return find_maximum(lambda points: self._height(*np.moveaxis(points, -1, 0)), start, 1e-6, 50)

    @cached_property
    def _spreads(self) -> Array:
        return np.minimum(np.sqrt(matrices.diagonal(self._maximum.covariance)), WIDEST_SPREAD)

    @cached_property
    def _others(self) -> tuple[Array, Array]:
        """Return the points of the other parameters, shaped (..., lines, others), and the log volume of each."""
        places = np.array(list(product(range(POINTS), repeat=len(self.model.transforms) - 1)), int)
        spreads = self._spreads[..., None, 1:]
        return self._maximum.point[..., None, 1:] + spreads * SCORES[places], np.log(spreads * WIDTHS[places]).sum(-1)

    @property
    def _beside_lines(self) -> Array:
        """The other coordinates, shaped (others, ..., lines, 1), so that what depends on them alone is found once."""
        return np.moveaxis(self._others[0], -1, 0)[..., None]

    def _height_on_lines(self, first: Array) -> Array:
        """Return the log density at values of the first coordinate, shaped (..., lines, points)."""
        return self._height(first, *self._beside_lines)

    @cached_property
    def _lines(self) -> tuple[Array, Array]:
        """Return the centre and the spread of the first parameter on each line."""
        start = np.broadcast_to(self._maximum.point[..., None, :1], (*self._others[1].shape, 1))
        top = find_maximum(
            lambda first: self._height_on_lines(first[..., 0]), start, 1e-4, 8, self._spreads[..., None, :1]
        )
        spreads = np.minimum(np.sqrt(top.covariance[..., 0, 0]), WIDEST_SPREAD)
        return top.point[..., 0], np.where(spreads > 0, spreads, self._spreads[..., :1])

    @cached_property
    def _firsts(self) -> Array:
        """The first coordinate of each point, shaped (..., lines, points)."""
        centres, spreads = self._lines
        return centres[..., None] + spreads[..., None] * SCORES

    @cached_property
    def _log_masses(self) -> Array:
        log_volumes = np.log(self._lines[1][..., None] * WIDTHS) + self._others[1][..., None]
        logs = self._height_on_lines(self._firsts) + log_volumes
        return np.where(np.isfinite(logs), logs, -np.inf)

    @cached_property
    def _masses(self) -> Array:
        return np.exp(self._log_masses - self.log_total[..., None, None])
