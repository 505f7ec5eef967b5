"""Finding the header among the first rows of a table, and the wanted columns in it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from riskcurve.errors import InputError, suggestion

TextRow = list[str]
HEAD_ROWS = 200
SURVEY_FIELDS = {"responseid", "startdate", "enddate", "recordeddate"}


def tidy(cell: str) -> str:
    """Return a cell without the spaces round it, and with its accents composed."""
    return cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell).strip()


def count_filled(row: TextRow) -> int:
    """Return how many cells of a row are not blank."""
    return sum(1 for cell in row if cell.strip())


def left_margin(rows: Sequence[TextRow]) -> int:
    """Return how many columns at the left are empty in all these rows."""
    return min((next(i for i, cell in enumerate(row) if cell.strip()) for row in rows if count_filled(row)), default=0)


def _squeeze(name: str) -> str:
    """Return a name in lower case, without spaces and underscores."""
    return re.sub(r"[\s_]", "", name).casefold()


def _fold(name: str) -> str:
    """Return a name in lower case, with single spaces."""
    return " ".join(tidy(name).casefold().split())


class Header(NamedTuple):
    """A header has the names of a table's columns, and says where its data start."""

    skipped: int  # rows down to the header, itself included
    names: TextRow
    complete: bool  # it has every wanted column

    @classmethod
    def find(cls, head: Sequence[TextRow], wanted: Sequence[str], present: bool) -> "Header":
        """Return the row that names the wanted columns. If none is `present`, the columns are numbered from 1."""
        widths = Counter(len(row) for row in head if count_filled(row))
        width = max(widths, key=lambda size: (widths[size], size), default=0)
        if not present:
            numbers, empty = [str(place + 1) for place in range(width)], left_margin(head)
            names = [name if place >= empty or name in wanted else "" for place, name in enumerate(numbers)]
            return cls(0, names, set(wanted) <= set(names))
        keys = set(map(_fold, wanted))
        found = [i for i, row in enumerate(head) if keys and keys <= set(map(_fold, row))]
        # A title may be the very name of a column, so a row with more names is the likelier header.
        most = max(map(count_filled, head), default=0)
        likely = found or [i for i, row in enumerate(head) if count_filled(row)]
        place = next(
            (i for i in likely if count_filled(head[i]) > (1 if found else most // 2)), likely[0] if likely else -1
        )
        return cls(place + 1, [tidy(cell) for cell in head[place]] if likely else [], bool(found) or not keys)

    def survey_rows(self, below: Sequence[TextRow]) -> int:
        """Return how many of the rows below are the further header rows of a Qualtrics or SurveyMonkey export."""
        for count, row in enumerate(below[:2], 1):
            if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row):
                return count
        if not below or not count_filled(below[0]):
            return 0
        pairs = [(_squeeze(name), _squeeze(cell)) for name, cell in zip(self.names, below[0], strict=False)]
        restated = any(cell in SURVEY_FIELDS and name in (cell, "v1") for name, cell in pairs)
        choices = pairs[:1] == [("respondentid", "")] and "collectorid" in map(_squeeze, self.names)
        return int(restated or choices)

    def lacks_row_names(self, below: Sequence[TextRow]) -> bool:
        """Return whether each row starts with a name of its own that has no header, as R's write.table has it."""
        rows = [row for row in below if count_filled(row)]
        longer = {len(row) for row in rows} == {len(self.names) + 1} and any(row[-1].strip() for row in rows)
        return longer and len({row[0] for row in rows}) == len(rows)

    def place(self, name: str, source: str) -> int:
        """Return the index of the one column of that name, in another case or spacing if need be."""
        for match in (tidy, _fold):
            places = [i for i, cell in enumerate(self.names) if match(cell) == match(name)]
            if len(places) > 1:
                raise InputError(f"{source} has {len(places)} columns named '{name}'. Rename all but one.")
            if places:
                return places[0]
        hint = " For a file with no header row, set dataset.header=false." if self.skipped and name.isdigit() else ""
        raise InputError(f"{source} has no column '{name}'. {suggestion(name, filter(None, self.names))}{hint}")
