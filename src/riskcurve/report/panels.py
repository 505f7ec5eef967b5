"""Curves along one axis, which is n or a swept number, and the figures that any such panel gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from riskcurve.ranking.comparison import Curve
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import grouped
from riskcurve.report.blocks import Chart, Line, LineChart, colour_of
from riskcurve.report.coverage import aim
from riskcurve.types import Array

MOST_LINES = 9
BAND = " Bands are twice the whole standard error."
HOLLOW = " A hollow point leaves out the training sets with no estimate or an infinite loss."


class Trace(NamedTuple):
    x: Sequence[float]
    points: Sequence[tuple[Curve, int]]

    @property
    def curve(self) -> Curve:
        return self.points[0][0]

    def column(self, name: str) -> Array:
        return np.array([curve.at(n, name) for curve, n in self.points], float)


def look(curve: Curve, among: Sequence[Curve]) -> dict[str, Any]:
    """The colour tells the estimator. The dashes tell the choices, or the estimator where there are none."""
    estimators = list(dict.fromkeys(each.estimator for each in among))
    variants = list(dict.fromkeys(each.variant for each in among))
    style = variants.index(curve.variant) if any(variants) else estimators.index(curve.estimator)
    return {
        "colour": colour_of(curve.estimator, estimators),
        "style": style,
        "layer": estimators.index(curve.estimator),
    }


def band(y: Array, error: Array) -> tuple[Array, Array] | None:
    """None of it where it would reach 0 from above, as a wild mean's does: a logarithmic axis cannot show that."""
    error = np.where((y > 0) & (y < 2 * error) & (~np.any(y < 0)), np.nan, error)
    return (y - 2 * error, y + 2 * error) if np.any(error > 0) else None


@dataclass(frozen=True)
class Panel:
    traces: Sequence[Trace]
    x_label: str
    where: str = ""  # what is held fixed
    note: str = ""

    def risk(self) -> Chart:
        lines = []
        for trace in self.traces:
            risk = trace.column("risk")
            y = np.where(np.isinf(risk), trace.column("finite_risk"), risk)
            hollow = np.isinf(risk) | (trace.column("p_undefined") > NEGLIGIBLE)
            label = trace.curve.label + ": ∞" * bool(np.isinf(risk).all())
            error = np.array([curve.error(n) for curve, n in trace.points])
            lines.append(Line(label, trace.x, y, band=band(y, error), hollow=hollow, **self._look(trace)))
        caption = "Lower is better." + BAND * any(line.band is not None for line in lines)
        caption += HOLLOW * any(np.any(np.isfinite(line.y) & np.asarray(line.hollow)) for line in lines) + self.note
        first = self.traces[0]
        if np.any(np.abs(first.column("floor")) > 0):
            lines.append(Line("floor: the truth known", first.x, first.column("floor"), kind="guide"))
        return self._chart("risk", "Risk", caption, first.curve.cell.facts.text("axis"), lines)

    def bias_and_variance(self) -> Iterator[Chart]:
        if lines := self._columns({"variance": "variance", "bias": "bias²"}):
            caption = "They add up to the estimate's mean squared error. A bias of zero is not drawn."
            yield self._chart("bias-variance", "Bias and variance", caption, "Squared error", lines)

    def parts(self) -> Iterator[Chart]:
        if lines := self._columns({"reject_rate": "rejects", "error_rate": "errs"}):
            caption = "The shares of all cases that are rejected, and that are answered wrongly."
            yield self._chart("rates", "Reject and error rates", caption, "Share of cases", lines, "x")
        if lines := self._columns({"coverage": ""}):
            caption = (
                "How often the interval holds the truth, "
                f"under the {self.traces[0].curve.cell.facts.text('loss_text')}."
            )
            yield self._chart("coverage", "Coverage", caption, "Chance of covering", [*lines, *self._nominal()], "x")
        if lines := self._columns({"power": ""}):
            caption = "How often the interval leaves out the null value. It is a fair test only where it also covers."
            yield self._chart("power", "Power", caption, "Chance of leaving it out", lines, "x")
        if lines := self._columns({"test_error": "test", "training_error": "training"}):
            caption = "On the training set itself, and on new outcomes. An infinite error is not drawn."
            yield self._chart("training-test", "Training and test error", caption, "Mean squared error", lines)

    def medians(self) -> Iterator[Chart]:
        points = (point for trace in self.traces for point in trace.points)
        if any(c.is_wild(n) or (c.is_simulated(n) and c.at(n, "finite_risk") == np.inf) for c, n in points):
            lines = [
                Line(t.curve.label, t.x, t.column("median"), band=(t.column("q10"), t.column("q90")), **self._look(t))
                for t in self.traces
            ]
            caption = "Wild draws do not move these. Bands hold the central 80% of training sets."
            yield self._chart("median", "Median loss and its spread", caption, "Loss of a training set", lines)

    def _nominal(self) -> Iterator[Line]:
        first = self.traces[0]
        levels = [curve.cell.facts.number("nominal_coverage") for curve, _ in first.points]
        if np.isfinite(levels).all():
            yield Line(
                f"nominal {aim(levels[0])}" if len(set(levels)) == 1 else "nominal", first.x, levels, kind="guide"
            )

    def _columns(self, named: dict[str, str]) -> list[Line]:
        """With two columns the dashes tell those apart, so each estimator shows its best choice only."""
        traces, lines = self.traces, []
        if len(named) > 1:
            by_estimator = grouped(traces, lambda trace: trace.curve.estimator).values()
            traces = [min(same, key=lambda trace: np.median(trace.column("risk"))) for same in by_estimator]
        for trace in traces:
            for style, (column, name) in enumerate(named.items()):
                y = trace.column(column)
                if column == "bias":
                    y = np.where(y**2 > 1e-12 * trace.column("variance"), y**2, np.nan)
                looks = self._look(trace)
                looks["style"] = style if len(named) > 1 else looks["style"]
                lines += [Line(f"{trace.curve.label} {name}".strip(), trace.x, y, **looks)] * bool(np.isfinite(y).any())
        return lines

    def _look(self, trace: Trace) -> dict[str, Any]:
        return look(trace.curve, [each.curve for each in self.traces])

    def _chart(self, name: str, title: str, caption: str, axis: str, lines: list[Line], may_log: str = "xy") -> Chart:
        return LineChart(
            name, f"{title}: {self.where}" if self.where else title, caption, self.x_label, axis, lines, may_log
        )
