"""The one table reader: a file or a DataFrame, to the columns that are wanted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from riskcurve.errors import InputError, list_names
from riskcurve.reading import delimited, formats, sheets
from riskcurve.reading.body import Body
from riskcurve.reading.column import Column
from riskcurve.reading.files import File
from riskcurve.reading.header import HEAD_ROWS, Header, TextRow
from riskcurve.reading.lines import Lines
from riskcurve.reading.numbers import decimal_marks
from riskcurve.types import Name, Origin

if TYPE_CHECKING:
    from pandas import DataFrame

HEAD_BYTES = 1_000_000  # from which the layout of a text is told


@dataclass(frozen=True)
class TableLayout:
    """A layout is what the user said about how the table is written."""

    header: bool = True
    delimiter: str | None = None
    encoding: str | None = None
    sheet: Name | None = None
    skip_rows: Sequence[int] = ()
    footer: bool = True  # leave out totals and footnotes below the data


@dataclass(frozen=True, eq=False)
class RawTable:
    """A raw table has the wanted columns as text, with notes on how they were read."""

    name: str
    columns: dict[str, Column]  # by the names as they were asked for
    digest: str
    likely_decimal: tuple[tuple[str, str], ...]  # as in `Notation.likely`
    notes: list[str] = field(default_factory=list)
    delimiter: str = ""  # empty unless the file is delimited text


class _Selection(NamedTuple):
    """A selection names the columns that must be there and those that may be. `every` adds all the others."""

    wanted: Sequence[str]
    optional: Sequence[str]
    every: bool

    def places(self, header: Header, source: str) -> dict[str, int]:
        """Return the index of each column, by the name under which it was asked for."""
        named = list(filter(None, header.names))
        if not self.wanted and len(named) != 1:
            raise InputError(f"Name the outcome with dataset.column. {source} has: {list_names(named)}.")
        present = [column for column in self.optional if Header.find([header.names], [column], True).complete]
        places = {column: header.place(column, source) for column in [*self.wanted, *present] or named}
        if not self.every:
            return places
        asked = {place: column for column, place in places.items()}
        every = (asked.get(place, column) for place, column in enumerate(header.names) if column)
        return {column: header.place(column, source) for column in every} | places


def read_table(
    origin: Origin,
    key: str,
    wanted: Sequence[str],
    layout: TableLayout,
    optional: Sequence[str] = (),
    every: bool = False,
) -> RawTable:
    """Return the columns of a path or a DataFrame. With none `wanted` it must have just one; `every` takes all."""
    selection = _Selection(wanted, optional, every)
    if not isinstance(origin, str):
        raw = _read_frame(origin, selection, layout)
    elif (file := File.at(origin, key).unpack()).content.startswith(formats.PARQUET):
        raw = _read_parquet(file, selection, layout)
    elif formats.is_workbook(file.name, file.content):
        raw = _read_workbook(file, selection, layout)
    else:
        raw = _read_delimited(file, selection, layout)
    first = next(iter(raw.columns.values()))
    if not len(first):
        raise InputError(f"{raw.name} has a header but no rows of data.")
    if not wanted and layout.header and re.fullmatch(r"[-+]?[\d.,]+", first.name):
        raise InputError(
            f"The first row of {raw.name} is a number. Set dataset.header=false, or name it in dataset.column."
        )
    return raw


def _read_frame(frame: "DataFrame", selection: _Selection, layout: TableLayout) -> RawTable:
    header, below, rest = _split(sheets.frame_rows(frame), selection, layout)
    raw = _read_rows("the DataFrame", header, chain(below, rest), selection, layout)
    return replace(raw, digest=_digest(raw.columns))


def _read_parquet(file: File, selection: _Selection, layout: TableLayout) -> RawTable:
    from riskcurve.reading.parquet import Parquet  # pyarrow is kept off the start-up path

    table = Parquet(file)
    columns = table.columns(selection.places(table.header, file.name))
    kept = {name: column[~np.isin(column.rows, layout.skip_rows)] for name, column in columns.items()}
    return RawTable(file.name, kept, file.digest, _likely_decimal(set(), ""))


def _read_workbook(file: File, selection: _Selection, layout: TableLayout) -> RawTable:
    from riskcurve.reading import workbooks  # calamine is kept off the start-up path

    found = workbooks.read_worksheets(file, layout.sheet)
    if not found:
        raise InputError(f"{file.name} is empty.")
    parts = {title: _split(each.rows(), selection, layout) for title, each in found.items()}
    titles = [title for title, (header, _, _) in parts.items() if header.complete] or list(found)
    if len(titles) > 1:
        raise InputError(f"Several sheets of {file.name} could be meant: {list_names(titles)}. Set dataset.sheet.")
    name, worksheet, (header, below, rest) = f"{file.name} (sheet {titles[0]})", found[titles[0]], parts[titles[0]]
    raw = _read_rows(name, header, worksheet.fill_down(chain(below, rest), header.skipped), selection, layout)
    columns, errors = workbooks.without_errors(raw.columns)
    for column in columns.values():
        workbooks.refuse_two_scales(column)
    merges = worksheet.merge_notes(name, selection.places(header, name), header.skipped)
    return replace(raw, columns=columns, digest=file.digest, notes=[*raw.notes, *merges, *errors])


def _read_delimited(file: File, selection: _Selection, layout: TableLayout) -> RawTable:
    decoded = file.decode(layout.encoding)
    content, notes = decoded.content, decoded.notes(file.name)
    start = content[:HEAD_BYTES].decode(errors="ignore")  # its last letter may be cut in two
    formats.refuse_markup(file.name, start)
    delimiter = layout.delimiter or delimited.choose_delimiter(file.name, start, selection.wanted, layout.header)
    lines = Lines.of(content, delimiter)
    rows = delimited.read_rows(file.name, content, delimiter) if lines is None else iter(lines)
    header, below, rest = _split(rows, selection, layout)
    if layout.header and delimited.may_have_row_names(start, delimiter) and header.lacks_row_names(below):
        header = header._replace(names=["", *header.names])
        notes.append(f"Each row of {file.name} has one cell more than the header, so the first is taken as its name.")
    likely = _likely_decimal(decimal_marks(cell for row in below for cell in row), delimiter)
    raw = _read_rows(file.name, header, chain(below, rest), selection, layout, lines)
    return replace(raw, digest=file.digest, likely_decimal=likely, notes=[*notes, *raw.notes], delimiter=delimiter)


def _split(
    rows: Iterator[TextRow], selection: _Selection, layout: TableLayout
) -> tuple[Header, list[TextRow], Iterator[TextRow]]:
    """Return the header, the first rows below it, and the rest."""
    head = list(islice(rows, HEAD_ROWS))
    header = Header.find(head, selection.wanted, layout.header)
    return header, head[header.skipped :], rows


def _read_rows(
    name: str,
    header: Header,
    rows: Iterator[TextRow],
    selection: _Selection,
    layout: TableLayout,
    lines: Lines | None = None,
) -> RawTable:
    """Return the wanted columns of the rows below the header. The caller adds the digest."""
    first, notes = list(islice(rows, 2)), []
    extra = range(header.skipped + 1, header.skipped + 1 + header.survey_rows(first))
    if extra:
        notes.append(f"Left out of {name}, as part of a survey export's header: row {list_names(extra)}.")
    body = Body(name, header, selection.places(header, name), [*layout.skip_rows, *extra], layout.footer)
    columns = body.read(chain(first, rows), lines)
    return RawTable(name, columns, "", _likely_decimal(set(), ""), notes + body.notes)


def _likely_decimal(marks: set[str], delimiter: str) -> tuple[tuple[str, str], ...]:
    """Return the decimal mark to assume, by the mark in a number such as 1.234 that could be read either way."""
    if len(marks) == 1 and delimiter:
        (decimal,) = marks
        return (".", decimal), (",", decimal)
    return ((",", ","),) if delimiter == ";" else ((".", "."),)


def _digest(columns: dict[str, Column]) -> str:
    parts = (repr((name, column.texts)).encode() + column.codes.tobytes() for name, column in columns.items())
    return sha256(b"".join(parts)).hexdigest()
