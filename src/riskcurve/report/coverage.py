"""The coverage that goes with any claim about an interval's risk."""

from collections.abc import Iterable
from math import isfinite

from riskcurve.ranking.curve import Curve


def format_coverage(value: float) -> str:
    """Return a coverage as a percentage, with the decimal that tells 94.6% from 95%."""
    return f"{100 * value:.1f}%"


def format_nominal(nominal: float) -> str:
    """Return the level that an interval aims at, as it was typed."""
    return f"{100 * nominal:g}%"


def with_coverage(points: Iterable[tuple[Curve, int]]) -> str:
    """Return a clause with the range of the coverage of these results. It is empty if they are not of intervals."""
    known = [(curve, value) for curve, n in points if isfinite(value := curve.at(n, "coverage"))]
    if not known:
        return ""
    values, nominal = [value for _, value in known], known[0][0].cell.facts.number("nominal_coverage")
    span = " to ".join(dict.fromkeys([format_coverage(min(values)), format_coverage(max(values))]))
    return (
        f", with coverage {span} for a nominal {format_nominal(nominal)}"
        if isfinite(nominal)
        else f", with coverage {span}"
    )
