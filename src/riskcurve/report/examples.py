"""Figures and tables that show single training sets and single estimates, not risks."""

from collections.abc import Iterator

import numpy as np

from riskcurve.errors import described
from riskcurve.ranking.stored import Row, Stored, StoredCell, grouped
from riskcurve.report.blocks import GREY, SEQUENCE_COLOURS, Block, Chart, Grid, Line, LineChart, colour_of
from riskcurve.wording import display_name, evenly, number

MOST_ROWS = 30
TABLES = {
    "posteriors": "Bayes' rule on the true table: the posterior for each input, and the best action under the loss.",
    "marginals": "The sum and product rules on the true table.",
    "divergences": "The truth p and the prediction q from one training set, in bits. Cross-entropy is entropy plus KL.",
    "moments": "The exponential family's natural parameters at the MLE, whose mean statistics match the data's.",
    "duality": "Maximum entropy and maximum likelihood are duals: they have one optimum, where the Lagrangian is flat.",
    "code": "The Huffman code of the truth, or of all the data. code.csv has every symbol.",
}


def _distinct(stored: Stored, table: str, *facts: str) -> list[StoredCell]:
    """The first cell with this table, for each value of the facts."""
    having = (cell for cell in stored.cells if cell.places(table)) if table in stored.tables else ()
    return [cells[0] for cells in grouped(having, lambda cell: tuple(map(cell.facts.text, facts))).values()]


def _titled(title: str, cell: StoredCell) -> str:
    where = described({key: value for key, value in cell.swept.items() if not key.startswith("loss")})
    return f"{title}: {where}" if where else title


def _points(rows: list[Row]) -> tuple[list[float], list[float]]:
    return [row.number("x") for row in rows], [row.number("y") for row in rows]


def updates(stored: Stored) -> Iterator[Chart]:
    for cell in _distinct(stored, "updates", "prior_text")[:4]:
        rows, lines, colours = cell.rows("updates"), [], iter(SEQUENCE_COLOURS[1:])
        for (curve, n), points in grouped(rows, lambda row: (row.text("curve"), row.number("n"))).items():
            label, kind = f"{curve}, n = {n:,}" if n else curve, "smooth" if len(points) > 40 else "marked"
            colour, style = {"prior": (SEQUENCE_COLOURS[0], 1), "likelihood": (GREY, 2)}.get(curve) or (
                next(colours),
                0,
            )
            lines.append(Line(label, *_points(points), colour, style, kind))  # type: ignore[arg-type]
        caption = (
            f"The prior is {cell.facts.text('prior_text')}. One training set grows; "
            "its likelihood is scaled to an area of 1."
        )
        yield LineChart(
            "posterior",
            _titled("Beliefs as the data arrive", cell),
            caption,
            rows[0].text("parameter"),
            "Density",
            lines,
            "",
        )


def sampling(stored: Stored) -> Iterator[Chart]:
    for cell in _distinct(stored, "sampling"):
        rows, z = cell.rows("sampling"), np.linspace(-4, 4, 161)
        by_size = grouped(rows, lambda row: row.number("n")).items()
        lines = [
            Line(f"n = {n:,}", *_points(points), SEQUENCE_COLOURS[i], kind="steps")
            for i, (n, points) in enumerate(by_size)
        ]
        lines.append(Line("normal limit", z, np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi), kind="guide"))
        name = rows[0].text("curve")
        title = _titled(f"Sampling distribution of {display_name(name)}", cell)
        axis = f"Error in {rows[0].text('parameter')}, in standard deviations of the limit"
        yield LineChart(
            "sampling",
            title,
            "The central limit theorem: as n grows, the error becomes normal.",
            axis,
            "Density",
            lines,
            "",
        )


def fits(stored: Stored) -> Iterator[Chart]:
    """Each model on little data, then the last one as more arrive."""
    cells = evenly(_distinct(stored, "fits", "model"), 4)
    for cell in cells:
        by_size = list(grouped(cell.rows("fits"), lambda row: row.number("n")).items())
        for n, rows in by_size if cell is cells[-1] else by_size[:1]:
            yield _fit(cell, n, rows)


def _fit(cell: StoredCell, n: float, rows: list[Row]) -> Chart:
    curves = {name: _points(points) for name, points in grouped(rows, lambda row: row.text("curve")).items()}
    data, truth, lower, upper = (curves.pop(name, None) for name in ("data", "truth", "lower", "upper"))
    assert data
    lines = [Line("data", *data, "#000000", kind="dots")] + ([Line("truth", *truth, kind="guide")] if truth else [])
    lines += [
        Line(display_name(name), *xy, colour_of(name), i, "smooth", i) for i, (name, xy) in enumerate(curves.items())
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
    for name, caption in TABLES.items():
        facts = [
            "training_sets",
            "model",
            *["prior_text"] * (name == "divergences"),
            *["loss_text"] * (name == "posteriors"),
        ]
        for cell in _distinct(stored, name, *facts)[:5]:
            rows = cell.rows(name)[:MOST_ROWS]
            columns = [
                key for key in stored.tables[name] if key not in cell.swept and any(row.text(key) for row in rows)
            ]
            cells = [[_shown(row, column) for column in columns] for row in rows]
            yield Grid(caption + f" For {described(cell.swept)}." * bool(cell.swept), columns, cells)


def _shown(row: Row, column: str) -> str:
    value = row.table[column][row.place]
    text = value if isinstance(value, str) else number(value, 5)
    return display_name(text) if column == "estimator" else text


def blocks(stored: Stored) -> list[Block]:
    return [block for make in (fits, updates, sampling, tables) for block in make(stored)]
