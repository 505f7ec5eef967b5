"""The report's order. To add a figure, write a function that gives blocks, and name it in a section here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.stored import Stored
from riskcurve.report import (
    choices,
    estimates,
    examples,
    groups,
    margins,
    methods,
    misfit,
    openings,
    predictions,
    repeats,
    risk_charts,
    risk_tables,
    survival,
    sweep_charts,
    truths,
    verdict,
)
from riskcurve.report.across_truths import rankings
from riskcurve.report.blocks import Block, Chart, Document, Grid, Lead, Points, Section
from riskcurve.report.caveats import caveats, mixed_measures
from riskcurve.wording import pick_evenly

MOST_CELLS = 100  # of a sweep that is shown whole
MOST_SECTIONS, DRAWN_OF_MANY = 12, 3
MOST_GROUPS, MOST_FAILURES = 30, 20


@np.errstate(all="ignore")
def compose(stored: Stored) -> Document:
    """Return the whole report of a result: the first screen, and then the rest in order of use."""
    failed = Section("Cells that failed", _bullets(stored.failures[:MOST_FAILURES]))
    if not stored.cells:
        return Document("No results", "", [failed])
    found, lesson = find_comparisons(stored), stored.cells[0].facts.text("lesson")
    first = openings.first_screen(stored)
    further = repeats.without(first, openings.further(stored))
    said = [*first, *further]

    def section(title: str, blocks: Sequence[Block]) -> Section:
        return Section(title, repeats.without(said, blocks))

    closer = section("A closer look", examples.blocks(stored))
    tested = section("On the test rows", list(predictions.blocks(stored)))
    fitted = [
        section("Estimates", list(groups.estimates(stored, MOST_GROUPS)) or list(estimates.blocks(stored))),
        section("Survival", survival.charts(stored)),
        section("Does the model fit?", list(misfit.blocks(stored))),
    ]
    compared = list(_one(stored, found[0], said) if len(found) == 1 else _several(stored, found, said))
    # Someone who predicts needs the parameters last, and a lesson's point is in its examples.
    body = [*compared, tested, *fitted] if tested.blocks else [*fitted, *compared]
    sections = [
        Section("In short", [*first, *_failures(stored)]),
        failed,
        Section("More on the answer", further),
        *([closer, *body] if lesson else [*body, closer]),
        section("The data and the defaults", _bullets(methods.notes(stored))),
        Section("Methods", list(methods.blocks(stored))),
    ]
    numbered = _numbered([each for each in sections if each.blocks])
    return Document(methods.title(stored), lesson, numbered, stored.swept, _left_out(stored, found))


def _bullets(items: Sequence[str]) -> list[Block]:
    return [Points(items)] if items else []


def _failures(stored: Stored) -> Iterator[str]:
    if failed := len(stored.failures):
        yield f"This leaves out {failed:,} of the {failed + len(stored.cells):,} cells, which failed."


def _is_whole(stored: Stored) -> bool:
    return len(stored.cells) <= MOST_CELLS


def _shown(stored: Stored, found: Sequence[Comparison]) -> Sequence[Comparison]:
    """Return the comparisons that get a section."""
    return found if _is_whole(stored) else pick_evenly(found, MOST_SECTIONS)


def _left_out(stored: Stored, found: Sequence[Comparison]) -> str:
    if _is_whole(stored):
        return ""
    shown = len(_shown(stored, found))
    part = f"{shown} of its {len(found):,} comparisons" if shown < len(found) else "only some of the results"
    return f"A sweep of {len(stored.cells):,} cells is too large to show whole. Here are {part}; results.csv has all."


def _remarks(comparison: Comparison) -> list[str]:
    return [*choices.quotes(comparison), *truths.doubts(comparison), *margins.remarks(comparison), *caveats(comparison)]


def _tables(stored: Stored, comparison: Comparison) -> list[Block]:
    return [
        *risk_tables.all_risks(comparison, _is_whole(stored)),
        *choices.grids(comparison),
        *risk_tables.best_choices(comparison),
        *risk_tables.extras(comparison),
    ]


def _one(stored: Stored, comparison: Comparison, said: Sequence[Block]) -> Iterator[Section]:
    along = list(sweep_charts.along_numbers(stored))
    charts = along if along and len(comparison.sizes) == 1 else [*risk_charts.all_of(comparison), *along]
    words = [Lead(verdict.headline(comparison)), *_bullets(_remarks(comparison)), *methods.setup(stored)]
    yield Section("The risks compared", repeats.without(said, [*words, *charts, *truths.charts(comparison)]))
    yield Section("Tables of the risks", _tables(stored, comparison))


def _several(stored: Stored, found: Sequence[Comparison], said: Sequence[Block]) -> Iterator[Section]:
    """Yield what holds across the comparisons, and then a section for each. Figures are slow, so few get one."""
    ranked, shown = rankings(stored), _shown(stored, found)
    drawn = found if len(found) <= MOST_SECTIONS else pick_evenly(shown, DRAWN_OF_MANY)
    remarks = [_remarks(each) for each in shown]
    shared = [remark for remark in remarks[0] if all(remark in others for others in remarks)]
    across = [*(Lead(each.sentence) for each in ranked), *mixed_measures(stored), *methods.setup(stored)]
    if shared:
        across += ["In each of the comparisons below:", Points(shared)]
    across += [*sweep_charts.along_numbers(stored), *sweep_charts.winner_maps(stored, found)]
    yield Section("Across the sweep", repeats.without(said, [*across, *(each.grid() for each in ranked)]))
    side_by_side = repeats.without(said, [risk_charts.against_n(each).risk() for each in drawn])
    if len(drawn) < len(found):
        side_by_side.insert(0, f"Of the {len(found):,} comparisons, {len(drawn)} are drawn against n.")
    yield Section("Side by side", side_by_side)
    for each, own in zip(shown, remarks, strict=True):
        words = [Lead(verdict.headline(each)), *_bullets([remark for remark in own if remark not in shared])]
        charts = truths.charts(each) if each in drawn else ()
        yield Section(each.name, [*words, *charts, *_tables(stored, each)])


def _numbered(sections: list[Section]) -> list[Section]:
    """Return the sections with their figures and tables numbered, and a file name of its own for each figure."""
    figures, tables, seen = count(1), count(1), Counter[str]()

    def numbered(block: Block) -> Block:
        if isinstance(block, Chart):
            seen[block.name] += 1
            name = f"{block.name}-{seen[block.name]}" if seen[block.name] > 1 else block.name
            return replace(block, name=name, number=next(figures))
        return replace(block, number=next(tables)) if isinstance(block, Grid) else block

    return [replace(each, blocks=list(map(numbered, each.blocks))) for each in sections]
