"""Cells of a workbook or of a DataFrame, as the text that a CSV file would hold."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from riskcurve.reading.header import TextRow

if TYPE_CHECKING:
    from pandas import DataFrame


def cell_text(value: object) -> str:
    """Return a value as text: a whole number without decimals, a date as in ISO 8601, and None as nothing."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(float(value))
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)


def frame_rows(frame: "DataFrame") -> Iterator[TextRow]:
    """Return the names of a DataFrame's columns, and then its rows."""
    columns = (frame.iloc[:, i].astype(object).where(frame.iloc[:, i].notna(), None) for i in range(frame.shape[1]))
    cells = zip(*(map(cell_text, column.tolist()) for column in columns), strict=True)
    return chain([list(map(str, frame.columns))], map(list, cells))
