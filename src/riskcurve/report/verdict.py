"""Who wins where, and by how much, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, exp, isfinite, isnan, log

import numpy as np
from scipy.special import ndtri

from riskcurve.ranking.comparison import Comparison, Curve, gaps
from riskcurve.ranking.standings import contests
from riskcurve.ranking.stored import grouped
from riskcurve.report.coverage import with_coverage
from riskcurve.report.settings import said_once
from riskcurve.wording import at_sizes, display_name, join_names, number, percent, upper_first, with_error

MOST_CLAUSES, MOST_NAMES = 6, 8


def headline(comparison: Comparison) -> str:
    """The standings at every size, in a sentence or two."""
    if comparison.no_verdict:
        return f"No verdict. {comparison.no_verdict}"
    if len(comparison.curves) == 1:
        (curve,), ends = comparison.curves, dict.fromkeys([comparison.sizes[0], comparison.sizes[-1]])
        risks = join_names(_risk_at(curve, n) for n in ends)
        return f"The risk of {curve.phrase} is {risks}{with_coverage((curve, n) for n in ends)}."
    results = grouped(comparison.sizes, lambda n: _result(comparison, n))
    clauses = [
        f"{result} {at_sizes(sizes, comparison.sizes)}{_coverage_of_leaders(comparison, sizes)}"
        for result, sizes in results.items()
    ]
    text = "; ".join(clauses[:MOST_CLAUSES]) + ("; and so on." if clauses[MOST_CLAUSES:] else ".")
    if text.split()[0].rstrip(",") not in {curve.estimator for curve in comparison.curves}:
        text = upper_first(text)  # but a user's function keeps its spelling
    return " ".join([text, *_inputs_do_not_help(comparison), *_own_sizes(comparison)])


def _own_sizes(comparison: Comparison) -> Iterator[str]:
    if isfinite(n := comparison.facts.number("as_in_file")):
        yield f"Here n = {n:,.0f} stands for the sizes that the groups have in the file."


def named(curves: Sequence[Curve]) -> str:
    """Return the names of some curves. Of many, each estimator is named once, before its settings."""
    if len(curves) <= 2:
        return join_names(curve.phrase for curve in curves)
    names = []
    for same in grouped(curves, lambda curve: curve.estimator).values():
        variants = [curve.variant for curve in same]
        if len(variants) > MOST_NAMES:
            variants = [f"{len(variants):,} settings, led by {variants[0]}"]
        names.append(f"{display_name(same[0].estimator)} ({said_once(variants)})" if same[1:] else same[0].phrase)
    return join_names(names, len(names))


def risk(curve: Curve, n: int) -> str:
    """Return a risk with its whole error, or with a warning where that is unknown."""
    text = with_error(curve.at(n), curve.error(n))
    return f"{text} (doubtful)" if curve.is_doubtful(n) else text


def _coverage_of_leaders(comparison: Comparison, sizes: list[int]) -> str:
    standings = ((n, comparison.standings[n]) for n in sizes)
    return with_coverage((curve, n) for n, (best, close, _) in standings for curve in best or close)


def _risk_at(curve: Curve, n: int) -> str:
    text = f"{with_error(curve.at(n), curve.error(n))} at n = {n:,}"
    return f"{text} (doubtful)" if curve.is_doubtful(n) else text


def _result(comparison: Comparison, n: int) -> str:
    best, close, behind = comparison.standings[n]
    front = best or close
    if not front:
        return (
            "no estimator can be ranked" if any(not isnan(c.at(n)) for c in comparison.curves) else "no estimate exists"
        )
    if not isfinite(front[0].at(n)):
        partial = any(isfinite(curve.at(n)) for curve in comparison.curves)
        return "no estimator that can be ranked has a finite risk" if partial else "no estimator has a finite risk"
    names = named(front if front[MOST_NAMES:] else sorted(front, key=comparison.curves.index))
    lower = [curve for curve in comparison.curves if curve.standing(n) == "unranked" and curve.at(n) < front[0].at(n)]
    among = " of those that can be ranked" if lower else ""
    if best:
        return f"{names} {'tie for' if best[1:] else 'has'} the lowest risk{among}"
    if behind and min(curve.at(n) for curve in behind) < close[-1].at(n):  # a noisy rival is not a leader
        return f"{close[0].phrase} is ahead of {named(behind)}, but not clearly of {named(close[1:])}"
    if behind:
        return f"{names} lead{' those that can be ranked' if lower else ''}, but are too close to call"
    if len(close) == 1 and lower:
        return f"{names} cannot be ranked against the lower {'risks' if lower[1:] else 'risk'} of {named(lower)}"
    if len(close) == 1:
        return f"no rival can be ranked against {names}"
    return f"{names} tie" if gaps(close[-1:], close[:1], n).value == 0 else f"{names} are too close to call"


def _inputs_do_not_help(comparison: Comparison) -> Iterator[str]:
    sizes = [
        n
        for n, (best, close, _) in comparison.standings.items()
        if any(curve.estimator == "no_inputs" for curve in best + close)
    ]
    if sizes:
        yield f"{upper_first(at_sizes(sizes, comparison.sizes))}, no estimator is shown to beat ignoring the inputs."


def details(comparison: Comparison) -> list[str]:
    """The margins, the crossings, and what would settle the close calls."""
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
    for curve, sizes in list(grouped(ahead, ahead.__getitem__).items())[:3]:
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
    """The stored size where the curve is exact; otherwise the reference's curve, interpolated on logarithmic axes."""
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
    if reference.at(comparison.sizes[-1]) > target:
        yield f"Even with n = {comparison.sizes[-1]:,}, {reference.label} does not match {aim}."


def _exact_match(reference: Curve, leader: Curve, n: int) -> int | None:
    """Return the size that the reference needs to match the leader at n, if a search for just that is stored."""
    cell = reference.cell if reference.choices else leader.cell
    for row in cell.rows("matches"):
        if (row.text("estimator"), row.number("n"), row.number("risk")) == (reference.estimator, n, leader.at(n)):
            return int(row.number("needed"))
    return None


def _unsettled(comparison: Comparison) -> Iterator[str]:
    """The replications at which the simulation's error would be small enough, if the gaps stay as they are."""
    factors: dict[int, float] = {}
    limited = []
    level = contests(comparison.cells[0].stored).level
    for n, (_, close, _) in comparison.standings.items():
        if len(close) < 2:
            continue
        found = gaps(close, [close[0]] * len(close), n)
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
