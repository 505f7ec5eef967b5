"""Finding the header among the first rows of a table, and the wanted columns in it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from riskcurve.errors import InputError, suggestion

Row = list[str]
HEAD_ROWS = 200


def tidy(cell: str) -> str:
    return cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell).strip()


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _plain(name: str) -> str:
    return " ".join(tidy(name).casefold().split())


class Header(NamedTuple):
    skipped: int  # rows down to the header, itself included
    names: Row
    complete: bool  # it has every wanted column

    @classmethod
    def find(cls, head: Sequence[Row], wanted: Sequence[str], present: bool) -> "Header":
        widths = Counter(len(row) for row in head if filled(row))
        width = max(widths, key=lambda size: (widths[size], size), default=0)
        if not present:
            names = [str(place + 1) for place in range(width)]
            return cls(0, names, set(wanted) <= set(names))
        keys = set(map(_plain, wanted))
        found = [i for i, row in enumerate(head) if keys and keys <= set(map(_plain, row))]
        # A title may be the very name of a column, so a row with more names is the likelier header.
        most = max(map(filled, head), default=0)
        likely = found or [i for i, row in enumerate(head) if filled(row)]
        place = next((i for i in likely if filled(head[i]) > (1 if found else most // 2)), likely[0] if likely else -1)
        return cls(place + 1, [tidy(cell) for cell in head[place]] if likely else [], bool(found) or not keys)

    def place(self, name: str, source: str) -> int:
        for match in (tidy, _plain):
            places = [i for i, cell in enumerate(self.names) if match(cell) == match(name)]
            if len(places) > 1:
                raise InputError(f"{source} has {len(places)} columns named '{name}'. Rename all but one.")
            if places:
                return places[0]
        hint = " For a file with no header row, set dataset.header=false." if self.skipped and name.isdigit() else ""
        raise InputError(f"{source} has no column '{name}'. {suggestion(name, filter(None, self.names))}{hint}")
