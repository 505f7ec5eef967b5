"""How many observations a target needs, in sentences and tables."""

from collections.abc import Iterator, Sequence
from math import inf, isfinite, isnan

from riskcurve.ranking.stored import Row, Stored, group_by
from riskcurve.report import plan_charts
from riskcurve.report.blocks import Block, Grid, Lead, Points
from riskcurve.report.needs import Need, needs
from riskcurve.report.settings import prefixed
from riskcurve.targets.target import RISING
from riskcurve.wording import NONE, at_sizes, join_names, number, percent, pick_evenly

MOST_QUESTIONS, MOST_ROWS, MOST_REASONS = 4, 12, 4
BUILT_IN = ("bayes", "laplace", "map", "mle", "pooled", "no_inputs")  # they lead in this order, after the user's own


def opening(stored: Stored) -> list[Block]:
    """Return the answer to a study's target, with its table and figures."""
    found = needs(stored)
    if not found:
        return []
    blocks: list[Block] = []
    questions = list(group_by(found, lambda need: need.question).values())
    for same in pick_evenly(questions, MOST_QUESTIONS):
        lead = _worst_case(same) if same[0].truth else _answer(same)
        blocks.append(Lead(prefixed(same[0].loss, lead)))
    if len(questions) > MOST_QUESTIONS:
        blocks.append(f"These are {MOST_QUESTIONS} of {len(questions):,} targets. plan.csv has them all.")
    if len(found) > 1 and any(need.size < inf for need in found):
        blocks.append(_across_sweep(found) if any(need.setting for need in found) else _side_by_side(found))
    if remarks := [*_doubt_of_pilot(_leading(found)), *_reasons(found), *_last_doubling(found)]:
        blocks.append(Points(remarks))
    return [*blocks, *plan_charts.charts(found)]


def _target(need: Need) -> str:
    """Return the target as the start of a sentence."""
    goals, facts, parts = need.goals, need.cell.facts, []
    level = facts.number("nominal_coverage")
    for column, goal in goals.items():
        if column == "width":
            interval = f"a {100 * level:g}% interval" if isfinite(level) else "an interval"
            parts.append(f"{interval} no wider than {goal:g} on average")
        elif column == "risk":
            parts.append(f"a risk of at most {goal:g} ({facts.text('loss_text')})")
        else:
            name = "an error rate" if column == "error_rate" else f"a {column.replace('_', ' ')}"
            parts.append(f"{name} of at {'least' if column in RISING else 'most'} {100 * goal:g}%")
    return f"For {join_names(parts)}"


def _leading(found: Sequence[Need]) -> Need:
    """Return the need to open with. The smallest would favour an interval that is narrow because it misses."""

    def order(need: Need) -> tuple[bool, int, float]:
        name = need.curve.estimator
        return need.size == inf, BUILT_IN.index(name) if name in BUILT_IN else -1, need.size

    return min(found, key=order)


def _answer(same: Sequence[Need]) -> str:
    need = _leading(same)
    if need.size == inf:
        if len({each.reason for each in same}) > 1:
            return f"{_target(need)}, no size was found for any estimator."
        return f"{_target(need)}, no size was found: {need.reason.rstrip('.')}."
    return f"{_target(need)}, {need.label} needs {_amount(need)}.{_caution(need)}{_relapse(need)}"


def _worst_case(same: Sequence[Need]) -> str:
    worst = [max(own, key=lambda need: need.size) for own in group_by(same, lambda need: need.label).values()]
    need, settings = _leading(worst), len({each.truth for each in same})
    scope = f"the worst of the {settings:,} settings"
    if need.size < inf:
        return f"{_target(need)}, {need.label} needs {_amount(need)} in {scope}, {need.truth}.{_relapse(need)}"
    text = f"{_target(need)}, no size was found in {scope}, {need.truth}."
    if met := [each for each in same if each.label == need.label and each.size < inf]:
        most = max(met, key=lambda each: each.size)
        text += f" Where there is one, {most.label} needs up to {_amount(most)}, at {most.truth}."
    return text


def _amount(need: Need) -> str:
    unit = "observation" if need.size == 1 else "observations"
    each = " in each group" if need.about.number("per_group") else ""
    text, has = f"{need.size:,.0f} {unit}{each}", need.about.number("observations")
    if span := _range(need):
        rows = "your data" if each else f"your {has:,.0f} {need.about.text('unit')}"
        text += f" ({span}, given {'the error of the simulation' if isnan(has) else f'what {rows} leave open'})"
    more = need.row.number("more")
    if isnan(more):
        return text
    if more:
        return f"{text}: {more:,.0f} more"
    return f"{text}: you {'may have' if need.row.number('n_upper') > has else 'have'} enough"


def _caution(need: Need) -> str:
    """Return a warning where an interval meets the target only by missing the truth, or by being wide."""
    level, coverage = need.cell.facts.number("nominal_coverage"), need.result("coverage")
    if list(need.goals) == ["coverage"] and isfinite(width := need.result("width")):
        return f" An interval can cover just by being wide, and this one spans {number(width, 2)}; add target.width."
    if "coverage" in need.goals or not 1 - coverage > 2 * (1 - level):
        return ""
    return f" But at that size its interval holds the truth only {coverage:.0%} of the time; add target.coverage."


def _relapse(need: Need) -> str:
    """Return a warning where more data miss the target again, as a jagged curve can meet it by luck."""
    missed = [
        n
        for n, row in need.points.items()
        for column, goal in need.goals.items()
        if n > need.size and _shortfall(row, column, goal) > 0
    ]
    if not missed:
        return ""
    return f" But the target is missed again {at_sizes(sorted(set(missed)), sorted(need.points))}."


def _shortfall(row: Row, column: str, goal: float) -> float:
    """Return how far a result falls short of its goal, beyond three errors of the simulation."""
    value, error = row.number(column), row.number(f"{column}_se")
    return (goal - value if column in RISING else value - goal) - 3 * error


def _range(need: Need) -> str:
    """Return the 95% range, which is empty for an exact size."""
    lower, upper = need.row.number("n_lower"), need.row.number("n_upper")
    if not lower < upper:
        return ""
    return f"{lower:,.0f} to {upper:,.0f}" if upper < inf else f"{lower:,.0f} or more, with no upper limit"


def _count(value: float) -> str:
    return f"{value:,.0f}" if isfinite(value) else NONE


def _side_by_side(found: Sequence[Need]) -> Grid:
    shown = pick_evenly(found, MOST_ROWS)
    columns = {
        "n": [_count(need.size) for need in shown],
        "95% range": [_range(need) or NONE for need in shown],
        "more": [_count(need.row.number("more")) for need in shown],
    }
    columns = {name: values for name, values in columns.items() if name == "n" or set(values) != {NONE}}
    rows = list(zip((need.label for need in shown), *columns.values(), strict=True))
    return Grid(_caption(found, len(shown), len(found)), ["estimator", *columns], rows)


def _across_sweep(found: Sequence[Need]) -> Grid:
    settings = list(group_by(found, lambda need: need.setting).values())
    labels, rows = pick_evenly(list(dict.fromkeys(need.label for need in found)), 6), []
    for same in pick_evenly(settings, MOST_ROWS):
        sizes = {need.label: _count(need.size) + (f" ({span})" if (span := _range(need)) else "") for need in same}
        rows.append([same[0].setting, *(sizes.get(label, "") for label in labels)])
    return Grid(_caption(found, len(rows), len(settings)), ["setting", *labels], rows)


def _caption(found: Sequence[Need], shown: int, rows: int) -> str:
    each = " in each group" if found[0].about.number("per_group") else ""
    part = f" ({shown} of {rows:,} rows; plan.csv has them all)" if shown < rows else ""
    return f"Observations needed{each}{part}"


def _doubt_of_pilot(need: Need) -> Iterator[str]:
    """Yield why the results do not show the target met at the size that a pilot gives."""
    for column in need.goals if need.from_pilot else ():
        if not isnan(value := need.result(column)):
            yield (
                "These sizes take the file's estimates for the truth. Averaged over all that the file leaves "
                f"plausible, as in the tables of risks, the {column.replace('_', ' ')} of {need.label} at "
                f"n = {need.size:,.0f} is {percent(value) if column == 'error_rate' else number(value, 2)}."
            )


def _reasons(found: Sequence[Need]) -> Iterator[str]:
    """Yield why sizes are missing, unless the lead has given the one reason for all."""
    reasons = group_by((need for need in found if need.size == inf), lambda need: need.reason)
    if len(reasons) == 1 and all(need.size == inf and not need.setting for need in found):
        return
    for reason, same in list(reasons.items())[:MOST_REASONS]:
        where = join_names(filter(None, dict.fromkeys(need.setting for need in same)), 3)
        who = join_names(dict.fromkeys(need.label for need in same), 3)
        yield f"No size for {who}{f' at {where}' if where else ''}: {reason.rstrip('.')}."


def _last_doubling(found: Sequence[Need]) -> Iterator[str]:
    """Yield what the second half of a file's rows gained, for those that do not reach the target within them."""
    for need in [need for need in found if need.size == inf][:MOST_REASONS]:
        changes = [
            f"{row.text('column').replace('_', ' ')} from {number(half, 3)} to {number(row.number('at_all'), 3)}"
            for row in need.targets
            if not isnan(half := row.number("at_half"))
        ]
        if changes:
            rows, where = need.about.number("observations"), f" at {need.setting}" if need.setting else ""
            doubling = f"the last doubling of the data, to {rows:,.0f} training rows,"
            yield f"For {need.label}{where}, {doubling} took the {join_names(changes)}."
