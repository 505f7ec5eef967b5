"""Tables as CSV. Floats read back exactly, and text never becomes a spreadsheet's formula."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from io import TextIOWrapper
from itertools import dropwhile, groupby, islice, takewhile
from math import hypot, nan
from pathlib import Path
from typing import BinaryIO

import orjson

from riskcurve.errors import InputError
from riskcurve.tables import height, is_text
from riskcurve.types import Table

FORMULA = re.compile(r"'*[=+\-@\t\r](?![\d.]+\Z)")
NEEDS_QUOTES = re.compile(r'[",\r\n]')
ROWS_AT_ONCE, BYTES_AT_ONCE = 4000, 2**20
LARGEST = 2**63  # orjson writes no larger whole number, and no infinity

csv.field_size_limit(2**31 - 1)


def to_csv(table: Table) -> Iterator[bytes]:
    """Yield the table's file, some rows at a time."""
    yield _lines([map(_cell, table)])
    for first in range(0, height(table), ROWS_AT_ONCE):
        pieces: list[list[str]] = []
        for are_text, neighbours in groupby(table.values(), is_text):
            columns = [values[first : first + ROWS_AT_ONCE] for values in neighbours]
            pieces += map(_texts, columns) if are_text else [_numbers(columns)]
        yield _lines(zip(*pieces, strict=True))


def concatenate_files(columns: Sequence[str], files: Iterable[Path]) -> Iterator[bytes]:
    """Yield one file with the rows of all these. A column that a file lacks is empty in its rows."""
    yield (header := _lines([map(_cell, columns)]))
    for path in files:
        with path.open("rb") as file:
            if file.read(len(header)) == header:
                yield from iter(partial(file.read, BYTES_AT_ONCE), b"")
                continue
        with path.open(encoding="utf-8", newline="") as text:
            rows = csv.reader(text)
            names = list(map(_text, next(rows)))
            for row in rows:
                cells = dict(zip(names, row, strict=True))
                yield _lines([[_quoted(cells.get(column, "")) for column in columns]])


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    return ("\n".join(map(",".join, rows)) + "\n").encode(errors="replace")


def _numbers(columns: Iterable[list[float]]) -> list[str]:
    """Return each row of neighbouring columns of numbers. orjson writes them ten times as fast as Python does."""
    rows = orjson.dumps(list(zip(*map(_with_largest_spelled, columns), strict=True))).decode()
    return rows.replace("null", "").replace("-0.0,", "0.0,").replace("-0.0]", "0.0]")[2:-2].split("],[")


def _with_largest_spelled(numbers: list[float]) -> Sequence[float | orjson.Fragment]:
    if hypot(*numbers) >= LARGEST:
        return [orjson.Fragment(repr(number)) if abs(number) >= LARGEST else number for number in numbers]
    return numbers


def _texts(texts: list[str]) -> list[str]:
    """Texts repeat, above all in a sweep, so each is quoted once."""
    written = {text: _cell(text) for text in set(texts)}
    return list(map(written.__getitem__, texts))


def _cell(text: str) -> str:
    return _quoted("'" + text if FORMULA.match(text) else text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def from_csv(
    file: BinaryIO,
    file_name: str,
    text_columns: Collection[str],
    where: Mapping[str, object],
    but: tuple[str, ...] = (),
) -> Table:
    """Read a table, but for the columns whose names start with any of `but`.

    If `where` names any columns, only the first run of rows with those values is read.
    """
    try:
        with TextIOWrapper(file, "utf-8-sig", newline="") as text:
            rows: Iterator[list[str]] = filter(None, csv.reader(text))
            names = list(map(_text, next(rows)))
            if where:
                rows = _run_of(rows, {names.index(name): value for name, value in where.items()})
            table: Table = {name: [] for name in names if not name.startswith(but)}
            while some := list(islice(rows, ROWS_AT_ONCE)):
                for name, cells in zip(names, zip(*some, strict=True), strict=True):
                    if name in table:
                        read = _text if name in text_columns else _number
                        table[name] += map({cell: read(cell) for cell in set(cells)}.__getitem__, cells)
            return table
    except (ValueError, IndexError, StopIteration, csv.Error) as error:
        raise InputError(f"{file_name} is damaged ({str(error) or 'it is empty'}). Run the study again.") from None


def _run_of(rows: Iterator[list[str]], values: Mapping[int, object]) -> Iterator[list[str]]:
    def holds(cell: str, value: object) -> bool:
        if isinstance(value, str):
            return _text(cell) == value
        return _number(cell) == value if cell else value != value

    def matches(row: list[str]) -> bool:
        return all(holds(row[place], value) for place, value in values.items())

    return takewhile(matches, dropwhile(lambda row: not matches(row), rows))


def _text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _number(cell: str) -> float:
    return nan if not cell else int(cell) if cell.lstrip("-").isdigit() else float(cell)
