"""The survival figure: what the rows show with no model, under what each estimator makes of them."""

import numpy as np

from riskcurve.errors import format_swept
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.report.blocks import GREY, Block, Line, LineChart, colour_of
from riskcurve.report.illustrated import coordinates, one_of_each
from riskcurve.wording import display_name

MOST_CHARTS = 4
CAPTION = (
    "The Kaplan-Meier curve assumes no model, and its band is a 95% interval at each time. "
    "The other curves are fitted to all the rows; that of Bayes is averaged over the posterior."
)


def charts(stored: Stored) -> list[Block]:
    """Return a chart for each file and likelihood that has lifetimes with events."""
    return [_chart(cell) for cell in one_of_each(stored, "survival", "training_sets", "model")[:MOST_CHARTS]]


def _chart(cell: StoredCell) -> LineChart:
    curves = dict(group_by(cell.rows("survival"), lambda row: row.text("curve")))
    lines = [_steps(curves.pop("kaplan_meier"))]
    for place, (name, rows) in enumerate(curves.items()):
        x, y = coordinates(rows, "time", "survival")
        lines.append(Line(display_name(name), x, y, colour_of(name, list(curves)), place, "smooth", place))
    title = f"Survival, and the {cell.facts.text('model')} fit"
    caption = f"{CAPTION} For {format_swept(cell.swept)}." if cell.swept else CAPTION
    return LineChart("survival", title, caption, "Time", "Share that lasts longer", lines, "", (0, 1.02))


def _steps(rows: list[Row]) -> Line:
    """Return a staircase, which has two corners at each time."""
    times, shares, lower, upper = (
        np.repeat([row.number(column) for row in rows], 2) for column in ("time", "survival", "lower", "upper")
    )
    return Line("Kaplan-Meier", times[1:], shares[:-1], GREY, 0, "smooth", 2, (lower[:-1], upper[:-1]))
