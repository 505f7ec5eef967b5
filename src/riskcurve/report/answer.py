"""The plain answer, for a study that asks only for an estimate and for who wins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isfinite
from typing import TYPE_CHECKING

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve, measure_gap
from riskcurve.ranking.stored import Stored
from riskcurve.report import choices, estimates, examples, risk_charts, sweep_charts, verdict
from riskcurve.report.across_truths import rankings
from riskcurve.report.blocks import Chart, Lead
from riskcurve.wording import focus_sizes, join_names, number, percent, pick_evenly

if TYPE_CHECKING:
    from riskcurve.report.lessons import Finding

MOST_SENTENCES, MOST_WINNERS = 3, 5
REJECT_COST = "loss.reject_cost"


def leads(stored: Stored) -> list[Lead]:
    """Return a file's estimate, who wins, and if there is room, with what risk. A lesson's finding comes first."""
    found = find_comparisons(stored)
    sentences = [*estimates.sentences(stored), *(_of_one(found[0]) if len(found) == 1 else _of_several(stored, found))]
    if finding := _finding(stored):
        sentences = [finding.sentence, sentences[0]]
    return [Lead(text) for text in sentences[:MOST_SENTENCES]]


def figure(stored: Stored) -> Chart:
    """Return the risk against n or, where a sweep is the point, against what it varies."""
    if (finding := _finding(stored)) and finding.figure:
        return finding.figure
    found = find_comparisons(stored)
    if found[0].no_verdict:  # the risks then say little, and the fit says more
        for block in examples.blocks(stored):
            if isinstance(block, Chart):
                return block
    if len(found) == 1 and len(found[0].sizes) > 1:
        return risk_charts.against_n(found[0]).risk()
    quoted = next((each.size for each in rankings(stored)), _middle(found[0]))
    across = sweep_charts.along_a_number(stored, quoted) or next(sweep_charts.winner_maps(stored, found), None)
    return across or risk_charts.against_n(found[0]).risk()


def _finding(stored: Stored) -> "Finding | None":
    if not stored.cells[0].facts.text("lesson"):
        return None
    from riskcurve.report import lessons  # kept off the start-up path

    return lessons.finding(stored)


def _of_one(comparison: Comparison) -> list[str]:
    """Return the verdict and a risk. A setting that was picked on the test rows is quoted with its risk on others."""
    return [verdict.headline(comparison), *(list(choices.quotes(comparison))[-1:] or _risks(comparison))]


def _risks(comparison: Comparison) -> Iterator[str]:
    """Yield the lowest risk beside a yardstick's: at a file's largest size, or in the middle of a simulation's."""
    simulated = comparison.facts.text("data") == "simulated"
    n = _middle(comparison) if simulated else comparison.sizes[-1]
    ranked = comparison.ranked(n)
    if len(ranked) == 1:
        yield from _medians(comparison, n)
    if comparison.no_verdict or len(ranked) < 2 or not isfinite(ranked[0].at(n)):
        return
    yardsticks: list[Curve | None] = [*(c for c in ranked if c.estimator == "no_inputs"), comparison.reference]
    other = next(
        (c for c in [*yardsticks, *ranked] if c in ranked and c and measure_gap(c, ranked[0], n).value), ranked[1]
    )
    lowest, rival = (f"{verdict.format_risk(curve, n)} for {curve.phrase}" for curve in (ranked[0], other))
    yield f"{comparison.facts.text('axis')} at n = {n:,}: {lowest}, and {rival}."


def _medians(comparison: Comparison, n: int) -> Iterator[str]:
    """Yield the lowest median losses, which still compare where wild draws make the means."""
    curves = [curve for curve in comparison.curves if isfinite(curve.at(n, "median"))]
    if len(curves) > 1 and any(curve.is_heavy_tailed(n) for curve in curves):
        lowest = sorted(curves, key=lambda curve: curve.at(n, "median"))[:MOST_WINNERS]
        medians = join_names(f"{number(curve.at(n, 'median'), 2)} for {curve.phrase}" for curve in lowest)
        yield f"The median loss at n = {n:,} is {medians}."


def _of_several(stored: Stored, found: Sequence[Comparison]) -> list[str]:
    if ranked := [each.sentence for each in rankings(stored)]:
        return ranked
    if len(found) > MOST_SENTENCES and len(found[0].curves) > 1:
        return [*_by_reject_cost(found), _tally(found)]
    return [f"{each.name}: {verdict.headline(each)}" for each in pick_evenly(found, MOST_SENTENCES)]


def _by_reject_cost(found: Sequence[Comparison]) -> Iterator[str]:
    """Yield how many cases a leading curve passes on as that gets dearer, if the comparisons differ only in that."""
    by_cost = {each.conditions[REJECT_COST]: each for each in found if REJECT_COST in each.conditions}
    if len(by_cost) < len(found):
        return
    costs = sorted(by_cost)
    middle = by_cost[costs[len(costs) // 2]]
    n = _middle(middle)
    for leader in [curve for curve in middle.ranked(n) if curve.estimator != "no_inputs"][:1]:
        curves = {cost: curve for cost in costs for curve in by_cost[cost].curves if curve.label == leader.label}
        rates = {cost: rate for cost, curve in curves.items() if isfinite(rate := curve.at(n, "reject_rate"))}
        passing = [cost for cost, rate in rates.items() if rate > 0]
        if not passing:
            return
        first, *others = pick_evenly(passing, 3)
        shares = [f"{percent(rates[first])} of cases at a reject cost of {first:g}"]
        shares += [f"{percent(rates[cost])} at {cost:g}" for cost in others]
        shares += [f"none from {cost:g} up" for cost in rates if cost > passing[-1]][:1]
        yield f"At n = {n:,}, {leader.phrase} passes on {join_names(shares)}."


def _tally(found: Sequence[Comparison]) -> str:
    """Return a sentence that counts the wins of comparisons whose risks are on different scales."""
    sizes = [_middle(each) for each in found]
    wins = Counter(tuple(c.phrase for c in each.standing(n).best) for each, n in zip(found, sizes, strict=True))
    undecided = wins.pop((), 0)
    clauses = [
        f"{join_names(names, len(names))} {'tie for' if names[1:] else 'has'} the lowest risk in {count:,}"
        for names, count in wins.most_common(MOST_WINNERS)
    ]
    if others := sum(count for _, count in wins.most_common()[MOST_WINNERS:]):
        clauses.append(f"others have it in {others:,}")
    if undecided:
        clauses.append(f"no lead is shown in {f'{undecided:,}' if wins else 'any'}")
    where = f"at n = {sizes[0]:,}" if len(set(sizes)) == 1 else "at their middle sizes"
    return f"Of the {len(found):,} comparisons {where}, {'; '.join(clauses)}."


def _middle(comparison: Comparison) -> int:
    return focus_sizes(comparison.sizes, 1)[0]
