"""The tables of one comparison."""

from collections.abc import Iterator
from math import isfinite, isinf, isnan

from riskcurve.ranking.comparison import Comparison, Curve, gap
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import grouped
from riskcurve.report.blocks import Grid
from riskcurve.wording import NONE, display_name, evenly, number, with_error

MOST_COLUMNS, MOST_ROWS = 7, 30
EXTRAS = {
    "perplexity": "Perplexity.",
    "risk_known": "The risk on test words that the training set holds.",
    "risk_unknown": "The risk on test words that the training set does not hold.",
    "unknown_share": "The share of the test words that the training set does not hold.",
}


def risks(comparison: Comparison) -> Grid:
    """The risks by size, each with its whole error. The best are in bold."""
    curves, sizes = comparison.shown(MOST_COLUMNS), evenly(comparison.sizes, MOST_ROWS)
    rows = [[f"{n:,}", *(_risk(curve, n) for curve in curves)] for n in sizes]
    header, floors = ["n", *(curve.label for curve in curves)], curves[0].over(sizes, "floor")
    bounds = {"floor": floors} if any(isfinite(floor) and floor for floor in floors) else {}
    bounds |= {"entropy": curves[0].over(sizes, "entropy")} if isfinite(curves[0].at(sizes[0], "entropy")) else {}
    for name, values in bounds.items():
        header, rows = ([*header, name], [[*row, number(value)] for row, value in zip(rows, values, strict=True)])
    strong = {(i, j + 1) for i, n in enumerate(sizes) for j, curve in enumerate(curves) if curve.standing(n) == "best"}
    marks = {
        "±": "± is the whole standard error.",
        "∞ (": "After ∞ stand the risk without the infinite losses, and the chance of one.",
        "†": "† leaves out the training sets that give no estimate.",
        "?": "? marks a doubtful risk, whose error is unknown.",
    }
    key = [meaning for mark, meaning in marks.items() if any(mark in cell for row in rows for cell in row)]
    return Grid(" ".join([f"{comparison.facts.text('axis')}.", *key]), header, rows, strong, 0)


def _risk(curve: Curve, n: int) -> str:
    risk, rest, chance = curve.at(n), curve.at(n, "finite_risk"), curve.at(n, "p_infinite")
    if isnan(risk):
        return NONE
    text = f"{number(risk, 2)}?" if curve.is_doubtful(n) else with_error(risk, curve.error(n))
    if isinf(risk) and isfinite(rest):
        text += f" ({number(rest)}; {number(chance, 2) if chance > 0 else 'very rare'})"
    return f"{text}†" if curve.at(n, "p_undefined") > NEGLIGIBLE else text


def extras(comparison: Comparison) -> Iterator[Grid]:
    curves, sizes = comparison.shown(MOST_COLUMNS), evenly(comparison.sizes, MOST_ROWS)
    for column, caption in EXTRAS.items():
        if any(isfinite(curve.at(n, column)) for curve in curves for n in sizes):
            rows = [[f"{n:,}", *(number(curve.at(n, column)) for curve in curves)] for n in sizes]
            yield Grid(caption, ["n", *(curve.label for curve in curves)], rows, text_columns=0)


def choices(comparison: Comparison) -> Iterator[Grid]:
    """For each estimator with several priors or models: the best at each size, and how far the others are behind."""
    sizes = evenly(comparison.sizes, MOST_ROWS)
    for name, curves in grouped(comparison.curves, lambda curve: curve.estimator).items():
        orders = {n: [curve for curve in comparison.ranked(n) if curve.estimator == name] for n in sizes}
        orders = {n: order for n, order in orders.items() if order and isfinite(order[0].at(n))}
        if len(curves) == 1 or not orders or comparison.no_verdict:
            continue
        few = len(curves) < MOST_COLUMNS
        header = [curve.variant for curve in curves] if few else ["next best", "behind by"]
        rows = []
        for n, order in orders.items():
            if few:
                rest = [with_error(*gap(curve, order[0], n)) if curve in order else NONE for curve in curves]
            else:
                rest = [order[1].variant, with_error(*gap(order[1], order[0], n))] if order[1:] else [NONE, NONE]
            rows.append([f"{n:,}", order[0].variant, *rest])
        caption = f"{display_name(name)}: the choice with the lowest risk at each size, and paired differences from it."
        yield Grid(caption, ["n", "lowest", *header], rows, text_columns=0)
