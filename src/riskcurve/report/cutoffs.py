"""For someone with a model's scores: the cut-offs to use, what they cost, and whether recalibrating pays."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from math import floor, isfinite, log10

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Row, Stored
from riskcurve.report.blocks import Block, Grid, Lead, Line, LineChart, Points, colour_of
from riskcurve.report.illustrated import coordinates
from riskcurve.wording import at_sizes, pick_evenly, with_error

RECALIBRATORS = ("bayes", "map", "laplace", "mle")  # of those that are too close to call, the first is shown
MOST_COMPARISONS = 6
NO_COSTS = "For cut-offs, name your costs with loss=cost_matrix or loss=reject."


def opening(stored: Stored) -> list[Block]:
    """Return the answer for each comparison on `dataset.probability`, and a chart of the first."""
    found = [each for each in find_comparisons(stored) if _curves(each, "given") and each.cells[0].places("scores")]
    shown = pick_evenly(found, MOST_COMPARISONS)
    blocks = [block for each in shown for block in _answer(each)]
    if len(shown) < len(found):
        blocks.append(f"These are {len(shown)} of {len(found):,} comparisons. The stored tables have them all.")
    return [*blocks, *map(_chart, shown[:1])]


def _curves(comparison: Comparison, *estimators: str) -> list[Curve]:
    """Return the curves of these estimators in that order, and each one's lowest at the largest size first."""
    n = comparison.sizes[-1]
    own = (curve for curve in comparison.curves if curve.estimator in estimators and n in curve.points)
    return sorted(own, key=lambda curve: (estimators.index(curve.estimator), curve.at(n)))


def _pays(comparison: Comparison, n: int) -> bool:
    """Return whether the scores as they are stand behind a recalibration at this size."""
    behind = all(curve.standing(n) == "behind" for curve in _curves(comparison, "given"))
    return behind and comparison.ranked(n)[0].estimator in RECALIBRATORS


def _contenders(comparison: Comparison) -> list[Curve]:
    """Return the scores as they are and one recalibration, with the one to use first."""
    given, n = _curves(comparison, "given")[0], comparison.sizes[-1]
    rivals = _curves(comparison, *RECALIBRATORS)
    if not _pays(comparison, n):
        return [given, *rivals[:1]]
    leaders = (curve for curve in rivals if curve.standing(n) in ("best", "close") and curve.at(n) < given.at(n))
    return [next(leaders), given]


def _own(curve: Curve, table: str) -> list[Row]:
    return [row for row in curve.cell.rows(table) if row.text("estimator") == curve.estimator]


def _cost(comparison: Comparison, curve: Curve) -> str:
    """Return the risk at the largest size. Where a sweep picked the setting, it is that on folds that did not."""
    n = comparison.sizes[-1]
    for row in (row for cell in comparison.cells for row in cell.rows("choices")):
        if row.text("estimator") == curve.estimator and row.number("n") == n:
            return with_error(row.number("risk"), row.number("whole_se"))
    return with_error(curve.at(n), curve.error(n))


def _answer(comparison: Comparison) -> Iterator[Block]:
    first, n, about = _contenders(comparison)[0], comparison.sizes[-1], comparison.cells[0].rows("scores")[0]
    column, where = about.text("column"), f"{comparison.name}: " if comparison.name else ""
    if about.number("reversed"):
        yield Lead(
            f"{where}Higher values of {column} go with fewer cases of {about.text('success')}, so it seems to be the "
            f"chance of {about.text('failure')}. If so, change dataset.success and run again."
        )
    risk = _cost(comparison, first)
    if ranges := _own(first, "cutoffs"):
        passed = f", with {first.at(n, 'reject_rate'):.1%} passed on" if first.at(n, "reject_rate") > 0 else ""
        yield Lead(f"{where}Cut-offs in {column}: {_rule(ranges)}. Expect a cost of {risk} a case{passed}.")
    else:
        how = "as it is" if first.estimator == "given" else f"recalibrated by {first.label}"
        yield Lead(f"{where}Taking {column} {how} has a risk of {risk}. {NO_COSTS}")
    costs = [f"The costs are those of the {first.cell.facts.text('loss_text')}."] if ranges else []
    if remarks := [*costs, *_whether_it_pays(comparison)]:
        yield Points(remarks)
    if ranges:
        yield _grid(comparison, column)


def _whether_it_pays(comparison: Comparison) -> Iterator[str]:
    sizes, rivals = comparison.sizes, _curves(comparison, *RECALIBRATORS)
    if comparison.no_verdict:
        yield f"No verdict. {comparison.no_verdict}"
    if comparison.no_verdict or not rivals:
        return
    paying = list(takewhile(lambda n: _pays(comparison, n), reversed(sizes)))
    if paying:
        smaller = ", the fewest tried" if len(paying) == len(sizes) else ""
        yield f"Recalibrating pays from {paying[-1]:,} labels{smaller}, so the answer above includes it."
    elif some := [n for n in sizes if _pays(comparison, n)]:
        yield f"Recalibrating is shown to pay {at_sizes(some, sizes)}, but not with {sizes[-1]:,} labels."
    else:
        yield f"Recalibrating is not shown to pay with up to {sizes[-1]:,} labels, so the scores stay as they are."
    led = [n for n in sizes if any(curve.estimator == "given" for curve in comparison.ranked(n)[:1])]
    if worse := [n for n in led if {curve.standing(n) for curve in rivals} - {"unranked"} == {"behind"}]:
        yield f"It does harm {at_sizes(worse, sizes)}."
    best, close, _ = comparison.standing(sizes[-1])
    if any(curve.estimator == "no_inputs" for curve in best + close):
        yield "The scores are not shown to beat acting on the base rate alone."


def _rule(ranges: list[Row]) -> str:
    """Return each action with its scores, from the lowest to the highest."""
    actions = ["pass on" if row.text("action") == "reject" else f"say {row.text('action')}" for row in ranges]
    if len(ranges) == 1:
        return f"{actions[0]} at every score"
    cuts, last = [_score(row.number("lower")) for row in ranges[1:]], ranges[-1]
    places = [
        f"{'below' if ranges[1].number('includes_lower') else 'up to'} {cuts[0]}",
        *(f"between {low} and {high}" if cuts[2:] else "in between" for low, high in pairwise(cuts)),
        f"{'from' if last.number('includes_lower') else 'above'} {cuts[-1]}",
    ]
    return ", ".join(f"{action} {place}" for action, place in zip(actions, places, strict=True))


def _score(score: float) -> str:
    """Return a score between 0 and 1 with four digits of its distance from the nearer end."""
    return f"{score:.{3 - floor(log10(min(score, 1 - score)))}f}".rstrip("0")


def _grid(comparison: Comparison, column: str) -> Grid:
    contenders, n = _contenders(comparison), comparison.sizes[-1]
    rows = [
        [
            "as it is" if curve.estimator == "given" else f"recalibrated by {curve.label}",
            _rule(ranges),
            f"{share:.1%}" if isfinite(share := curve.at(n, "reject_rate")) else "0%",
            _cost(comparison, curve),
        ]
        for curve in contenders
        if (ranges := _own(curve, "cutoffs"))
    ]
    caption = f"Cut-offs are fitted to all the labelled rows. The share and the cost are those of fits to {n:,} labels."
    return Grid(caption, [column, "what to do", "passed on", "cost a case"], rows, text_columns=2)


def _chart(comparison: Comparison) -> LineChart:
    contenders, bins = _contenders(comparison), comparison.cells[0].rows("scores")
    lines = [Line("observed", *coordinates(bins, "score", "share"), kind="dots")]
    for place, curve in enumerate(contenders):
        if points := _own(curve, "recalibration"):
            colour = colour_of(curve.estimator)
            lines.append(Line(curve.label, *coordinates(points, "score", "chance"), colour, place, "smooth"))
    cuts = [row.number("lower") for row in _own(contenders[0], "cutoffs")[1:]]
    lines += [Line(f"cut-off {_score(cut)}", [cut, cut], [0, 1], kind="guide") for cut in cuts]
    column, success = bins[0].text("column"), bins[0].text("success")
    caption = (
        f"The dots are the share of {success} in bins of the labelled rows. Good scores have them on the diagonal."
    )
    return LineChart("recalibration", "What a score means", caption, column, f"Chance of {success}", lines, "")
