"""What a reader must know to read the curves rightly."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import isinf, isnan

from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve, measure_gap
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import Stored, group_by
from riskcurve.report.verdict import name_curves
from riskcurve.wording import at_sizes, display_name, join_names, number, percent

MOST_CURVES = 12
APPROXIMATIONS = {
    "laplace": "a Laplace approximation of the posterior",
    "laplace_diagonal": "a Laplace approximation of the posterior with a diagonal covariance",
}


def caveats(comparison: Comparison) -> list[str]:
    """Return each remark that a reader needs about these curves, once."""
    cautions = [
        line
        for cell in comparison.cells[:MOST_CURVES]
        for line in _cautions(comparison, cell.facts.text("prior_text"), cell.lines("cautions"))
    ]
    unranked = (other_rows, overfitted, _undefined)
    parts = (*unranked, _infinite, _wild, _doubtful, _coinciding, first_errors, _approximations)
    found = (part(comparison) for part in parts)
    return list(dict.fromkeys([*cautions, *(sentence for part in found for sentence in part)]))


def other_rows(comparison: Comparison) -> Iterator[str]:
    """Yield why cells that read other rows of the file have no standing, and the way out."""
    if cells := comparison.on_other_rows:
        which = "The cells read different rows of the file, so they are not ranked."
        if len(cells) < len(comparison.cells):
            names = join_names((format_swept(cell.swept) for cell in comparison.cells if cell in cells), 3)
            which = f"Not ranked, for reading other rows of the file than the rest: {names}."
        yield f"{which} dataset.complete=[COLUMNS] makes every cell drop the rows that lack one of those columns."


def overfitted(comparison: Comparison) -> Iterator[str]:
    """Yield why a likelihood that fails on held-out observations has no standing."""
    if cells := comparison.overfitted:
        names = join_names((format_swept(cell.swept) for cell in comparison.cells if cell in cells), 3)
        yield f"Not ranked, for giving no chance to some outcomes that it was not trained on: {names}."


def mixed_measures(stored: Stored) -> Iterator[str]:
    """Yield why models of the same outcomes are in separate comparisons."""
    if {"density", "probability"} <= {cell.facts.text("measure") for cell in stored.cells}:
        yield "Some models give a density and others a probability. Those are not ranked against each other."


def _cautions(comparison: Comparison, prior: str, lines: list[str]) -> list[str]:
    several = len(comparison.cells) > 1
    return [line.replace("The prior ", f"The prior {prior} ", several) for line in lines]


def _alike(comparison: Comparison, holds: Callable[[Curve, int], bool]) -> Iterator[tuple[str, str, Curve, int]]:
    """Yield, for curves of which something holds at the same sizes, their names, those sizes, and one example."""
    curves = comparison.shown(MOST_CURVES)
    for sizes, same in group_by(curves, lambda curve: tuple(n for n in curve.points if holds(curve, n))).items():
        if sizes:
            yield (name_curves(same), at_sizes(sorted(sizes), comparison.sizes), same[0], min(sizes))


def _undefined(comparison: Comparison) -> Iterator[str]:
    for names, where, _, _ in _alike(comparison, lambda curve, n: isnan(curve.at(n))):
        yield f"There is no estimate from {names} {where}: the data cannot determine one."
    for names, where, curve, n in _alike(
        comparison, lambda c, n: c.at(n, "p_undefined") > NEGLIGIBLE and not isnan(c.at(n))
    ):
        yield (
            f"Some training sets give {names} no estimate {where} ({percent(curve.at(n, 'p_undefined'))} at n "
            f"= {n:,}). "
            "Such a risk leaves out the hard cases, so it is not ranked beside one that does not."
        )


def _infinite(comparison: Comparison) -> Iterator[str]:
    for names, where, curve, n in _alike(comparison, lambda curve, n: isinf(curve.at(n))):
        chance, why = (curve.at(n, "p_infinite"), "rare training sets give losses so large that they have no mean")
        if chance > 0 or not isinf(curve.at(n, "finite_risk")):
            share = f" ({percent(chance)} of them at n = {n:,})" if chance > 0 else ", however rare,"
            why = f"some training sets{share} have an infinite loss, as when a possible outcome is given no chance"
        yield f"The risk of {names} is infinite {where}: {why}."


def _wild(comparison: Comparison) -> Iterator[str]:
    for names, where, curve, n in _alike(comparison, Curve.is_heavy_tailed):
        yield (
            f"The mean of {names} {where} is not to be trusted: a few wild draws dominate it, so it is not ranked. "
            f"At n = {n:,}, that of {curve.label} is {number(curve.at(n), 2)}, "
            f"while the median is {number(curve.at(n, 'median'), 2)} and "
            f"80% of draws lie from {number(curve.at(n, 'q10'), 2)} to {number(curve.at(n, 'q90'), 2)}."
        )


def _doubtful(comparison: Comparison) -> Iterator[str]:
    for names, where, _, _ in _alike(
        comparison, lambda curve, n: curve.is_doubtful(n) and not curve.is_heavy_tailed(n)
    ):
        yield (
            f"The risk of {names} {where} is doubtful, and is not ranked: "
            "it rests on too few draws or test rows for its error to be known."
        )


def _coinciding(comparison: Comparison) -> Iterator[str]:
    twins: dict[Curve, Curve] = {}
    for first, second in combinations(comparison.shown(MOST_CURVES), 2):
        sizes = [n for n in comparison.sizes if not isnan(first.at(n) + second.at(n)) and not isinf(first.at(n))]
        if sizes and all(measure_gap(first, second, n).value == 0 for n in sizes):
            twins.setdefault(second, first)
    for first, others in group_by(twins, twins.__getitem__).items():
        names = name_curves([first, *others])
        yield f"The curves of {names} coincide: under this loss, their actions cost the same."


def first_errors(comparison: Comparison) -> Iterator[str]:
    """Yield the first error that each user's method raised."""
    for curve in comparison.shown(MOST_CURVES):
        if failure := next(filter(None, (curve.draws(n, "failure") for n in curve.points)), ""):
            yield f"The first error of {curve.label} was: {failure}"


def _approximations(comparison: Comparison) -> Iterator[str]:
    curves = comparison.shown(MOST_CURVES)
    used = ((curve.estimator, row.text("approximation")) for curve in curves for row in curve.points.values())
    for estimator, name in dict.fromkeys(used):
        if name in APPROXIMATIONS:
            yield f"The results named {display_name(estimator)} come from {APPROXIMATIONS[name]}."
