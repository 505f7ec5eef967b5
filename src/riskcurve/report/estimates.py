"""The fit to the whole pool, which is an analyst's first question."""

from collections.abc import Iterator
from math import isfinite, isnan

from riskcurve.errors import described
from riskcurve.ranking.stored import Row, Stored, StoredCell, grouped
from riskcurve.report.blocks import Block, Grid, Lead
from riskcurve.wording import NONE, display_name, joined, number, to_precision_of

MOST_CELLS, MOST_PARAMETERS = 12, 20


def fitted_cells(stored: Stored) -> list[StoredCell]:
    """The loss does not change a fit."""
    fits = grouped(stored.cells, lambda cell: tuple(_fit_keys(cell).values()))
    return [cells[0] for cells in fits.values() if cells[0].places("estimates")]


def _fit_keys(cell: StoredCell) -> dict[str, object]:
    return {key: value for key, value in cell.swept.items() if not key.startswith("loss")}


def blocks(stored: Stored) -> Iterator[Block]:
    if cells := fitted_cells(stored):
        yield from map(Lead, filter(None, [_sentence(cells[0])]))
        yield grid(cells, MOST_PARAMETERS)


def _chosen(cell: StoredCell, most: int) -> tuple[dict[str, dict[str, Row]], int]:
    """By parameter and estimator: the first parameters, or of many probabilities the largest."""
    table, places = cell.stored.tables["estimates"], cell.places("estimates")
    names, sizes = table["parameter"], table["estimate"]
    last = [place for place in places if table["estimator"][place] == table["estimator"][places[-1]]]
    chances = len(last) > most and all(0 <= sizes[place] <= 1 for place in last)
    first = sorted(last, key=sizes.__getitem__, reverse=True) if chances else last
    chosen: dict[str, dict[str, Row]] = {names[place]: {} for place in first[:most]}
    for place in places:
        if names[place] in chosen:
            chosen[names[place]][table["estimator"][place]] = Row(table, place)
    return chosen, len(last)


def _sentence(cell: StoredCell) -> str:
    chosen, count = _chosen(cell, 3)
    rows = [list(by_estimator.values())[-1] for by_estimator in chosen.values()]
    if count > 3 or not all(isfinite(row.number("estimate")) for row in rows):
        return ""
    name = rows[0].text("estimator")
    prior = f" with the prior {cell.facts.text('prior_text')}" * cell.uses_prior(name)
    values = joined(f"{row.text('parameter')} = {_interval(row, '95% interval ')}" for row in rows)
    return f"From all the training data, {display_name(name)}{prior} gives {values}."


def _interval(row: Row | None, wording: str = "") -> str:
    if row is None or isnan(row.number("estimate")):
        return NONE
    value, low, high = (row.number(column) for column in ("estimate", "lower", "upper"))
    if isnan(high - low):
        return number(value, 6)
    return "{} ({wording}{} to {})".format(*to_precision_of((high - low) / 20, value, low, high), wording=wording)


def grid(cells: list[StoredCell], most: int) -> Grid:
    shown = cells[:MOST_CELLS]
    found = [_chosen(cell, max(most // len(shown), 2)) for cell in shown]
    estimators = list(dict.fromkeys(name for chosen, _ in found for rows in chosen.values() for name in rows))
    evidence = [next(filter(isfinite, cell.column("estimates", "log_evidence")), float("nan")) for cell in shown]
    several, rows = len(shown) > 1, []
    for cell, (chosen, _), log_evidence in zip(shown, found, evidence, strict=True):
        for i, (parameter, by_estimator) in enumerate(chosen.items()):
            row = [parameter, *(_interval(by_estimator.get(name)) for name in estimators)]
            rows.append(
                [described(_fit_keys(cell)) * (not i), *row, f"{number(log_evidence, 6)}" * (not i)] if several else row
            )
    header = ["parameter", *(display_name(name) for name in estimators)]
    caption = "Estimates from all the training data, with 95% intervals."
    if several:
        caption += " The data favour the prior with the highest log evidence."
    elif isfinite(evidence[0]):
        caption += f" The log evidence under the prior is {number(evidence[0], 6)}."
    if len(shown) < len(cells) or any(len(chosen) < count for chosen, count in found):
        caption += " estimates.csv has the rest."
    return Grid(caption, ["", *header, "log evidence"] if several else header, rows, text_columns=1 + several)
