"""The report's order. To add a figure, write a function that gives blocks, and name it in a section here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from riskcurve.ranking.comparison import Comparison, comparisons
from riskcurve.ranking.stored import Stored
from riskcurve.report import (
    choices,
    estimates,
    examples,
    groups,
    methods,
    misfit,
    openings,
    predictions,
    risk_charts,
    risk_tables,
    survival,
    sweep_charts,
    truths,
    verdict,
)
from riskcurve.report.across_truths import rankings
from riskcurve.report.blocks import Block, Chart, Document, Lead, Points, Section
from riskcurve.report.caveats import caveats, mixed_measures
from riskcurve.wording import evenly

MOST_SECTIONS, SECTIONS_OF_MANY = 12, 3
MOST_GROUPS = 30


@np.errstate(all="ignore")
def compose(stored: Stored) -> Document:
    """Return the whole report of a result, without the sections that have nothing to say."""
    failed = Section("Cells that failed", [Points(stored.failures[:20])] * bool(stored.failures))
    if not stored.cells:
        return Document("No results", "", [failed])
    found, facts = comparisons(stored), stored.cells[0].facts
    closer = Section("A closer look", examples.blocks(stored))
    taught = bool(facts.text("lesson"))  # a lesson's point is in the examples, so they come first
    sections = [
        failed,
        Section("In short", [*openings.first_screen(stored), *openings.further(stored)]),
        Section("Estimates", list(groups.estimates(stored, MOST_GROUPS)) or list(estimates.blocks(stored))),
        Section("Survival", survival.charts(stored)),
        Section("Does the model fit?", list(misfit.blocks(stored))),
        *[closer] * taught,
        *(_one(stored, found[0]) if len(found) == 1 else _several(stored, found)),
        Section("On the test rows", list(predictions.blocks(stored))),
        *[closer] * (not taught),
        Section("The data and the defaults", [Points(notes) for notes in [methods.notes(stored)] if notes]),
        Section("Methods", list(methods.blocks(stored))),
    ]
    title = facts.text("title") or f"{methods.estimators(stored)} across sample sizes"
    return Document(title, facts.text("lesson"), _with_unique_names([each for each in sections if each.blocks]))


def _remarks(comparison: Comparison) -> list[Block]:
    remarks = [
        *choices.quotes(comparison),
        *truths.doubts(comparison),
        *verdict.details(comparison),
        *caveats(comparison),
    ]
    return [Lead(verdict.headline(comparison)), *[Points(remarks)] * bool(remarks)]


def _tables(comparison: Comparison) -> list[Block]:
    return [
        risk_tables.risks(comparison),
        *choices.grids(comparison),
        *risk_tables.choices(comparison),
        *risk_tables.extras(comparison),
    ]


def _one(stored: Stored, comparison: Comparison) -> Iterator[Section]:
    along = list(sweep_charts.along_numbers(stored))
    charts = along if along and len(comparison.sizes) == 1 else [*risk_charts.all_of(comparison), *along]
    yield Section("The answer", [*_remarks(comparison), *methods.setting(stored), *charts, *truths.charts(comparison)])
    yield Section("Tables", _tables(comparison))


def _several(stored: Stored, found: Sequence[Comparison]) -> Iterator[Section]:
    ranked = list(rankings(found))
    shown = found if len(found) <= MOST_SECTIONS else evenly(found, SECTIONS_OF_MANY)
    answer: list[Block] = [Lead(each.sentence()) for each in ranked]
    answer += mixed_measures(stored)
    if len(shown) < len(found):
        answer.append(f"Of the {len(found):,} comparisons, {len(shown)} are shown in full; results.csv has them all.")
    if not ranked:
        answer.append(Points([f"{each.name}: {verdict.headline(each)}" for each in shown]))
    charts = [*sweep_charts.along_numbers(stored), *sweep_charts.winner_maps(stored, found)]
    yield Section("The answer", [*answer, *methods.setting(stored), *charts, *(each.grid() for each in ranked)])
    yield Section("Side by side", [risk_charts.against_n(each).risk() for each in shown])
    for each in shown:
        yield Section(each.name, [*_remarks(each), *truths.charts(each), *_tables(each)])


def _with_unique_names(sections: list[Section]) -> list[Section]:
    seen: Counter[str] = Counter()

    def numbered(chart: Chart) -> Chart:
        seen[chart.name] += 1
        return replace(chart, name=f"{chart.name}-{seen[chart.name]}") if seen[chart.name] > 1 else chart

    return [
        replace(each, blocks=[numbered(b) if isinstance(b, Chart) else b for b in each.blocks]) for each in sections
    ]
