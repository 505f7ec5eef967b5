"""Curves along one axis, which is n or a swept number, and the figures that any such panel gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import numpy as np

from riskcurve.ranking.curve import Curve
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import group_by
from riskcurve.report.blocks import Chart, Line, LineChart, LogAxes, colour_of
from riskcurve.report.coverage import format_nominal
from riskcurve.report.settings import suffixed
from riskcurve.types import Array
from riskcurve.wording import join_names

MOST_LINES = 9
BAND = " Bands are twice the whole standard error."
HOLLOW = " A hollow point leaves out the training sets with no estimate or an infinite loss."
DARKEST = 0.5  # the share of black in the colour of an estimator's last choice


class Trace(NamedTuple):
    """A trace is one line of a panel. For each x, it holds the curve and the size that give the value."""

    x: Sequence[float]
    points: Sequence[tuple[Curve, int]]

    @property
    def curve(self) -> Curve:
        """The first point's curve names the line."""
        return self.points[0][0]

    def column(self, name: str) -> Array:
        """Return a column of the results at each x."""
        return np.array([curve.at(n, name) for curve, n in self.points], float)


class Look(TypedDict):
    """A look holds the fields of a Line that tell it from the others."""

    colour: str
    style: int
    layer: int
    marker: int


def look(curve: Curve, among: Sequence[Curve]) -> Look:
    """Return a curve's look: a marker of its own, its estimator's hue, and dashes and a shade for its choices."""
    named = list(dict.fromkeys((each.estimator, each.variant) for each in [*among, curve]))
    estimators, variants = (list(dict.fromkeys(names)) for names in zip(*named, strict=True))
    own = [variant for estimator, variant in named if estimator == curve.estimator]
    black = DARKEST * own.index(curve.variant) / max(len(own) - 1, 1)
    hue = bytes.fromhex(colour_of(curve.estimator, estimators)[1:])
    return {
        "colour": "#" + bytes(round(part * (1 - black)) for part in hue).hex().upper(),
        "style": variants.index(curve.variant) if any(variants) else estimators.index(curve.estimator),
        "layer": estimators.index(curve.estimator),
        "marker": named.index((curve.estimator, curve.variant)),
    }


def band(y: Array, error: Array) -> tuple[Array, Array] | None:
    """Return the two edges of a band of twice the error, or None if there is no error.

    The band has a gap where it would reach 0 from above, as a wild mean's does: a logarithmic axis cannot show that.
    """
    error = np.where((y > 0) & (y < 2 * error) & (~np.any(y < 0)), np.nan, error)
    return (y - 2 * error, y + 2 * error) if np.any(error > 0) else None


@dataclass(frozen=True)
class Panel:
    """A panel holds traces along one axis, and gives a figure for each measure that they have."""

    traces: Sequence[Trace]
    x_label: str
    where: str = ""  # what is held fixed
    note: str = ""  # says which curves are left out
    apart: tuple[str, float] | None = None  # as in a LineChart

    def risk(self) -> Chart:
        """Return the figure of the risks."""
        lines = []
        for trace in self.traces:
            risk = trace.column("risk")
            y = np.where(np.isinf(risk), trace.column("finite_risk"), risk)
            hollow = np.isinf(risk) | (trace.column("p_undefined") > NEGLIGIBLE)
            label = f"{trace.curve.label}: ∞" if np.isinf(risk).all() else trace.curve.label
            error = np.array([curve.error(n) for curve, n in trace.points])
            lines.append(Line(label, trace.x, y, band=band(y, error), hollow=hollow, **self._look(trace)))
        caption = "Lower is better."
        if any(line.band is not None for line in lines):
            caption += BAND
        if any(np.any(np.isfinite(line.y) & np.asarray(line.hollow)) for line in lines):
            caption += HOLLOW
        first = self.traces[0]
        if np.any(np.abs(first.column("floor")) > 0):
            lines.append(Line("floor: the truth known", first.x, first.column("floor"), kind="guide"))
        return self._chart("risk", "Risk", caption, first.curve.cell.facts.text("axis"), lines)

    def bias_and_variance(self) -> Iterator[Chart]:
        """Yield the figure of the two parts of a squared error."""
        if lines := self._columns({"variance": "variance", "bias": "bias²"}):
            caption = "They add up to the estimate's mean squared error. A bias of zero is not drawn."
            yield self._chart("bias-variance", "Bias and variance", caption + self._dropped(), "Squared error", lines)

    def parts(self) -> Iterator[Chart]:
        """Yield a figure for each other measure that the loss reports."""
        yield from self._rates()
        if lines := self._columns({"coverage": ""}):
            loss = self.traces[0].curve.cell.facts.text("loss_text")
            caption = f"How often the interval holds the truth, under the {loss}."
            yield self._chart("coverage", "Coverage", caption, "Chance of covering", [*lines, *self._nominal()], "x")
        if lines := self._columns({"power": ""}):
            caption = "How often the interval leaves out the null value. It is a fair test only where it also covers."
            yield self._chart("power", "Power", caption, "Chance of leaving it out", lines, "x")
        yield from self._training_and_test()

    def _rates(self) -> Iterator[Chart]:
        if self._has("reject_rate"):
            lines = self._columns({"reject_rate": "rejects", "error_rate": "errs"})
            caption = "The shares of all cases that are rejected, and that are answered wrongly." + self._dropped()
            yield self._chart("rates", "Reject and error rates", caption, "Share of cases", lines, "x")
        elif lines := self._columns({"error_rate": ""}):
            caption = "The share of cases that are answered wrongly, whatever each mistake costs."
            yield self._chart("rates", "Error rate", caption, "Share of cases", lines, "x")

    def _training_and_test(self) -> Iterator[Chart]:
        if self._has("test_error") and self._has("training_error"):
            lines = self._columns({"test_error": "test", "training_error": "training"})
            caption = "On the training set itself, and on new outcomes. An infinite error is not drawn."
            title = "Training and test error"
            yield self._chart("training-test", title, caption + self._dropped(), "Mean squared error", lines)

    def medians(self) -> Iterator[Chart]:
        """Yield the figure of the median losses, where a few draws make the means."""
        points = (point for trace in self.traces for point in trace.points)
        if any(c.is_heavy_tailed(n) or (c.is_simulated(n) and c.at(n, "finite_risk") == np.inf) for c, n in points):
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
                f"nominal {format_nominal(levels[0])}" if len(set(levels)) == 1 else "nominal",
                first.x,
                levels,
                kind="guide",
            )

    def _has(self, column: str) -> bool:
        return any(np.isfinite(trace.column(column)).any() for trace in self.traces)

    def _best_choices(self) -> list[Trace]:
        """Return one line for each estimator: that with the lowest risk at a typical x."""
        by_estimator = group_by(self.traces, lambda trace: trace.curve.estimator).values()
        return [min(same, key=_typical_risk) for same in by_estimator]

    def _dropped(self) -> str:
        """Return the sentence that says what a figure of two columns leaves out."""
        kept = [trace.curve for trace in self._best_choices()]
        dropped = [trace.curve.label for trace in self.traces if trace.curve not in kept]
        return (
            f" Each estimator has its best choice only, which leaves out {join_names(dropped, 9)}." if dropped else ""
        )

    def _columns(self, named: dict[str, str]) -> list[Line]:
        """Return a line for each trace and named column.

        With two columns the dashes tell those apart, so each estimator shows its best choice only.
        """
        lines = []
        for trace in self._best_choices() if len(named) > 1 else self.traces:
            for style, (column, name) in enumerate(named.items()):
                y = trace.column(column)
                if column == "bias":
                    y = np.where(y**2 > 1e-12 * trace.column("variance"), y**2, np.nan)
                looks = self._look(trace)
                if len(named) > 1:
                    looks["style"] = style
                if np.isfinite(y).any():
                    lines.append(Line(f"{trace.curve.label} {name}".strip(), trace.x, y, **looks))
        return lines

    def _look(self, trace: Trace) -> Look:
        return look(trace.curve, [each.curve for each in self.traces])

    def _chart(
        self, name: str, title: str, caption: str, axis: str, lines: list[Line], may_log: LogAxes = "xy"
    ) -> Chart:
        title = suffixed(title, self.where)
        return LineChart(name, title, caption + self.note, self.x_label, axis, lines, may_log, apart=self.apart)


def _typical_risk(trace: Trace) -> float:
    risk = trace.column("risk")
    return float(np.median(np.where(np.isnan(risk), np.inf, risk)))
