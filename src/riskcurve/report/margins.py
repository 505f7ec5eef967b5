"""By how much the leaders lead, where the curves cross, and what would settle a close call."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, exp, hypot, inf, isfinite, log

import numpy as np
from scipy.special import ndtri

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve, measure_gaps
from riskcurve.ranking.standings import find_contests
from riskcurve.ranking.stored import group_by
from riskcurve.wording import at_sizes, join_names, number, percent


def remarks(comparison: Comparison) -> list[str]:
    """Return the margins, the crossings, and what would settle the close calls."""
    if comparison.no_verdict or len(comparison.curves) == 1:
        return []
    winners = {n: found.best[0] for n, found in comparison.standings.items() if found.best}
    parts = (_margins(comparison), _crossings(comparison, winners), _data_needed(comparison), _unsettled(comparison))
    return [sentence for part in parts for sentence in part]


def _ahead_of_reference(comparison: Comparison) -> dict[int, Curve]:
    reference = comparison.reference
    behind = [n for n, found in comparison.standings.items() if reference in found.behind]
    return {n: comparison.ranked(n)[0] for n in behind if reference and isfinite(reference.at(n))}


def _margins(comparison: Comparison) -> Iterator[str]:
    reference, ahead = comparison.reference, _ahead_of_reference(comparison)
    for curve, sizes in list(group_by(ahead, ahead.__getitem__).items())[:3]:
        assert reference
        ends = dict.fromkeys([sizes[0], sizes[-1]])
        margins = join_names(f"{_margin(curve, reference, n)} at n = {n:,}" for n in ends)
        yield f"The risk of {curve.phrase} is below that of {reference.phrase} by {margins}."
    led = [n for n, found in comparison.standings.items() if found.best == [reference]]
    for n in led[:1]:
        for second in comparison.standings[n].behind[:1]:
            if reference and isfinite(second.at(n)):
                margin = _margin(reference, second, n)
                yield f"At n = {n:,}, {reference.phrase} is ahead of {second.phrase} by {margin}."


def _margin(better: Curve, worse: Curve, n: int) -> str:
    difference = worse.at(n) - better.at(n)
    return percent(difference / worse.at(n)) if better.at(n) >= 0 else number(difference, 2)


def _crossings(comparison: Comparison, winners: dict[int, Curve]) -> Iterator[str]:
    crossings = [
        f"{second.phrase} passes {first.phrase} between n = {before:,} and {after:,}"
        for (before, first), (after, second) in pairwise(winners.items())
        if second in comparison.standings[before].behind and first in comparison.standings[after].behind
    ]
    if crossings:
        yield f"Curves cross: {'; '.join(crossings[:4])}."


def _data_needed(comparison: Comparison) -> Iterator[str]:
    """Yield the size at which the reference matches the leader.

    It is the stored size where the curve is exact, and is otherwise interpolated on logarithmic axes.
    """
    reference, ahead = comparison.reference, {n: c for n, c in _ahead_of_reference(comparison).items() if n}
    sizes = [n for n in ahead if n < comparison.sizes[-1]]
    if not reference or not sizes:
        return
    for n in sizes:
        if size := _exact_match(reference, ahead[n], n):
            if size > n:
                amount = f"n = {size:,}, {percent(size / n - 1)} more data,"
                yield f"{reference.label} needs {amount} to match what {ahead[n].label} does with {n:,}."
            return
    n = sizes[(len(sizes) - 1) // 2]
    target, floor = ahead[n].at(n), ahead[n].at(n, "floor")
    floor = floor if floor < target else min(0, 2 * target) - 1e-300
    aim = f"what {ahead[n].label} does with {n:,}"
    for before, after in pairwise(size for size in comparison.sizes if size >= n):
        high, low = reference.at(before), reference.at(after)
        if floor < low <= target < high and isfinite(high):
            share = log((high - floor) / (target - floor)) / log((high - floor) / (low - floor))
            needed = before * exp(share * log(after / before))
            amount = f"about n = {ceil(needed - 1e-6):,}, {percent(needed / n - 1)} more data,"
            if needed >= n + 0.5:
                yield f"{reference.label} needs {amount} to match {aim}."
            return
    last = comparison.sizes[-1]
    gap = reference.at(last) - target
    if gap == inf or gap > 2 * hypot(reference.error(last), ahead[n].error(n)):
        yield f"Even with n = {last:,}, {reference.label} does not match {aim}."


def _exact_match(reference: Curve, leader: Curve, n: int) -> int | None:
    """Return the size that the reference needs to match the leader at n, if a search for just that is stored."""
    cell = reference.cell if reference.choices else leader.cell
    for row in cell.rows("matches"):
        if (row.text("estimator"), row.number("n"), row.number("risk")) == (reference.estimator, n, leader.at(n)):
            return int(row.number("needed"))
    return None


def _unsettled(comparison: Comparison) -> Iterator[str]:
    """Yield what would settle the close calls, if the gaps stay as they are: more replications, or more rows."""
    factors: dict[int, float] = {}
    limited = []
    level = find_contests(comparison.cells[0].stored).level
    for n, (_, close, _) in comparison.standings.items():
        if len(close) < 2:
            continue
        found = measure_gaps(close, [close[0]] * len(close), n)
        undecided = (found.value > 0) & ~found.are_shown(level)
        value, simulation, data = (part[undecided] for part in (found.value, found.simulation_error, found.data_error))
        room = (value / ndtri(level)) ** 2 - data**2
        if undecided.any() and np.all(value + 2 * simulation < -ndtri(level) * data):
            limited.append(n)
        elif np.any(simulation > 0) and np.all(room > 0):
            factors[n] = max(float(np.max(simulation**2 / room)), 1)
    if factors:
        # The quarter more is for the t quantile, which is above the normal one.
        needed = number(float(f"{1.25 * max(factors.values()) * comparison.facts.number('draws'):.2g}"), 2)
        where = at_sizes(list(factors), comparison.sizes)
        yield f"The lead {where} is within the simulation's error; about {needed} replications would settle it."
    if limited:
        yield (
            f"The lead {at_sizes(limited, comparison.sizes)} is within the error that comes from the rows at hand; "
            "more rows would settle it, more replications would not."
        )
