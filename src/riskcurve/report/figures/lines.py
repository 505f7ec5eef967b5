"""Lines and bars, each of which can be told from the others without its colour."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from riskcurve.report.blocks import GREY, Line, LineChart, LineKind
from riskcurve.report.figures.scales import set_x_scale, set_y_scale, tick_label
from riskcurve.types import Array

Keys = dict[str, Artist]  # of the legend, by their labels
Keywords = dict[str, Any]  # of matplotlib's plot, which are of many types
DASHES = [
    (),
    (3, 1.5),
    (1, 1.2),
    (4, 1.2, 1, 1.2),
    (6.5, 1.5),
    (3, 1.2, 1, 1.2, 1, 1.2),
    (1, 3),
    (3, 3.5),
    (1, 1, 1, 3.5),
    (3, 1, 3, 1, 1, 1),
]
GUIDE_DASHES = [(2, 2), (7, 2, 2, 2), (9, 3), (1, 4)]
HATCHES = ["", "//", "..", "xx", "--", "\\\\", "oo", "||", "++", "**"]
MARKERS = "os^DvPX*<>hp"
CLOUD_MARKERS = ".x+1"


def draw(axes: Axes, chart: LineChart) -> Keys:
    """Draw the chart's lines, or bars if each has one point, and return the legend's keys."""
    x = np.concatenate([[], *(np.asarray(line.x, float) for line in chart.lines)])
    y = np.concatenate([[], *(np.asarray(line.y, float) for line in chart.lines)])
    x, y = x[np.isfinite(x)], y[np.isfinite(y)]
    if not len(y):
        axes.text(0.5, 0.5, "No finite value to draw", ha="center", transform=axes.transAxes)
    if len(np.unique(x)) == 1 and all(np.size(line.x) == 1 for line in chart.lines):
        return _bars(axes, chart, y)
    keys: Keys = {}
    bands = sum(line.band is not None for line in chart.lines)
    opacity = 0.16 if bands < 3 else 0.36 / bands  # so that lines show where all the bands overlap
    for line in _told_apart(chart.lines):
        for piece in _pieces(line, chart.apart[1]) if chart.apart else [line]:
            keys[line.label] = _line(axes, piece, opacity)
    if chart.apart:
        keys[chart.apart[0]] = axes.axvline(chart.apart[1], color=GREY, alpha=0.2, linewidth=10, zorder=1)
    set_x_scale(axes, x, "x" in chart.may_log)
    set_y_scale(axes, y, "y" in chart.may_log, chart.y_range)
    kinds = {line.kind for line in chart.lines}
    if "steps" in kinds:
        axes.set_xlim(-4, 4)
    if not kinds & {"smooth", "steps"}:
        axes.grid(True)
    return {label: handle for label, handle in keys.items() if label}


def _told_apart(lines: Sequence[Line]) -> Iterator[Line]:
    """Yield the lines, with the next free dashes for each that would look like an earlier one in grey."""
    owners: dict[tuple[str, str, int], str] = {}
    for line in lines:
        marker, style = _marker(line) if line.kind == "marked" else "", line.style
        while line.label and owners.setdefault((line.kind, marker, style), line.label) != line.label:
            style += 1
        yield replace(line, style=style)


def _pieces(line: Line, apart: float) -> list[Line]:
    """Return the line's point at this x, and the rest of the line."""
    x = np.asarray(line.x, float)
    if line.kind != "marked":
        return [line]

    def piece(kept: Array) -> Line:
        band = line.band and (np.asarray(line.band[0])[kept], np.asarray(line.band[1])[kept])
        hollow = np.broadcast_to(line.hollow, x.shape)[kept]
        return replace(line, x=x[kept], y=np.asarray(line.y)[kept], band=band, hollow=hollow)

    return [piece(x == apart), piece(x != apart)]


def _marker(line: Line) -> str:
    return MARKERS[(line.layer if line.marker is None else line.marker) % len(MARKERS)]


def _guide(line: Line) -> Keywords:
    return {"linestyle": (0, GUIDE_DASHES[line.style % len(GUIDE_DASHES)]), "linewidth": 1.2}


def _line(axes: Axes, line: Line, opacity: float) -> Artist:
    x, y = np.asarray(line.x, float), np.where(np.isfinite(line.y), line.y, np.nan)
    if line.band is not None:
        axes.fill_between(x, *line.band, color=line.colour, alpha=opacity, linewidth=0 if len(x) > 1 else 6)
    layer = min(line.layer, 2)
    dashes = {"linestyle": (0, DASHES[line.style % len(DASHES)]), "linewidth": (2.4, 2, 1.7)[layer]}
    marker = {"marker": _marker(line), "markersize": (8, 6.5, 5.5)[layer], "markevery": max(len(x) // 12, 1)}
    speck = {"marker": CLOUD_MARKERS[line.style % len(CLOUD_MARKERS)], "markersize": 7 if len(x) < 300 else 3}
    kinds: dict[LineKind, Keywords] = {
        "marked": dashes | marker,
        "smooth": dashes,
        "steps": dashes | {"drawstyle": "steps-post", "linewidth": 1.5},
        "dots": {"linestyle": "", "marker": "o", "markersize": 4, "fillstyle": "none", "zorder": 3},
        "discs": {"linestyle": "", "marker": "o", "markersize": 6},
        "cloud": speck | {"linestyle": "", "rasterized": True},
        "guide": _guide(line),
    }
    looks = kinds[line.kind]
    (handle,) = axes.plot(x, y, color=line.colour, **looks)
    if np.any(line.hollow):
        looks |= {"linestyle": "", "markerfacecolor": "white"}
        axes.plot(x, np.where(line.hollow, y, np.nan), color=line.colour, **looks)
    return handle


def _bars(axes: Axes, chart: LineChart, heights: Array) -> Keys:
    keys: Keys = {}
    for place, line in enumerate(chart.lines):
        y = np.where(np.isfinite(line.y), line.y, np.nan)
        if line.kind == "guide":
            keys[line.label] = axes.axhline(y[0], color=line.colour, **_guide(line))
            continue
        face, edge = ("white", line.colour) if np.any(line.hollow) else (line.colour, "white")
        (keys[line.label],) = axes.bar(place, y, color=face, edgecolor=edge, hatch=HATCHES[place % len(HATCHES)])
        if line.band is not None:
            axes.vlines(place, *line.band, color="black", linewidth=1.5)
    set_y_scale(axes, heights, bool(len(heights)) and heights.max() > 1000 * heights.min())
    bars = sum(line.kind != "guide" for line in chart.lines)
    name = chart.apart[0] if chart.apart else tick_label(np.asarray(chart.lines[0].x).item())
    axes.set_xticks([(bars - 1) / 2], [name])
    axes.set_xlim(-1, bars)
    return keys
