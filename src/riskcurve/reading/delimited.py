"""Rows of text with commas, semicolons or tabs between the cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from riskcurve.errors import InputError
from riskcurve.reading.header import HEAD_ROWS, Header, Row, filled

DELIMITERS = ("\t", ";", ",", "|")
HEAD_CHARACTERS = 1_000_000

csv.field_size_limit(2**31 - 1)


def choose_delimiter(name: str, text: str, wanted: Sequence[str], has_header: bool) -> str:
    """The one under which the wanted columns are there and the rows fit the header."""

    def merit(delimiter: str) -> tuple[bool, bool, bool]:
        quoting = csv.QUOTE_NONE if delimiter == "\t" and not has_header else csv.QUOTE_MINIMAL
        head = list(islice(_reader(text[:HEAD_CHARACTERS], delimiter, quoting=quoting), HEAD_ROWS))
        header = Header.find(head, wanted, has_header)
        widths = [len(row) for row in head[header.skipped :] if filled(row)]
        split = len(header.names) > 1
        fitting = [width == len(header.names) or (split and has_header and width > 1) for width in widths]
        return header.complete, sum(fitting) >= (0.5 if has_header else 0.98) * len(widths), split

    best = max(DELIMITERS, key=merit)
    if (
        best == ","
        and not has_header
        and wanted == ["1"]
        and re.fullmatch(r"(\s*-?\d+,\d+\s*)+", text[:2000].rsplit("\n", 1)[0])
    ):
        raise InputError(
            f"{name} could be two columns, or one with decimal commas. "
            "Set dataset.delimiter=comma for two, or dataset.delimiter=semicolon for one."
        )
    return best


def rows(name: str, text: str, delimiter: str) -> Iterator[Row]:
    line = _bad_quote(text, delimiter) if '"' in text else None
    if line is None:
        return _reader(text, delimiter)
    if delimiter == "\t":  # tab-separated text seldom has quoting, so its quotation marks are text
        return _reader(text, delimiter, quoting=csv.QUOTE_NONE)
    lenient = _reader(text, delimiter)
    if sum(1 for _ in lenient) < lenient.line_num:
        raise InputError(f'{name}, line {line}: a quotation mark is not closed. Close it, or write it twice ("").')
    return _reader(text, delimiter)


def _bad_quote(text: str, delimiter: str) -> int | None:
    """The first line of the first row whose quotes are unbalanced, or swallow other rows."""
    reader, line = _reader(text, delimiter, strict=True), 0
    try:
        for row in reader:
            if delimiter == "\t" and reader.line_num > line + 1 and _swallows(row):
                return line + 1
            line = reader.line_num
    except csv.Error:
        return line + 1
    return None


def _swallows(row: Row) -> bool:
    return len(row) == 1 or any("\t" in cell for cell in row)


def _reader(text: str, delimiter: str, **dialect: Any) -> Any:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # a quarter of StringIO's memory
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
