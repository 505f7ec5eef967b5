"""Rows with a missing value in a used column are left out, and counted."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from riskcurve.errors import InputError, list_names
from riskcurve.reading.column import Column
from riskcurve.reading.dates import mostly_dates
from riskcurve.reading.labels import is_yes_or_no
from riskcurve.reading.numbers import LONG_CODE, Notation, mostly_numbers
from riskcurve.types import Array

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
AMONG_LABELS = frozenset(["", "NA", "N/A", "NaN", "<NA>", *SPREADSHEET_ERRORS])
AMONG_NUMBERS = AMONG_LABELS | {"na", "n/a", "n.a.", "nan", "NAN", "null", "NULL", "NaT", "None", "..", "...", *".-–—?"}


def find_gaps(column: Column, given: Sequence[str] | None, notation: Notation) -> Array:
    """Return whether each cell is missing: one of the codes that were `given`, or else of the usual ones."""
    if given is not None:
        return np.any([column.where("".__eq__), *find_codes(column, given, notation).values()], axis=0)
    found = _usual_markers(column)
    return column.where(found.__contains__) if found else np.zeros(len(column), bool)


def find_codes(column: Column, codes: Sequence[str], notation: Notation) -> dict[str, Array]:
    """Return the rows that have each code. A number matches however it is written: -99 is -99.0."""
    found = {code: column.where(code.__eq__) for code in codes}
    values = Notation(".").numbers_or_nan(Column.of("", "", codes)).tolist()
    pairs = zip(codes, values, strict=True)
    numbers = {code: value for code, value in pairs if np.isfinite(value) and not LONG_CODE.fullmatch(code)}
    if numbers:
        cells = notation.numbers_or_nan(column)
        found |= {code: found[code] | (cells == value) for code, value in numbers.items()}
    return found


def _usual_markers(column: Column) -> Collection[str]:
    """Return the texts that mark a gap. `None`, `null` or `-` do so only among numbers, dates, or yes and no."""
    if AMONG_NUMBERS.isdisjoint(column.texts):
        return ()
    rest = column[~column.where(AMONG_NUMBERS.__contains__)]
    no_labels = mostly_numbers(rest) or mostly_dates(rest) or (len(rest.texts) > 1 and is_yes_or_no(rest))
    return AMONG_NUMBERS if no_labels else AMONG_LABELS


def note_left_out(columns: Mapping[str, Column], missing: Mapping[str, Array]) -> str:
    """Return a note on the rows that these gaps leave out. It refuses to leave out all of them."""
    dropped = np.any(list(missing.values()), axis=0)
    source, where = next(iter(columns.values())).source, [name for name, gap in missing.items() if gap.any()]
    if dropped.all():
        raise InputError(f"Every row of {source} has a missing value in {list_names(where)}. Check dataset.missing.")
    words = sorted({text for name in where for text in columns[name][missing[name]].texts} - {""})
    note = (
        f"Left out {dropped.sum():,} of the {len(dropped):,} rows of {source} "
        f"for a missing value in {list_names(where)}."
    )
    if words:
        note += f" Read as missing: {list_names(words)}. If that is a real value, set 'dataset.missing=[]'."
    return note
