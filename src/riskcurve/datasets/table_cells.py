"""What the cells of a user's file mean: which are missing, which are one label, and what kind each input is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from riskcurve.datasets.table_keys import TableKeys, as_names
from riskcurve.errors import InputError, list_names
from riskcurve.reading import missing
from riskcurve.reading.case import usual_spellings
from riskcurve.reading.column import Column
from riskcurve.reading.dates import mostly_dates, order_shown
from riskcurve.reading.inputs import Encoder
from riskcurve.reading.numbers import Notation, has_long_codes, mostly_numbers
from riskcurve.reading.rows import FileRows
from riskcurve.reading.table import RawTable
from riskcurve.reading.units import refuse_amounts, unit_of, without_unit

PERCENTAGES = "A percentage is read as the number before its sign: 47% is 47."
FEWEST_ROWS = 10  # in fewer, any column may have a level for each


def interpret_cells(keys: TableKeys, raw: RawTable, notation: Notation) -> FileRows:
    """Return a file's rows without units, with their gaps marked and one spelling for each label."""
    codes = None if keys.missing is None else as_names(keys.missing)
    labels = {*as_names(keys.categories), *as_names(keys.group_column), *as_names(keys.cluster), *as_names(keys.text)}
    columns, gaps, notes = dict(raw.columns), {}, list(raw.notes)
    for name, column in raw.columns.items():
        is_text = name in as_names(keys.text)
        na_is_a_word = is_text and name not in as_names(keys.complete)
        gaps[name] = missing.find_gaps(column, [] if na_is_a_word else codes, notation)
        if keys.strip and name not in labels:
            bare = column.map(lambda text: without_unit(text, keys.strip))
            bare_gaps = gaps[name] | missing.find_gaps(bare, codes, notation)
            if bare is not column and mostly_numbers(bare[~bare_gaps]):
                if len(units := sorted(set(map(unit_of, column.sample())) - {""})) > 1:
                    notes.append(
                        f"Dropped {list_names(units)} from {column.name}, without converting one to the other."
                    )
                column, gaps[name] = bare, bare_gaps
        filled = column[~gaps[name]] if gaps[name].any() else column
        if not is_text and (usual := usual_spellings(filled, keys.case == "keep")):
            column = column.map(lambda text: usual.get(text, text))
            pairs = list_names((f"{text} as {label}" for text, label in usual.items()), 8)
            way_out = "" if keys.case == "keep" else " dataset.case=keep keeps labels apart, except yes and no."
            notes.append(f"In {column.name} of {raw.name}, read {pairs}.{way_out}")
        signed = name not in as_names(keys.probability) and any(text.endswith("%") for text in column.texts[:100])
        if signed and PERCENTAGES not in notes and mostly_numbers(filled):
            notes.append(PERCENTAGES)
        columns[name] = column
    return FileRows(raw.name, columns, notation, gaps, notes, raw.digest, keys.case == "keep")


def with_note_on_unused_codes(keys: TableKeys, rows: FileRows) -> FileRows:
    """Return the rows with a note on the codes of `dataset.missing` that none of their cells has."""
    codes, found = as_names(keys.missing), set[str]()
    if not codes:
        return rows
    for name, column in rows.columns.items():
        places = missing.find_codes(column[rows.gaps[name]], codes, rows.notation)
        found |= {code for code in codes if places[code].any()}
        found |= {code for code in codes if without_unit(code, keys.strip) in column.texts} if keys.strip else set()
    if idle := [code for code in codes if code and code not in found]:
        note = f"dataset.missing: {list_names(idle)} matches nothing in the columns read from {rows.name}."
        return replace(rows, notes=[*rows.notes, note])
    return rows


def note_decimal_marks(rows: FileRows, numbers: Iterable[str]) -> list[str]:
    """Return a note on how commas and doubtful points were read in these columns of numbers."""
    choices = list(
        filter(
            None, (rows.notation.describe_marks(rows.without_gaps(name)) for name in numbers if name in rows.columns)
        )
    )
    return [f"In {rows.name}, {list_names(choices, 3)}. If not, set dataset.decimal."] if choices else []


def encoder_of(keys: TableKeys, rows: FileRows) -> Encoder:
    """Return the encoder that takes each input as numbers, dates or categories. Useless categories are refused."""
    named = as_names(keys.inputs)
    if empty := [name for name in named if rows.gaps[name].all()]:
        raise InputError(f"The input {empty[0]} is missing in every row of {rows.name}. Leave it out.")
    numbers, dates = [], {}
    for name in named:
        if name in as_names(keys.categories):
            continue
        column = rows.without_gaps(name)
        if mostly_dates(column):
            numbers.append(name)
            dates[name] = keys.dates or order_shown(column.texts)
        elif mostly_numbers(column) and not has_long_codes(column):
            numbers.append(name)
        else:
            refuse_amounts(column, f"'dataset.categories=[{name}]'")
            _refuse_ids(keys, column, named)
    categories = [name for name in named if name not in numbers]
    text = None if keys.text is None else str(keys.text)
    return Encoder(rows, numbers, categories, text, as_names(keys.reference), dates)


def is_like_ids(column: Column) -> bool:
    """Return whether nearly every row has a level of its own."""
    return len(column) >= FEWEST_ROWS and bool((np.bincount(column.codes) == 1).sum() > 0.75 * len(column))


def _refuse_ids(keys: TableKeys, column: Column, inputs: Sequence[str]) -> None:
    if keys.count is not None or keys.trials is not None or not is_like_ids(column):
        return  # a row with a count is many observations of its level
    others = "List the other columns in dataset.inputs" if len(inputs) > 1 else "Choose another input"
    raise InputError(
        f"The input '{column.name}' has {len(column.texts):,} levels in {len(column):,} rows, such as "
        f"'{column.texts[0][:40]}', so it says nothing about a new row. {others}. If it holds numbers with a unit, "
        "set dataset.strip; if sentences, dataset.text; if dates, write them as 2024-12-31."
    )
