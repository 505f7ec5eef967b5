"""The fixed rule that picks each row's method from that row's settings alone."""

from collections import defaultdict
from math import sqrt

import numpy as np

from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Reads
from riskcurve.losses.selection import Selection
from riskcurve.risk.by_category import MOST_EXCLUDED, added_counts
from riskcurve.risk.by_group import ByGroup, TwoGroups, single_groups
from riskcurve.risk.cell import Cell
from riskcurve.risk.methods import (
    ByCategory,
    LongList,
    OnlySet,
    Part,
    Quadrature,
    ShortLists,
    Simulation,
    numbers_per_set,
)
from riskcurve.risk.stacking import can_stack
from riskcurve.statistics import ContinuousStatistic
from riskcurve.types import Growth

AFFORDABLE = {"auto": 2e6, "exact": 6e7}  # statistics × the numbers in each × the work on each
SHORT_LIST = 4000
STACKED_NUMBERS = 2**18  # held at once for a stack of priors
ROW_WORK, PART_WORK = 100, 1000  # what a row costs beside its statistics: in a shared part, and in one of its own
QUADRATURE_NODES = 1000  # about as many as one size takes
MOST_ROWS_DRAWN = 10**7  # for one training set
MOST_RAW_WORK = 10**11  # rows drawn for one size


def plan(cell: Cell) -> list[Part]:
    """Return the parts that make up all the rows of a cell. Rows that can share their training sets share a part."""
    by_name = {estimator.name: estimator for estimator in cell.estimators}
    together: dict[tuple[type[Part], Growth, tuple[str, ...]], list[int]] = defaultdict(list)
    parts: list[Part] = []
    for n in cell.sizes:
        chosen = defaultdict(list)
        for estimator in cell.estimators:
            chosen[_method(cell, estimator, n)].append(estimator)
        for (method, growth), estimators in chosen.items():
            if method in (ShortLists, Quadrature):
                together[method, growth, tuple(each.name for each in estimators)].append(n)
            else:
                parts.append(method([n], estimators, growth))
    for part in parts:
        if isinstance(part, Simulation):
            _check_size(cell, part)
    shared = [
        method(sizes, [by_name[name] for name in names], growth) for (method, growth, names), sizes in together.items()
    ]
    return shared + parts


def exact_work(cell: Cell, estimator: Estimator, n: int) -> float | None:
    """Return roughly the numbers that the exact row at n goes through, or None if that row is simulated."""
    method, growth = _method(cell, estimator, n)
    if method is Simulation:
        return None
    if method in (OnlySet, ByCategory):
        return PART_WORK + numbers_per_set(cell) * sqrt(n)
    groups = [group for group, _ in single_groups(cell, estimator)] or [cell]
    rows = sum((_rows(group, n, growth) or QUADRATURE_NODES) * numbers_per_set(group) for group in groups)
    return rows * cell.prior.cost + (ROW_WORK if method in (ShortLists, Quadrature) else PART_WORK * len(groups))


def room_for_priors(cell: Cell) -> int:
    """Return how many priors can be stacked in this cell, which is 1 unless all its rows come from short lists."""
    if not can_stack(cell.prior) or cell.folds or cell.least_cost or cell.source.queries:
        return 1
    parts = [(each, part) for each in cell.scored for part in plan(each)]
    if not all(isinstance(part, ShortLists) for _, part in parts):
        return 1
    listed = max(sum(_rows(each, n, part.growth) or 1 for n in part.sizes) for each, part in parts)
    outcomes = _rows(cell, 1, "other") or 1  # a loss may go through them for each statistic
    return max(int(STACKED_NUMBERS / (listed * outcomes)), 1)


def _method(cell: Cell, estimator: Estimator, n: int) -> tuple[type[Part], Growth]:
    source, growth = cell.source, cell.growth_for(estimator)
    if not source.with_replacement and n in (0, source.pool_size):
        return OnlySet, "other"
    if cell.method != "monte_carlo":
        if estimator.reads is not Reads.ROWS and (method := _over_statistics(cell, n, growth)):
            is_wasteful = method is LongList and _sums_over_many_categories(cell, estimator, n)
            return (ByCategory, "other") if is_wasteful else (method, growth)
        if method := _over_groups(cell, estimator, n, growth):
            return method, growth
        if added_counts(cell, estimator, n) is not None:
            return ByCategory, "other"
    if cell.method == "exact":
        raise InputError(
            f"method=exact: there is no exact risk within reach for {estimator.name} at n = {n:,} with this "
            "dataset and loss. Use method=auto, which simulates those rows, or smaller sample_sizes."
        )
    return Simulation, "other"


def _sums_over_many_categories(cell: Cell, estimator: Estimator, n: int) -> bool:
    """Return whether a sum over categories gives all that a list would. With so many, any list that fits misses one."""
    if added_counts(cell, estimator, n) is None:
        return False
    return int(np.count_nonzero(cell.source.truth.outcome.mean)) > max(n, MOST_EXCLUDED)


def _over_statistics(cell: Cell, n: int, growth: Growth) -> type[Part] | None:
    """Return the exact method that goes through the statistics, unless they are unknown or too many."""
    rows = _rows(cell, n, growth)
    if rows is None:
        return None
    if rows == 0:
        return Quadrature
    if cell.source.likelihood.width == 1 and rows * cell.prior.cost <= SHORT_LIST:
        return ShortLists
    return LongList if rows * numbers_per_set(cell) * cell.prior.cost <= AFFORDABLE[cell.method] else None


def _over_groups(cell: Cell, estimator: Estimator, n: int, growth: Growth) -> type[Part] | None:
    """Return the exact method that takes one group at a time, if every group has one."""
    methods = {_over_statistics(group, n, growth) for group, _ in single_groups(cell, estimator)}
    if not methods or None in methods:
        return None
    if not cell.loss.compares_groups:
        return ByGroup
    return TwoGroups if isinstance(cell.loss, Selection) and Quadrature not in methods else None


def _rows(cell: Cell, n: int, growth: Growth) -> float | None:
    """Return the length of the list of statistics; 0 for a continuous statistic, and None for an unknown one."""
    key, memo = ("rows", n, growth), cell.source.memo
    if key not in memo:
        exact = cell.source.exact(n, growth)
        if isinstance(exact, ContinuousStatistic):
            memo[key] = 0
        else:
            memo[key] = None if exact is None else exact.rows
    return memo[key]


def _check_size(cell: Cell, part: Simulation) -> None:
    n = part.sizes[0]
    one_by_one = any(each.runs_users_code and each.reads is Reads.ROWS for each in part.estimators)
    rows = max(n if one_by_one else 0, cell.source.rows_drawn(n, cell.keeps_rows))
    if rows > MOST_ROWS_DRAWN or rows * cell.replications > MOST_RAW_WORK:
        raise InputError(
            f"At n = {n:,} this run must draw raw samples, and the limits are {MOST_ROWS_DRAWN:,} rows each "
            f"and {MOST_RAW_WORK:,} in all. Lower sample_sizes or replications."
        )
