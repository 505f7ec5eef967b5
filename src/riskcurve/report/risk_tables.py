"""The tables of one comparison. A table that leaves out curves or sizes says so."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite, isinf, isnan

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve, measure_gap
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import StoredCell, group_by
from riskcurve.report.blocks import Grid
from riskcurve.wording import NONE, display_name, number, pick_evenly, with_error

MOST_COLUMNS, MOST_ROWS, MOST_ROWS_ON_PAGE = 7, 30, 100
DIGITS = range(4, 9)
BOLD = "Bold marks the lowest risk at a size and any that tie with it, where the lead is clear."
MARKS = {
    "±": "± is the whole standard error.",
    "∞ (": "After ∞ stand the risk without the infinite losses, and the chance of one.",
    "†": "† leaves out the training sets that give no estimate.",
    "?": "? marks a doubtful risk, whose error is unknown.",
    "(behind)": "(behind) marks a risk that rounds to the lowest, but is higher on the same training sets.",
}
EXTRAS = {
    "perplexity": "Perplexity.",
    "risk_known": "The risk on test words that the training set holds.",
    "risk_unknown": "The risk on test words that the training set does not hold.",
    "unknown_share": "The share of the test words that the training set does not hold.",
}


def risks(comparison: Comparison) -> Grid:
    """Return a short table of the risks by size, with the leading curves if there are many."""
    return _risks(comparison, comparison.shown(MOST_COLUMNS), pick_evenly(comparison.sizes, MOST_ROWS))


def all_risks(comparison: Comparison, whole: bool) -> Iterator[Grid]:
    """Yield the risks for the page. If `whole`, curves too many for one table follow it, a few cells to a table."""
    leading = comparison.shown(MOST_COLUMNS)
    sizes = pick_evenly(comparison.sizes, MOST_ROWS_ON_PAGE if whole else MOST_ROWS)
    parts, varied = [leading], max(len(curve.choices) for curve in comparison.curves)
    if whole and leading != comparison.curves:
        yield _risks(comparison, leading, sizes)
        parts = _parts(comparison)
    for place, curves in enumerate(parts, 1):
        part = f"All the curves, part {place} of {len(parts)}." if parts[1:] else ""
        columns = {_values(cell): _columns_of(cell, curves, varied) for cell in comparison.cells if cell.swept}
        yield replace(_risks(comparison, curves, sizes, part), cells={key: own for key, own in columns.items() if own})


def _parts(comparison: Comparison) -> list[list[Curve]]:
    """Return the curves of each table, with those of a cell kept together."""
    by_cell, parts = group_by(comparison.curves, lambda curve: curve.cell), list[list[Curve]]()
    for curves in (by_cell[cell] for cell in comparison.cells if cell in by_cell):
        if not parts or len(parts[-1]) + len(curves) > MOST_COLUMNS:
            parts.append([])
        parts[-1] += curves
    return parts


def _values(cell: StoredCell) -> tuple[str, ...]:
    return tuple(map(str, cell.swept.values()))


def _columns_of(cell: StoredCell, curves: Sequence[Curve], varied: int) -> list[int]:
    """Return the columns of a cell's curves, if one of them depends on all the `varied` choices and so is its own."""
    own = {j: curve for j, curve in enumerate(curves, 1) if curve.choices.items() <= cell.swept.items()}
    return list(own) if any(len(curve.choices) == varied for curve in own.values()) else []


def _risks(comparison: Comparison, curves: Sequence[Curve], sizes: Sequence[int], part: str = "") -> Grid:
    rows = [[f"{n:,}", *_row(curves, comparison.standing(n).best, n)] for n in sizes]
    header, floors = ["n", *(curve.label for curve in curves)], curves[0].over(sizes, "floor")
    bounds = {"floor": floors} if any(isfinite(floor) and floor for floor in floors) else {}
    bounds |= {"entropy": curves[0].over(sizes, "entropy")} if isfinite(curves[0].at(sizes[0], "entropy")) else {}
    for name, values in bounds.items():
        header, rows = ([*header, name], [[*row, number(value)] for row, value in zip(rows, values, strict=True)])
    strong = {(i, j + 1) for i, n in enumerate(sizes) for j, curve in enumerate(curves) if curve.standing(n) == "best"}
    key = [meaning for mark, meaning in MARKS.items() if any(mark in cell for row in rows for cell in row)]
    left_out = _left_out(comparison, comparison.curves if part else curves, sizes)
    caption = " ".join(filter(None, [f"{comparison.facts.text('axis')}.", part, left_out, *key]))
    return Grid(caption, header, rows, strong, 0, bold=BOLD)


def _left_out(comparison: Comparison, curves: Sequence[Curve], sizes: Sequence[int]) -> str:
    """Return the sentence for a table that lacks some curves or sizes, or nothing."""
    some = []
    if len(curves) < len(comparison.curves):
        some.append(f"{len(curves)} of {len(comparison.curves):,} curves, the best among them")
    if len(sizes) < len(comparison.sizes):
        some.append(f"{len(sizes)} of {len(comparison.sizes):,} sizes")
    return f"Shown are {', at '.join(some)}; results.csv has all." if some else ""


def _row(curves: Sequence[Curve], best: Sequence[Curve], n: int) -> list[str]:
    """Return the risks at one size. One that looks like the best but is not gets more digits, or else its standing."""

    def look_alike(digits: int) -> list[Curve]:
        lowest = {_risk(curve, n, digits).partition(" ±")[0] for curve in best[:MOST_COLUMNS] if isfinite(curve.at(n))}
        return [c for c in curves if c.standing(n) != "best" and _risk(c, n, digits).partition(" ±")[0] in lowest]

    digits = next((digits for digits in DIGITS if not look_alike(digits)), DIGITS[0])
    alike = look_alike(digits)
    return [f"{_risk(c, n, digits)} ({c.standing(n)})" if c in alike else _risk(c, n, digits) for c in curves]


def _risk(curve: Curve, n: int, digits: int) -> str:
    """Return a risk with its marks. An exact one has so many `digits`, and a simulated one those of its error."""
    risk, rest, chance = curve.at(n), curve.at(n, "finite_risk"), curve.at(n, "p_infinite")
    if isnan(risk):
        return NONE
    if curve.is_doubtful(n):
        text = f"{number(risk, 2)}?"
    else:
        text = with_error(risk, curve.error(n)) if curve.error(n) else number(risk, digits)
    if isinf(risk) and isfinite(rest):
        text += f" ({number(rest)}; {number(chance, 2) if chance > 0 else 'very rare'})"
    return f"{text}†" if curve.at(n, "p_undefined") > NEGLIGIBLE else text


def extras(comparison: Comparison) -> Iterator[Grid]:
    """Yield a table for each further measure that the results have."""
    curves, sizes = comparison.shown(MOST_COLUMNS), pick_evenly(comparison.sizes, MOST_ROWS)
    for column, name in EXTRAS.items():
        if any(isfinite(curve.at(n, column)) for curve in curves for n in sizes):
            rows = [[f"{n:,}", *(number(curve.at(n, column)) for curve in curves)] for n in sizes]
            caption = f"{name} {_left_out(comparison, curves, sizes)}".strip()
            yield Grid(caption, ["n", *(curve.label for curve in curves)], rows, text_columns=0)


def best_choices(comparison: Comparison) -> Iterator[Grid]:
    """Yield, for each estimator with several choices, the best at each size and how far the others are behind."""
    sizes = pick_evenly(comparison.sizes, MOST_ROWS)
    for name, curves in group_by(comparison.curves, lambda curve: curve.estimator).items():
        orders = {n: [curve for curve in comparison.ranked(n) if curve.estimator == name] for n in sizes}
        orders = {n: order for n, order in orders.items() if order and isfinite(order[0].at(n))}
        if len(curves) == 1 or not orders or comparison.no_verdict:
            continue
        few = len(curves) < MOST_COLUMNS
        header = [curve.variant for curve in curves] if few else ["next best", "behind by"]
        rows = []
        for n, order in orders.items():
            if few:
                rest = [with_error(*measure_gap(curve, order[0], n)) if curve in order else NONE for curve in curves]
            else:
                rest = (
                    [order[1].variant, with_error(*measure_gap(order[1], order[0], n))] if order[1:] else [NONE, NONE]
                )
            rows.append([f"{n:,}", order[0].variant, *rest])
        caption = f"{display_name(name)}: the choice with the lowest risk at each size, and paired differences from it."
        if not few:
            caption += f" Of its {len(curves):,} choices, the two lowest are named."
        caption = f"{caption} {_left_out(comparison, comparison.curves, sizes)}".strip()
        yield Grid(caption, ["n", "lowest", *header], rows, text_columns=0)
