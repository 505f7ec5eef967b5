"""The one table reader: a file or a DataFrame, to the columns that are wanted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from riskcurve.errors import InputError, listed
from riskcurve.reading import delimited, sheets
from riskcurve.reading.column import Column, Interner
from riskcurve.reading.files import File
from riskcurve.reading.header import HEAD_ROWS, Header, Row, filled, tidy
from riskcurve.reading.numbers import decimal_marks
from riskcurve.types import Array, Name

CHUNK = 500
TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?|(ins)?gesamt(ergebnis|summe)?|total général|average|mean", re.I)


@dataclass(frozen=True)
class Layout:
    header: bool = True
    delimiter: str | None = None
    encoding: str | None = None
    sheet: Name | None = None
    skip_rows: Sequence[int] = ()
    footer: bool = True  # leave out totals and footnotes below the data


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    columns: dict[str, Column]  # by the names as they were asked for
    digest: str
    likely_decimal: tuple[tuple[str, str], ...]
    notes: list[str] = field(default_factory=list)
    delimiter: str = ""  # empty unless the file is delimited text


def read_table(
    origin: Any, key: str, wanted: Sequence[str], layout: Layout, optional: Sequence[str] = (), every: bool = False
) -> Sheet:
    """Read a path or a DataFrame. With nothing `wanted`, it must have one column; `every` adds all named columns."""
    name, rows, delimiter, digest = _rows(origin, key, wanted, layout)
    head = list(islice(rows, HEAD_ROWS))
    header = Header.find(head, wanted, layout.header)
    if not wanted and filled(header.names) != 1:
        raise InputError(f"Name the outcome with dataset.column. {name} has: {listed(filter(None, header.names))}.")
    present = [column for column in optional if Header.find([header.names], [column], True).complete]
    places = {column: header.place(column, name) for column in [*wanted, *present] or filter(None, header.names)}
    if every:
        asked = {place: column for column, place in places.items()}
        named = (asked.get(place, column) for place, column in enumerate(header.names) if column)
        places = {column: header.place(column, name) for column in named} | places
    body = _Body(name, header, places, layout)
    columns = body.read(chain(head[header.skipped :], rows))
    if not len(next(iter(columns.values()))):
        raise InputError(f"{name} has a header but no rows of data.")
    if not wanted and header.skipped and re.fullmatch(r"[-+]?[\d.,]+", "".join(header.names)):
        raise InputError(
            f"The first row of {name} is a number. Set dataset.header=false, or name it in dataset.column."
        )
    marks = decimal_marks(cell for row in head[header.skipped :] for cell in row)
    return Sheet(name, columns, digest or _digest(columns), _likely_decimal(marks, delimiter), body.notes, delimiter)


def _rows(origin: Any, key: str, wanted: Sequence[str], layout: Layout) -> tuple[str, Iterator[Row], str, str]:
    if not isinstance(origin, str):
        return "the DataFrame", sheets.frame_rows(origin), "", ""
    file = File.at(origin, key)
    if not file.content.startswith(sheets.SIGNATURES):
        text = file.text(layout.encoding)
        delimiter = layout.delimiter or delimited.choose_delimiter(file.name, text, wanted, layout.header)
        return file.name, delimited.rows(file.name, text, delimiter), delimiter, file.digest
    found = sheets.workbook_sheets(file, layout.sheet)
    if not found:
        raise InputError(f"{file.name} is empty.")
    heads = {name: list(islice(rows, HEAD_ROWS)) for name, rows in found.items()}
    fitting = [name for name, head in heads.items() if Header.find(head, wanted, layout.header).complete]
    name = sheets.only_sheet(file.name, fitting or list(found))
    return f"{file.name} (sheet {name})", chain(heads[name], found[name]), "", file.digest


def _likely_decimal(marks: set[str], delimiter: str) -> tuple[tuple[str, str], ...]:
    """The decimal mark to assume, by the mark in a number such as 1.234 that could be read either way."""
    if len(marks) == 1 and delimiter:
        return tuple((mark, *marks) for mark in ".,")  # type: ignore[misc]
    return ((",", ","),) if delimiter == ";" else ((".", "."),)


def _digest(columns: dict[str, Column]) -> str:
    parts = (repr((name, column.texts)).encode() + column.codes.tobytes() for name, column in columns.items())
    return sha256(b"".join(parts)).hexdigest()


@dataclass
class _Body:
    """The rows below the header, less those that are not data."""

    name: str
    header: Header
    places: dict[str, int]
    layout: Layout
    notes: list[str] = field(default_factory=list)
    dropped: set[int] = field(default_factory=set)
    unsplit: set[int] = field(default_factory=set)  # lines without a delimiter
    repeats: int = 0

    def read(self, rows: Iterator[Row]) -> dict[str, Column]:
        interners = {name: Interner() for name in self.places}
        codes: dict[str, list[Array]] = {name: [np.empty(0, np.int32)] for name in self.places}
        first = start = self.header.skipped + 1
        recent: list[Row] = []
        while chunk := list(islice(rows, CHUNK)):
            self._screen(chunk, start, recent[-1] if recent else [])
            for name, place in self.places.items():
                codes[name].append(interners[name].codes(map(itemgetter(place), chunk)))
            start, recent = start + len(chunk), recent[-CHUNK:] + chunk
        self._drop_footer(recent, start - len(recent))
        if self.repeats:
            self.notes.append(f"{self.name} stacks {self.repeats + 1} tables under the same header, read as one.")
        numbers = np.arange(first, start)
        kept = ~np.isin(numbers, [*self.dropped, *self.layout.skip_rows])
        return {
            name: Column(
                self.header.names[place], self.name, interners[name].texts, np.concatenate(codes[name]), numbers
            )[kept].mapped(tidy)
            for name, place in self.places.items()
        }

    def _screen(self, chunk: list[Row], start: int, before: Row) -> None:
        """Pads short rows, refuses long ones, and notes blank rows and repeated headers."""
        names = self.header.names
        width, place = len(names), next(iter(self.places.values()))
        if set(map(len, chunk)) != {width}:
            for number, row in enumerate(chunk, start):
                if filled(row[width:]) and number not in self.layout.skip_rows:
                    raise InputError(
                        f"{self.name}, row {number}, has {len(row)} cells and the header {width}. Put quotes round "
                        f"text that holds the delimiter, set dataset.delimiter, or add 'dataset.skip_rows=[{number}]'."
                    )
                self.unsplit.update([number] * (len(row) == 1))
                row.extend([""] * (width - len(row)))
        suspects = {"", names[place]}
        if suspects.isdisjoint(map(str.strip, map(itemgetter(place), chunk))):
            return
        for number, (previous, row) in enumerate(zip([before, *chunk], chunk, strict=False), start):
            if not "".join(row).strip():
                self.dropped.add(number)
            elif row[place].strip() == names[place] and self._is_header(row):
                self.repeats += 1
                self.dropped |= {number, number - (filled(previous) == 1)}  # with its title

    def _is_header(self, row: Row) -> bool:
        return self.layout.header and filled(row) > 1 and list(map(tidy, row)) == self.header.names

    def _drop_footer(self, recent: list[Row], start: int) -> None:
        if not self.layout.footer or filled(self.header.names) < 2:
            return
        last = len(recent)
        while last and not filled(recent[last - 1][1:]):
            last -= 1
        # Lone cells are footnotes from a blank row or a line without delimiters on. Others may be data.
        breaks = (i for i in range(last, len(recent)) if not filled(recent[i]) or start + i in self.unsplit)
        gap = next(breaks, len(recent))
        footer = [i for i in range(gap, len(recent)) if filled(recent[i])] if last else []
        if last > 1 and (label := next(filter(TOTAL.fullmatch, map(tidy, recent[last - 1][:2])), None)):
            footer += [last - 1] * all(label not in row[:2] for row in recent[: last - 1])
        if footer:
            self.dropped |= {start + i for i in footer}
            self.notes.append(
                f"Left out below the data of {self.name}, as a total or a footnote: row "
                f"{listed(sorted(start + i for i in footer))}. dataset.footer=false keeps such rows."
            )
