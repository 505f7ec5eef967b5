"""Groups that each have their own parameters of one family. They lie on the cases axis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import NamedTuple

import numpy as np

from riskcurve.beliefs import Belief, Estimate, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Truth
from riskcurve.distributions import Distribution, Point
from riskcurve.distributions.mixture import GridMixture
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.bernoulli import BernoulliLikelihood
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.likelihoods.family import Family, FamilyBelief, FamilyPosterior, PointBelief
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.gaussian_mean import GaussianMeanLikelihood
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.priors.base import Law, Prior
from riskcurve.priors.groups.prior import GroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Spread, Statistics, Totals, mapped, taken
from riskcurve.types import Array, Parameters

FAMILIES = (BernoulliLikelihood, PoissonLikelihood, ExponentialLikelihood, GaussianLikelihood, GaussianMeanLikelihood)
FEWEST_TO_LEARN_FROM = 5  # groups, for the hierarchical prior to be the default
FEWEST_GAUSSIAN = 3  # groups, for the posterior of their spread to be proper


@dataclass(frozen=True, eq=False)
class GroupCases:
    """The inputs of some test cases: the group of each, and its exposure or precision where it has one."""

    groups: Array
    sizes: Array | None = None

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, rows: Array) -> "GroupCases":
        return GroupCases(self.groups[rows], None if self.sizes is None else self.sizes[rows])


@dataclass(frozen=True, eq=False)
class Grouped(Likelihood):
    """A family fitted to every group at once. Its statistics are the family's, shaped (training sets, groups)."""

    family: Family
    has_events: bool = True

    @classmethod
    def of(
        cls, family: Likelihood, names: Sequence[str], data: Data | None = None, lower_is_better: bool = False
    ) -> "Grouped":
        """Return the groups of a bound family. A file's `data` say whether any group has an event."""
        if not isinstance(family, FAMILIES):
            raise InputError(
                "Groups go with likelihood=bernoulli, binomial, poisson, exponential, gaussian or gaussian_mean."
            )
        schema = replace(family.schema, groups=names, lower_is_better=lower_is_better)
        has_events = data is None or family.outcome is Outcome.REAL or bool((data.outcomes * data.weights).any())
        return cls(replace(family, schema=schema), has_events, schema=schema)

    @property
    def outcome(self) -> Outcome:  # type: ignore[override]
        """What one row's outcome is, in every group."""
        return self.family.outcome

    @property
    def parameters(self) -> tuple[str, ...]:  # type: ignore[override]
        """The parameters that each group has."""
        return self.family.parameters

    @property
    def width(self) -> int:
        return len(self.schema.groups)

    @property
    def learns_its_prior(self) -> bool:
        return self.width >= FEWEST_TO_LEARN_FROM and self.has_events

    def describe(self) -> str:
        return f"{self.family.describe()}, for each of {self.width:,} groups"

    def bind_prior(self, prior: Prior) -> Prior:
        """Any prior but the hierarchical one is the family's, and holds for each group alike."""
        return prior.bind(self if isinstance(prior, HierarchicalPrior) else self.family)

    def hierarchical_prior(self) -> Prior:
        if self.outcome is Outcome.REAL and self.width < FEWEST_GAUSSIAN:
            raise InputError(
                f"prior=hierarchical cannot learn how Gaussian groups differ from fewer than {FEWEST_GAUSSIAN} of "
                "them. Use prior=jeffreys."
            )
        return self.family.group_prior()

    def range_of(self, parameter: str) -> tuple[float, float]:
        return self.family.range_of(parameter.partition("[")[0])

    def components(self, index: int) -> list[str]:
        """Return the names of one parameter in each group, such as `p[A]`."""
        return [f"{self.parameters[index]}[{group}]" for group in self.schema.groups]

    def truth(self, values: Parameters, sizes: Array | None = None) -> Truth:
        """Return the truth in which the groups have these parameters, each shaped (groups,) or (sets, groups)."""
        points = {name: Point(value) for name, value in zip(self.parameters, np.broadcast_arrays(*values), strict=True)}
        cases = None if sizes is None else GroupCases(np.arange(self.width), sizes)
        return Truth(self.family.distribution(values, sizes), points, cases, np.full(self.width, 1 / self.width))

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        assert data.groups is not None
        places = np.arange(len(rows))[:, None] * self.width + data.groups[rows]
        extras = (None if part is None else part[..., None] for part in (weights, _at(data.sizes, rows)))
        of_each_row = self.family.summarize(data.outcomes[rows][..., None], *extras)
        return _combined(of_each_row, places, (len(rows), self.width))

    def pooled(self, statistics: Statistics) -> Statistics:
        """Return the statistics of all the groups together, in the place of each group's own."""
        shape = statistics.n.shape
        together = _combined(statistics, np.indices(shape)[0], (shape[0], 1))
        return mapped(lambda part: np.broadcast_to(part, shape), together)

    def mle(self, statistics: Statistics) -> "GroupPoints":
        """A group without rows has no estimate, and is predicted by the pooled one."""
        empty = statistics.n == 0
        points = self.family.mle(self.pooled_where(empty, statistics))
        assert isinstance(points, PointBelief)
        return GroupPoints(self, points, ~empty)

    def posterior(self, prior: Law, statistics: Statistics) -> "GroupPosterior":
        """An improper prior predicts nothing for a group without rows, which then borrows all the others'."""
        if isinstance(prior, GroupPrior):
            return LearntPosterior(self, FamilyPosterior(self.family, prior, statistics))
        lacking = (statistics.n == 0) & ~prior.proper
        each = FamilyPosterior(self.family, prior, self.pooled_where(lacking, statistics))
        return GroupPosterior(self, each, ~lacking)

    def pooled_where(self, groups: Array, statistics: Statistics) -> Statistics:
        """Return the statistics, with the pooled ones for the groups that are flagged."""
        if not groups.any():
            return statistics
        return mapped(lambda every, own: np.asarray(np.where(groups, every, own)), self.pooled(statistics), statistics)


def _at(values: Array | None, rows: Array) -> Array | None:
    return None if values is None else values[rows]


def _combined(parts: Statistics, places: Array, shape: tuple[int, int]) -> Statistics:
    """Return the statistics of the unions of `parts`. `places` index the flattened `shape`."""
    size = shape[0] * shape[1]

    def total(values: Array) -> Array:
        return np.bincount(places.ravel(), np.broadcast_to(values, places.shape).ravel(), size).astype(float)

    if isinstance(parts, Totals):
        return mapped(lambda part: total(part).reshape(shape), parts)
    # Means are measured from a member, so that equal values have a scatter of exactly 0.
    origin, occurs = np.zeros(size), np.broadcast_to(parts.n > 0, places.shape)
    origin[places[occurs]] = parts.mean[occurs]
    n, offsets = total(parts.n), parts.mean - origin[places]
    shift = total(parts.n * offsets) / np.where(n > 0, n, 1)
    scatter = total(parts.scatter + parts.n * (offsets - shift[places]) ** 2)
    return Spread(n.reshape(shape), (origin + shift).reshape(shape), scatter.reshape(shape))


class _Masked(NamedTuple):
    """An estimate that is NaN in the groups where it does not exist."""

    mean: Array
    quantile: Callable[[float], Array]


def _masked(estimate: Estimate, exists: Array) -> _Masked:
    return _Masked(np.where(exists, estimate.mean, np.nan), lambda u: np.where(exists, estimate.quantile(u), np.nan))


@dataclass(frozen=True, eq=False)
class GroupBelief(Belief):
    """The family's belief about each group. A loss is a mean over the groups, so it needs them all."""

    model: Grouped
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
        for index in range(len(self.model.parameters)):
            yield self.model.components(index), _masked(self.each.estimate(index), self.exists)


def predicted_at(family: Family, values: Parameters, cases: GroupCases | None) -> Distribution:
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
    def law(self) -> Law:
        """The posterior as a distribution of the parameters, with the batch (training sets, groups)."""
        return self.each.law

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
        statistics = taken(self.each.statistics, (slice(None), cases.groups))
        return replace(self.each, statistics=statistics).predict(cases.sizes)


class LearntPosterior(GroupPosterior):
    """The posterior under the hierarchical prior, in which what is believed of one group rests on them all."""

    def mode(self) -> GroupPoints:
        return GroupPoints(self.model, self.each.mode())

    def _predict_at(self, cases: GroupCases) -> Distribution:
        family = self.model.family
        if isinstance(family, ScalarFamily):
            return family.compound(_of_groups(self.law.marginal(), cases.groups), cases.sizes)
        return _of_groups(self.each.predict(), cases.groups)


def _of_groups(mixture: Distribution, groups: Array) -> Distribution:
    """Return a mixture over a grid for these groups, which may repeat."""
    assert isinstance(mixture, GridMixture) and is_dataclass(mixture.parts)
    columns = np.broadcast_arrays(*(vars(mixture.parts)[each.name] for each in fields(mixture.parts)))
    return replace(mixture, parts=type(mixture.parts)(*(column[:, groups] for column in columns)))
