"""Tables as plain columns, which keeps pandas off the path of a run."""

from collections.abc import Iterable, Mapping, Sequence
from math import nan
from typing import Any

from riskcurve.types import Array, Table


def height(table: Table) -> int:
    """Return the number of rows."""
    return len(next(iter(table.values()), ()))


def from_rows(rows: Sequence[Mapping[str, object]]) -> Table:
    """Return the table of these rows. A column that a row lacks is None there."""
    layouts = dict.fromkeys(map(tuple, rows))
    names = dict.fromkeys(name for keys in layouts for name in keys)
    if len(layouts) == 1:
        return dict(zip(names, map(list, zip(*(row.values() for row in rows), strict=True)), strict=True))
    return {name: [row.get(name) for row in rows] for name in names}


def add_labels(table: Table, **labels: object) -> Table:
    """Return the table with a constant column in front for each label that is not a column already."""
    rows = height(table)
    return {name: [value] * rows for name, value in labels.items() if name not in table} | table


def append_rows(table: Table, more: Table) -> None:
    """Append the rows of `more` to the table, in place. A column that only one side has is empty on the other."""
    before, added = height(table), height(more)
    for name in more:
        if name not in table:
            table[name] = [None] * before
    for name, values in table.items():
        values.extend(more[name] if name in more else [None] * added)


def concat_tables(tables: Iterable[Table]) -> Table:
    """Return one table with the rows of all these, in order."""
    whole: Table = {}
    for table in tables:
        append_rows(whole, table)
    return whole


def take_rows(table: Table, rows: Sequence[int]) -> Table:
    """Return the table of the rows at these places."""
    return {name: [values[row] for row in rows] for name, values in table.items()}


def unify_types(table: Table) -> Table:
    """Return the table with each column all text or all numbers, as a file gives it. An empty number is NaN."""
    return {name: _unify_type(values) for name, values in table.items()}


def _unify_type(values: list[Any]) -> list[Any]:
    kinds = set(map(type, values))
    if kinds <= {int, float, type(None)}:
        return [nan if value is None else value for value in values] if type(None) in kinds else values
    return values if kinds == {str} else ["" if value is None else str(value) for value in values]


def is_text(values: list[Any]) -> bool:
    """Return whether a column, whose values are of one type, holds text."""
    return bool(values) and isinstance(values[0], str)


def join_numbers(values: Array) -> str:
    """Return the numbers as the text of one cell."""
    return " ".join(f"{value:.9g}" for value in values.tolist())
