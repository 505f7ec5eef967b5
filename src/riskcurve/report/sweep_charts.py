"""Figures across the cells of a sweep. However large it is, they are few."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from riskcurve.errors import described
from riskcurve.ranking.comparison import Comparison, Curve, Standing, is_choice, sets_sizes
from riskcurve.ranking.stored import Stored, StoredCell, grouped
from riskcurve.report.blocks import Chart, MapChart, colour_of
from riskcurve.report.panels import MOST_LINES, Panel, Trace
from riskcurve.types import Array
from riskcurve.wording import display_name, evenly, focus_sizes, joined

MOST_PANELS, MOST_MAPS, MOST_CONTENDERS = 6, 3, 12
TOO_CLOSE, NO_VERDICT = "all tie, or too close to call", "no verdict"
NO_WINNER = {TOO_CLOSE: "#DDDDDD", NO_VERDICT: "#FFFFFF"}


def along_numbers(stored: Stored) -> Iterator[Chart]:
    values = {key: {cell.swept[key] for cell in stored.cells} for key in stored.swept if not sets_sizes(key)}
    keys = [key for key in values if len(values[key]) > 2 and not any(isinstance(x, str) for x in values[key])]
    for key in keys[:3]:
        fixed = [other for other in values if other != key and not is_choice(other) and len(values[other]) > 1]
        groups = evenly(_alike_in(stored.cells, fixed), MOST_PANELS // len(keys[:3]))
        for cells in groups:
            sizes = focus_sizes(Comparison(cells[:1]).sizes, 3 if len(groups) == len(keys) == 1 else 1)
            for n in sizes:
                where = described({other: cells[0].swept[other] for other in fixed} | {"n": n})
                panel = _panel(cells, key, n, where)
                yield panel.risk()
                if len(groups) <= 2 and n == sizes[0]:
                    yield from (*panel.parts(), *panel.medians())


def _alike_in(cells: Sequence[StoredCell], keys: list[str]) -> list[list[StoredCell]]:
    groups = grouped(cells, lambda cell: (*map(cell.swept.get, keys), *map(cell.facts.text, ("axis", "measure"))))
    return list(groups.values())


def _panel(cells: Sequence[StoredCell], key: str, n: int, where: str) -> Panel:
    others = [
        other
        for other in cells[0].swept
        if other != key and not sets_sizes(other) and len({cell.swept[other] for cell in cells}) > 1
    ]
    variants = _alike_in(cells, others)
    kept = evenly(variants, max(MOST_LINES // len(Comparison([cells[0]]).curves), 2))
    traces: dict[str, Trace] = {}
    for variant in kept:
        ordered = sorted(variant, key=lambda cell: cell.swept[key])
        curves = [curve for cell in ordered for curve in Comparison([cell]).curves if n in curve.points]
        for same in grouped(curves, lambda curve: curve.estimator).values():
            first = replace(same[0], choices=same[0].cell.choices(same[0].estimator, others))
            trace = Trace([curve.cell.swept[key] for curve in same], [(curve, n) for curve in [first, *same[1:]]])
            traces.setdefault(first.label, trace)
    note = f" {len(kept)} of the {len(variants):,} choices are drawn." * (len(kept) < len(variants))
    by_estimator = grouped(traces.values(), lambda trace: trace.curve.estimator).values()
    return Panel([trace for same in by_estimator for trace in same], key, where, note)


def winner_maps(stored: Stored, units: Sequence[Comparison]) -> Iterator[Chart]:
    """Who is best in each comparison, over the swept keys that set the truth or the loss."""
    values = {key: list(dict.fromkeys(unit.conditions.get(key) for unit in units)) for key in stored.swept}
    keys = sorted((key for key in values if len(values[key]) > 1), key=lambda key: -len(values[key]))
    if keys in ([], ["loss"]) or len(units[0].curves) < 2 or units[0].no_verdict or all(map(is_choice, keys)):
        return
    groups = evenly(list(grouped(units, lambda unit: tuple(map(unit.conditions.get, keys[2:]))).values()), MOST_MAPS)
    for group in groups:
        fixed = {key: group[0].conditions.get(key) for key in keys[2:]}
        places: dict[tuple[Any, Any], tuple[Comparison, int]]
        if len(keys) == 1:
            sizes = evenly(sorted({n for unit in group for n in unit.sizes}), 50)
            places = {(unit.conditions.get(keys[0]), n): (unit, n) for unit in group for n in sizes}
            yield _map(places, keys[0], "n", "")
        for n in focus_sizes(group[0].sizes, MOST_MAPS // len(groups)) if len(keys) > 1 else ():
            places = {(unit.conditions.get(keys[0]), unit.conditions.get(keys[1])): (unit, n) for unit in group}
            yield _map(places, keys[0], keys[1], described(fixed | {"n": n}))


def _map(places: dict[tuple[Any, Any], tuple[Comparison, int]], x_key: str, y_key: str, where: str) -> Chart:
    columns, rows = (evenly(_ordered(values), 50) for values in zip(*places, strict=True))
    colours: dict[str, str] = {}

    def region(place: tuple[Comparison, int] | None) -> str:
        best, close, _ = place[0].standing(place[1]) if place else Standing([], [], [])
        if not (place and best):
            name = TOO_CLOSE if close[1:] else NO_VERDICT
            colours[name] = NO_WINNER[name]
        elif len(place[0].curves) > MOST_CONTENDERS:  # too many to name, so only their estimators are
            estimators = list(dict.fromkeys(curve.estimator for curve in place[0].curves))
            winners = list(dict.fromkeys(curve.estimator for curve in best))
            name = joined(map(display_name, winners), 2)
            colours.setdefault(name, _blend([_rgb(colour_of(each, estimators)) for each in winners]))
        else:
            name = joined((curve.label for curve in best), 2)
            colours.setdefault(name, _blend([_tint(curve, place[0].curves) for curve in best]))
        return name

    regions = [[region(places.get((x, y))) for x in columns] for y in rows]
    title = "Who has the lowest risk" + f": {where}" * bool(where)
    caption = "A lead counts only beyond its whole error, allowing for the number of comparisons."
    return MapChart(
        "winners", title, caption, x_key, y_key, list(map(str, columns)), list(map(str, rows)), regions, colours
    )


def _ordered(values: Sequence[Any]) -> list[Any]:
    distinct = list(dict.fromkeys(values))
    return sorted(distinct) if all(isinstance(value, int | float) for value in distinct) else distinct


def _tint(curve: Curve, among: Sequence[Curve]) -> Array:
    """The estimator's colour, lighter for each of its later choices."""
    same = [each for each in among if each.estimator == curve.estimator]
    colour = _rgb(colour_of(curve.estimator, [each.estimator for each in among]))
    return colour + 0.7 * same.index(curve) / max(len(same) - 1, 1) * (255 - colour)


def _rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour[1:])))


def _blend(colours: list[Array]) -> str:
    return "#" + bytes(np.mean(colours, axis=0).astype(np.uint8)).hex()
