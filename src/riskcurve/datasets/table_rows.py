"""The rows of a user's files, read as the keys of `dataset=table` say, and what the report tells of them."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import TypedDict

import numpy as np

from riskcurve.datasets.table_cells import interpret_cells, note_decimal_marks, with_note_on_unused_codes
from riskcurve.datasets.table_keys import TableKeys, as_names
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Outcome
from riskcurve.reading.numbers import Notation
from riskcurve.reading.outcomes import Observations
from riskcurve.reading.rows import FileRows
from riskcurve.reading.table import TableLayout, read_table
from riskcurve.types import Array, Origin, Table

MARKS = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "pipe": "|"}


class Provenance(TypedDict):
    """These fields of a source say where its rows came from."""

    notes: list[str]
    hashes: dict[str, str]
    rows_read: str


def read_training_rows(keys: TableKeys) -> FileRows:
    """Return every row of `dataset.path`, complete or not."""
    if keys.path is None:
        raise InputError("dataset=table needs a file: add dataset.path=FILE.")
    keys.check()
    wanted = [*keys.outcome_names, *keys.named_inputs, *keys.required_names]
    rows = _read(keys, keys.path, "dataset.path", wanted, [], [int(row) for row in as_names(keys.skip_rows)])
    return with_note_on_unused_codes(keys, rows)


def read_test_rows(keys: TableKeys) -> FileRows | None:
    """Return every row of `dataset.test`. With inputs or groups, a row needs no outcome to get its prediction."""
    if keys.test is None:
        return None
    wanted = keys.input_names or (keys.group_column and keys.group_case_names) or keys.outcome_names
    return _read(keys, keys.test, "dataset.test", wanted, keys.required_names, [])


def _read(
    keys: TableKeys, origin: Origin, key: str, wanted: list[str], optional: list[str], skip: list[int]
) -> FileRows:
    if keys.column is None:  # the file's only column is the outcome
        wanted, optional = [], []
    delimiter = MARKS.get(keys.delimiter or "", keys.delimiter)
    layout = TableLayout(keys.header, delimiter, keys.encoding, keys.sheet, skip, keys.footer)
    wanted, optional = list(dict.fromkeys(wanted)), optional + as_names(keys.fixed_trials)
    raw = read_table(origin, key, wanted, layout, optional, keys.takes_every_column)
    notation = Notation(MARKS.get(keys.decimal or "", keys.decimal), raw.likely_decimal, raw.delimiter)
    return interpret_cells(keys, raw, notation)


def observations(keys: TableKeys, rows: FileRows) -> Observations:
    """Return the columns of these rows that make up their outcomes."""
    named = (keys.trials, keys.exposure, keys.count, keys.se, keys.event)
    trials, exposure, count, se, event = (rows.columns.get(str(name)) for name in named)
    unnamed = [name for name in rows.columns if name not in as_names(keys.count)] or list(rows.columns)
    outcomes = [rows.columns[name] for name in as_names(keys.column) or unnamed if name in rows.columns]
    given = keys.fixed_trials if trials is None else trials
    return Observations(outcomes, rows.notation, given, exposure, count, se, event)


def without_zero_counts(keys: TableKeys, rows: FileRows) -> FileRows:
    """Return the rows that hold an observation: those whose count and trials are not 0."""
    held = observations(keys, rows).occurring
    if held.all():
        return rows
    key, plural = ("count", "counts") if keys.trials is None else ("trials", "trials")
    if not held.any():
        raise InputError(f"The {plural} of {rows.name} add up to 0. Check dataset.{key}.")
    why = "a count of 0" if keys.trials is None else "holding no trial"
    note = f"Left out {(~held).sum():,} of the {len(rows):,} rows of {rows.name} for {why}."
    return replace(rows[held], notes=[*rows.notes, note])


def labelled_rows(keys: TableKeys, asked: FileRows, labels: Sequence[str]) -> FileRows | None:
    """Return the test rows that have an outcome, spelled as in the training rows. None if there are none."""
    outcome, lacking = as_names(keys.column)[0], asked.lacking(keys.outcome_names)
    if outcome not in asked.columns or lacking.all():
        return None
    fixed = keys.fixed_trials is not None
    for key, name in (("cluster", keys.cluster), ("trials", None if fixed else keys.trials)):
        if name is not None and str(name) not in asked.columns:
            raise InputError(f"dataset.{key}: {asked.name} has labels, so it needs the column {name} too.")
    rows = asked[~lacking]
    if lacking.any():
        note = f"Not scored, for want of an outcome: {lacking.sum():,} of the {len(asked):,} rows of {asked.name}."
        rows = replace(rows, notes=[*rows.notes, note])
    if not labels or keys.trials is not None:
        return rows
    return rows.respell(outcome, labels)


def spread_over_rows(known: Table, labelled: FileRows | None, asked: FileRows) -> Table:
    """Return columns that are `known` for the labelled rows as columns for all the asked ones, empty elsewhere."""
    numbers = [] if labelled is None else labelled.row_numbers.tolist()
    by_row = {name: dict(zip(numbers, values, strict=True)) for name, values in known.items()}
    return {name: list(map(values.get, asked.row_numbers.tolist())) for name, values in by_row.items()}


def provenance(
    keys: TableKeys, kind: Outcome, labels: Sequence[str], train: FileRows, test: FileRows | None
) -> Provenance:
    """Return a record of which rows were used, and of how their outcomes were understood."""
    files = {key: rows for key, rows in (("dataset.path", train), ("dataset.test", test)) if rows is not None}
    notes = [note for rows in files.values() for note in rows.summary]
    if keys.trials is not None or kind not in (Outcome.BINARY, Outcome.LABEL):
        notes += [
            note for rows in files.values() for note in note_decimal_marks(rows, keys.outcome_names or rows.columns)
        ]
    if keys.trials is None and (kind is Outcome.BINARY or keys.success is not None):
        notes.append(f"Success is {labels[1]}, and failure is {labels[0]}.")
    elif kind is Outcome.LABEL:
        notes.append(f"The {len(labels):,} levels, in order: {list_names(labels, 12)}.")
    notes += [_events_note(keys, rows) for rows in files.values() if keys.event is not None]
    used = b"|".join(_as_bits(rows.row_numbers) for rows in files.values())
    hashes = {key: rows.digest for key, rows in files.items() if rows.digest}
    return {"notes": notes, "hashes": hashes, "rows_read": sha256(used).hexdigest()[:12]}


def _as_bits(numbers: Array) -> bytes:
    used = np.zeros(numbers.max(initial=-1) + 1, bool)
    used[numbers] = True
    return np.packbits(used).tobytes()


def _events_note(keys: TableKeys, rows: FileRows) -> str:
    """Return a sentence that counts the lifetimes that ended, so that codes read the wrong way round show."""
    read = observations(keys, rows)
    counts = np.ones(len(rows)) if read.counts is None else read.counts
    ended = counts[read.events].sum()
    return f"In {rows.name}, {ended:,.0f} of the lifetimes ended, and {counts.sum() - ended:,.0f} were cut short."
