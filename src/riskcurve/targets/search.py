"""The smallest size for which an estimator meets a target from there to twice that size."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, exp, floor, hypot, inf, isfinite, log, sqrt

import numpy as np

from riskcurve.estimators.base import Estimator
from riskcurve.losses.selection import Selection
from riskcurve.risk.cell import Cell
from riskcurve.sampling.file_groups import PosteriorGroups
from riskcurve.sampling.plausible import steps_along_mean
from riskcurve.targets import reasons
from riskcurve.targets.curve import SearchCurve, pool_limit
from riskcurve.targets.exact import last_miss
from riskcurve.targets.pilot import noise_limits, pilot_truths
from riskcurve.targets.simulated import confirm_size, simulated_size
from riskcurve.targets.target import SearchResult, SizeEstimate, Target

DOUBLINGS = [2**power - 2 for power in range(2, 25)]  # the sizes that a search tries while it finds only misses
LOOK_AHEAD = 2000  # a search that gets this far asks whether any size will do
BATCHED_WORK = 1000  # exact rows as cheap as this are worked out together, before they are asked for
MOST_WORK_TO_MATCH = 10**5


def search(cell: Cell, target: Target, estimator: Estimator) -> SearchResult:
    """Return the size that the estimator needs. It follows from the cell and its seed alone."""
    source, limit = cell.source, pool_limit(cell.source)
    own, others = _cells_of_truths(cell)
    if reasons.groups_are_alike(own):
        return SearchResult(None, reason=reasons.NO_DIFFERENCE)
    curve, doubling = SearchCurve(own, target, estimator), {}
    if limit:
        half, whole = curve.draw([max(limit // 2, 1)], curve.replications(limit))[0], curve.at([limit])[0]
        doubling = {column: (half[column], whole[column]) for column in curve.wanted}
    size = _find_size(curve)
    if isinstance(size, str):
        return SearchResult(None, reason=size, last_doubling=doubling, tried=curve.tried())
    needed = [_size_needed(other, target, estimator) for other in others]
    size = _widen(size, [*needed, *_interpolate_worst(cell, size.n, needed)])
    replications = 0
    if curve.exact_work(size.n) is None:
        size, replications = confirm_size(curve, size)
    more = None if source.pool_size is None else max(size.n - source.pool_size, 0)
    upper = inf if source.no_verdict else size.upper  # such a file puts no bound on the truth
    return SearchResult(size.n, float(size.lower), float(upper), more, "", replications, doubling, curve.tried())


def size_to_match(cell: Cell, estimator: Estimator, risk: float) -> int | None:
    """Return the size from which the estimator's risk is at most this one, if that is exact and cheap to find."""
    if not isfinite(risk) or pool_limit(cell.source):
        return None
    size = _find_size(SearchCurve(cell, Target(risk=risk), estimator), MOST_WORK_TO_MATCH)
    return None if isinstance(size, str) else size.n


def _find_size(curve: SearchCurve, most_exact_work: float | None = None) -> SizeEstimate | str:
    """Return the size needed under one truth, or why there is none. With `most_exact_work`, no size is simulated.

    A miss anywhere from n to 2n rules out every size up to that miss, so the search goes on from just past it.
    """
    curve.at(n for n in DOUBLINGS[:10] if n < curve.largest and (curve.exact_work(n) or inf) <= BATCHED_WORK)
    n, looked_ahead = 1, False
    while True:
        top = min(2 * n, curve.largest)
        work = curve.exact_work(top)
        if most_exact_work and (work or inf) > most_exact_work:
            return "the exact curve ends before it meets the target"
        (row,) = curve.at([top])
        miss: int | None = top
        if curve.missed(row):
            if reason := reasons.below_the_floor(curve, row):
                return reason
        elif work is not None and not pool_limit(curve.cell.source):
            if (miss := last_miss(curve, n, top)) is None:
                return SizeEstimate(n, n, n)
        elif size := _look_closer(curve, n, top):
            return reasons.too_close_to_tell(curve, size) or size
        assert miss is not None
        if miss == curve.largest:
            return reasons.never_met(curve, row)
        if miss > LOOK_AHEAD:
            if reason := reasons.above_the_level(curve, curve.at([miss])[0]):
                return reason
            if not looked_ahead and (reason := _look_ahead(curve, miss)):
                return reason
            looked_ahead = True
        n = miss + 1


def _look_closer(curve: SearchCurve, low: int, top: int) -> SizeEstimate | None:
    """Take a closer look where a quick simulation at `top` met the target, unless the next one shows that as luck."""
    (further,) = curve.at([min(2 * top + 2, curve.largest)])
    if curve.missed(further, 2):
        return None
    size = simulated_size(curve, round(sqrt(low * top)))
    if size is None and top == curve.largest and pool_limit(curve.cell.source):
        return SizeEstimate(top, low, inf)  # the whole pool meets the target, though the smooth curve just fails to
    return size


def _look_ahead(curve: SearchCurve, n: int) -> str:
    """Return why the target is never met, if the largest size is about as cheap to simulate as n, and misses it."""
    if pool_limit(curve.cell.source) or curve.work(curve.largest) > 10 * curve.work(n):
        return ""
    row = curve.far_off()
    return reasons.never_met(curve, row) if curve.missed(row, reasons.CLEAR) else ""


def _cells_of_truths(cell: Cell) -> tuple[Cell, Sequence[Cell | None]]:
    """Return the cell whose truth gives n, and those that give its range. None is a truth that no size would do for."""
    source = cell.source
    if not isinstance(source, PosteriorGroups):
        return cell, cell.other_truths
    if not isinstance(cell.loss, Selection):
        return cell, cell.other_truths or [replace(cell, source=end) for end in noise_limits(source)]
    pilot = pilot_truths(source)
    ends = [None if end is None else replace(cell, source=end) for end in (pilot.widest, pilot.narrowest)]
    return replace(cell, source=pilot.estimated), ends


def _size_needed(cell: Cell | None, target: Target, estimator: Estimator) -> float:
    if cell is None or isinstance(size := _find_size(SearchCurve(cell, target, estimator)), str):
        return inf
    return size.n


def _interpolate_worst(cell: Cell, n: int, needed: Sequence[float]) -> list[float]:
    """Return the top of a curve through the sizes that the means need. The worst may lie between them, as ½ does."""
    steps = steps_along_mean(cell.source.likelihood)
    if not needed or isinstance(cell.source, PosteriorGroups) or inf in needed:
        return []
    through = np.polyfit([0, *steps], [n, *needed[: len(steps)]], len(steps))
    return [round(np.polyval(through, np.linspace(-1, 1, 201)).max())]


def _widen(size: SizeEstimate, needed: Sequence[float]) -> SizeEstimate:
    """Return the size with the doubt about the truth added to that of the simulation, in squares on a log scale."""
    n, sizes = size.n, [size.n, *needed]
    below, above = hypot(log(n / size.lower), log(n / min(sizes))), hypot(log(size.upper / n), log(max(sizes) / n))
    return SizeEstimate(
        n, max(floor(n / exp(below) + 1e-6), 1), ceil(n * exp(above) - 1e-6) if isfinite(above) else inf
    )
