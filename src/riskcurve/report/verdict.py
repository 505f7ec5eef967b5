"""Who wins where, in a sentence or two."""

from collections.abc import Iterator, Sequence
from math import isfinite, isnan

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve, measure_gaps
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.stored import group_by
from riskcurve.report.coverage import with_coverage
from riskcurve.report.settings import said_once
from riskcurve.wording import at_sizes, display_name, join_names, upper_first, with_error

MOST_CLAUSES, MOST_NAMES = 6, 8


def headline(comparison: Comparison) -> str:
    """Return the standings at every size, in a sentence or two."""
    if comparison.no_verdict:
        return f"No verdict. {comparison.no_verdict}"
    if len(comparison.curves) == 1:
        (curve,), ends = comparison.curves, dict.fromkeys([comparison.sizes[0], comparison.sizes[-1]])
        risks = join_names(_risk_at(curve, n) for n in ends)
        return f"The risk of {curve.phrase} is {risks}{with_coverage((curve, n) for n in ends)}."
    results = group_by(comparison.sizes, lambda n: _result(comparison, n))
    clauses = [
        f"{result} {at_sizes(sizes, comparison.sizes)}{_coverage_of_leaders(comparison, sizes)}"
        for result, sizes in results.items()
    ]
    text = "; ".join(clauses[:MOST_CLAUSES]) + ("; and so on." if clauses[MOST_CLAUSES:] else ".")
    if text.split()[0].rstrip(",") not in {curve.estimator for curve in comparison.curves}:
        text = upper_first(text)  # but a user's function keeps its spelling
    return " ".join([text, *_no_reliable_rival(comparison), *_inputs_do_not_help(comparison), *_own_sizes(comparison)])


def _own_sizes(comparison: Comparison) -> Iterator[str]:
    if isfinite(n := comparison.facts.number("as_in_file")):
        yield f"Here n = {n:,.0f} stands for the sizes that the groups have in the file."


def name_curves(curves: Sequence[Curve]) -> str:
    """Return the names of some curves. Of many, each estimator is named once, before its settings."""
    if len(curves) <= 2:
        return join_names(curve.phrase for curve in curves)
    names = []
    for same in group_by(curves, lambda curve: curve.estimator).values():
        variants = [curve.variant for curve in same]
        if len(variants) > MOST_NAMES:
            variants = [f"{len(variants):,} settings, led by {variants[0]}"]
        names.append(f"{display_name(same[0].estimator)} ({said_once(variants)})" if same[1:] else same[0].phrase)
    return join_names(names, len(names))


def format_risk(curve: Curve, n: int) -> str:
    """Return a risk with its whole error, or with a warning where that is unknown."""
    text = with_error(curve.at(n), curve.error(n))
    return f"{text} (doubtful)" if curve.is_doubtful(n) else text


def _coverage_of_leaders(comparison: Comparison, sizes: list[int]) -> str:
    standings = ((n, comparison.standings[n]) for n in sizes)
    return with_coverage((curve, n) for n, (best, close, _) in standings for curve in best or close)


def _risk_at(curve: Curve, n: int) -> str:
    text = f"{with_error(curve.at(n), curve.error(n))} at n = {n:,}"
    return f"{text} (doubtful)" if curve.is_doubtful(n) else text


def _result(comparison: Comparison, n: int) -> str:
    best, close, behind = comparison.standings[n]
    front = best or close
    if not front:
        return (
            "no estimator can be ranked" if any(not isnan(c.at(n)) for c in comparison.curves) else "no estimate exists"
        )
    if not isfinite(front[0].at(n)):
        partial = any(isfinite(curve.at(n)) for curve in comparison.curves)
        return "no estimator that can be ranked has a finite risk" if partial else "no estimator has a finite risk"
    names = name_curves(front if front[MOST_NAMES:] else sorted(front, key=comparison.curves.index))
    lower = [curve for curve in comparison.curves if curve.standing(n) == "unranked" and curve.at(n) < front[0].at(n)]
    among = " of those that can be ranked" if lower else ""
    rankable = " those that can be ranked" if lower else ""
    if best:
        return f"{names} {'tie for' if best[1:] else 'has'} the lowest risk{among}"
    if behind and _are_many(close):
        return f"{close[0].phrase} leads{rankable}, but many settings are too close to it to call"
    if behind and min(curve.at(n) for curve in behind) < close[-1].at(n):  # a noisy rival is not a leader
        beaten = "many settings" if _are_many(behind) else name_curves(behind)
        return f"{close[0].phrase} is ahead of {beaten}, but not clearly of {name_curves(close[1:])}"
    if behind:
        return f"{names} lead{rankable}, but are too close to call"
    if len(close) == 1:
        return f"only {names} {_what_sets_apart(comparison, close[0], n)}"
    return f"{names} tie" if measure_gaps(close[-1:], close[:1], n).value == 0 else f"{names} are too close to call"


def _are_many(curves: Sequence[Curve]) -> bool:
    """Return whether some estimator has too many settings to name. Their count would make each size a clause."""
    return any(same[MOST_NAMES:] for same in group_by(curves, lambda curve: curve.estimator).values())


def _what_sets_apart(comparison: Comparison, curve: Curve, n: int) -> str:
    """Return what is true of the one curve that can be ranked at this size, and of none of its rivals."""
    rivals = [each for each in comparison.curves if each is not curve]
    if all(each.is_doubtful(n) for each in rivals):
        return "has a reliable risk"
    if curve.at(n, "p_undefined") <= NEGLIGIBLE and all(each.at(n, "p_undefined") > NEGLIGIBLE for each in rivals):
        return "always gives an estimate"
    return "can be ranked"


def _no_reliable_rival(comparison: Comparison) -> Iterator[str]:
    """Yield why the rivals are not ranked, where that leaves one curve by itself at every size."""
    rivals = [curve for curve in comparison.curves if all(map(curve.is_doubtful, comparison.sizes))]
    if len(rivals) == len(comparison.curves) - 1:
        risks = "risks" if rivals[1:] else "risk"
        yield f"A few draws or test rows decide the {risks} of {name_curves(rivals)}."


def _inputs_do_not_help(comparison: Comparison) -> Iterator[str]:
    sizes = [
        n
        for n, (best, close, _) in comparison.standings.items()
        if any(curve.estimator == "no_inputs" for curve in best + close)
    ]
    if sizes:
        yield f"{upper_first(at_sizes(sizes, comparison.sizes))}, no estimator is shown to beat ignoring the inputs."
