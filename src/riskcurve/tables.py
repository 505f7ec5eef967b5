"""Tables as plain columns, which keeps pandas off the path of a run."""

from collections.abc import Iterable, Mapping, Sequence
from math import nan
from typing import Any

from riskcurve.types import Array, Table


def height(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def from_rows(rows: Sequence[Mapping[str, Any]]) -> Table:
    layouts = dict.fromkeys(map(tuple, rows))
    names = dict.fromkeys(name for keys in layouts for name in keys)
    if len(layouts) == 1:
        return dict(zip(names, map(list, zip(*(row.values() for row in rows), strict=True)), strict=True))
    return {name: [row.get(name) for row in rows] for name in names}


def labelled(table: Table, **labels: Any) -> Table:
    """With a constant column in front for each label that is not a column already."""
    rows = height(table)
    return {name: [value] * rows for name, value in labels.items() if name not in table} | table


def extend(table: Table, more: Table) -> None:
    """Appends rows. A column that only one side has is empty on the other."""
    before, added = height(table), height(more)
    for name in more:
        if name not in table:
            table[name] = [None] * before
    for name, values in table.items():
        values.extend(more[name] if name in more else [None] * added)


def stacked(tables: Iterable[Table]) -> Table:
    whole: Table = {}
    for table in tables:
        extend(whole, table)
    return whole


def selected(table: Table, rows: Sequence[int]) -> Table:
    return {name: [values[row] for row in rows] for name, values in table.items()}


def typed(table: Table) -> Table:
    """Each column all text or all numbers, as it reads back from a file. An empty number is NaN."""
    return {name: _typed(values) for name, values in table.items()}


def _typed(values: list[Any]) -> list[Any]:
    kinds = set(map(type, values))
    if kinds <= {int, float, type(None)}:
        return [nan if value is None else value for value in values] if type(None) in kinds else values
    return values if kinds == {str} else ["" if value is None else str(value) for value in values]


def is_text(values: list[Any]) -> bool:
    return bool(values) and isinstance(values[0], str)


def spaced(values: Array) -> str:
    """Return the numbers as the text of one cell."""
    return " ".join(f"{value:.9g}" for value in values.tolist())
