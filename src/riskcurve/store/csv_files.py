"""Tables as CSV. Floats read back exactly, and text never becomes a spreadsheet's formula."""

import csv
import io
import re
from collections.abc import Collection
from math import nan
from typing import Any

from riskcurve.errors import InputError
from riskcurve.tables import is_text
from riskcurve.types import Table

FORMULA = re.compile(r"'*[=+\-@\t\r](?![\d.]+\Z)")
NEEDS_QUOTES = re.compile(r'[",\r\n]')

csv.field_size_limit(2**31 - 1)


def to_csv(table: Table) -> bytes:
    columns = ([_cell(name), *_cells(values)] for name, values in table.items())
    return ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode(errors="replace")


def _cells(values: list[Any]) -> list[str]:
    """Values repeat, above all in a sweep, so each is written out once."""
    write = _cell if is_text(values) else lambda number: repr(number + 0) if number == number else ""
    written = {value: write(value) for value in dict.fromkeys(values)}
    return list(map(written.__getitem__, values))


def _cell(text: str) -> str:
    text = "'" + text if FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def from_csv(name: str, content: bytes, text_columns: Collection[str]) -> Table:
    try:
        names, *rows = filter(None, csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        pairs = zip(map(_text, names), columns, strict=True)
        return {column: list(map(_text if column in text_columns else _number, cells)) for column, cells in pairs}
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name} is damaged ({error}). Run the study again.") from None


def _text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _number(cell: str) -> float:
    return nan if not cell else int(cell) if cell.lstrip("-").isdigit() else float(cell)
