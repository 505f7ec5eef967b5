"""Exact risks for independent groups that are each fitted by themselves, from one group's statistics at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskcurve.estimators.base import Estimator
from riskcurve.losses.base import Oracle
from riskcurve.losses.selection import Selection
from riskcurve.numerics.special import TIE
from riskcurve.risk.cell import Cell
from riskcurve.risk.methods import BLOCK_NUMBERS, LongList, Part, Quadrature, Summaries, list_statistics
from riskcurve.risk.moments import Moments
from riskcurve.risk.summary import Summary
from riskcurve.sampling.groups import KnownGroups
from riskcurve.sets import Sets
from riskcurve.statistics import ContinuousStatistic, take
from riskcurve.types import Array

MOST_DISTINCT = 20  # true values, each of which is a study of its own


def single_groups(cell: Cell, estimator: Estimator) -> list[tuple[Cell, int]]:
    """Return a cell for each distinct group, with the number of groups like it.

    There are none if the estimator or its prior lets the groups learn from each other, or if they are too many.
    """
    source = cell.source
    if not isinstance(source, KnownGroups) or not _fits_apart(cell, estimator):
        return []
    if len(source.distinct_groups[0]) > MOST_DISTINCT or (cell.loss.compares_groups and source.likelihood.width > 2):
        return []
    baseline = cell.baseline if cell.baseline and _fits_apart(cell, cell.baseline) else None
    return [(replace(cell, source=group, baseline=baseline), count) for group, count in source.single_groups]


def _fits_apart(cell: Cell, estimator: Estimator) -> bool:
    return estimator.fits_groups_apart and not (estimator.uses_prior and cell.prior_is_learnt)


@dataclass(frozen=True, eq=False)
class ByGroup(Part):
    """This method takes the mean of the groups' own risks, which is exact for a loss that is a mean over them."""

    def run(self, cell: Cell) -> Summaries:
        groups, counts = zip(*single_groups(cell, self.estimators[0]), strict=True)
        found = [self._method(group).run(group) for group in groups]
        return {name: _mean_of([each[name] for each in found], np.array(counts)) for name in found[0]}

    def needs_probes(self, cell: Cell) -> bool:
        group, _ = single_groups(cell, self.estimators[0])[0]
        return self._method(group).needs_probes(group)

    def _method(self, group: Cell) -> Part:
        continuous = isinstance(group.source.exact(self.sizes[0], self.growth), ContinuousStatistic)
        return (Quadrature if continuous else LongList)(self.sizes, self.estimators, self.growth)


def _mean_of(groups: Sequence[Summary], counts: Array) -> Summary:
    """A training set is defined, or finite, if every group's is. Given that, the groups are still independent."""
    sums = {name: np.concatenate([each.sums[name] for each in groups]) for name in groups[0].sums}
    undefined = _chance_of_any(sums["undefined"] / sums["all"], counts)
    if_defined = np.nan_to_num(sums["infinite"] / (sums["all"] - sums["undefined"]))
    combined = {
        "all": np.ones(1),
        "undefined": undefined,
        "infinite": (1 - undefined) * _chance_of_any(if_defined, counts),
        "any_infinite": np.where(undefined < 1, sums["any_infinite"].sum(), 0),
    }
    shares, moments = counts / counts.sum(), {}
    for name in groups[0].moments:
        parts = [each.moments[name] for each in groups]
        means = np.concatenate([part.mean for part in parts])
        exists = np.full(1, float(all(part.weight.item() > 0 for part in parts)))
        if name == "error":
            variance = shares @ np.concatenate([part.scatter / part.weight for part in parts])
            moments[name] = Moments(exists, np.sqrt(shares @ means**2)[None], variance[None])
        else:
            moments[name] = Moments(exists, (shares @ means)[None], np.zeros(1))
    return Summary(combined, moments)


def _chance_of_any(chances: Array, counts: Array) -> Array:
    return np.abs(np.expm1(counts @ np.log1p(-np.minimum(chances, 1))))[None]


class TwoGroups(Part):
    """This method scores the pick between two groups. It sorts each one's believed means, and lists no pairs."""

    def run(self, cell: Cell) -> Summaries:
        return {each.name: self._summarize(cell, each) for each in self.estimators}

    def _summarize(self, cell: Cell, estimator: Estimator) -> Summary:
        loss = cell.loss
        assert isinstance(loss, Selection)
        groups = [group for group, count in single_groups(cell, estimator) for _ in range(count)]
        true_merits = np.ravel([loss.merits(Oracle(group.source.truth)) for group in groups])
        better, worse = (self._merits(groups[place], estimator, loss) for place in np.argsort(-true_merits))
        missing = np.array([chances[np.isnan(merits)].sum() / chances.sum() for merits, chances in (better, worse)])
        undefined, cost = _chance_of_any(missing, np.ones(2)), loss.costs(cell.source.truth).max()
        wrong = np.full(1, _chance_ahead(_existing(*worse), _existing(*better)) if cost else 0.0)
        exists, none = (undefined < 1).astype(float), np.zeros(1)
        sums = {"all": np.ones(1), "undefined": undefined, "infinite": none, "any_infinite": none}
        return Summary(sums, {"loss": Moments(exists, cost * wrong, none), "error_rate": Moments(exists, wrong, none)})

    def _merits(self, group: Cell, estimator: Estimator, loss: Selection) -> tuple[Array, Array]:
        """Return the believed merit for each statistic of one group, or NaN if there is none, and its chance."""
        statistics, chances = list_statistics(group, self.sizes[0], "other")
        step, merits = max(BLOCK_NUMBERS // group.prior.cost, 1), []
        for first in range(0, len(chances), step):
            sets = Sets.of_statistics(take(statistics, slice(first, first + step)))
            belief = group.training(sets).belief(estimator)
            merits.append(np.where(belief.defined, loss.merits(belief), np.nan).ravel())
        return np.concatenate(merits), chances


def _existing(merits: Array, chances: Array) -> tuple[Array, Array]:
    """Return the merits that exist in rising order, with their chances given that they do."""
    order = np.argsort(merits)[: np.count_nonzero(~np.isnan(merits))]
    return merits[order], chances[order] / chances[order].sum()


def _chance_ahead(own: tuple[Array, Array], rival: tuple[Array, Array]) -> float:
    """Return the chance that a draw from `own` is above an independent one from `rival`. A tie counts half."""
    (values, chances), (rivals, rival_chances) = own, rival
    below, slack = np.append(0, rival_chances.cumsum()), TIE * np.abs(values)
    beaten, matched = np.searchsorted(rivals, values - slack), np.searchsorted(rivals, values + slack, "right")
    return float((chances * (below[beaten] + below[matched])).sum() / 2)
