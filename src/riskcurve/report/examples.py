"""Figures and tables that show single training sets and single estimates, not risks."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import find_comparisons
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.report.blocks import GREY, SEQUENCE_COLOURS, Block, Chart, Grid, Line, LineChart, colour_of
from riskcurve.report.illustrated import coordinates, one_of_each
from riskcurve.report.settings import keys_outside, suffixed
from riskcurve.wording import display_name, number, pick_evenly

MOST_ROWS, MOST_MODELS = 30, 5
NEARLY_NORMAL = 0.05  # the largest gap between two distribution functions that still look alike
FOR_LESSONS = ("moments", "duality")
TABLES = {
    "posteriors": "Bayes' rule on the true table: the posterior for each input, and the best action under the loss.",
    "marginals": "The sum and product rules on the true table.",
    "divergences": "The truth p and the prediction q from one training set, in bits. Cross-entropy is entropy plus KL.",
    "moments": "The exponential family's natural parameters at the MLE, whose mean statistics match the data's.",
    "duality": "Maximum entropy and maximum likelihood are duals: they have one optimum, where the Lagrangian is flat.",
    "code": "The Huffman code of the truth, or of all the data. code.csv has every symbol.",
}


def _titled(title: str, cell: StoredCell) -> str:
    return suffixed(title, format_swept(keys_outside(cell.swept, "loss")))


def updates(stored: Stored) -> Iterator[Chart]:
    """Yield the prior and its posteriors, for a few priors."""
    for cell in one_of_each(stored, "updates", "prior_text")[:4]:
        rows, lines = cell.rows("updates"), []
        posteriors = zip(SEQUENCE_COLOURS[1:], (4, 3, 0), strict=True)
        fixed = {"prior": (SEQUENCE_COLOURS[0], 1), "likelihood": (GREY, 2)}
        for (curve, n), points in group_by(rows, lambda row: (row.text("curve"), row.number("n"))).items():
            label, (colour, style) = f"{curve}, n = {n:,}" if n else curve, fixed.get(curve) or next(posteriors)
            lines.append(Line(label, *coordinates(points), colour, style, "smooth" if len(points) > 40 else "marked"))
        caption = f"The prior is {cell.facts.text('prior_text')}."
        if any(row.text("curve") == "likelihood" for row in rows):
            caption += " The likelihood is scaled to an area of 1."
        top = 1.08 * max(map(_peak, lines))
        if any(np.max(line.y) > top for line in lines):
            caption += " A density that soars at an edge is cut off."
        title, axis = _titled("Beliefs as one training set grows", cell), rows[0].text("parameter")
        y_label = "Probability" if lines[-1].kind == "marked" else "Density"
        yield LineChart("posterior", title, caption, axis, y_label, lines, "", (-0.03 * top, top))


def _peak(line: Line) -> float:
    """Return the height of a density, without a spike at either end such as Jeffreys' prior has."""
    y = np.asarray(line.y, float)
    if line.kind == "smooth":
        y = y[5 if y[0] > 2 * y[1] else 0 : -5 if y[-1] > 2 * y[-2] else None]
    return float(y[np.isfinite(y)].max(initial=0))


def sampling(stored: Stored) -> Iterator[Chart]:
    """Yield the distribution of one estimator's error at several sizes, with the normal curve."""
    for cell in one_of_each(stored, "sampling"):
        rows, z = cell.rows("sampling"), np.linspace(-4, 4, 161)
        by_size = group_by(rows, lambda row: row.number("n"))
        lines = [
            Line(f"n = {n:,}", *coordinates(points), SEQUENCE_COLOURS[i], len(by_size) - 1 - i, "steps")
            for i, (n, points) in enumerate(by_size.items())
        ]
        if distance_from_normal(*coordinates(by_size[max(by_size)])) < NEARLY_NORMAL:
            caption = f"The central limit theorem at work: at n = {max(by_size):,} the error is close to normal."
        else:
            caption = f"At n = {max(by_size):,} the error does not follow the normal curve."
        lines.append(Line("normal curve", z, np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi), style=2, kind="guide"))
        title = _titled(f"Sampling distribution of {display_name(rows[0].text('curve'))}", cell)
        axis = f"Error in {rows[0].text('parameter')}, in large-sample standard errors"
        yield LineChart("sampling", title, caption, axis, "Density", lines, "")


def distance_from_normal(edges: list[float], heights: list[float]) -> float:
    """Return the largest gap between a histogram's distribution function and the standard normal one."""
    below = np.r_[0, np.cumsum(np.diff(edges) * heights[:-1])]
    return float(np.abs(below - ndtr(edges)).max())


def fits(stored: Stored) -> Iterator[Chart]:
    """Yield a few models on little data, the winners among them, and one as more data arrive."""
    cells = one_of_each(stored, "fits", "model")
    if not cells:
        return
    comparison, ordered = find_comparisons(stored)[0], sorted(cells, key=lambda cell: cell.facts.place)
    winners = {curve.cell.facts.text("model") for n in comparison.sizes for curve in comparison.ranked(n)[:1]}
    wanted = [
        cells[0],
        *(cell for cell in cells if cell.facts.text("model") in winners),
        *pick_evenly(ordered, MOST_MODELS),
    ]
    shown = list(dict.fromkeys(wanted))[:MOST_MODELS]
    if cells[0].facts.text("lesson"):  # it goes from the simplest model to the one that needs the most data
        shown.sort(key=ordered.index)
    followed = shown[-1] if cells[0].facts.text("lesson") else shown[0]
    for cell in shown:
        by_size = list(group_by(cell.rows("fits"), lambda row: row.number("n")).items())
        for n, rows in by_size if cell is followed else by_size[:1]:
            yield _fit(cell, n, rows)


def _fit(cell: StoredCell, n: float, rows: list[Row]) -> Chart:
    curves = {name: coordinates(points) for name, points in group_by(rows, lambda row: row.text("curve")).items()}
    data, truth, lower, upper = (curves.pop(name, None) for name in ("data", "truth", "lower", "upper"))
    assert data
    lines = [Line("data", *data, "#000000", kind="dots")] + ([Line("truth", *truth, kind="guide")] if truth else [])
    lines += [
        Line(display_name(name), *xy, colour_of(name, list(curves)), i, "smooth", i)
        for i, (name, xy) in enumerate(curves.items())
    ]
    if lower and upper:
        lines.append(Line("", lower[0], np.full(len(lower[0]), np.nan), colour_of("bayes"), band=(lower[1], upper[1])))
    seen = data[1] + (truth[1] if truth else [])
    room = 0.45 * (max(seen) - min(seen)) or 1
    caption = "The band is the central 95% of the Bayes predictive." if lower else "One training set."
    title = _titled(f"Fits to {n:,} points", cell)
    return LineChart(
        "fit", title, caption, rows[0].text("input"), "Outcome", lines, "", (min(seen) - room, max(seen) + room)
    )


def tables(stored: Stored) -> Iterator[Grid]:
    """Yield the small tables that teach; those of pure theory only where the study is a lesson."""
    taught = bool(stored.cells[0].facts.text("lesson"))
    for name, caption in TABLES.items():
        if name in FOR_LESSONS and not taught:
            continue
        depends_on = {"divergences": ["prior_text"], "posteriors": ["loss_text"]}.get(name, [])
        for cell in one_of_each(stored, name, "training_sets", "model", *depends_on)[:5]:
            rows = cell.rows(name)[:MOST_ROWS]
            columns = [
                key for key in stored.tables[name] if key not in cell.swept and any(row.text(key) for row in rows)
            ]
            cells = [[_shown(row, column) for column in columns] for row in rows]
            yield Grid(f"{caption} For {format_swept(cell.swept)}." if cell.swept else caption, columns, cells)


def _shown(row: Row, column: str) -> str:
    value = row.table[column][row.place]
    text = value if isinstance(value, str) else number(value, 5)
    return display_name(text) if column == "estimator" else text


def blocks(stored: Stored) -> list[Block]:
    """Return all these figures and tables."""
    return [block for make in (fits, updates, sampling, tables) for block in make(stored)]
