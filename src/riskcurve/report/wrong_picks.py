"""The chance of picking a worse group than the best, against the size of the test."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Block, Chart, Lead, Line, LineChart, colour_of
from riskcurve.report.group_fits import GroupFit
from riskcurve.report.panels import MOST_LINES, band, look
from riskcurve.report.settings import prefixed
from riskcurve.wording import join_names, percent, pick_evenly, with_error

MOST_COMPARISONS, MOST_SIZES = 6, 4


def opening(stored: Stored) -> Iterator[Block]:
    """Yield the chance of a wrong pick for simulated groups under `loss=selection`, and a chart of the first."""
    found = [each for each in find_comparisons(stored) if _picks(each)] if "grouping" in stored.tables else []
    for comparison in pick_evenly(found, MOST_COMPARISONS):
        yield Lead(prefixed(comparison.name, _sentence(comparison)))
    for comparison in found[:1]:
        curves, sizes = comparison.shown(MOST_LINES), comparison.sizes
        lines = []
        for curve in curves:
            chance, error = (100 * curve.over(sizes, column) for column in ("error_rate", "error_rate_se"))
            lines.append(Line(curve.label, sizes, chance, band=band(chance, error), **look(curve, curves)))
        yield _chart(lines, "Each estimator picks the group that it believes to be the best. Ties share.")


def _picks(comparison: Comparison) -> bool:
    return any(row.number("selects") == 1 for row in comparison.cells[0].rows("grouping"))


def _sentence(comparison: Comparison) -> str:
    curve = [*comparison.ranked(comparison.sizes[-1]), *comparison.curves][0]
    sizes = [n for n in curve.points if isfinite(curve.at(n, "error_rate"))]
    if not sizes:
        return f"{curve.label} makes no pick at these sizes."
    first, *rest = pick_evenly(sorted(sizes), MOST_SIZES)
    chances = [f"{_chance(curve, first)} with {first:,} in each group"]
    chances += [f"{_chance(curve, n)} with {n:,}" for n in rest]
    return f"Picking by {curve.phrase}, the chance of a wrong pick is {join_names(chances)}."


def _chance(curve: Curve, n: int) -> str:
    """Return the chance of a wrong pick, with its standard error where it is simulated."""
    chance, error = curve.at(n, "error_rate"), curve.at(n, "error_rate_se")
    return f"{with_error(100 * chance, 100 * error)}%" if error > 0 else percent(chance)


def beside_decision(fit: GroupFit) -> Iterator[Chart]:
    """Yield the chart for a new test of a file's groups."""
    if fit.cell.places("wrong_picks"):
        n, chance, error = (fit.column(name, "wrong_picks") for name in ("n", "error_rate", "error_rate_se"))
        line = Line(
            "picking the best raw value", n, 100 * chance, colour_of("mle"), band=band(100 * chance, 100 * error)
        )
        yield _chart([line], "For a new test of these groups, over the true values that the file leaves plausible.")


def _chart(lines: list[Line], caption: str) -> Chart:
    highest = max(np.nan_to_num(np.asarray(line.y)).max() for line in lines)
    labels, span = ("Size of each group, n", "Chance of a wrong pick (%)"), (0, 1.15 * highest or 1)
    return LineChart("wrong_pick", "A wrong pick against the size of the test", caption, *labels, lines, "x", span)
