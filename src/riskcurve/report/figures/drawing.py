"""Charts as figures. The layout is fixed and the labels are plain text, which is fast and keeps users' text inert."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from riskcurve.report.blocks import Chart, LineChart, MapChart, RowChart
from riskcurve.report.figures import lines, maps, pdf
from riskcurve.report.figures.text import LETTER, LINE_HEIGHT, choose_fonts, shortened, width, wrapped

WIDTH, PLOT_HEIGHT = 6.0, 2.9  # inches
DPI = 150
KEY_LENGTH = 4.6  # in font sizes: enough for a whole pattern of dashes on each side of the marker
STYLE: Any = {  # matplotlib's releases disagree on the type of these keys
    "font.size": 11,
    "text.parse_math": False,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.unicode_minus": False,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.columnspacing": 1.2,
    "legend.borderaxespad": 0.1,
}
ONE_AT_A_TIME = Lock()  # matplotlib's settings are global, so a second thread would put back the first one's


@contextmanager
def _style() -> Iterator[None]:
    """Draw with our own settings, so that the bytes are the same whatever the user's are."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key}
    with ONE_AT_A_TIME, matplotlib.rc_context(defaults | STYLE):
        yield


def files(charts: Sequence[Chart]) -> dict[str, bytes]:
    """Return each chart as a PNG and as a PDF, by their paths in a result folder."""
    made = {}
    with _style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figures = [_figure(chart) for chart in charts]
        for chart, figure in zip(charts, figures, strict=True):
            figure.savefig(content := io.BytesIO(), format="png", dpi=DPI, pil_kwargs={"compress_level": 2})
            made[f"figures/{chart.name}.png"] = content.getvalue()
        made |= zip((f"figures/{chart.name}.pdf" for chart in charts), pdf.pdfs(figures, DPI), strict=True)
    return made


def draw(chart: Chart) -> Figure:
    """Return the chart as a matplotlib figure."""
    with _style():
        return _figure(chart)


@np.errstate(all="ignore")
def _figure(chart: Chart) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    if isinstance(chart, MapChart):
        legend, legend_height = _legend(figure, maps.draw(axes, chart), 2)
        plot_height, ticks_height = _name_rows(axes, chart.rows, 0.5), 0.5 + maps.name_columns(axes, chart)
    else:
        assert isinstance(chart, LineChart)
        legend, legend_height = _legend(figure, lines.draw(axes, chart), KEY_LENGTH)
        plot_height, ticks_height = PLOT_HEIGHT, 0.5
    if isinstance(chart, RowChart):
        plot_height = _name_rows(axes, chart.rows, 0)
        axes.grid(True, axis="y")
    title, y_label = wrapped(chart.title, 56), wrapped(chart.y_label, 34)
    ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
    left = 0.28 + LINE_HEIGHT * len(y_label) + LETTER * max(map(width, ticks), default=0)
    below = 0.18 + legend_height + ticks_height
    height = below + plot_height + 0.22 + LINE_HEIGHT * len(title)
    figure.set_size_inches(WIDTH, height)
    axes.set_position((left / WIDTH, below / height, 1 - (left + 0.3) / WIDTH, plot_height / height))
    # Texts in fixed places spare matplotlib from measuring the ticks. Bold would be a second font to embed.
    figure.text(0.015, 1 - 0.07 / height, "\n".join(title), va="top", size=12)
    figure.text(0.015, (below + plot_height / 2) / height, "\n".join(y_label), rotation=90, va="center", ma="center")
    middle = (left + WIDTH - 0.3) / 2 / WIDTH
    figure.text(middle, (below - ticks_height) / height, shortened(chart.x_label, 56), ha="center")
    axes.set_title("", y=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_label_coords(0, 0)
    choose_fonts([*figure.texts, *legend.get_texts()])
    if isinstance(chart, MapChart | RowChart):
        choose_fonts([*axes.get_xticklabels(), *axes.get_yticklabels()])
    return figure


def _legend(figure: Figure, keys: lines.Keys, key_length: float) -> tuple[Legend, float]:
    """Add the legend, and return it with its height. A long label takes more lines, so that none loses its point."""
    labels = [wrapped(label, 58) for label in keys]
    widest = max((width(line) for label in labels for line in label), default=0)
    columns = max(min(int(WIDTH / (0.28 + 0.139 * key_length + 0.84 * LETTER * widest)), 4), 1)
    texts = ["\n".join(label) for label in labels]
    legend = figure.legend(keys.values(), texts, loc="lower center", ncols=columns, handlelength=key_length)
    return legend, 0.23 * ceil(len(labels) / columns) + 0.17 * sum(len(label) - 1 for label in labels)


def _name_rows(axes: Axes, names: Sequence[str], first: float) -> float:
    """Put the rows' names on the y axis, from `first` upwards, and return the height that they need."""
    axes.set_yticks(first + np.arange(len(names)), [shortened(name, 22) for name in names])
    return max(PLOT_HEIGHT, LINE_HEIGHT * len(names))
