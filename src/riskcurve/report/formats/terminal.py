"""The short summary: the decision, the tables, and what must not go unseen."""

import re
from collections.abc import Iterator

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.stored import Stored
from riskcurve.report import choices, estimates, groups, methods, misfit, openings, risk_tables, truths, verdict
from riskcurve.report.across_truths import rankings
from riskcurve.report.blocks import Block, Command, Grid, Lead, Points
from riskcurve.report.caveats import first_errors, mixed_measures, other_rows, overfitted
from riskcurve.wording import pick_evenly

MOST_HEADLINES = 12
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # in a label, they would be commands to the terminal


@np.errstate(all="ignore")
def summary(stored: Stored) -> str:
    """Return what the terminal shows of a result."""
    return CONTROLS.sub(" ", "\n\n".join(filter(None, _parts(stored)))) if stored.cells else "No results."


def _parts(stored: Stored) -> Iterator[str]:
    """Yield the decision, then the tables and the rest of the verdict, and last how the data were read."""
    found, said = find_comparisons(stored), [lead.text for lead in openings.decision(stored)]
    yield "\n".join(said)
    yield from map(_as_text, openings.further(stored))
    if of_groups := list(groups.estimates(stored, 10)):
        yield from map(_as_text, of_groups)
    elif fitted := estimates.fitted_cells(stored):
        yield plain(estimates.grid(fitted, 8))
    if len(found) == 1:
        yield plain(risk_tables.risks(found[0]))
        lines = [verdict.headline(found[0]), *_provisos(found[0])]
    else:
        shown = found if len(found) <= MOST_HEADLINES else pick_evenly(found, 3)
        yield f"{len(stored.cells):,} cells, in {len(found):,} comparisons{'.' if shown is found else ', among them:'}"
        lines = [line for each in shown for line in [f"{each.name}: {verdict.headline(each)}", *_provisos(each)]]
        lines += [*mixed_measures(stored), *(each.sentence for each in rankings(stored))]
    yield "\n".join(line for line in lines if line not in said)
    yield "\n".join([*misfit.asides(stored), *methods.notes(stored, 8)])


def _provisos(comparison: Comparison) -> list[str]:
    """What a headline must not be read without."""
    parts = (other_rows, overfitted, choices.quotes, truths.doubts, first_errors)
    return [sentence for part in parts for sentence in part(comparison)]


def _as_text(block: Block) -> str:
    """Return a block as plain text, which is empty for a chart."""
    match block:
        case str():
            return block
        case Lead() | Command():
            return block.text
        case Points():
            return "\n".join(block.items)
        case Grid():
            return plain(block)
    return ""


def plain(grid: Grid) -> str:
    """Return the table as aligned text."""
    rows = [grid.header, *grid.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = (
        "  ".join(
            cell.ljust(widths[j]) if j < grid.text_columns else cell.rjust(widths[j]) for j, cell in enumerate(row)
        )
        for row in rows
    )
    return "\n".join([grid.caption, *aligned])
