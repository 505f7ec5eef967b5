"""A long table in which each line is one row, so that pyarrow can split it."""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from riskcurve.reading.column import Column
from riskcurve.reading.delimited import csv_reader
from riskcurve.reading.header import TextRow
from riskcurve.types import Array

FEWEST_BYTES = 3_000_000  # a shorter text is split sooner than pyarrow is imported
PIECE = 2**20  # bytes that one of pyarrow's threads takes at a time
NEWLINE, QUOTE = b'\n"'


@dataclass(frozen=True, eq=False)
class Lines:
    """Lines are delimited text with a row on each. They are numbered from 1."""

    content: bytes
    delimiter: str
    ends: Array  # line k is content[ends[k - 1] : ends[k]]

    @classmethod
    def of(cls, content: bytes, delimiter: str) -> "Lines | None":
        """Return the lines of a long text, or None if it is short or pyarrow could split it unlike the csv module."""
        if len(content) < FEWEST_BYTES or delimiter in ' "\r\n' or not delimiter.isascii():
            return None
        if b"\r" in content and content.count(b"\r") != content.count(b"\r\n"):
            return None
        content = content if content.endswith(b"\n") else content + b"\n"
        characters = np.frombuffer(content, np.uint8)
        ends = np.concatenate([np.zeros(1, np.int8), *_places_after(characters, NEWLINE)])
        if b'"' in content and not _quotes_are_plain(characters, ends, delimiter):
            return None
        return cls(content, delimiter, ends)

    def __iter__(self) -> Iterator[TextRow]:
        return csv_reader(self.content, self.delimiter)

    def __len__(self) -> int:
        return len(self.ends) - 1

    def rows_between(self, first: int, last: int) -> Iterator[TextRow]:
        """Return the cells of each line from `first` to `last`."""
        return csv_reader(self.content[self.ends[first - 1] : self.ends[last]], self.delimiter)

    def rows(self, numbers: Array) -> Iterator[TextRow]:
        """Return the cells of each of those lines."""
        spans = zip(self.ends[numbers - 1], self.ends[numbers], strict=True)
        return csv_reader(b"".join(self.content[start:end] for start, end in spans), self.delimiter)

    def columns(self, numbers: Array, width: int, places: Mapping[str, int]) -> dict[str, Column] | None:
        """Return some columns of these consecutive lines, or None unless each line is empty or has `width` cells."""
        import pyarrow as pa  # kept off the start-up path
        from pyarrow import csv

        start, end = self.ends[[numbers[0] - 1, numbers[-1]]].tolist()
        if self.content.startswith(codecs.BOM_UTF8, start):  # which pyarrow would drop
            return None
        wanted = dict.fromkeys(map(str, places.values()), pa.string())
        try:
            table = csv.read_csv(
                pa.BufferReader(pa.py_buffer(self.content)[start:end]),
                csv.ReadOptions(column_names=list(map(str, range(width))), block_size=PIECE),
                csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
                csv.ConvertOptions(include_columns=list(wanted), column_types=wanted, check_utf8=False),
            )
            cells = {name: table[str(place)].combine_chunks().dictionary_encode() for name, place in places.items()}
        except pa.ArrowInvalid:
            return None
        # Unlike to_numpy, from_dlpack does not import pandas.
        return {
            name: Column(name, "", each.dictionary.to_pylist(), np.from_dlpack(each.indices), numbers)
            for name, each in cells.items()
        }


def _places_after(characters: Array, character: int) -> Iterator[Array]:
    """Yield the places that follow a character. Searching piece by piece spares a mask as long as the file."""
    smallest = np.min_scalar_type(-len(characters) - 1)
    for start in range(0, len(characters), PIECE):
        yield (start + 1 + np.flatnonzero(characters[start : start + PIECE] == character)).astype(smallest)


def _quotes_are_plain(characters: Array, ends: Array, delimiter: str) -> bool:
    """Return whether each quotation mark opens a cell, closes it on the same line, or is doubled inside it."""
    quotes = np.concatenate([*_places_after(characters, QUOTE)]) - 1
    if (np.searchsorted(quotes, ends) & 1).any():
        return False
    beside = np.append(characters[quotes[::2] - 1], characters[quotes[1::2] + 1])  # place -1 holds a newline
    return bool(np.isin(np.arange(256), list(f'{delimiter}"\r\n'.encode()))[beside].all())
