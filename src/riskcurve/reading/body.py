"""The rows below a table's header, turned into columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from operator import itemgetter

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import InputError, list_names
from riskcurve.reading.column import Column, Interner
from riskcurve.reading.header import Header, TextRow, count_filled, left_margin, tidy
from riskcurve.reading.lines import Lines
from riskcurve.types import Array

CHUNK = 500  # rows
CHUNKS_A_BLOCK = 4000  # what pyarrow splits at once, and what one ragged row takes from it
TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?|(ins)?gesamt(ergebnis|summe)?|total général|average|mean", re.I)


@dataclass
class Body:
    """A body collects the rows below the header, less those that are not data."""

    name: str
    header: Header
    places: dict[str, int]
    skip_rows: Sequence[int]
    footer: bool
    notes: list[str] = field(default_factory=list)
    dropped: set[int] = field(default_factory=set)
    unsplit: set[int] = field(default_factory=set)  # lines without a delimiter
    repeats: int = 0  # of the header

    def __post_init__(self) -> None:
        self.interners = {name: Interner() for name in self.places}
        self.codes: dict[str, list[Array]] = {name: [np.empty(0, np.int32)] for name in self.places}
        self.next_row = self.header.skipped + 1
        self.recent: list[TextRow] = []

    def read(self, rows: Iterator[TextRow], lines: Lines | None = None) -> dict[str, Column]:
        """Return the wanted columns, and add to `notes` what was left out. A long table also gives its `lines`."""
        self._take_rows(islice(rows, CHUNK))
        if lines is None:
            self._take_rows(rows)
        else:
            self._take_lines(lines)
        self._drop_footer(self.recent, self.next_row - len(self.recent))
        if self.repeats:
            self.notes.append(f"{self.name} stacks {self.repeats + 1} tables under the same header, read as one.")
        numbers = np.arange(self.header.skipped + 1, self.next_row)
        columns = {name: self._column(name, numbers) for name in self.places}
        if not self.dropped and not self.skip_rows:
            return columns
        kept = ~np.isin(numbers, [*self.dropped, *self.skip_rows])
        return {name: column[kept] for name, column in columns.items()}

    def _column(self, name: str, numbers: Array) -> Column:
        title, codes = self.header.names[self.places[name]], np.concatenate(self.codes[name])
        return Column(title, self.name, self.interners[name].texts, codes, numbers).map(tidy)

    def _take_rows(self, rows: Iterator[TextRow]) -> None:
        while chunk := list(islice(rows, CHUNK)):
            self._check_rows(chunk, self.next_row, self.recent[-1] if self.recent else [])
            for name, place in self.places.items():
                self.codes[name].append(self.interners[name].codes(map(itemgetter(place), chunk)))
            self.next_row, self.recent = self.next_row + len(chunk), self.recent[-CHUNK:] + chunk

    def _take_lines(self, lines: Lines) -> None:
        """Take whole columns of each regular block, and rows of the others and of the end, where a footer may be."""
        end = self.next_row + ((len(lines) + 1 - self.next_row) // CHUNK - 2) * CHUNK
        while self.next_row < end:
            numbers = np.arange(self.next_row, min(self.next_row + CHUNKS_A_BLOCK * CHUNK, end))
            if columns := lines.columns(numbers, len(self.header.names), self.places):
                self._take_columns(columns, lines)
            else:
                self._take_rows(lines.rows_between(numbers[0], numbers[-1]))
        self._take_rows(lines.rows_between(self.next_row, len(lines)))

    def _take_columns(self, columns: dict[str, Column], lines: Lines) -> None:
        for name, column in columns.items():
            self.codes[name].append(self.interners[name].codes(column.texts)[column.codes])
        first = next(iter(columns.values()))
        if not self._suspects.isdisjoint(map(str.strip, first.texts)):
            numbers = first.rows[first.where(lambda text: text.strip() in self._suspects)]
            self._drop_breaks(zip(numbers.tolist(), lines.rows(numbers - 1), lines.rows(numbers), strict=True))
        self.next_row, self.recent = self.next_row + len(first), list(lines.rows(first.rows[-1:]))

    @property
    def _first_place(self) -> int:
        return next(iter(self.places.values()))

    @cached_property
    def _suspects(self) -> set[str]:
        """The first wanted column holds one of these in a blank row or a repeated header."""
        return {"", self.header.names[self._first_place]}

    def _check_rows(self, chunk: list[TextRow], start: int, before: TextRow) -> None:
        """Pad short rows, refuse long ones, and note blank rows and repeated headers."""
        width = len(self.header.names)
        if set(map(len, chunk)) != {width}:
            for number, row in enumerate(chunk, start):
                if count_filled(row[width:]) and number not in self.skip_rows:
                    raise InputError(
                        f"{self.name}, row {number}, has {len(row)} cells and the header {width}. Put quotes round "
                        f"text that holds the delimiter, set dataset.delimiter, or add 'dataset.skip_rows=[{number}]'."
                    )
                if len(row) == 1:
                    self.unsplit.add(number)
                row.extend([""] * (width - len(row)))
        if not self._suspects.isdisjoint(map(str.strip, map(itemgetter(self._first_place), chunk))):
            self._drop_breaks(zip(count(start), [before, *chunk], chunk))

    def _drop_breaks(self, rows: Iterable[tuple[int, TextRow, TextRow]]) -> None:
        """Drop blank rows and repeated headers. Each row comes after its number and the row above it."""
        names, place = self.header.names, self._first_place
        for number, previous, row in rows:
            if not "".join(row).strip():
                self.dropped.add(number)
            elif row[place].strip() == names[place] and self._is_header(row):
                self.repeats += 1
                self.dropped.add(number)
                if count_filled(previous) == 1:  # the title of the next table
                    self.dropped.add(number - 1)

    def _is_header(self, row: TextRow) -> bool:
        return self.header.skipped > 0 and count_filled(row) > 1 and list(map(tidy, row)) == self.header.names

    def _drop_footer(self, recent: list[TextRow], start: int) -> None:
        """Drop a total and footnotes among the last rows, of which the first has the number `start`."""
        if not self.footer or count_filled(self.header.names) < 2:
            return
        empty, last = left_margin(recent), len(recent)
        recent = [row[empty:] for row in recent]
        while last and not count_filled(recent[last - 1][1:]):
            last -= 1
        # Lone cells are footnotes from a blank row or a line without delimiters on. Others may be data.
        breaks = (i for i in range(last, len(recent)) if not count_filled(recent[i]) or start + i in self.unsplit)
        gap = next(breaks, len(recent))
        footer = [i for i in range(gap, len(recent)) if count_filled(recent[i])] if last else []
        if last > 1 and _is_total(recent[last - 1], recent[: last - 1]):
            footer.append(last - 1)
        if footer:
            self.dropped |= {start + i for i in footer}
            self.notes.append(
                f"Left out below the data of {self.name}, as a total or a footnote: row "
                f"{list_names(sorted(start + i for i in footer))}. dataset.footer=false keeps such rows."
            )


def _is_total(row: TextRow, above: Sequence[TextRow]) -> bool:
    """Return whether a row starts with a word such as Total, which none of the rows above starts with."""
    label = next(filter(TOTAL.fullmatch, map(tidy, row[:2])), None)
    return label is not None and all(label not in other[:2] for other in above)
