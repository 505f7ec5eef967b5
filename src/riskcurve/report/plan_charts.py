"""The figures of a plan: where each curve meets the target, and the size needed across a sweep."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

import numpy as np

from riskcurve.errors import format_swept
from riskcurve.ranking.stored import group_by
from riskcurve.report.blocks import Chart, Line, LineChart
from riskcurve.report.needs import Need
from riskcurve.report.panels import MOST_LINES, band, look
from riskcurve.report.settings import suffixed
from riskcurve.wording import pick_evenly, upper_first

MOST_PANELS = 3
WINDOW = 8  # a curve is drawn from so many times below the smallest answer to as far above the largest


def charts(found: Sequence[Need]) -> Iterator[Chart]:
    """Yield the size needed along each swept number, and then the curves of the setting that needs the most."""
    for key in found[0].conditions:
        values = {need.conditions[key] for need in found}
        if len(values) > 1 and not any(isinstance(value, str) for value in values):
            panels = group_by(found, partial(_others, key=key))
            yield from (_along(same, key) for same in pick_evenly(list(panels.values()), MOST_PANELS))
    settings = group_by(found, lambda need: need.setting).values()
    hardest = max(settings, key=lambda same: min((need.size for need in same if need.size < inf), default=0))
    yield from (_meeting(pick_evenly(hardest, MOST_LINES), column) for column in hardest[0].goals)


def _others(need: Need, key: str) -> str:
    return format_swept({other: value for other, value in need.conditions.items() if other != key})


def _along(found: Sequence[Need], key: str) -> Chart:
    lines, curves = [], [need.curve for need in found]
    for same in pick_evenly(list(group_by(found, lambda need: need.label).values()), MOST_LINES):
        x = np.array([need.conditions[key] for need in same], float)
        columns = np.array([[need.row.number(name) for name in ("n", "n_lower", "n_upper")] for need in same], float)
        n, lower, upper = columns[np.argsort(x)].T
        span = (lower, upper) if np.any(lower < upper) else None
        lines.append(Line(same[0].label, np.sort(x), n, band=span, **look(same[0].curve, curves)))
    caption = "The smallest size from which the target is met. A point is missing where there is none."
    if any(line.band is not None for line in lines):
        caption += " Bands are 95% ranges."
    title = suffixed("Observations needed", _others(found[0], key))
    return LineChart("size_needed", title, caption, key, _size_label(found[0]), lines, "y")


def _meeting(same: Sequence[Need], column: str) -> Chart:
    answers, curves = [need.size for need in same if need.size < inf], [need.curve for need in same]
    low, high = (min(answers) / WINDOW, max(answers) * WINDOW) if answers else (0, inf)
    lines, marks, goal, ends = [], [], same[0].goals[column], []
    for need in same:
        points = need.points
        sizes, looks = sorted(n for n in points if low <= n <= high), look(need.curve, curves)
        if answers and need.size == inf and len(sizes) < 2:
            continue
        y, error = (np.array([points[n].number(name) for n in sizes], float) for name in (column, f"{column}_se"))
        label = f"{need.label}: n = {need.size:,.0f}" if need.size < inf else need.label
        lines.append(Line(label, sizes, y, kind="smooth", band=band(y, error), **looks))
        ends += sizes
        if need.size < inf:
            marks.append(Line("", [need.size], [goal], looks["colour"], kind="discs"))
    level = Line(f"target {goal:g}", [min(ends), max(ends)], [goal, goal], kind="guide")
    title = suffixed("Where the target is met" if marks else "The target", same[0].setting)
    axis = same[0].cell.facts.text("axis") if column == "risk" else upper_first(column.replace("_", " "))
    caption = "A disc marks the smallest size from which the target is met up to twice that size."
    if same[0].from_pilot:
        caption += " The file's estimates stand for the truth."
    if not marks:
        caption = "No size was found to meet the target."
    return LineChart("target", title, caption, _size_label(same[0]), axis, [*lines, level, *marks])


def _size_label(need: Need) -> str:
    return "Size of each group, n" if need.about.number("per_group") else "Training size n"
