"""A file's rows against the model fitted to them."""

from collections.abc import Iterator

import numpy as np

from riskcurve.ranking.stored import StoredCell, group_by
from riskcurve.report.blocks import GREY, Chart, Line, LineChart, colour_of
from riskcurve.types import Array

Curves = dict[str, tuple[Array, Array]]
SOME_ROWS = "At most 1,000 rows are drawn."
MODEL_COLOUR = colour_of("mle")


def charts(cell: StoredCell, name: str) -> Iterator[Chart]:
    """Yield the figure of a cell's fit, if it has one. `name` tells the fit from the others of a sweep."""
    rows = cell.rows("model_fit")
    if not rows:
        return
    curves = {
        curve: (np.array([row.number("x") for row in own]), np.array([row.number("y") for row in own]))
        for curve, own in group_by(rows, lambda row: row.text("curve")).items()
    }
    where = f": {name}" if name else ""
    match rows[0].text("figure"):
        case "histogram":
            yield _histogram(curves, where)
        case "trials":
            yield _funnel(curves, where, "Trials of a row", "Share of successes")
        case "exposure":
            yield _funnel(curves, where, "Exposure of a row", "Count for each unit of exposure")
        case "quantiles":
            yield _quantiles(curves, where)
        case "residuals":
            yield _residuals(curves, where)


def _histogram(curves: Curves, where: str) -> Chart:
    edges, heights = curves["data"]
    x, y = edges.repeat(2), np.r_[0, heights[:-1].repeat(2), 0]
    lines = [
        Line("data", x, y, GREY, kind="smooth", layer=2, band=(np.zeros(len(x)), y)),
        Line("fitted model", *curves["model"], MODEL_COLOUR, kind="smooth"),
    ]
    caption = "The observations in each bin, and how many the MLE expects there. A few far ones may lie outside."
    return LineChart("model-fit", f"The data and the model{where}", caption, "Outcome", "Observations", lines, "")


def _funnel(curves: Curves, where: str, x_label: str, y_label: str) -> Chart:
    limits = curves["lower"][1], curves["upper"][1]
    lines = [
        Line("rows", *curves["data"], "#000000", kind="cloud"),
        Line("fitted model", *curves["model"], MODEL_COLOUR, kind="smooth", band=limits),
    ]
    caption = f"If the model is right, the band holds at least 95% of the rows. {SOME_ROWS}"
    return LineChart("model-fit", f"The data and the model{where}", caption, x_label, y_label, lines, "x")


def _quantiles(curves: Curves, where: str) -> Chart:
    expected, residuals = curves["data"]
    lines = [
        Line("rows", expected, residuals, "#000000", kind="cloud"),
        Line("a right model", expected, expected, MODEL_COLOUR, kind="guide"),
    ]
    caption = (
        "Each row's place in its own fitted distribution, as a normal score. "
        f"Points steeper than the line vary more than the model allows, and a bend is skew. {SOME_ROWS}"
    )
    return LineChart("model-fit", f"Residuals{where}", caption, "Normal quantile", "Quantile residual", lines, "")


def _residuals(curves: Curves, where: str) -> Chart:
    fitted, residuals = curves["data"]
    lines = [
        Line("rows", fitted, residuals, GREY, kind="cloud"),
        Line("local mean", *curves["model"], MODEL_COLOUR, layer=1),
        Line("", [fitted.min(), fitted.max()], [0, 0], "#000000", kind="guide"),
    ]
    caption = (
        "From the fit to all the labelled rows. A bend in the mean shows a curve that the model lacks, "
        f"and a fan shows noise that is not the same everywhere. {SOME_ROWS}"
    )
    return LineChart("residuals", f"Residuals{where}", caption, "Fitted value", "Outcome less fitted value", lines, "")
