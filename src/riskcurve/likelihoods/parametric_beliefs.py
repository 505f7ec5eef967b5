"""What estimators believe of the parameters of a likelihood without inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Protocol

import numpy as np

from riskcurve.beliefs import Belief, Estimate, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Inputs
from riskcurve.distributions import Distribution, Normal
from riskcurve.distributions.lazy_symmetric import LazySymmetric
from riskcurve.priors.base import ParameterDistribution
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters


class Model(Protocol):
    """A belief asks this of its likelihood."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """Return the names of the parameters."""

    @property
    def ranks(self) -> tuple[int, ...]:
        """Return the number of axes of each parameter: 0 for a number, 1 for a vector and 2 for a matrix."""

    @property
    def may_be_infinite(self) -> tuple[str, ...]:
        """Return the parameters for which infinity is a valid estimate."""

    def components(self, index: int) -> Sequence[str]:
        """Return the names of the entries of the parameter at `index`."""

    def distribution(self, parameters: Parameters, sizes: Inputs = None) -> Distribution:
        """Return the distribution of the next outcome at these parameters."""

    def predictive(self, posterior: ParameterDistribution, sizes: Inputs = None) -> Distribution:
        """Return the distribution of the next outcome, averaged over the posterior."""

    def standard_error(self, index: int, parameters: Parameters, statistics: Statistics) -> Array:
        """Return the standard error of the parameter at `index`."""

    def mode_limit(self, posterior: "FamilyPosterior", index: int, u: float) -> Array:
        """Return the end of the interval about the posterior's mode that leaves the share `u` below it."""


@dataclass(frozen=True, eq=False)
class FamilyBelief(Belief):
    """A family's belief is about its parameters, which it lists in their order."""

    family: Model

    @property
    def complete(self) -> Array:
        """Return whether every parameter exists, for each training set."""
        return self.defined

    def estimate(self, index: int) -> Estimate:
        """Return one parameter as the table of estimates lists it."""
        return self.parameter(self.family.parameters[index])

    def marginals(self) -> Marginals:
        for index in range(len(self.family.parameters)):
            yield self.family.components(index), self.estimate(index)


@dataclass(frozen=True, eq=False)
class PointEstimate:
    """A point estimate takes its interval from `limit`, widened to hold the point, which may lie on a boundary."""

    mean: Array
    limit: Callable[[float], Array]

    def quantile(self, u: float) -> Array:
        """Return the end of the interval at `u`, or the point itself if that lies farther out."""
        return np.minimum(self.limit(u), self.mean) if u < 0.5 else np.maximum(self.limit(u), self.mean)


@dataclass(frozen=True, eq=False)
class PointBelief(FamilyBelief):
    """Each parameter has one value. `parameter` gives it Wald's interval, and `estimate` the one from `limit`."""

    values: Parameters
    statistics: Statistics
    exists: Array | None = None  # by default, where any parameter is finite
    limit: Callable[[int, float], Array] = field(kw_only=True)

    @cached_property
    def defined(self) -> Array:
        return reduce(np.logical_or, self._finite) if self.exists is None else self.exists

    @property
    def complete(self) -> Array:
        return reduce(np.logical_and, self._finite, self.defined)

    @property
    def _finite(self) -> list[Array]:
        """Return whether each parameter is finite. A missing one is NaN throughout, so its first component tells."""
        parts = zip(self.values, self.family.ranks, strict=False)
        return [np.isfinite(np.asarray(value)[np.s_[...,] + (0,) * rank]) for value, rank in parts]

    def estimate(self, index: int) -> Estimate:
        value = self.values[index]
        exists = np.isfinite(value) | (self.family.parameters[index] in self.family.may_be_infinite)
        return PointEstimate(np.where(exists, value, np.nan), partial(self.limit, index))

    def predict(self, inputs: Inputs = None) -> Distribution:
        return self.family.distribution(self.values, inputs)

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        index = self.family.parameters.index(name)
        value = self.values[index]
        return LazySymmetric(
            value, lambda: Normal(value, self.family.standard_error(index, self.values, self.statistics))
        )


@dataclass(frozen=True, eq=False)
class FamilyPosterior(FamilyBelief, Posterior):
    """The posterior is the prior updated by each training set. Nothing exists where it is improper."""

    prior: ParameterDistribution
    statistics: Statistics

    @cached_property
    def distribution(self) -> ParameterDistribution:
        """Return the posterior as a distribution of the parameters."""
        return self.prior.update(self.family, self.statistics)

    @property
    def defined(self) -> Array:
        return self.distribution.proper

    def mode(self) -> PointBelief:
        limit = partial(self.family.mode_limit, self)
        point = PointBelief(self.family, self.distribution.mode(), self.statistics, limit=limit)
        return replace(point, exists=self.defined & point.complete)

    def credible_limit(self, index: int, u: float) -> Array:
        """Return the quantile `u` of one parameter, or NaN where the posterior is improper."""
        proper = np.reshape(self.defined, np.shape(self.defined) + (1,) * self.family.ranks[index])
        return np.where(proper, self.distribution.marginal(index).quantile(u), np.nan)

    def predict(self, inputs: Inputs = None) -> Distribution:
        return self.family.predictive(self.distribution, inputs)

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        return self.distribution.marginal(self.family.parameters.index(name))
