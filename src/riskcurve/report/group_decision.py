"""For a few groups, such as the arms of a test: which to choose, how sure that is, and what it may cost."""

import re
from collections.abc import Iterator
from math import isinf

import numpy as np

from riskcurve.report.blocks import Grid
from riskcurve.report.group_fits import GroupFit
from riskcurve.report.methods import prior_name
from riskcurve.wording import NONE, percent

CODE = re.compile(r"[-+.\d]+|yes|no|true|false", re.IGNORECASE)
CLEAR = 0.9  # a leader that is less likely than this to be the best is a close call


def decision(fit: GroupFit) -> str:
    """Return the group with the least expected loss, set against the reference, or against its nearest rival."""
    p_best, names = fit.column("p_best", "comparisons"), _names(fit)
    if not fit.comparable:
        lacking = fit.about.text("without_posterior")
        return f"There is no decision: the data and this prior give no posterior for {lacking}. Name a proper prior."
    leader, second = fit.best_first()[:2]
    sentences = ["It is a close call."] if p_best[leader] < CLEAR else []
    if len(names) > 2:
        rival = next(place for place in np.argsort(-p_best, kind="stable").tolist() if place != leader)
        best = f"{names[leader]} is the best of the {len(names)} groups with probability {_chance(p_best[leader])}"
        sentences.append(
            f"{best}, and {names[rival]} with {_chance(p_best[rival])}." if p_best[rival] >= 0.01 else f"{best}."
        )
    return " ".join([*sentences, _pair(fit, leader, 0 if leader else second), _cost(fit, leader)])


def _names(fit: GroupFit) -> list[str]:
    """Return the groups' names for a sentence. Codes, and yes and no, mean nothing without their column."""
    column, names = fit.cell.facts.text("group_column"), [str(name) for name in fit.groups]
    return [f"{column} = {name}" for name in names] if column and all(map(CODE.fullmatch, names)) else names


def _pair(fit: GroupFit, leader: int, other: int) -> str:
    """Return the sentence on two groups, one of which is the reference."""
    row, sign = fit.cell.rows("comparisons")[leader or other], 1 if leader else -1
    chance = row.number("p_better") if leader else 1 - row.number("p_better")
    ends = sorted(sign * row.number(end) for end in ("lower", "upper"))
    values = fit.column("shrunken")[[leader, other]]
    width = min(ends[1] - ends[0], 3 * np.abs(values).max()) or ends[1] - ends[0]
    if abs(row.number("difference")) < width / 10:  # one digit more, so that the two can be told apart
        width /= 10
    own, others = fit.format_with_unit(width, *values)
    difference, lower, upper = fit.format_bare(width, sign * row.number("difference"), *ends)
    names = _names(fit)
    better = "better (lower)" if fit.about.number("lower_is_better") else "better"
    return (
        f"{names[leader]} is {better} than {names[other]} with probability {_chance(chance)}: "
        f"{own} against {others}, a difference of {difference}{fit.difference_unit} ({lower} to {upper})."
    )


def _cost(fit: GroupFit, leader: int) -> str:
    loss, name = fit.column("expected_loss", "comparisons")[leader], _names(fit)[leader]
    if isinf(loss):
        return f"What choosing {name} gives up has no bound on average, as some group has so few rows."
    amount = _loss(fit, loss)
    return f"Choosing {name} gives up {amount}{fit.difference_unit} on average."


def _width(fit: GroupFit) -> float:
    """Return the width of a typical interval of a difference."""
    return float(np.median((fit.column("upper", "comparisons") - fit.column("lower", "comparisons"))[1:]))


def _loss(fit: GroupFit, loss: float) -> str:
    """Return an expected loss with one digit more than the differences have."""
    width = _width(fit) / 10
    unit = 10 ** (np.floor(np.log10(width / 3)) - 1)
    return f"less than {fit.format_bare(width, unit)[0]}" if loss < unit / 2 else fit.format_bare(width, loss)[0]


def _chance(chance: float) -> str:
    """Return a probability, which is never quite 0 or 1."""
    if np.isnan(chance):
        return NONE
    return "under 0.1%" if chance < 0.001 else percent(min(chance, 0.999))


def provisos(fit: GroupFit) -> Iterator[str]:
    """Yield what the decision assumes."""
    if not fit.shrunk:
        yield f"The estimates are not shrunk towards each other: each has {prior_name(fit.cell)}."
    else:
        yield "The estimates are shrunk towards each other, by as much as the groups seem alike."
    if not fit.about.number("lower_is_better"):
        yield f"A higher {fit.quantity} counts as better; dataset.better=lower turns that round."


def grid(fit: GroupFit) -> Grid:
    """Return the comparisons of every group."""
    rows: list[list[str]] = []
    for row in fit.cell.rows("comparisons"):
        difference = "{} ({} to {})".format(
            *fit.format_bare(_width(fit), *map(row.number, ("difference", "lower", "upper")))
        )
        chances = [_chance(row.number(column)) for column in ("p_better", "p_best")]
        cost = _loss(fit, row.number("expected_loss"))
        rows.append([row.text("group"), difference if rows else NONE, *chances, cost])
    first, unit = _names(fit)[0], ", in points" if fit.difference_unit else ""
    caption = f"Differences from {first} with 95% intervals, and what each choice gives up on average{unit}."
    return Grid(caption, ["group", "difference", f"better than {first}", "best of all", "gives up"], rows)
