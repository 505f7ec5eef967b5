"""The figures of one comparison, against n."""

from collections.abc import Iterator

import numpy as np

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import measure_gap
from riskcurve.report.blocks import Chart, Line, LineChart
from riskcurve.report.panels import MOST_LINES, Panel, Trace, band, look

SIZE_LABEL = "Training size n"


def against_n(comparison: Comparison) -> Panel:
    """Return the panel of a comparison's curves, or of the best of them."""
    curves, sizes = comparison.shown(MOST_LINES), comparison.sizes
    traces = [Trace(sizes, [(curve, n) for n in sizes]) for curve in curves]
    return Panel(traces, SIZE_LABEL, comparison.name, _left_out(comparison), _own_sizes(comparison))


def _left_out(comparison: Comparison) -> str:
    shown, total = len(comparison.shown(MOST_LINES)), len(comparison.curves)
    return f" Of the {total:,} curves, only {shown} are shown, the best among them." if shown < total else ""


def _own_sizes(comparison: Comparison) -> tuple[str, float] | None:
    """Return the n that stands for groups of the sizes that they have in the file, and so lies on no curve."""
    n = comparison.facts.number("as_in_file")
    return ("each group's size in the file", n) if n in comparison.sizes else None


def relative(comparison: Comparison) -> Iterator[Chart]:
    """Yield the figure of each risk against that of the reference."""
    reference, curves, sizes = comparison.reference, comparison.shown(MOST_LINES), comparison.sizes
    if reference is None or len(sizes) == 1:
        return
    base = reference.over(sizes)
    as_ratio = np.all(base[np.isfinite(base)] > 0)
    lines = []
    for curve in curves:
        y, error = np.array([measure_gap(curve, reference, n) for n in sizes]).T
        comparable = np.isfinite(base) & ["unranked" not in (curve.standing(n), reference.standing(n)) for n in sizes]
        y = np.where(comparable, y, np.nan)
        y, error = (1 + y / base, error / base) if as_ratio else (y, error)
        if curve is not reference and np.isfinite(y).any():
            lines.append(Line(curve.label, sizes, y, band=band(y, error), **look(curve, curves)))
    if lines:
        caption = f"Below the level line is better than {reference.label}."
        if any(line.band is not None for line in lines):
            caption += " Bands are twice the whole error of the paired difference; a lead needs more than that."
        level = Line(
            reference.label,
            sizes,
            np.full(len(sizes), float(as_ratio)),
            look(reference, curves)["colour"],
            kind="guide",
        )
        axis = "Ratio of risks" if as_ratio else "Difference of risks"
        title, caption = f"Risk relative to {reference.label}", caption + _left_out(comparison)
        yield LineChart("relative", title, caption, SIZE_LABEL, axis, [level, *lines], apart=_own_sizes(comparison))


def all_of(comparison: Comparison) -> list[Chart]:
    """Return every figure of a comparison."""
    panel = against_n(comparison)
    return [panel.risk(), *relative(comparison), *panel.bias_and_variance(), *panel.parts(), *panel.medians()]
