"""For someone choosing when to pass a case on: the rule to use, what it costs, and how the thresholds compare."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.standings import FALSE_LEADS
from riskcurve.ranking.stored import Stored
from riskcurve.ranking.thresholds import KEY, Rule, Rules, find_rules
from riskcurve.report.blocks import Block, Grid, Lead, Line, LineChart, colour_of
from riskcurve.report.panels import BAND, band
from riskcurve.report.settings import prefixed
from riskcurve.wording import (
    display_name,
    join_names,
    name_setting,
    number,
    percent,
    pick_evenly,
    upper_first,
    with_error,
)

MOST_COMPARISONS, MOST_ROWS = 6, 30
LEAST_COST = "the rule of least expected cost"


def opening(stored: Stored) -> list[Block]:
    """Return the rule to use in each comparison, and the first one's chart and table of thresholds."""
    asked = find_comparisons(stored)
    if KEY not in stored.swept and (len(asked) > 1 or not _is_on_a_file(asked[0])):
        return []
    shown = [(each, found) for each in pick_evenly(asked, MOST_COMPARISONS) if (found := find_rules(each))]
    if not shown:
        return []
    blocks: list[Block] = [Lead(prefixed(each.name, _answer(found))) for each, found in shown]
    if len(asked) > MOST_COMPARISONS:
        blocks.append(f"These are {len(shown)} of {len(asked):,} comparisons. The stored tables have them all.")
    comparison, first = shown[0]
    if remarks := " ".join([*_against_least_cost(first), *_close_calls(first), *_worth(comparison)]):
        blocks.append(Lead(remarks) if len(shown) == 1 else prefixed(comparison.name, remarks))
    if len(first.thresholds) > 1:
        blocks.append(_chart(comparison, first))
    if len(first.thresholds) + bool(first.least_cost) > 1:
        blocks.append(_grid(comparison, first))
    return blocks


def _is_on_a_file(comparison: Comparison) -> bool:
    """Return whether the data are a user's, other than scores, whose own opening gives the cut-offs."""
    return comparison.facts.text("data") != "simulated" and not comparison.cells[0].places("scores")


def _fit(found: Rules) -> str:
    """Return the estimator with its other settings, and the size of its training sets."""
    settings = ", ".join(name_setting(key, value) for key, value in found.curve.choices.items() if key != KEY)
    name = display_name(found.curve.estimator)
    return f"{name} ({settings}) at n = {found.n:,}" if settings else f"{name} at n = {found.n:,}"


def _outcome(found: Rules, rule: Rule) -> str:
    passed, wrong = (rule.row.number(name) for name in ("reject_rate", "error_rate"))
    shares = [percent(share) if share > 0 else "none" for share in (passed, wrong)]
    return f"cost {with_error(found.expected_cost(rule), rule.error)}, with {shares[0]} passed on and {shares[1]} wrong"


def _stated(found: Rules) -> Rule:
    """Return the rule to open with: the user's own threshold where there is no sweep, or else the recommended one."""
    return found.pick if found.pick and KEY not in found.curve.cell.swept else found.recommended


def _answer(found: Rules) -> str:
    rule = _stated(found)
    if rule is found.least_cost:
        words = next(iter(found.curve.cell.column("reject_rule", "least_cost")), "pass on cases where that is cheapest")
        return f"{upper_first(words)}: {_outcome(found, rule)}. That is {LEAST_COST}, for {_fit(found)}."
    return f"Pass on cases below {rule.threshold:g} confidence: {_outcome(found, rule)}. That is for {_fit(found)}."


def _against_least_cost(found: Rules) -> Iterator[str]:
    """Yield how the cheapest threshold and the rule of least expected cost compare."""
    pick, least = found.pick, found.least_cost
    if pick is None or least is None:
        return
    stated, other = (least, pick) if _stated(found) is least else (pick, least)
    if other is pick:
        yield f"The best threshold is to pass on cases below {pick.threshold:g}: {_outcome(found, pick)}."
    else:
        advice = ", and is the one to use" if found.recommended is least else ""
        yield f"{upper_first(LEAST_COST)} needs no threshold{advice}: {_outcome(found, least)}."
    dearer, cheaper = (other, stated) if other.cost >= stated.cost else (stated, other)
    gap = dearer.minus(cheaper)
    # The pick is the lowest of several, so a lead has to be clear enough for all of them.
    if gap.value.item() == 0:
        yield "The two cost the same on these cases."
    elif gap.are_shown(FALSE_LEADS / 2 / len(found.thresholds)).item():
        by = with_error(gap.value.item(), gap.error.item())
        yield f"On the same cases it costs {by} {'more' if dearer is other else 'less'}."
    else:
        yield "The two are too close to call."


def _close_calls(found: Rules) -> Iterator[str]:
    close = [f"{rule.threshold:g}" for rule in found.thresholds if not rule.is_behind]
    if len(close) == len(found.thresholds) > 2:
        yield "No threshold is shown to beat another."
    elif len(close) > 1:
        yield f"The thresholds {join_names(close, 8)} are too close to call."


def _worth(comparison: Comparison) -> Iterator[str]:
    best, close, _ = comparison.standing(comparison.sizes[-1])
    if any(curve.estimator == "no_inputs" for curve in best + close):
        yield "The model is not shown to beat ignoring the inputs."


def _chart(comparison: Comparison, found: Rules) -> LineChart:
    x, cost, error = np.array([(rule.threshold, rule.cost, rule.error) for rule in found.thresholds]).T
    lines = [Line("a threshold", x, cost, colour_of(found.curve.estimator), band=band(cost, error))]
    if found.least_cost:
        lines.append(Line("least expected cost", x[[0, -1]], [found.least_cost.cost] * 2, kind="guide"))
    caption = prefixed(comparison.name, f"{_fit(found)}. Lower is better.{BAND if lines[0].band else ''}")
    return LineChart(
        "thresholds", "Cost against threshold", caption, "Confidence below which to pass on", "Cost a case", lines, ""
    )


def _grid(comparison: Comparison, found: Rules) -> Grid:
    least, pick = found.least_cost, found.pick
    some = pick_evenly(found.thresholds, MOST_ROWS)
    listed = [*filter(None, [least]), *(rule for rule in found.thresholds if rule in some or rule is pick)]
    header = ["threshold", "cost", "passed on", "wrong"]
    rows = [
        [
            "least expected cost" if isnan(rule.threshold) else f"{rule.threshold:g}",
            with_error(rule.cost, rule.error),
            *(f"{rule.row.number(name):.1%}" for name in ("reject_rate", "error_rate")),
        ]
        for rule in listed
    ]
    caption = f"{_fit(found)}. The shares are of all cases, and the rule to use is in bold."
    if least:
        header.append("extra cost")
        for row, gap in zip(rows, (rule.minus(least) for rule in listed), strict=True):
            row.append(with_error(gap.value.item(), gap.error.item()))
        caption += f" The extra cost is over {LEAST_COST}, paired on the same cases."
    if pick and found.expected_cost(pick) != pick.cost:
        caption += (
            f" Picking the lowest flatters it: on folds that did not pick it, the cost of {pick.threshold:g} "
            f"is {number(found.expected_cost(pick), 2)}."
        )
    if len(some) < len(found.thresholds):
        caption += " results.csv has the thresholds that are left out."
    return Grid(prefixed(comparison.name, caption), header, rows, {(listed.index(found.recommended), 1)})
