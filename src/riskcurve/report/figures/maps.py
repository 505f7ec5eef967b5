"""Maps of regions. Each region has a letter of its own, and each row and column its label."""

from itertools import count, groupby, islice, product
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from riskcurve.report.blocks import MapChart
from riskcurve.report.figures.lines import Keys
from riskcurve.report.figures.text import LETTER, shortened, width

MOST_LETTERED = 150  # squares; in a larger map, neighbours of one region share their letter
LETTERS_ACROSS = 44


def draw(axes: Axes, chart: MapChart) -> Keys:
    """Draw the regions, and return the legend's keys."""
    names = list(chart.colours)
    codes = np.array([[names.index(region) for region in row] for row in chart.regions])
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in chart.colours.values()], np.uint8)
    rows, columns = codes.shape
    axes.imshow(colours[codes], origin="lower", extent=(0, columns, 0, rows), aspect="auto", interpolation="none")
    axes.hlines(range(1, rows), 0, columns, color="white", linewidth=1)
    letters, edges = _letters(len(names)), []
    for row, own in enumerate(codes.tolist()):
        runs = [len(list(same)) for _, same in groupby(own)] if codes.size > MOST_LETTERED else [1] * columns
        for end, length in zip(np.cumsum(runs), runs, strict=True):
            code = own[end - 1]
            ink = "white" if colours[code] @ (0.3, 0.6, 0.1) < 140 else "black"
            axes.text(end - length / 2, row + 0.5, letters[code], color=ink, ha="center", va="center_baseline", size=9)
            edges.append((end, row, row + 1))
    axes.vlines(*np.transpose(edges), color="white", linewidth=1)
    axes.set_xlim(0, columns)
    return {
        f"{letter}: {name}": Patch(facecolor=colour / 255, edgecolor="#999999")
        for letter, name, colour in zip(letters, names, colours, strict=True)
    }


def name_columns(axes: Axes, chart: MapChart) -> float:
    """Label every column, upright if they are crowded, and return the further height that this needs."""
    labels = [shortened(label, 24) for label in chart.columns]
    widest = max(map(width, labels))
    crowded = (widest + 1) * len(labels) > LETTERS_ACROSS
    size = 8 if len(labels) > 20 else 11
    axes.set_xticks(np.arange(len(labels)) + 0.5, labels, rotation=90 if crowded else 0, size=size)
    return LETTER * max(widest - 1, 0) if crowded else 0


def _letters(number: int) -> list[str]:
    """Return A to Z, then AA, AB and so on."""
    words = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    return list(islice(words, number))
