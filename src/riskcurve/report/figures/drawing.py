"""Charts as figures. The layout is fixed and the labels are plain text, which is fast and keeps users' text inert."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from textwrap import wrap
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from riskcurve.report.blocks import Chart, Line, LineChart, MapChart, RowChart
from riskcurve.report.figures.scales import set_scale, tick_label
from riskcurve.types import Array

WIDTH, PLOT_HEIGHT, TEXT_LINE, LETTER = 6.0, 2.9, 0.2, 0.092  # inches
STYLE: Any = {
    "font.size": 11,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.unicode_minus": False,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
}
DASHES = [(), (4, 2), (1.2, 1.5), (5, 1.5, 1, 1.5), (8, 2), (4, 1.5, 1, 1.5, 1, 1.5), (2, 4)]
HATCHES = ["", "//", "..", "xx", "--", "\\\\", "oo"]
GUIDE: Any = {"linestyle": (0, (2, 2)), "linewidth": 1.4}
MARKERS = "os^Dv<>P"
ONE_AT_A_TIME = Lock()  # matplotlib's settings are global, so a second thread would put back the first one's
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@contextmanager
def _style() -> Iterator[None]:
    """Draw with our own settings, so that the bytes are the same whatever the user's are."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key}
    with ONE_AT_A_TIME, matplotlib.rc_context(defaults | STYLE):
        yield


def files(charts: Sequence[Chart]) -> dict[str, bytes]:
    made = {}
    with _style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        for chart in charts:
            figure = _figure(chart)
            for kind, options in (
                ("png", {"pil_kwargs": {"compress_level": 3}}),
                ("pdf", {"metadata": {"CreationDate": None}}),
            ):
                figure.savefig(content := io.BytesIO(), format=kind, dpi=150, **options)
                made[f"figures/{chart.name}.{kind}"] = content.getvalue()
    return made


def draw(chart: Chart) -> Figure:
    with _style():
        return _figure(chart)


@np.errstate(all="ignore")
def _figure(chart: Chart) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    keys = _map(axes, chart) if isinstance(chart, MapChart) else _lines(axes, chart)  # type: ignore[arg-type]
    plot_height = _name_rows(axes, chart) if isinstance(chart, RowChart) else PLOT_HEIGHT
    labels, title, y_label = (
        [_short(label, 52) for label in keys],
        _wrapped(chart.title, 56),
        _wrapped(chart.y_label, 34),
    )
    columns = max(min(int(WIDTH / (0.62 + 0.9 * LETTER * max(map(len, labels), default=0))), 4), 1)
    ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
    left = 0.28 + TEXT_LINE * len(y_label) + LETTER * max(map(len, ticks), default=0)
    below = 0.68 + 0.23 * ceil(len(labels) / columns)
    height = below + plot_height + 0.22 + TEXT_LINE * len(title)
    figure.set_size_inches(WIDTH, height)
    axes.set_position((left / WIDTH, below / height, 1 - (left + 0.3) / WIDTH, plot_height / height))
    # Texts in fixed places spare matplotlib from measuring the ticks.
    figure.text(0.015, 1 - 0.07 / height, "\n".join(title), va="top", weight="bold")
    figure.text(0.015, (below + plot_height / 2) / height, "\n".join(y_label), rotation=90, va="center", ma="center")
    figure.text((left + WIDTH - 0.3) / 2 / WIDTH, (below - 0.5) / height, _short(chart.x_label, 56), ha="center")
    axes.set_title("", y=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_label_coords(0, 0)
    options: Any = {"fontsize": 10, "handlelength": 2.8, "columnspacing": 1.2, "borderaxespad": 0.1}
    figure.legend(keys.values(), labels, loc="lower center", ncols=columns, **options)
    return figure


def _lines(axes: Axes, chart: LineChart) -> dict[str, Any]:
    x, y = (np.concatenate([[], *(np.asarray(getattr(line, name), float) for line in chart.lines)]) for name in "xy")
    x, y = x[np.isfinite(x)], y[np.isfinite(y)]
    if not len(y):
        axes.text(0.5, 0.5, "No finite value to draw", ha="center", transform=axes.transAxes)
    if len(np.unique(x)) == 1 and all(np.size(line.x) == 1 for line in chart.lines):
        return _bars(axes, chart.lines, y)
    keys = {line.label: _line(axes, line) for line in chart.lines}
    set_scale(axes, axes.xaxis, x, "x" in chart.may_log, None)
    set_scale(axes, axes.yaxis, y, "y" in chart.may_log, chart.y_range)
    kinds = {line.kind for line in chart.lines}
    if "steps" in kinds:
        axes.set_xlim(-4, 4)
    axes.grid(not kinds & {"smooth", "steps"})
    axes.set_axisbelow(True)
    return {label: handle for label, handle in keys.items() if label}


def _name_rows(axes: Axes, chart: RowChart) -> float:
    """Put the rows' names on the y axis, and return the height that they need."""
    axes.set_yticks(range(len(chart.rows)), [_short(name, 22) for name in chart.rows])
    axes.grid(True, axis="y")
    return max(PLOT_HEIGHT, TEXT_LINE * len(chart.rows))


def _line(axes: Axes, line: Line) -> Any:
    x, y = np.asarray(line.x, float), np.where(np.isfinite(line.y), line.y, np.nan)
    if line.band is not None:
        axes.fill_between(x, *line.band, color=line.colour, alpha=0.16, linewidth=0)
    layer = min(line.layer, 2)
    dashes = {"linestyle": (3 * line.layer, DASHES[line.style % len(DASHES)]), "linewidth": (2.6, 2, 1.7)[layer]}
    marker: Any = {"marker": MARKERS[line.layer % len(MARKERS)], "markersize": (8, 5.5, 5)[layer]}
    looks: Any = {
        "marked": dashes | marker | {"markevery": max(len(x) // 12, 1)},
        "smooth": dashes,
        "steps": {"drawstyle": "steps-post", "linewidth": 1.5},
        "dots": {"linestyle": "", "marker": "o", "markersize": 4, "fillstyle": "none", "zorder": 3},
        "discs": {"linestyle": "", "marker": "o", "markersize": 6},
        "cloud": {"linestyle": "", "marker": ".", "markersize": 7 if len(x) < 300 else 3, "rasterized": True},
        "guide": GUIDE,
    }[line.kind]
    (handle,) = axes.plot(x, y, color=line.colour, **looks)
    if np.any(line.hollow):
        looks |= {"linestyle": "", "markerfacecolor": "white"}
        axes.plot(x, np.where(line.hollow, y, np.nan), color=line.colour, **looks)
    return handle


def _bars(axes: Axes, lines: Sequence[Line], heights: Array) -> dict[str, Any]:
    """Lines of one point each."""
    keys: dict[str, Any] = {}
    for place, line in enumerate(lines):
        y, hollow = np.where(np.isfinite(line.y), line.y, np.nan), np.any(line.hollow)
        if line.kind == "guide":
            keys[line.label] = axes.axhline(y[0], color=line.colour, **GUIDE)
            continue
        repeats = sum(other.colour == line.colour for other in lines[:place])
        face, edge = ("white", line.colour) if hollow else (line.colour, "white")
        keys[line.label] = axes.bar(place, y, color=face, edgecolor=edge, hatch=HATCHES[repeats % len(HATCHES)])
        if line.band is not None:
            axes.vlines(place, *line.band, color="black", linewidth=1.5)
    set_scale(axes, axes.yaxis, heights, bool(len(heights)) and heights.max() > 1000 * heights.min(), None)
    bars = sum(line.kind != "guide" for line in lines)
    axes.set_xticks([(bars - 1) / 2], [tick_label(np.asarray(lines[0].x).item())])
    axes.set_xlim(-1, bars)
    return keys


def _map(axes: Axes, chart: MapChart) -> dict[str, Any]:
    names = list(chart.colours)
    codes = [[names.index(region) for region in row] for row in chart.regions]
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in chart.colours.values()], np.uint8)
    extent = 0, len(chart.columns), 0, len(chart.rows)
    axes.imshow(colours[np.array(codes)], origin="lower", extent=extent, aspect="auto", interpolation="none")
    if max(extent) <= 25:
        axes.vlines(range(1, extent[1]), 0, extent[3], color="white", linewidth=1)
        axes.hlines(range(1, extent[3]), 0, extent[1], color="white", linewidth=1)
    lettered = max(extent) <= 16  # so that no region is told by its colour alone
    letters = [chr(ord("A") + i % 26) * lettered for i in range(len(names))]
    for (row, column), code in np.ndenumerate(codes) if lettered else ():
        ink = "white" if colours[code] @ (0.3, 0.6, 0.1) < 140 else "black"
        axes.text(column + 0.5, row + 0.5, letters[code], color=ink, ha="center", va="center_baseline", fontsize=10)
    across = max(int(48 / (2 + min(max(map(len, chart.columns)), 14))), 2)
    for axis, labels, most in ((axes.xaxis, chart.columns, across), (axes.yaxis, chart.rows, 12)):
        places = range(0, len(labels), ceil(len(labels) / most))
        axis.set_ticks([place + 0.5 for place in places], [_short(labels[place], 14) for place in places])
    keys = (f"{letter}: {name}" if letter else name for letter, name in zip(letters, names, strict=True))
    return {key: Patch(facecolor=colour / 255, edgecolor="#999999") for key, colour in zip(keys, colours, strict=True)}


def _short(text: str, most: int) -> str:
    plain = UNPRINTABLE.sub(" ", text)
    return plain if len(plain) <= most else f"{plain[: most // 2]}…{plain[-(most // 2) + 1 :]}"


def _wrapped(text: str, width: int) -> list[str]:
    return wrap(_short(text, 3 * width - 12), width) or [""]
