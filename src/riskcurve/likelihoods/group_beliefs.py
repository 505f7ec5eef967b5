"""Beliefs about the parameters of groups, and their predictions for test cases."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from riskcurve.beliefs import Belief, Estimate, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution
from riskcurve.distributions.grid_mixture import GridMixture
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.parametric_beliefs import FamilyBelief, FamilyPosterior, PointBelief
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.priors.base import ParameterDistribution
from riskcurve.statistics import Statistics, take
from riskcurve.types import Array, Parameters


@dataclass(frozen=True, eq=False)
class GroupCases:
    """The inputs of some test cases: the group of each, and its exposure or precision where it has one."""

    groups: Array
    sizes: Array | None = None

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, rows: Array) -> "GroupCases":
        return GroupCases(self.groups[rows], None if self.sizes is None else self.sizes[rows])


class GroupModel(Protocol):
    """What a belief asks of the likelihood of the groups."""

    @property
    def family(self) -> Family:
        """The likelihood within a group."""

    def components(self, index: int) -> list[str]:
        """Return the names of one parameter in each group."""

    def pooled_where(self, groups: Array, statistics: Statistics) -> Statistics:
        """Return the statistics, with the pooled ones for the groups that are flagged."""


class _Masked(NamedTuple):
    """An estimate that is NaN in the groups where it does not exist."""

    mean: Array
    quantile: Callable[[float], Array]


def _masked(estimate: Estimate, exists: Array) -> _Masked:
    return _Masked(np.where(exists, estimate.mean, np.nan), lambda u: np.where(exists, estimate.quantile(u), np.nan))


@dataclass(frozen=True, eq=False)
class GroupBelief(Belief):
    """The family's belief about each group. A loss is a mean over the groups, so it needs them all."""

    model: GroupModel
    each: FamilyBelief
    own: Array | bool = True  # false for a group that borrows the pooled statistics

    @property
    def exists(self) -> Array:
        """Whether each group has an estimate of its own, shaped (training sets, groups)."""
        return np.atleast_2d(self.each.defined) & self.own

    @property
    def defined(self) -> Array:
        return np.asarray(np.atleast_2d(self.each.defined).all(axis=1, keepdims=True))

    @property
    def has_estimates(self) -> Array:
        return np.asarray(self.exists.any(axis=1, keepdims=True))

    def parameter(self, name: str, inputs: GroupCases | None = None) -> Distribution:
        """Return the parameter of each group, whatever the cases."""
        return self.each.parameter(name)

    def marginals(self) -> Marginals:
        for index in range(len(self.model.family.parameters)):
            yield self.model.components(index), _masked(self.each.estimate(index), self.exists)


def predicted_at(family: Parametric, values: Parameters, cases: GroupCases | None) -> Distribution:
    """Return the next outcome of each case, or without cases of each group, at these values of the parameters."""
    if cases is None:
        return family.distribution(values)
    return family.distribution(tuple(value[:, cases.groups] for value in np.broadcast_arrays(*values)), cases.sizes)


@dataclass(frozen=True, eq=False)
class GroupPoints(GroupBelief):
    """One value of the parameters for each group."""

    each: PointBelief

    def predict(self, inputs: GroupCases | None = None) -> Distribution:
        return predicted_at(self.model.family, self.each.values, inputs)


@dataclass(frozen=True, eq=False)
class GroupPosterior(GroupBelief, Posterior):
    """The posterior of every group."""

    each: FamilyPosterior

    @cached_property
    def distribution(self) -> ParameterDistribution:
        """The posterior as a distribution of the parameters, with the batch (training sets, groups)."""
        return self.each.distribution

    def mode(self) -> GroupPoints:
        """A flat prior has no mode for a group without rows, which then borrows all the others'."""
        points = self.each.mode()
        lacking = (self.each.statistics.n == 0) & ~points.defined
        if lacking.any():
            points = replace(self.each, statistics=self.model.pooled_where(lacking, self.each.statistics)).mode()
        return GroupPoints(self.model, points, ~lacking & self.own)

    def predict(self, inputs: GroupCases | None = None) -> Distribution:
        return self.each.predict() if inputs is None else self._predict_at(inputs)

    def _predict_at(self, cases: GroupCases) -> Distribution:
        statistics = take(self.each.statistics, (slice(None), cases.groups))
        return replace(self.each, statistics=statistics).predict(cases.sizes)


class LearntPosterior(GroupPosterior):
    """The posterior under the hierarchical prior, in which what is believed of one group rests on them all."""

    def mode(self) -> GroupPoints:
        return GroupPoints(self.model, self.each.mode())

    def _predict_at(self, cases: GroupCases) -> Distribution:
        family = self.model.family
        if isinstance(family, ScalarFamily):
            return family.compound(_of_groups(self.distribution.marginal(), cases.groups), cases.sizes)
        return _of_groups(self.each.predict(), cases.groups)


def _of_groups(mixture: Distribution, groups: Array) -> Distribution:
    """Return a mixture over a grid for these groups, which may repeat."""
    assert isinstance(mixture, GridMixture) and is_dataclass(mixture.parts)
    columns = np.broadcast_arrays(*(vars(mixture.parts)[each.name] for each in fields(mixture.parts)))
    return replace(mixture, parts=type(mixture.parts)(*(column[:, groups] for column in columns)))
