"""Who wins where, and by how much, in sentences."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, exp, isfinite, log

from riskcurve.ranking.comparison import Comparison, Curve, gap
from riskcurve.ranking.stored import grouped
from riskcurve.wording import at_sizes, joined, number, percent, upper_first

MOST_CLAUSES = 6
ASIDE = "with infinite losses left out, "


def headline(comparison: Comparison) -> str:
    if comparison.no_verdict:
        return f"No verdict. {comparison.no_verdict}"
    if len(comparison.curves) == 1:
        (curve,), ends = comparison.curves, dict.fromkeys([comparison.sizes[0], comparison.sizes[-1]])
        return f"The risk of {curve.label} is {joined(f'{number(curve.at(n))} at n = {n:,}' for n in ends)}."
    results = grouped(comparison.sizes, lambda n: _result(comparison, n))
    clauses = [f"{result} {at_sizes(sizes, comparison.sizes)}" for result, sizes in results.items()]
    text = "; ".join(clauses[:MOST_CLAUSES]).replace(f"; {ASIDE}", "; likewise ", -1 if ASIDE in clauses[0] else 0)
    return upper_first(text) + ("; and so on." if clauses[MOST_CLAUSES:] else ".")


def _result(comparison: Comparison, n: int) -> str:
    leaders, close, behind = comparison.standings[n]
    front = leaders + close
    names = joined((curve.label for curve in (front if front[3:] else sorted(front, key=comparison.curves.index))), 3)
    if not leaders:
        return "no estimator has a finite risk" if comparison.ranked(n) else "no estimate exists"
    aside = ASIDE * (not isfinite(leaders[0].at(n)))
    if close:
        return f"{aside}{names} {'lead, but are' if behind else 'are'} too close to call"
    if len(leaders) > 1:
        return f"{aside}{names} tie" + " for the lowest risk" * bool(behind)
    return aside + (f"{names} has the lowest risk" if behind else f"only {names} can be ranked")


def details(comparison: Comparison) -> list[str]:
    if comparison.no_verdict or len(comparison.curves) == 1:
        return []
    winners = {n: found.leaders[0] for n, found in comparison.standings.items() if found.behind and not found.close}
    parts = (_margins(comparison), _crossings(comparison, winners), _data_needed(comparison), _unsettled(comparison))
    return [sentence for part in parts for sentence in part]


def _ahead_of_reference(comparison: Comparison) -> dict[int, Curve]:
    reference = comparison.reference
    behind = {n: found for n, found in comparison.standings.items() if reference in found.behind}
    return {n: found.leaders[0] for n, found in behind.items() if reference and isfinite(reference.at(n))}


def _margins(comparison: Comparison) -> Iterator[str]:
    reference, ahead = comparison.reference, _ahead_of_reference(comparison)
    for curve, sizes in list(grouped(ahead, ahead.__getitem__).items())[:3]:
        assert reference
        ends = dict.fromkeys([sizes[0], sizes[-1]])
        margins = joined(f"{_margin(curve, reference, n)} at n = {n:,}" for n in ends)
        yield f"The risk of {curve.label} is below that of {reference.label} by {margins}."
    led = [n for n, found in comparison.standings.items() if found.leaders == [reference] and not found.close]
    for n in led[:1]:
        for second in comparison.standings[n].behind[:1]:
            if reference and isfinite(second.at(n)):
                yield f"At n = {n:,}, {reference.label} is ahead of {second.label} by {_margin(reference, second, n)}."


def _margin(better: Curve, worse: Curve, n: int) -> str:
    difference = worse.at(n) - better.at(n)
    return percent(difference / worse.at(n)) if better.at(n) >= 0 else number(difference, 2)


def _crossings(comparison: Comparison, winners: dict[int, Curve]) -> Iterator[str]:
    crossings = [
        f"{second.label} passes {first.label} between n = {before:,} and {after:,}"
        for (before, first), (after, second) in pairwise(winners.items())
        if second in comparison.standings[before].behind and first in comparison.standings[after].behind
    ]
    if crossings:
        yield f"Curves cross: {'; '.join(crossings[:4])}."


def _data_needed(comparison: Comparison) -> Iterator[str]:
    """By interpolating the reference's curve on logarithmic axes."""
    reference, ahead = comparison.reference, {n: c for n, c in _ahead_of_reference(comparison).items() if n}
    sizes = [n for n in ahead if n < comparison.sizes[-1]]
    if not reference or not sizes:
        return
    n = sizes[(len(sizes) - 1) // 2]
    target, floor = ahead[n].at(n), ahead[n].at(n, "floor")
    floor = floor if floor < target else min(0, 2 * target) - 1e-300
    aim = f"what {ahead[n].label} does with {n:,}"
    for before, after in pairwise(size for size in comparison.sizes if size >= n):
        high, low = reference.at(before), reference.at(after)
        if floor < low <= target < high and isfinite(high):
            share = log((high - floor) / (target - floor)) / log((high - floor) / (low - floor))
            needed = ceil(before * exp(share * log(after / before)) - 1e-6)
            amount = f"about n = {needed:,}, {percent(needed / n - 1)} more data,"
            yield f"{reference.label} needs {amount} to match {aim}."
            return
    if reference.at(comparison.sizes[-1]) > target:
        yield f"Even with n = {comparison.sizes[-1]:,}, {reference.label} does not match {aim}."


def _unsettled(comparison: Comparison) -> Iterator[str]:
    """The replications at which the simulation's error would be small enough, if the gaps stay as they are."""
    factors: dict[int, float] = {}
    limited = []
    for n, (leaders, close, _) in comparison.standings.items():
        for found in (gap(curve, leaders[0], n) for curve in close[:1]):
            room = (found.value / 2) ** 2 - found.test_error**2
            if room <= 0:
                limited.append(n)
            elif isfinite(found.simulation_error):
                factors[n] = found.simulation_error**2 / room
    if factors:
        needed = number(float(f"{1.05 * max(factors.values()) * comparison.facts.number('draws'):.2g}"), 2)
        where = at_sizes(list(factors), comparison.sizes)
        yield f"The lead {where} is within two paired standard errors; about {needed} replications would settle it."
    if limited:
        where = at_sizes(limited, comparison.sizes)
        yield (
            f"The lead {where} is within the error of the test rows; more of those would settle it, "
            "more replications would not."
        )
