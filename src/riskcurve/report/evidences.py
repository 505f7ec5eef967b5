"""Which degree, or which set of inputs, the data favour."""

from collections.abc import Iterator, Sequence
from math import exp, isfinite, nan

from riskcurve.errors import format_swept
from riskcurve.ranking.stored import Stored, StoredCell, group_by
from riskcurve.report.blocks import Block, Chart, Lead, Line, LineChart, colour_of
from riskcurve.report.settings import FIT_GROUPS, group_of, prefixed
from riskcurve.wording import name_setting, number

DEGREE = "likelihood.degree"
MODEL_KEYS = (DEGREE, "dataset.inputs", "dataset.text")
MOST_SWEEPS, MOST_DRAWN = 3, 12
CLEAR_RATIO = 3  # a smaller Bayes factor is "not worth more than a bare mention" (Kass and Raftery, 1995)
HUGE_LEAD = 13.82  # the log of a million
OTHER_ROWS = (
    "These models read different rows of the file, so their evidences cannot be compared. "
    "Name all their inputs in dataset.complete."
)


def log_evidence(cell: StoredCell) -> float:
    """Return the log evidence of a cell's fit to all the labelled rows, or NaN where it has none."""
    return next(filter(isfinite, cell.column("estimates", "log_evidence")), nan)


def same_rows(cells: Sequence[StoredCell]) -> bool:
    """Return whether the cells read the same rows of their file."""
    return len({cell.facts.text("rows_read") for cell in cells}) == 1


def opening(stored: Stored) -> list[Block]:
    """Return the favoured model and a chart, for models that share their outcomes, their noise and their prior.

    Only then do the constants of an improper prior cancel.
    """
    keys = [key for key in stored.swept if key in MODEL_KEYS]
    fixed = [key for key in stored.swept if key not in keys and group_of(key) in FIT_GROUPS]
    fitted = [cell for cell in stored.cells if cell.places("estimates")] if keys else []
    sweeps = list(group_by(fitted, lambda cell: tuple(str(cell.swept[key]) for key in fixed)).values())
    return [block for cells in sweeps[:MOST_SWEEPS] for block in _compared(cells, keys, fixed)]


def _compared(cells: Sequence[StoredCell], keys: list[str], fixed: list[str]) -> Iterator[Block]:
    models = {", ".join(name_setting(key, cell.swept[key]) for key in keys): cell for cell in cells}
    evidences = {name: log_evidence(cell) for name, cell in models.items()}
    if len(models) < 2 or not all(map(isfinite, evidences.values())):  # one without may be an exact fit
        return
    if not same_rows(cells):
        yield OTHER_ROWS
        return
    ranked = sorted(evidences, key=evidences.__getitem__, reverse=True)
    behind = {name: evidences[name] - evidences[ranked[0]] for name in ranked}
    where = format_swept({key: cells[0].swept[key] for key in fixed})
    yield Lead(prefixed(where, _sentence(ranked[0], ranked[1], -behind[ranked[1]])))
    yield _chart(behind, {name: cell.swept[DEGREE] for name, cell in models.items()} if keys == [DEGREE] else {})


def _sentence(first: str, second: str, lead: float) -> str:
    ratio = "over a million" if lead > HUGE_LEAD else number(exp(lead), 2)
    if exp(-lead) > 1 / CLEAR_RATIO:
        return f"The evidence is highest for {first}, but only {ratio} times that for {second}, which settles nothing."
    return f"The data favour {first}: its evidence is {ratio} times that of the next, {second}."


def _chart(behind: dict[str, float], degrees: dict[str, int]) -> Chart:
    """Return the chart of the evidences. Degrees make a curve, and other models a point each, in their order."""
    caption = "The evidence is the chance that a model gave to all the labelled rows, averaged over its prior."
    if degrees:
        names = sorted(degrees, key=degrees.__getitem__)
        line = Line(
            "log evidence", [degrees[name] for name in names], [behind[name] for name in names], colour_of("bayes")
        )
        return LineChart(
            "evidence", "Evidence by degree", caption, "Degree", "Log evidence, less the highest", [line], ""
        )
    shown = list(behind)[:MOST_DRAWN]
    if len(shown) < len(behind):
        caption += f" The {len(shown)} highest are drawn."
    points = [Line(name, [i + 1], [behind[name]], colour_of(name, shown), layer=i) for i, name in enumerate(shown)]
    return LineChart("evidence", "Evidence by model", caption, "Rank", "Log evidence, less the highest", points, "")
