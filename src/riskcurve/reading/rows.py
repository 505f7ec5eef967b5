"""The columns of one file that a study uses, and which of their cells are missing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from riskcurve.errors import list_names
from riskcurve.reading import missing
from riskcurve.reading.case import are_one_label
from riskcurve.reading.column import Column
from riskcurve.reading.levels import match_levels
from riskcurve.reading.numbers import Notation
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class FileRows:
    """These are some rows of a table, as text. Rows that were typed into a config have no `digest`."""

    name: str
    columns: Mapping[str, Column]
    notation: Notation
    gaps: Mapping[str, Array] = field(default_factory=dict)  # whether each cell of a column is missing
    notes: Sequence[str] = ()
    digest: str = ""
    keep_case: bool = False  # whether Oslo and oslo are two labels

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __getitem__(self, kept: Array) -> "FileRows":
        columns = {name: column[kept] for name, column in self.columns.items()}
        return replace(self, columns=columns, gaps={name: gap[kept] for name, gap in self.gaps.items()})

    @property
    def row_numbers(self) -> Array:
        """Each row has the number that a spreadsheet shows for it."""
        return next(iter(self.columns.values())).rows

    @property
    def summary(self) -> list[str]:
        """The summary says what was read from the file, and what was left out."""
        names = list_names(column.name for column in self.columns.values())
        return [f"Read {len(self):,} rows of {self.name}: {names}.", *self.notes] if self.digest else []

    def without_gaps(self, name: str) -> Column:
        """Return a column without its missing cells."""
        return self.columns[name][~self.gaps[name]] if self._gaps_in([name]) else self.columns[name]

    def match_levels(self, name: str, levels: Sequence[str]) -> dict[str, str]:
        """Return which of the `levels` of other rows each text of a column means, for those that mean one.

        A short code in another case, A for a, means that level only where these rows do not tell the two apart.
        """
        texts = self.columns[name].texts
        if set(levels).issuperset(texts):
            return dict(zip(texts, texts, strict=True))
        spellings = Counter(map(str.casefold, texts))

        def means(text: str, level: str) -> bool:
            if text == level or text.casefold() != level.casefold() or are_one_label((text, level), self.keep_case):
                return True
            return not self.keep_case and spellings[text.casefold()] == 1

        return {text: level for text, level in match_levels(texts, levels).items() if means(text, level)}

    def respell(self, name: str, levels: Sequence[str]) -> "FileRows":
        """Return these rows with each text of a column spelled as the level that it means, if it means one."""
        meant = self.match_levels(name, levels)
        return replace(self, columns={**self.columns, name: self.columns[name].map(lambda text: meant.get(text, text))})

    def lacking(self, names: Iterable[str]) -> Array:
        """Return whether each row lacks a value in any of these columns. One that the file lacks does not count."""
        return np.any([np.zeros(len(self), bool), *self._gaps_in(names).values()], axis=0)

    def complete(self, names: Iterable[str]) -> "FileRows":
        """Return the rows that have a value in all of these columns, with a note on the others."""
        gaps = self._gaps_in(names)
        if not gaps:
            return self
        return replace(self[~self.lacking(gaps)], notes=[*self.notes, missing.note_left_out(self.columns, gaps)])

    def _gaps_in(self, names: Iterable[str]) -> dict[str, Array]:
        return {name: self.gaps[name] for name in names if name in self.gaps and self.gaps[name].any()}
