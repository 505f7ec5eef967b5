"""The answers of a cell's searches as tables, and the cell with the sizes that they found."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from riskcurve.errors import InputError
from riskcurve.losses.selection import Selection
from riskcurve.risk.cell import Cell
from riskcurve.risk.plan import plan
from riskcurve.sampling.file_groups import PosteriorGroups
from riskcurve.tables import add_labels, from_rows
from riskcurve.targets.target import SearchResult, Target
from riskcurve.types import Tables


def plan_tables(cell: Cell, target: Target, estimator: str, found: SearchResult) -> Tables:
    """Return one estimator's row of `plan`, and what the report needs beside it."""
    answer = {"n": found.n, "n_lower": found.n_lower, "n_upper": found.n_upper, "more": found.more}
    about = {
        "observations": cell.source.pool_size,
        "unit": _unit(cell),
        "from_pilot": int(isinstance(cell.source, PosteriorGroups) and isinstance(cell.loss, Selection)),
        "per_group": int(bool(cell.source.likelihood.schema.groups)),
    }
    goals = [
        {"column": column, "goal": goal, "at_half": half, "at_all": whole} | about
        for column, goal in target.values.items()
        for half, whole in [found.last_doubling.get(column, (None, None))]
    ]
    made = {"plan": from_rows([answer | {"reason": found.reason}]), "targets": from_rows(goals), "tried": found.tried}
    return {name: add_labels(table, estimator=estimator) for name, table in made.items() if table}


def _unit(cell: Cell) -> str:
    """Return what a file's size counts."""
    if cell.folds:
        return "training rows"
    return "rows" if cell.source.rows_of_trials is None else "trials"


def with_sizes_found(cell: Cell, answers: Iterable[SearchResult]) -> Cell:
    """Return the cell with the sizes found among its own. One at which some estimator is out of reach is left out."""
    for found in sorted(answers, key=lambda found: found.replications):
        if found.n is None:
            continue
        with suppress(InputError):
            larger = _with_size(cell, found.n)
            for scored in larger.scored:
                plan(replace(scored, sizes=[found.n]))
            cell = larger
            if found.replications > cell.replications and not (cell.folds or cell.keep_replications):
                cell = replace(cell, more_replications={**cell.more_replications, found.n: found.replications})
    return cell


def _with_size(cell: Cell, n: int) -> Cell:
    folds, others = ([_with_size(each, n) for each in cells] for cells in (cell.folds, cell.other_truths))
    twin = _with_size(cell.least_cost, n) if cell.least_cost else None
    return replace(cell, sizes=sorted({*cell.sizes, n}), folds=folds, other_truths=others, least_cost=twin)
