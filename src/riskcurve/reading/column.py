"""One column of a table: its distinct texts, and which of them each row has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from riskcurve.errors import InputError
from riskcurve.types import Array


class Interner:
    """An interner numbers each distinct text as it first appears."""

    def __init__(self) -> None:
        self.places: defaultdict[str, int] = defaultdict(count().__next__)

    def codes(self, texts: Iterable[str]) -> Array:
        """Return the number of each text, and give the next numbers to those that are new."""
        return np.fromiter(map(self.places.__getitem__, texts), np.int32)

    @property
    def texts(self) -> list[str]:
        """The distinct texts stand in the order of their numbers."""
        return list(self.places)


@dataclass(frozen=True, eq=False)
class Column:
    """A column holds each distinct text once, so that row i has `texts[codes[i]]`. `source` names its file."""

    name: str
    source: str
    texts: Sequence[str]
    codes: Array
    rows: Array  # as a spreadsheet numbers them

    @classmethod
    def of(cls, name: str, source: str, cells: Iterable[str]) -> "Column":
        """Return the column of these cells, with its rows numbered from 1."""
        interner = Interner()
        codes = interner.codes(cells)
        return cls(name, source, interner.texts, codes, np.arange(1, len(codes) + 1))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, kept: Array) -> "Column":
        """Return those rows, with only the texts that they have."""
        codes = self.codes[kept]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = self.texts if used.all() else [self.texts[i] for i in np.flatnonzero(used).tolist()]
        return replace(self, texts=texts, codes=(used.cumsum(dtype=np.int32) - 1)[codes], rows=self.rows[kept])

    def map(self, function: Callable[[str], str]) -> "Column":
        """Return the column with a function applied to each text. Texts that come out equal become one."""
        texts = list(map(function, self.texts))
        if texts == self.texts:
            return self
        interner = Interner()
        codes = interner.codes(texts)[self.codes]
        return replace(self, texts=interner.texts, codes=codes)

    def where(self, test: Callable[[str], object]) -> Array:
        """Return whether each row's text passes the test, which sees each distinct text once."""
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]

    def indices(self, labels: Sequence[str]) -> Array:
        """Return each row's place among `labels`, or -1."""
        places = {label: i for i, label in enumerate(labels)}
        return np.array([places.get(text, -1) for text in self.texts], np.int32)[self.codes]

    def sample(self) -> list[str]:
        """Return the cells of a thousand or so rows, evenly spread, by which to tell what the column holds."""
        return [self.texts[code] for code in self.codes[:: max(len(self) // 1000, 1)].tolist()]

    def cells(self) -> list[str]:
        """Return the text of each row."""
        return [self.texts[code] for code in self.codes.tolist()]

    def refuse(self, bad: Array, why: str | Callable[[str, int], str]) -> None:
        """Refuse the first bad row, if there is one. `why` ends the message, and may depend on its text and number."""
        if bad.any():
            first = int(bad.argmax())
            text, row = self.texts[self.codes[first]], int(self.rows[first])
            more = f" ({bad.sum():,} rows are like it.)" if bad.sum() > 1 else ""
            reason = why if isinstance(why, str) else why(text, row)
            raise InputError(f"{self.source}, row {row}, column '{self.name}': '{text[:60]}' {reason}{more}")
