"""Risk across the truths that a file leaves plausible, and where the lead changes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve, measure_gaps
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.standings import find_contests
from riskcurve.report.blocks import Chart, Line, LineChart
from riskcurve.report.panels import MOST_LINES, band, look
from riskcurve.types import Array
from riskcurve.wording import at_sizes, join_names, number, to_precision_of


class Profile(NamedTuple):
    """A profile holds risks against the rising true value of one parameter, with a row for each curve."""

    parameter: str
    values: Array
    risks: Array
    errors: Array


def _profile(curves: Sequence[Curve], n: int) -> Profile | None:
    """Return the risks at the file's own truth and at the others, if the curves share a one-number parameter."""
    stored = curves[0].cell.stored
    places = stored.truth_places[:, [curve.points[n].place for curve in curves]].T
    places = places[:, (places >= 0).all(axis=0)]
    parameters = {stored.tables["truths"]["parameter"][place] for place in places.ravel().tolist()}
    if len(parameters) != 1 or not all(parameters):
        return None
    others = stored.truth_risks
    values = np.r_[curves[0].cell.facts.number("true_value"), others.column("value")[places[0]]]
    risks = np.c_[[curve.at(n) for curve in curves], others.column("risk")[places]]
    errors = np.c_[[curve.error(n) for curve in curves], others.errors[places]]
    order = np.argsort(values)[: np.isfinite(values).sum()]
    return Profile(parameters.pop(), values[order], risks[:, order], errors[:, order])


def _in_doubt(comparison: Comparison) -> list[int]:
    """Return the sizes at which a lead at the file's own truth does not hold at all the others."""
    if not comparison.cells[0].places("truths"):
        return []
    level = find_contests(comparison.cells[0].stored).level
    return [
        n
        for n, (_, close, _) in comparison.standings.items()
        if close and measure_gaps(close, [close[0]] * len(close), n).are_shown(level).any()
    ]


def doubts(comparison: Comparison) -> Iterator[str]:
    """Yield where the lead depends on the truth, and at the largest such size, the values at which it changes."""
    if not (sizes := _in_doubt(comparison)):
        return
    where = at_sizes(sizes, comparison.sizes)
    yield f"The lead {where} is not shown to hold at every truth that the data leave plausible."
    n = sizes[-1]
    curves = comparison.standings[n].close
    profile = _profile(curves, n)
    if profile and (changes := list(_changes(profile, curves))):
        span = f"{number(profile.values[0], 3)} to {number(profile.values[-1], 3)}"
        where = join_names(changes, 4)
        yield f"At n = {n:,}, as the true {profile.parameter} rises from {span}, the lead changes {where}."


def _changes(profile: Profile, curves: Sequence[Curve]) -> Iterator[str]:
    """Yield each change of the lowest curve, placed by linear interpolation between two truths."""
    risks = np.where(np.isnan(profile.risks), np.inf, profile.risks)
    lowest = np.isclose(risks, risks.min(axis=0), rtol=NEGLIGIBLE, atol=0).argmax(axis=0)
    for place in np.flatnonzero(lowest[1:] != lowest[:-1]):
        old, new = lowest[place : place + 2]
        before, after = np.abs(risks[new] - risks[old])[place : place + 2]
        share = before / (before + after) if np.isfinite(before + after) else 0.5
        value = profile.values[place] + share * (profile.values[place + 1] - profile.values[place])
        (near,) = to_precision_of(float(np.ptp(profile.values)), float(value))
        yield f"from {curves[old].label} to {curves[new].label} near {near}"


def charts(comparison: Comparison) -> Iterator[Chart]:
    """Yield risk against the true value, at the largest size whose lead is in doubt, or else at the largest."""
    n = (_in_doubt(comparison) or comparison.sizes)[-1]
    shown = comparison.shown(MOST_LINES)
    curves = [curve for curve in shown if curve.standing(n) != "unranked" and np.isfinite(curve.at(n))]
    if not curves or not (profile := _profile(curves, n)):
        return
    lines = [
        Line(curve.label, profile.values, risk, band=band(risk, error), **look(curve, shown))
        for curve, risk, error in zip(curves, profile.risks, profile.errors, strict=True)
    ]
    own, finite = curves[0].cell.facts.number("true_value"), profile.risks[np.isfinite(profile.risks)]
    lines.append(Line("the data's own value", [own, own], [finite.min(), finite.max()], kind="guide"))
    caption = "The values are those that the data leave plausible. A lead counts only if it holds at all of them."
    title, x_label = f"Risk against the truth: n = {n:,}", f"True {profile.parameter}"
    yield LineChart("truths", title, caption, x_label, comparison.facts.text("axis"), lines, "y")
