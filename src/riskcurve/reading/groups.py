"""Which group each row is in."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from riskcurve.errors import InputError, suggestion
from riskcurve.reading.column import Column
from riskcurve.reading.levels import match_levels
from riskcurve.reading.rows import FileRows


def group_column(rows: FileRows, name: str | None) -> Column:
    """Return the column of that name. Without a name each row is a group, called by its number."""
    if name is not None:
        return rows.columns[name]
    return replace(Column.of("row", rows.name, map(str, rows.row_numbers.tolist())), rows=rows.row_numbers)


def group_names(column: Column, reference: Sequence[str]) -> list[str]:
    """Return the groups in the order of the file, but with the reference first."""
    firsts = np.sort(np.unique(column.codes, return_index=True)[1])
    names = [column.texts[code] for code in column.codes[firsts].tolist()]
    for typed in reference:
        first = match_levels([typed], names).get(typed)
        if first is None:
            raise InputError(f"dataset.reference: '{column.name}' has no group {typed}. {suggestion(typed, names)}")
        names.insert(0, names.pop(names.index(first)))
    return names
