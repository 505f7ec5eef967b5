"""A simulation study as Morris, White and Crowther (2019) would have it: a table for each design, and the intervals."""

from collections.abc import Callable, Iterator
from functools import partial
from math import isfinite, isinf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import Row, Stored
from riskcurve.report import answer
from riskcurve.report.blocks import ESTIMATOR_COLOURS, GREY, Block, Chart, Grid, Lead, Line, LineChart
from riskcurve.report.coverage import format_coverage, format_nominal
from riskcurve.report.risk_charts import against_n
from riskcurve.types import Array
from riskcurve.wording import join_names, pick_evenly, with_error

MOST_DESIGNS, DESIGNS_OF_MANY, MOST_CURVES, MOST_SIZES, MOST_CHARTS = 12, 3, 8, 6, 6
MOST_PLACED = 2  # intervals for which the lead says where they cover least
FALSE_ALARMS = 0.05  # the share of reports that may call a right interval too short
SHARES = ("coverage", "power")
UNDEFINED = "none"
MISS_COLOUR = ESTIMATOR_COLOURS["mle"]

Measure = Callable[[Curve, int], tuple[float, float]]  # a value and its Monte Carlo error


class Shortfall(NamedTuple):
    """A shortfall gives the lowest coverage of an interval that covers too seldom, and where that is."""

    label: str
    coverage: str
    where: str


def _stored(column: str, curve: Curve, n: int) -> tuple[float, float]:
    """Return a column and its error. Where the risk's is unknown, so is that of any mean that wild draws move."""
    unknown = column not in SHARES and curve.is_doubtful(n) and curve.cell.facts.text("data") == "simulated"
    return curve.at(n, column), nan if unknown else curve.at(n, f"{column}_se")


def _bias(curve: Curve, n: int) -> tuple[float, float]:
    """Return the bias and its error. An exact bias of zero comes with some rounding, which is not shown."""
    bias, error = _stored("bias", curve, n)
    rounding = NEGLIGIBLE * sqrt(curve.at(n, "variance"))
    return 0.0 if abs(bias) < rounding < np.inf else bias, error


def _empirical_se(curve: Curve, n: int) -> tuple[float, float]:
    """Return the empirical standard error, with its own error by the delta method.

    It is the root mean square over components, as the model's is.
    """
    variance, error = (value / curve.cell.facts.number("components") for value in _stored("variance", curve, n))
    return sqrt(variance), error / (2 * sqrt(variance)) if 0 < variance < np.inf else error


MEASURES: dict[str, Measure] = {
    "bias": _bias,
    "empirical SE": _empirical_se,
    "model SE": partial(_stored, "model_se"),
    "coverage": partial(_stored, "coverage"),
    "width": partial(_stored, "width"),
    "power": partial(_stored, "power"),
}


def opening(stored: Stored) -> list[Block]:
    """Return the opening of a study of intervals, or of estimates from a user's own generator.

    A search for a target has intervals too, but asks another question.
    """
    if "plan" in stored.tables or not any(_is_study(cell.facts) for cell in stored.cells):
        return []
    designs = [each for each in find_comparisons(stored) if _is_study(each.facts)]
    shown = designs if len(designs) <= MOST_DESIGNS else pick_evenly(designs, DESIGNS_OF_MANY)
    found = [*_coverage(stored, designs), *(grid for design in shown for grid in _table(design))]
    if found and len(shown) < len(designs):
        found.append(f"These are {len(shown)} of the {len(designs):,} designs; results.csv has them all.")
    drawn = [
        (design, curve) for design in shown for curve in design.shown(MOST_CURVES) if curve.cell.places("intervals")
    ]
    return found + [chart for design, curve in pick_evenly(drawn, MOST_CHARTS) for chart in _intervals(design, curve)]


def _is_study(facts: Row) -> bool:
    return isfinite(facts.number("nominal_coverage")) or facts.number("own_generator") == 1


def _table(design: Comparison) -> Iterator[Grid]:
    sizes = pick_evenly(design.sizes, MOST_SIZES)
    points = [(curve, n) for n in sizes for curve in design.shown(MOST_CURVES) if n in curve.points]
    measures = {name: of for name, of in MEASURES.items() if any(not isnan(of(*point)[0]) for point in points)}
    if not measures:
        return
    header = ["estimator", "n", *measures]
    rows = [[curve.label, f"{n:,}", *(_shown(*of(curve, n)) for of in measures.values())] for curve, n in points]
    left_out = [curve.at(n, "p_undefined") for curve, n in points]
    if max(left_out) > NEGLIGIBLE:
        header.append("no estimate")
        rows = [[*row, f"{chance:.2g}"] for row, chance in zip(rows, left_out, strict=True)]
    yield Grid(_caption(design, rows), header, rows)


def _shown(value: float, error: float) -> str:
    if isinf(value):
        return UNDEFINED
    return with_error(value, error) + ("?" if isfinite(value) and isnan(error) else "")


def _caption(design: Comparison, rows: list[list[str]]) -> str:
    facts, texts = design.facts, [text for row in rows for text in row[2:]]
    parts = [f"Performance with {design.name}." if design.name else "Performance."]
    if isfinite(facts.number("nominal_coverage")):
        parts.append(f"Intervals aim at {format_nominal(facts.number('nominal_coverage'))}.")
    if any("±" in text for text in texts):
        parts.append(f"± is the Monte Carlo error of {facts.number('draws'):,.0f} replications.")
    if facts.text("data") in ("folds", "pool"):
        parts.append("Other test rows would give other values, which no ± here allows for.")
    if UNDEFINED in texts:
        parts.append(f"The entry {UNDEFINED} marks a mean that does not exist, as its tails are too heavy.")
    if any("?" in text for text in texts):
        parts.append("? marks a value whose error is unknown.")
    if facts.text("data") == "simulated" and facts.number("components") * facts.number("cases") > 1:
        parts.append("Bias is a norm; the rest are averaged over components.")
    if len(design.sizes) > MOST_SIZES or len(design.curves) > MOST_CURVES:
        parts.append("results.csv has more rows.")
    return " ".join(parts)


def _coverage(stored: Stored, designs: list[Comparison]) -> Iterator[Block]:
    """Yield the intervals that are shown to cover too seldom, and who wins.

    A file is left out, as its test rows leave the coverage in doubt.
    """
    designs = [each for each in designs if each.facts.text("data") == "simulated" and isfinite(_nominal(each))]
    points = [(each, curve, n) for each in designs for curve in each.curves for n in curve.points]
    points = [(each, curve, n) for each, curve, n in points if isfinite(curve.at(n, "coverage"))]
    if not points:
        return
    margin = -ndtri(FALSE_ALARMS / len(points))
    points.sort(key=lambda point: point[1].at(point[2], "coverage") - _nominal(point[0]))
    short: dict[str, Shortfall] = {}
    for design, curve, n in points:
        if curve.label not in short and _is_short(curve, n, _nominal(design), margin):
            where = f"at n = {n:,} with {design.name}" if design.name else f"at n = {n:,}"
            short[curve.label] = Shortfall(curve.label, format_coverage(curve.at(n, "coverage")), where)
    level = join_names(dict.fromkeys(format_nominal(_nominal(each)) for each in designs))
    if short:
        others = dict.fromkeys(curve.label for _, curve, _ in points if curve.label not in short)
        yield from _shortfalls(level, list(short.values()), list(others))
    else:
        yield Lead(f"No interval is shown to cover less often than the {level} that it aims at.")
    if len(short) <= MOST_PLACED:  # with more, the verdict on the risks waits for its own section
        yield from answer.leads(stored)[:2]
    yield from (chart for chart in against_n(points[0][0]).parts() if chart.name == "coverage")


def _shortfalls(level: str, short: list[Shortfall], others: list[str]) -> Iterator[Block]:
    """Yield the intervals that fall short. For more than a few, where they do so is said apart from the lead."""
    few = len(short) <= MOST_PLACED
    if few:
        lows = [f"{label} (down to {coverage}, {where})" for label, coverage, where in short]
    else:
        worst, *milder = short
        lows = [f"{worst.label} (down to {worst.coverage})", *(f"{each.label} ({each.coverage})" for each in milder)]
    rest = f"; no shortfall is shown for {join_names(others, 3)}" if others else ""
    yield Lead(f"Coverage falls short of {level} for {join_names(lows, MOST_CURVES)}{rest}.")
    if not few:
        yield f"Coverage is lowest {join_names((f'for {each.label} {each.where}' for each in short), MOST_CURVES)}."


def _nominal(design: Comparison) -> float:
    return design.facts.number("nominal_coverage")


def _is_short(curve: Curve, n: int, nominal: float, margin: float) -> bool:
    """Return whether the coverage is shown to fall short, by enough to show in a percentage with one decimal."""
    coverage, error = _stored("coverage", curve, n)
    return coverage + margin * error < nominal - 0.0005


def _intervals(design: Comparison, curve: Curve) -> Iterator[Chart]:
    rows = [row for row in curve.cell.rows("intervals") if row.text("estimator") == curve.estimator]
    columns = np.array([[row.number(name) for row in rows] for name in ("estimate", "lower", "upper", "truth")])
    columns = columns[:, np.isfinite(columns[1:]).all(axis=0)]
    if not columns.size:
        return
    one_truth = np.ptp(columns[3]) == 0
    columns = columns if one_truth else columns - columns[3]
    order = np.argsort(np.where(np.isnan(columns[0]), columns[1:3].mean(axis=0), columns[0]), kind="stable")
    estimate, lower, upper, truth = columns[:, order]
    place, missed = 1.0 + np.arange(len(order)), (lower > truth) | (upper < truth)
    centre = np.where(np.isnan(estimate), (lower + upper) / 2, estimate)
    lines = [
        _segments("covers", place[~missed], lower[~missed], upper[~missed], "#B0B0B0"),
        _segments("", place[missed], lower[missed], upper[missed], MISS_COLOUR),
        Line("estimate", place, estimate, GREY, kind="smooth", layer=2),
        Line("misses", place[missed], centre[missed], MISS_COLOUR, kind="dots"),
        Line("truth", [0, len(place) + 1], truth[[0, 0]], "#000000", kind="guide"),
    ]
    where = ", ".join(filter(None, [design.name, f"n = {rows[0].number('n'):,.0f}"]))
    yield LineChart(
        "intervals",
        f"Intervals of {curve.label}: {where}",
        f"Of the first {len(place)} intervals, those that miss the truth are circled: {missed.sum()} here.",
        "Training sets, in the order of their estimates",
        "Estimate and interval" if one_truth else "Estimate and interval, less the truth",
        [line for line in lines if np.isfinite(line.y).any()],
        may_log="",
    )


def _segments(label: str, x: Array, lower: Array, upper: Array, colour: str) -> Line:
    """Return upright strokes as one line, which NaN breaks between them."""
    ends = np.column_stack([lower, upper, np.full(len(x), np.nan)])
    return Line(label, x.repeat(3), ends.ravel(), colour, kind="smooth", layer=2)
