"""Groups that each have their own parameters of one family. They lie on the cases axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskcurve.data import Data, Truth
from riskcurve.distributions import Point
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.bernoulli import BernoulliLikelihood
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.gaussian_mean import GaussianMeanLikelihood
from riskcurve.likelihoods.group_beliefs import GroupCases, GroupPoints, GroupPosterior, LearntPosterior
from riskcurve.likelihoods.parametric_beliefs import FamilyPosterior, PointBelief
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.groups.prior import GroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Spread, Statistics, Totals, map_arrays
from riskcurve.types import Array, Parameters

FAMILIES = (BernoulliLikelihood, PoissonLikelihood, ExponentialLikelihood, GaussianLikelihood, GaussianMeanLikelihood)
FEWEST_TO_LEARN_FROM = 5  # groups, for the hierarchical prior to be the default
FEWEST_GAUSSIAN = 3  # groups, for the posterior of their spread to be proper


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
        return map_arrays(lambda part: np.broadcast_to(part, shape), together)

    def mle(self, statistics: Statistics) -> GroupPoints:
        """A group without rows has no estimate, and is predicted by the pooled one."""
        empty = statistics.n == 0
        points = self.family.mle(self.pooled_where(empty, statistics))
        assert isinstance(points, PointBelief)
        return GroupPoints(self, points, ~empty)

    def posterior(self, prior: ParameterDistribution, statistics: Statistics) -> GroupPosterior:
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
        return map_arrays(
            lambda every, own: np.asarray(np.where(groups, every, own)), self.pooled(statistics), statistics
        )


def _at(values: Array | None, rows: Array) -> Array | None:
    return None if values is None else values[rows]


def _combined(parts: Statistics, places: Array, shape: tuple[int, int]) -> Statistics:
    """Return the statistics of the unions of `parts`. `places` index the flattened `shape`."""
    size = shape[0] * shape[1]

    def total(values: Array) -> Array:
        return np.bincount(places.ravel(), np.broadcast_to(values, places.shape).ravel(), size).astype(float)

    if isinstance(parts, Totals):
        return map_arrays(lambda part: total(part).reshape(shape), parts)
    # Means are measured from a member, so that equal values have a scatter of exactly 0.
    origin, occurs = np.zeros(size), np.broadcast_to(parts.n > 0, places.shape)
    origin[places[occurs]] = parts.mean[occurs]
    n, offsets = total(parts.n), parts.mean - origin[places]
    shift = total(parts.n * offsets) / np.where(n > 0, n, 1)
    scatter = total(parts.scatter + parts.n * (offsets - shift[places]) ** 2)
    return Spread(n.reshape(shape), (origin + shift).reshape(shape), scatter.reshape(shape))
