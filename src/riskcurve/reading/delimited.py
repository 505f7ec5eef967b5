"""Rows of text with a comma, a tab or another delimiter between the cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from riskcurve.errors import InputError
from riskcurve.reading.header import HEAD_ROWS, Header, TextRow, count_filled

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ("\t", ";", ",", "|")
# A line of quoted names, and then a quoted cell: how R's write.table starts.
QUOTED_START = re.compile(r'"[^"\n]*"(?:([ \t;,])"[^"\n]*")*\r?\n"[^"\n]*"([ \t;,])\S')
NUMBER_PAIRS = re.compile(r"(\s*-?\d+,\d+\s*)+")

csv.field_size_limit(2**31 - 1)


def choose_delimiter(name: str, text: str, wanted: Sequence[str], has_header: bool) -> str:
    """Return the delimiter under which the start of a file has the wanted columns, and rows that fit the header."""

    def merit(delimiter: str) -> tuple[bool, bool, bool]:
        """Return whether the wanted columns are found, whether the rows fit, and whether there are several."""
        quoting = csv.QUOTE_NONE if delimiter == "\t" and not has_header else csv.QUOTE_MINIMAL
        head = list(islice(csv_reader(text.encode(), delimiter, quoting=quoting), HEAD_ROWS))
        header = Header.find(head, wanted, has_header)
        widths = [len(row) for row in head[header.skipped :] if count_filled(row)]
        split = len(header.names) > 1
        fitting = [width == len(header.names) or (split and has_header and width > 1) for width in widths]
        return header.complete, sum(fitting) >= (0.5 if has_header else 0.98) * len(widths), split

    if has_header and (quoted := QUOTED_START.match(text)) and quoted[1] in (None, quoted[2]):
        return quoted[2]
    merits = {delimiter: merit(delimiter) for delimiter in DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    complete, _, split = merits[best]
    if has_header and not complete and not split and all(merit(" ")):  # last, since names and labels hold spaces too
        return " "
    if best == "," and not has_header and wanted == ["1"] and NUMBER_PAIRS.fullmatch(text[:2000].rsplit("\n", 1)[0]):
        raise InputError(
            f"{name} could be two columns, or one with decimal commas. "
            "Set dataset.delimiter=comma for two, or dataset.delimiter=semicolon for one."
        )
    return best


def may_have_row_names(text: str, delimiter: str) -> bool:
    """Return whether a cell too many in each row can be a row's name. After a bare comma it may be the decimals."""
    return delimiter != "," or bool(QUOTED_START.match(text))


def read_rows(name: str, content: bytes, delimiter: str) -> Iterator[TextRow]:
    """Return the rows. Quotation marks that would swallow rows are refused, or with tabs are taken as text."""
    line = _bad_quote(content, delimiter) if b'"' in content else None
    if line is None:
        return csv_reader(content, delimiter)
    if delimiter == "\t":  # tab-separated text seldom has quoting, so its quotation marks are text
        return csv_reader(content, delimiter, quoting=csv.QUOTE_NONE)
    lenient = csv_reader(content, delimiter)
    if sum(1 for _ in lenient) < lenient.line_num:
        raise InputError(
            f"{name}, line {line}: a quotation mark is not closed, and would swallow the rows below. Close it, or "
            'write it twice inside quotes ("5"" nail"). If the cell does hold those lines, save the table as XLSX.'
        )
    return csv_reader(content, delimiter)


def _bad_quote(content: bytes, delimiter: str) -> int | None:
    """Return the first line of the first row whose quotes are unbalanced, or swallow other rows."""
    rows, line, width = csv_reader(content, delimiter, strict=True), 0, 0
    spaced = f"{delimiter} ".encode() in io.BytesIO(content).readline().partition(b"\r")[0]
    suspects, paragraphs = [], 0
    try:
        for row in rows:
            if rows.line_num == line + 1:
                width = len(row) or width
            elif delimiter == "\t" and (len(row) == 1 or any("\t" in cell for cell in row)):
                return line + 1
            elif _is_several_rows(row, delimiter, width, spaced):
                suspects.append(line + 1)
            else:
                paragraphs += 1
            line = rows.line_num
    except csv.Error:
        return line + 1
    # Where many cells hold paragraphs, a few of those look like rows by chance.
    return suspects[0] if len(suspects) > paragraphs / 10 else None


def _is_several_rows(row: TextRow, delimiter: str, width: int, spaced: bool) -> bool:
    """Return whether each line of the row has `width` cells. Spaces after commas mark prose, unless `spaced`."""
    inside = "".join(cell for cell in row if "\n" in cell or "\r" in cell)
    if not spaced and inside.count(delimiter) == inside.count(f"{delimiter} "):
        return False
    cells = (cell if "\n" in cell or "\r" in cell else "" for cell in row)
    lines = filter(None, delimiter.join(cells).splitlines())
    return width > 1 and all(line.count(delimiter) == width - 1 for line in lines)


def csv_reader(content: bytes, delimiter: str, **dialect: Any) -> "Reader":
    """Return the csv module's reader of UTF-8 text. It takes the quotation marks on trust."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")  # a quarter of StringIO's memory
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
