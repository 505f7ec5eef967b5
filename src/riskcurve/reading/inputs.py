"""Columns of text as the inputs of a model. Levels and vocabulary come from the training pool alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.numbers import Notation
from riskcurve.reading.outcomes import as_labels, in_natural_order
from riskcurve.reading.words import bag_of_words
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Encoder:
    pool: Mapping[str, Column]
    notation: Notation
    numbers: Sequence[str]
    categories: Sequence[str]
    text: str | None = None

    @cached_property
    def level_names(self) -> dict[str, list[str]]:
        return {name: in_natural_order(as_labels(self.pool[name]).texts) for name in self.categories}

    def encode(self, columns: Mapping[str, Column], notation: Notation) -> Features:
        rows = len(next(iter(columns.values())))
        numbers = [notation.numbers(columns[name]) for name in self.numbers]
        levels = [as_labels(columns[name]).indices(labels) for name, labels in self.level_names.items()]
        words = self._words(columns[self.text]) if self.text else None
        return Features(
            _side_by_side(numbers, rows, float),
            _side_by_side(levels, rows, np.int64),
            words,
            self.numbers,
            self.level_names,
            self._pool_words[1] if self.text else (),
        )

    @cached_property
    def _pool_words(self) -> tuple[Any, list[str]]:
        counts, vocabulary = bag_of_words(self.pool[str(self.text)].texts)
        if not vocabulary:
            raise InputError(f"The column '{self.text}' has no words. Check dataset.text.")
        return counts, vocabulary

    def _words(self, column: Column) -> Any:
        counts, vocabulary = self._pool_words
        if column is self.pool[str(self.text)]:
            return counts[column.codes]
        own, words = bag_of_words(column.texts)
        places = Column.of("", "", words).indices(vocabulary)
        known = own[:, places >= 0][column.codes]
        parts = known.data, places[places >= 0][known.indices], known.indptr
        return type(known)(parts, (len(column), len(vocabulary)))


def _side_by_side(columns: list[Array], rows: int, dtype: type) -> Array:
    return np.array(columns, dtype).reshape(len(columns), rows).T
