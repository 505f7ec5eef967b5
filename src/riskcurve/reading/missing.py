"""Rows with a missing value in a used column are left out, and counted."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from riskcurve.errors import InputError, listed
from riskcurve.reading.column import Column
from riskcurve.reading.numbers import mostly_numbers
from riskcurve.reading.outcomes import is_yes_or_no
from riskcurve.types import Array, Name

AMONG_LABELS = frozenset(["", "NA", "N/A", "#N/A", "NaN", "<NA>"])
AMONG_NUMBERS = AMONG_LABELS | {"na", "n/a", "n.a.", "nan", "NAN", "null", "NULL", "None", "..", "...", *".-–—?"}


def markers(column: Column, given: Sequence[Name] | None) -> Collection[str]:
    """`None`, `null` or `-` may well be a category, so they are missing only among numbers, or yes and no."""
    if given is not None:
        return {"", *map(str, given)}
    if AMONG_NUMBERS.isdisjoint(column.texts):
        return ()
    rest = column[~column.where(AMONG_NUMBERS.__contains__)]
    return AMONG_NUMBERS if mostly_numbers(rest) or (len(rest.texts) > 1 and is_yes_or_no(rest)) else AMONG_LABELS


def gaps(column: Column, given: Sequence[Name] | None) -> Array:
    found = markers(column, given)
    return column.where(found.__contains__) if found else np.zeros(len(column), bool)


def left_out(columns: Mapping[str, Column], missing: Mapping[str, Array]) -> str:
    """Return a note on the rows that these gaps leave out. It refuses to leave out all of them."""
    dropped = np.any(list(missing.values()), axis=0)
    source, where = next(iter(columns.values())).source, [name for name, gap in missing.items() if gap.any()]
    if dropped.all():
        raise InputError(f"Every row of {source} has a missing value in {listed(where)}. Check dataset.missing.")
    words = sorted({text for name in where for text in columns[name][missing[name]].texts} - {""})
    note = (
        f"Left out {dropped.sum():,} of the {len(dropped):,} rows of {source} for a missing value in {listed(where)}."
    )
    if words:
        note += f" Read as missing: {listed(words)}. If that is a real value, set 'dataset.missing=[]'."
    return note
