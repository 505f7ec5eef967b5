"""The plain answer, for a study that asks only for an estimate and for who wins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isfinite

from riskcurve.ranking.comparison import Comparison, Curve, comparisons, gap
from riskcurve.ranking.stored import Stored
from riskcurve.report import choices, estimates, examples, risk_charts, sweep_charts, verdict
from riskcurve.report.across_truths import rankings
from riskcurve.report.blocks import Chart, Lead
from riskcurve.wording import focus_sizes, join_names, pick_evenly

MOST_SENTENCES, MOST_WINNERS = 3, 5


def leads(stored: Stored) -> list[Lead]:
    """Return a file's estimate, who wins, and if there is room, with what risk."""
    found = comparisons(stored)
    sentences = [*estimates.sentences(stored), *(_of_one(found[0]) if len(found) == 1 else _of_several(found))]
    return [Lead(text) for text in sentences[:MOST_SENTENCES]]


def figure(stored: Stored) -> Chart:
    """Return the risk against n or, where a sweep is the point, against what it varies."""
    found = comparisons(stored)
    if found[0].no_verdict:  # the risks then say little, and the fit says more
        for block in examples.blocks(stored):
            if isinstance(block, Chart):
                return block
    if len(found) == 1 and len(found[0].sizes) > 1:
        return risk_charts.against_n(found[0]).risk()
    quoted = next((each.size for each in rankings(found)), _middle(found[0]))
    across = sweep_charts.along_a_number(stored, quoted) or next(sweep_charts.winner_maps(stored, found), None)
    return across or risk_charts.against_n(found[0]).risk()


def _of_one(comparison: Comparison) -> list[str]:
    """Return the verdict and a risk. A setting that was picked on the test rows is quoted with its risk on others."""
    return [verdict.headline(comparison), *(list(choices.quotes(comparison))[-1:] or _risks(comparison))]


def _risks(comparison: Comparison) -> Iterator[str]:
    """Yield the lowest risk beside a yardstick's: at a file's largest size, or in the middle of a simulation's."""
    simulated = comparison.facts.text("data") == "simulated"
    n = _middle(comparison) if simulated else comparison.sizes[-1]
    ranked = comparison.ranked(n)
    if comparison.no_verdict or len(ranked) < 2 or not isfinite(ranked[0].at(n)):
        return
    yardsticks: list[Curve | None] = [*(c for c in ranked if c.estimator == "no_inputs"), comparison.reference]
    other = next((c for c in [*yardsticks, *ranked] if c in ranked and c and gap(c, ranked[0], n).value), ranked[1])
    lowest, rival = (f"{verdict.format_risk(curve, n)} for {curve.phrase}" for curve in (ranked[0], other))
    yield f"{comparison.facts.text('axis')} at n = {n:,}: {lowest}, and {rival}."


def _of_several(found: Sequence[Comparison]) -> list[str]:
    if ranked := [each.sentence() for each in rankings(found)]:
        return ranked
    if len(found) > MOST_SENTENCES and len(found[0].curves) > 1:
        return [_tally(found)]
    return [f"{each.name}: {verdict.headline(each)}" for each in pick_evenly(found, MOST_SENTENCES)]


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
