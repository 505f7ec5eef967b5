"""Columns of text as the inputs of a model. Levels and vocabulary come from the training pool alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.dates import DateOrder, parse_days
from riskcurve.reading.labels import as_labels, in_natural_order
from riskcurve.reading.levels import references_first
from riskcurve.reading.rows import FileRows
from riskcurve.reading.words import bag_of_words
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Encoder:
    """An encoder turns the input columns of the pool, or of any other rows, into the pool's features."""

    pool: FileRows
    numbers: Sequence[str]
    categories: Sequence[str]
    text: str | None = None
    references: Sequence[str] = ()
    dates: Mapping[str, DateOrder | None] = field(default_factory=dict)  # those of the numbers that are dates

    @property
    def names(self) -> list[str]:
        """The input columns are the numbers, then the categories, and then the text."""
        return [*self.numbers, *self.categories, *([self.text] if self.text else [])]

    @cached_property
    def level_names(self) -> dict[str, list[str]]:
        """Each category column has these levels, with its reference first."""
        levels = {name: in_natural_order(as_labels(self.pool.without_gaps(name)).texts) for name in self.categories}
        return references_first(levels, self.references)

    def encode(self, rows: FileRows) -> Features:
        """Return the features of these rows. A missing number is NaN, and a missing or new level is -1."""
        return Features(
            _side_by_side([self._numbers(rows, name) for name in self.numbers], len(rows), float),
            _side_by_side([self._levels(rows, name) for name in self.categories], len(rows), np.int64),
            self._words(rows.columns[self.text]) if self.text else None,
            self.numbers,
            self.level_names,
            self._pool_words[1] if self.text else (),
            rows.lacking(self.names),
        )

    def _numbers(self, rows: FileRows, name: str) -> Array:
        values, column = np.full(len(rows), np.nan), rows.without_gaps(name)
        values[~rows.gaps[name]] = (
            parse_days(column, self.dates[name]) if name in self.dates else rows.notation.numbers(column)
        )
        return values

    def _levels(self, rows: FileRows, name: str) -> Array:
        labels = self.level_names[name]
        return np.where(rows.gaps[name], -1, rows.respell(name, labels).columns[name].indices(labels))

    @cached_property
    def _pool_words(self) -> tuple["csr_array", list[str]]:
        counts, vocabulary = bag_of_words(self.pool.columns[str(self.text)].texts)
        if not vocabulary:
            raise InputError(f"The column '{self.text}' has no words. Check dataset.text.")
        return counts, vocabulary

    def _words(self, column: Column) -> "csr_array":
        counts, vocabulary = self._pool_words
        if column is self.pool.columns[str(self.text)]:
            return counts[column.codes]
        own, words = bag_of_words(column.texts)
        places = Column.of("", "", words).indices(vocabulary)
        known = own[:, places >= 0][column.codes]
        parts = known.data, places[places >= 0][known.indices], known.indptr
        return type(known)(parts, (len(column), len(vocabulary)))


def _side_by_side(columns: list[Array], rows: int, dtype: type) -> Array:
    return np.array(columns, dtype).reshape(len(columns), rows).T
