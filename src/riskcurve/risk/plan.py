"""The fixed rule that picks each row's method from that row's settings alone."""

from collections import defaultdict

from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator
from riskcurve.risk.by_category import added_counts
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
from riskcurve.statistics import Continuum, Listing

AFFORDABLE = {"auto": 2e6, "exact": 6e7}  # statistics × the numbers in each × the work on each
SHORT_LIST = 4000
MOST_ROWS_DRAWN = 10**7  # for one training set
MOST_RAW_WORK = 10**11  # rows drawn for one size


def plan(cell: Cell) -> list[Part]:
    together: dict[tuple[type[Part], tuple[Estimator, ...]], list[int]] = defaultdict(list)
    parts: list[Part] = []
    for n in cell.sizes:
        shared, chosen = _shared_method(cell, n), defaultdict(list)
        for estimator in cell.estimators:
            chosen[_method(cell, estimator, n, shared), estimator.needs_samples].append(estimator)
        for (method, _), estimators in chosen.items():
            if method in (ShortLists, Quadrature):
                together[method, tuple(estimators)].append(n)
            else:
                parts.append(method([n], estimators))
    for part in parts:
        if isinstance(part, Simulation):
            _check_size(cell, part)
    return [method(sizes, estimators) for (method, estimators), sizes in together.items()] + parts


def _shared_method(cell: Cell, n: int) -> type[Part] | None:
    """The exact method that serves any estimator of the statistics. A list may yet be too long."""
    source = cell.source
    if not source.with_replacement and n in (0, source.pool_size):
        return OnlySet
    if cell.method == "monte_carlo":
        return None
    rows = _rows(cell, n)
    if rows is None or rows == 0:
        return None if rows is None else Quadrature
    if source.likelihood.width == 1 and rows * cell.prior.cost <= SHORT_LIST:
        return ShortLists
    return LongList if rows * numbers_per_set(cell) * cell.prior.cost <= AFFORDABLE[cell.method] else None


def _rows(cell: Cell, n: int) -> float | None:
    """The length of the list of statistics; 0 for a continuum."""
    key, memo = ("rows", n, cell.loss.growth), cell.source.memo
    if key not in memo:
        exact = cell.source.exact(n, cell.loss.growth)
        memo[key] = exact.rows if isinstance(exact, Listing) else 0 if isinstance(exact, Continuum) else None
    return memo[key]


def _method(cell: Cell, estimator: Estimator, n: int, shared: type[Part] | None) -> type[Part]:
    if shared is OnlySet or (shared and not estimator.needs_samples):
        return shared
    if cell.method != "monte_carlo" and added_counts(cell, estimator, n) is not None:
        return ByCategory
    if cell.method == "exact":
        raise InputError(
            f"method=exact: there is no exact risk within reach for {estimator.name} at n = {n:,} with this "
            "dataset and loss. Use method=auto, which simulates those rows, or smaller sample_sizes."
        )
    return Simulation


def _check_size(cell: Cell, part: Simulation) -> None:
    n = part.sizes[0]
    rows = n if part.raw else cell.source.rows_drawn(n)
    if rows > MOST_ROWS_DRAWN or rows * cell.replications > MOST_RAW_WORK:
        raise InputError(
            f"At n = {n:,} this run must draw raw samples, and the limits are {MOST_ROWS_DRAWN:,} rows each "
            f"and {MOST_RAW_WORK:,} in all. Lower sample_sizes or replications."
        )
