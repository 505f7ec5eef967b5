"""The rows below a table's header, turned into columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import itemgetter

import numpy as np

from riskcurve.errors import InputError, listed
from riskcurve.reading.column import Column, Interner
from riskcurve.reading.header import Header, Row, filled, margin, tidy
from riskcurve.types import Array

CHUNK = 500
TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?|(ins)?gesamt(ergebnis|summe)?|total général|average|mean", re.I)


@dataclass
class Body:
    """The rows below the header, less those that are not data."""

    name: str
    header: Header
    places: dict[str, int]
    skip_rows: Sequence[int]
    footer: bool
    notes: list[str] = field(default_factory=list)
    dropped: set[int] = field(default_factory=set)
    unsplit: set[int] = field(default_factory=set)  # lines without a delimiter
    repeats: int = 0

    def read(self, rows: Iterator[Row]) -> dict[str, Column]:
        """Return the wanted columns, and add to `notes` what was left out."""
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
        kept = ~np.isin(numbers, [*self.dropped, *self.skip_rows])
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
                if filled(row[width:]) and number not in self.skip_rows:
                    raise InputError(
                        f"{self.name}, row {number}, has {len(row)} cells and the header {width}. Put quotes round "
                        f"text that holds the delimiter, set dataset.delimiter, or add 'dataset.skip_rows=[{number}]'."
                    )
                if len(row) == 1:
                    self.unsplit.add(number)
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
        return self.header.skipped > 0 and filled(row) > 1 and list(map(tidy, row)) == self.header.names

    def _drop_footer(self, recent: list[Row], start: int) -> None:
        if not self.footer or filled(self.header.names) < 2:
            return
        empty, last = margin(recent), len(recent)
        recent = [row[empty:] for row in recent]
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
