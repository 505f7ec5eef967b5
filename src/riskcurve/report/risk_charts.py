"""The figures of one comparison, against n. Each maker gives its charts, or none where it does not apply."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from riskcurve.report.blocks import Chart, Line, LineChart, colour_of
from riskcurve.report.comparison import NEGLIGIBLE, Comparison, Curve, gap
from riskcurve.types import Array

MOST_LINES = 9
SIZE_LABEL = "Training size n"
HOLLOW = " A hollow point leaves out the training sets with no estimate or an infinite loss."
BAND = " Bands are two standard errors of the simulation."


def look(curve: Curve, among: Sequence[Curve]) -> dict[str, Any]:
    """The colour tells the estimator. The dashes tell the choices, or the estimator where there are none."""
    estimators = list(dict.fromkeys(each.estimator for each in among))
    variants = list(dict.fromkeys(each.variant for each in among if each.variant))
    style = variants.index(curve.variant) if curve.variant else 0 if variants else estimators.index(curve.estimator)
    return {"colour": colour_of(curve.estimator, estimators), "style": style}


def risk_line(label: str, x: Sequence[float], points: Sequence[tuple[Curve, int]], **looks: Any) -> Line:
    risk, rest, error, undefined = (
        np.array([curve.at(n, column) for curve, n in points], float)
        for column in ("risk", "finite_risk", "risk_se", "p_undefined")
    )
    y = np.where(np.isinf(risk), rest, risk)
    label += ": ∞" * bool(np.isinf(risk).all())
    return Line(label, x, y, band=_band(y, error), hollow=np.isinf(risk) | (undefined > NEGLIGIBLE), **looks)


def _band(y: Array, error: Array) -> tuple[Array, Array] | None:
    return (y - 2 * error, y + 2 * error) if np.any(error > 0) else None


def explained(lines: Sequence[Line]) -> str:
    hollow = any(np.any(np.isfinite(line.y) & np.asarray(line.hollow)) for line in lines)
    return BAND * any(line.band is not None for line in lines) + HOLLOW * hollow


def floor_line(x: Sequence[float], floors: Array) -> list[Line]:
    return [Line("floor: the truth known", x, floors, kind="guide")] if np.any(np.abs(floors) > 0) else []


def risk(comparison: Comparison) -> Iterator[Chart]:
    curves, sizes = comparison.shown(MOST_LINES), comparison.sizes
    lines = [risk_line(curve.label, sizes, [(curve, n) for n in sizes], **look(curve, curves)) for curve in curves]
    some = f" These are {len(curves)} of {len(comparison.curves):,} curves, the best among them." * (curves != comparison.curves)
    caption = f"Lower is better.{explained(lines)}{some}"
    lines += floor_line(sizes, curves[0].over(sizes, "floor"))
    yield LineChart("risk", comparison.name or "Risk", caption, SIZE_LABEL, comparison.facts.text("axis"), lines)


def relative(comparison: Comparison) -> Iterator[Chart]:
    reference, curves, sizes = comparison.reference, comparison.shown(MOST_LINES), comparison.sizes
    if reference is None:
        return
    base = reference.over(sizes)
    as_ratio = np.all(base[np.isfinite(base)] > 0)
    lines = []
    for curve in curves:
        ranked = [curve in comparison.ranked(n) and reference in comparison.ranked(n) for n in sizes]
        gaps = [gap(curve, reference, n) for n in sizes]
        y = np.where(ranked & np.isfinite(base), [found.value for found in gaps], np.nan)
        error = np.array([found.error for found in gaps])
        y, error = (1 + y / base, error / base) if as_ratio else (y, error)
        if curve is not reference and np.isfinite(y).any():
            lines.append(Line(curve.label, sizes, y, band=_band(y, error), **look(curve, curves)))
    if lines:
        caption = f"Below the line is better than {reference.label}."
        caption += " Bands are two paired standard errors." * any(line.band is not None for line in lines)
        level = Line(reference.label, sizes, np.full(len(sizes), float(as_ratio)), look(reference, curves)["colour"], kind="guide")
        axis = "Ratio of risks" if as_ratio else "Difference of risks"
        yield LineChart("relative", f"Risk relative to {reference.label}", caption, SIZE_LABEL, axis, [level, *lines])


def _columns(comparison: Comparison, named: dict[str, str]) -> list[Line]:
    """Each curve's values in these columns. With two columns the dashes tell them apart."""
    curves, sizes = comparison.shown(MOST_LINES if len(named) == 1 else 3), comparison.sizes
    lines = []
    for i, curve in enumerate(curves):
        for j, (column, name) in enumerate(named.items()):
            y = curve.over(sizes, column)
            if column == "bias":
                y = np.where(y**2 > 1e-12 * curve.over(sizes), y**2, np.nan)
            repeats = sum(other.estimator == curve.estimator for other in curves[:i])
            looks = look(curve, curves) | ({"style": j + 2 * repeats} if len(named) > 1 else {})
            lines += [Line(f"{curve.label} {name}".strip(), sizes, y, **looks)] * bool(np.isfinite(y).any())
    return lines


def parts(comparison: Comparison) -> Iterator[Chart]:
    if lines := _columns(comparison, {"variance": "variance", "bias": "bias²"}):
        caption = "They add up to the risk above the floor. A bias of zero is not drawn."
        yield LineChart("bias-variance", "Bias and variance", caption, SIZE_LABEL, "Squared error", lines)
    if lines := _columns(comparison, {"reject_rate": "rejects", "error_rate": "errs"}):
        caption = "The shares of all cases that are rejected, and that are answered wrongly."
        yield LineChart("rates", "Reject and error rates", caption, SIZE_LABEL, "Share of cases", lines, "x")
    if lines := _columns(comparison, {"coverage": ""}):
        caption = f"How often the interval holds the truth, under the {comparison.facts.text('loss_text')}."
        yield LineChart("coverage", "Coverage", caption, SIZE_LABEL, "Chance of covering", lines, "x")
    if lines := _columns(comparison, {"training_error": "training", "test_error": "test"}):
        caption = "Mean squared error on the training set itself, and on new outcomes."
        yield LineChart("training-test", "Training and test error", caption, SIZE_LABEL, "Mean squared error", lines)


def medians(comparison: Comparison) -> Iterator[Chart]:
    curves, sizes = comparison.shown(MOST_LINES), comparison.sizes
    if any(curve.is_wild(n) or (curve.is_simulated(n) and curve.at(n, "finite_risk") == np.inf) for curve in curves for n in sizes):
        lines = [
            Line(c.label, sizes, c.over(sizes, "median"), band=(c.over(sizes, "q10"), c.over(sizes, "q90")), **look(c, curves))
            for c in curves
        ]
        caption = "Wild draws do not move these. Bands hold the central 80% of training sets."
        yield LineChart("median", "Median loss and its spread", caption, SIZE_LABEL, "Loss of a training set", lines)


def all_of(comparison: Comparison) -> list[Chart]:
    return [chart for make in (risk, relative, parts, medians) for chart in make(comparison)]
