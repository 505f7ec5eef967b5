"""Figures across the cells of a sweep. However large it is, they are few."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Stored, StoredCell, group_by
from riskcurve.ranking.swept_keys import is_choice, sets_sizes
from riskcurve.report.blocks import Chart, MapChart, colour_of
from riskcurve.report.panels import MOST_LINES, Panel, Trace
from riskcurve.report.settings import suffixed
from riskcurve.types import Array
from riskcurve.wording import display_name, focus_sizes, join_names, pick_evenly

MOST_PANELS, MOST_MAPS, MOST_CONTENDERS = 6, 3, 12
MOST_NAMED = 3  # curves in the name of a region
MOST_VALUES = 30  # on a side of a map, so that each has its label
ALL_CLOSE, NO_VERDICT = "all tie, or too close to call", "no verdict"
Places = dict[tuple[object, object], tuple[Comparison, int]]  # the contest at each x and y


class Region(NamedTuple):
    """A region holds the squares of a map that have the same leaders."""

    name: str
    colour: str


class _View(NamedTuple):
    n: int
    panel: Panel
    in_detail: bool  # whether the other measures are drawn beside the risk


def along_numbers(stored: Stored) -> Iterator[Chart]:
    """Yield the risks along each swept number, at a few sizes."""
    for _, panel, in_detail in _views(stored):
        yield panel.risk()
        if in_detail:
            yield from (*panel.parts(), *panel.medians())


def along_a_number(stored: Stored, n: int) -> Chart | None:
    """Return the risks along one swept number, at this size if it is drawn. None means that no number is swept."""
    first = None
    for view in _views(stored):
        if view.n == n:
            return view.panel.risk()
        first = first or view
    return first.panel.risk() if first else None


def _views(stored: Stored) -> Iterator[_View]:
    values = {key: {cell.swept[key] for cell in stored.cells} for key in stored.swept if not sets_sizes(key)}
    keys = [key for key in values if len(values[key]) > 2 and not any(isinstance(x, str) for x in values[key])]
    for key in keys[:3]:
        fixed = [other for other in values if other != key and not is_choice(other) and len(values[other]) > 1]
        groups = pick_evenly(_alike_in(stored.cells, fixed), MOST_PANELS // len(keys[:3]))
        for cells in groups:
            sizes = focus_sizes(Comparison(cells[:1]).sizes, 3 if len(groups) == len(keys) == 1 else 1)
            for n in sizes:
                where = format_swept({other: cells[0].swept[other] for other in fixed} | {"n": n})
                yield _View(n, _panel(cells, key, n, where), len(groups) <= 2 and n == sizes[0])


def _alike_in(cells: Sequence[StoredCell], keys: list[str]) -> list[list[StoredCell]]:
    groups = group_by(cells, lambda cell: (*map(cell.swept.get, keys), *map(cell.facts.text, ("axis", "measure"))))
    return list(groups.values())


def _panel(cells: Sequence[StoredCell], key: str, n: int, where: str) -> Panel:
    others = [
        other
        for other in cells[0].swept
        if other != key and not sets_sizes(other) and len({cell.swept[other] for cell in cells}) > 1
    ]
    variants = _alike_in(cells, others)
    kept = pick_evenly(variants, max(MOST_LINES // len(Comparison([cells[0]]).curves), 2))
    traces: dict[str, Trace] = {}
    for variant in kept:
        ordered = sorted(variant, key=lambda cell: cell.swept[key])
        curves = [curve for cell in ordered for curve in Comparison([cell]).curves if n in curve.points]
        for same in group_by(curves, lambda curve: curve.estimator).values():
            first = replace(same[0], choices=same[0].cell.choices(same[0].estimator, others))
            trace = Trace([curve.cell.swept[key] for curve in same], [(curve, n) for curve in [first, *same[1:]]])
            traces.setdefault(first.label, trace)
    note = f" {len(kept)} of the {len(variants):,} choices are drawn." if len(kept) < len(variants) else ""
    by_estimator = group_by(traces.values(), lambda trace: trace.curve.estimator).values()
    return Panel([trace for same in by_estimator for trace in same], key, where, note)


def winner_maps(stored: Stored, found: Sequence[Comparison]) -> Iterator[Chart]:
    """Yield maps of who is best in each comparison, over the swept keys that set the truth or the loss."""
    values = {key: list(dict.fromkeys(each.conditions.get(key) for each in found)) for key in stored.swept}
    keys = sorted((key for key in values if len(values[key]) > 1), key=lambda key: -len(values[key]))
    if keys in ([], ["loss"]) or len(found[0].curves) < 2 or found[0].no_verdict or all(map(is_choice, keys)):
        return
    groups = pick_evenly(
        list(group_by(found, lambda each: tuple(map(each.conditions.get, keys[2:]))).values()), MOST_MAPS
    )
    maps = []
    for group in groups:
        fixed = {key: group[0].conditions.get(key) for key in keys[2:]}
        places: Places
        if len(keys) == 1:
            places = {(each.conditions.get(keys[0]), n): (each, n) for each in group for n in each.sizes}
            maps.append(_map(places, keys[0], "n", ""))
        for n in focus_sizes(group[0].sizes, MOST_MAPS // len(groups)) if len(keys) > 1 else ():
            places = {(each.conditions.get(keys[0]), each.conditions.get(keys[1])): (each, n) for each in group}
            maps.append(_map(places, keys[0], keys[1], format_swept(fixed | {"n": n})))
    # One legend for all, so that a letter means the same in each.
    colours = {name: colour for each in maps for name, colour in each.colours.items()}
    yield from (replace(each, colours=colours) for each in maps)


def _map(places: Places, x_key: str, y_key: str, where: str) -> MapChart:
    every_x, every_y = map(_ordered, zip(*places, strict=True))
    columns, rows = pick_evenly(every_x, MOST_VALUES), pick_evenly(every_y, MOST_VALUES)
    regions = [[_region(places.get((x, y))) for x in columns] for y in rows]
    title = suffixed("Who has the lowest risk", where)
    caption = "A lead counts only beyond its whole error, allowing for the number of comparisons."
    for key, values in ((x_key, every_x), (y_key, every_y)):
        if len(values) > MOST_VALUES:
            caption += f" {MOST_VALUES} of the {len(values):,} values of {key} are drawn."
    names, colours = [[region.name for region in row] for row in regions], dict(each for row in regions for each in row)
    return MapChart(
        "winners", title, caption, x_key, y_key, list(map(str, columns)), list(map(str, rows)), names, colours
    )


def _region(place: tuple[Comparison, int] | None) -> Region:
    if place is not None:
        comparison, n = place
        best, close, _ = comparison.standing(n)
        if best:
            return Region(_named(best, comparison.curves), _blend([_tint(each, comparison.curves) for each in best]))
        if len(close) == len(comparison.curves):
            return Region(ALL_CLOSE, "#DDDDDD")
        if len(close) > 1:
            pale = [0.3 * _tint(each, comparison.curves) + 0.7 * 255 for each in close]
            return Region(f"too close to call between {_named(close, comparison.curves)}", _blend(pale))
    return Region(NO_VERDICT, "#FFFFFF")


def _named(some: Sequence[Curve], among: Sequence[Curve]) -> str:
    """Return the curves' names; where those would be too many, their estimators'."""
    ordered = sorted(some, key=among.index)
    if len(some) <= MOST_NAMED and len(among) <= MOST_CONTENDERS:
        return join_names(curve.label for curve in ordered)
    offered = group_by(among, lambda curve: curve.estimator)
    return join_names(
        (
            display_name(name) if len(own) == len(offered[name]) else f"{display_name(name)} (some choices)"
            for name, own in group_by(ordered, lambda curve: curve.estimator).items()
        ),
        len(offered),
    )


def _ordered(values: Sequence[object]) -> Sequence[object]:
    """Return the distinct values: in rising order if all are numbers, and otherwise as they came."""
    distinct = list(dict.fromkeys(values))
    numbers = [value for value in distinct if isinstance(value, int | float)]
    return sorted(numbers) if len(numbers) == len(distinct) else distinct


def _tint(curve: Curve, among: Sequence[Curve]) -> Array:
    """Return the estimator's colour, lighter for each of its later choices."""
    same = [each for each in among if each.estimator == curve.estimator]
    colour = _rgb(colour_of(curve.estimator, [each.estimator for each in among]))
    return colour + 0.7 * same.index(curve) / max(len(same) - 1, 1) * (255 - colour)


def _rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour[1:])))


def _blend(colours: list[Array]) -> str:
    return "#" + bytes(np.mean(colours, axis=0).astype(np.uint8)).hex()
