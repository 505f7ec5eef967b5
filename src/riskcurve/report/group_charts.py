"""The figures of groups: their posteriors, and raw against shrunken estimates."""

from collections.abc import Iterator

import numpy as np

from riskcurve.ranking.stored import group_by
from riskcurve.report.blocks import SEQUENCE_COLOURS, Chart, Line, LineChart, RowChart, colour_of
from riskcurve.report.group_fits import GroupFit
from riskcurve.wording import number, upper_first

MOST_ROWS = 30
RIDGE_HEIGHT = 0.85  # of a row


def posteriors(fit: GroupFit) -> Iterator[Chart]:
    """Yield the groups' posterior densities above each other, on one axis."""
    points = group_by(fit.cell.rows("group_posteriors"), lambda row: row.text("group"))
    if not points:
        return
    order, lines = fit.best_first()[::-1], []
    for row, place in enumerate(order):
        x, y = (np.array([point.number(axis) for point in points.get(fit.groups[place], [])]) for axis in "xy")
        if np.isfinite(y).any():
            ridge = row + RIDGE_HEIGHT * y / y[np.isfinite(y)].max()
            lines.append(Line("", fit.scale * x, ridge, colour_of("bayes"), 0, "smooth", 2, (row + 0 * x, ridge)))
    rows = np.arange(len(order))
    lines += [
        Line("posterior mean", fit.scale * fit.column("shrunken")[order], rows, colour_of("bayes"), kind="discs"),
        Line("raw", fit.scale * fit.column("raw")[order], rows, colour_of("mle"), kind="dots"),
    ]
    caption = "Each curve is a posterior density, drawn to the same height. The more two overlap, the closer the call."
    title, names = fit.titled(f"Each group's true {fit.quantity}"), [fit.groups[place] for place in order]
    yield RowChart("group_posteriors", title, caption, upper_first(fit.axis), "", lines, "", rows=names)


def shrinkage(fit: GroupFit) -> Chart:
    """Return raw against shrunken estimates: a named row for each group, or for many groups a point."""
    title = fit.titled("Raw and shrunken estimates")
    return _in_rows(fit, title) if len(fit.groups) <= MOST_ROWS else _as_points(fit, title)


def _in_rows(fit: GroupFit, title: str) -> Chart:
    order = fit.best_first()[::-1]
    raw, shrunken, lower, upper = (fit.scale * fit.column(key)[order] for key in ("raw", "shrunken", "lower", "upper"))
    rows, gaps = np.arange(len(order)), np.full(len(order), np.nan)
    ends, heights = np.c_[lower, upper, gaps].ravel(), np.c_[rows, rows, gaps].ravel()
    lines = [
        Line("95% interval", ends, heights, colour_of("bayes"), 0, "smooth", 2),
        Line("shrunken", shrunken, rows, colour_of("bayes"), kind="discs"),
        Line("raw", raw, rows, colour_of("mle"), kind="dots"),
    ]
    if fit.shrunk:
        lines.append(
            Line("centre", [fit.scale * fit.about.number("centre")] * 2, [-0.5, len(rows) - 0.5], kind="guide")
        )
    caption, names = "The less a group's own data say, the further it moves.", [fit.groups[place] for place in order]
    return RowChart("shrinkage", title, caption, upper_first(fit.axis), "", lines, "", rows=names)


def _as_points(fit: GroupFit, title: str) -> Chart:
    n, raw, shrunken = fit.column("n"), fit.scale * fit.column("raw"), fit.scale * fit.column("shrunken")
    quarters = np.searchsorted(np.quantile(n, [0.25, 0.5, 0.75]), n)
    lines = []
    for quarter in np.unique(quarters).tolist():
        own = quarters == quarter
        sizes = " to ".join(dict.fromkeys(map(number, (n[own].min(), n[own].max()))))
        lines.append(Line(f"n = {sizes}", raw[own], shrunken[own], SEQUENCE_COLOURS[quarter], kind="cloud"))
    ends = [np.nanmin(shrunken), np.nanmax(shrunken)]
    lines.append(Line("not shrunk", ends, ends, kind="guide"))
    caption = "Each point is a group. Large groups stay near the dashed line, and small ones move to the centre."
    return LineChart("shrinkage", title, caption, f"Raw {fit.axis}", f"Shrunken {fit.axis}", lines, "")
