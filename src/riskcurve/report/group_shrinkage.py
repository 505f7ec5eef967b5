"""For many groups: how much they really differ, what shrinking gains, and the table to publish."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve, measure_gap
from riskcurve.report.blocks import Grid
from riskcurve.report.group_fits import GroupFit
from riskcurve.report.methods import prior_name
from riskcurve.wording import NONE, number, percent


def spread(fit: GroupFit) -> str:
    """Return how far the groups' true values lie apart, beside how far their raw ones do."""
    raw, count = fit.column("raw"), f"{len(fit.groups):,}"
    observed = float(np.std(raw[np.isfinite(raw)], ddof=1))
    if not np.any(raw):
        return f"Each of the {count} groups has a raw {fit.quantity} of 0, so the data cannot tell how they differ."
    if not fit.shrunk:
        return (
            f"The raw {fit.quantity}s of the {count} groups have a standard deviation of "
            f"{fit.format_bare(observed, observed)[0]}{fit.difference_unit}, noise included. Each has "
            f"{prior_name(fit.cell)}, which is fixed; prior=hierarchical would learn how much they really differ."
        )
    middle, low, high = (fit.about.number(column) for column in ("spread", "spread_lower", "spread_upper"))
    if not isfinite(middle):
        return f"These data cannot tell how much the {count} groups really differ."
    width = 3 * min(high - low, middle)
    (centre,) = fit.format_with_unit(width, fit.about.number("centre"))
    true, lower, upper, seen = fit.format_bare(width, middle, low, high, observed)
    differ = f"differ with a standard deviation of {true}{fit.difference_unit} ({lower} to {upper}) around {centre}"
    if fit.few:  # the population may well be wider than so few of its members
        return f"The true {fit.quantity}s of groups like these {differ}."
    noisy = f"That of the raw ones, noise included, is {seen}{fit.difference_unit}"
    return f"The true {fit.quantity}s of the {count} groups {differ}. {noisy}."


def gain(fit: GroupFit) -> Iterator[str]:
    """Yield what the standings show of Bayes against the raw estimates, at the file's own sizes."""
    comparison = next(each for each in find_comparisons(fit.cell.stored) if fit.cell in each.cells)
    own = fit.cell.facts.number("as_in_file")
    n = int(own) if isfinite(own) else comparison.sizes[-1]
    bayes, raw = (_curve(comparison, fit, name, n) for name in ("bayes", "mle"))
    if not bayes or not raw:
        yield "For what shrinking gains at their sizes, run Bayes and the MLE with all among the sample_sizes."
        return
    risks = " against ".join(number(c.at(n)) + (" (doubtful)" if c.is_doubtful(n) else "") for c in (bayes, raw))
    loss = fit.cell.facts.text("loss_text")
    if _is_ahead(bayes, raw, n):
        share = -measure_gap(bayes, raw, n).value / raw.at(n)
        amount = f" by {percent(share)}" if 0 < share < 1 else ""
        yield f"At their sizes, shrinking cuts the risk{amount}: {risks} for the raw estimates ({loss})."
    elif _is_ahead(raw, bayes, n):
        yield f"At their sizes, shrinking raises the risk: {risks} for the raw estimates ({loss})."
    else:
        yield f"At their sizes, shrinking is not shown to gain: a risk of {risks} for the raw estimates ({loss})."
    if fit.cell.facts.text("data") == "pool":
        yield "That is measured on the test file, whose own noise is part of both risks."
    else:
        yield "That assumes that the default prior describes the groups; later rows in dataset.test would check it."


def _curve(comparison: Comparison, fit: GroupFit, estimator: str, n: int) -> Curve | None:
    """Return an estimator's curve, from the fit's own cell where there are several."""
    curves = [curve for curve in comparison.curves if curve.estimator == estimator and n in curve.points]
    return min(curves, key=lambda curve: curve.cell is not fit.cell, default=None)


def _is_ahead(curve: Curve, other: Curve, n: int) -> bool:
    """Return whether one curve is among the leaders, and the other is shown to be behind."""
    return curve.standing(n) in ("best", "close") and other.standing(n) == "behind" and curve.at(n) < other.at(n)


def grid(fit: GroupFit, most: int) -> Grid:
    """Return the groups from the best to the worst; of more than `most`, the two ends."""
    n, raw, shrunken, lower, upper = map(fit.column, ("n", "raw", "shrunken", "lower", "upper"))
    order = fit.best_first()
    widths = (upper - lower)[upper > lower]
    width = 1.5 * float(np.median(widths)) if len(widths) else np.nan

    def row(place: int) -> list[str]:
        values = fit.format_with_unit(width, raw[place], shrunken[place], lower[place], upper[place])
        interval = NONE if np.isnan(lower[place]) else f"{values[2]} to {values[3]}"
        size = f"{n[place]:,.0f}" if n[place] % 1 == 0 else number(n[place])
        return [fit.groups[place], size, *values[:2], interval]

    estimate = "shrunken" if fit.shrunk else "Bayes"
    caption, header = f"Each group's {fit.quantity}, the best first.", ["group", "n", "raw", estimate, "95% interval"]
    if len(order) <= most:
        return Grid(fit.titled(caption), header, [row(place) for place in order])
    half = most // 2
    rows = [*map(row, order[:half]), ["…", "", "", "", ""], *map(row, order[-half:])]
    return Grid(fit.titled(f"{caption} These are the two ends; groups.csv has all {len(order):,}."), header, rows)
