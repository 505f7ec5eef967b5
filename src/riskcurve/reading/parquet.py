"""Columns of a Parquet file. Only the wanted ones are unpacked, and each distinct value becomes text once."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.files import File
from riskcurve.reading.header import Header, tidy
from riskcurve.reading.sheets import cell_text


class Parquet:
    """An open Parquet file numbers its rows as a CSV file does, where the header is row 1."""

    def __init__(self, file: File) -> None:
        self.file = file
        with self._refusing():
            self.reader = pq.ParquetFile(pa.BufferReader(file.content))
            self.names: list[str] = self.reader.schema_arrow.names
        # The row labels that pandas stores are no column of the data.
        self.header = Header(1, ["" if name.startswith("__index_level_") else tidy(name) for name in self.names], True)

    def columns(self, places: dict[str, int]) -> dict[str, Column]:
        """Return the columns at those places of the header."""
        metadata, names = self.reader.metadata, {self.names[place] for place in places.values()}
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        parts = (group.column(i) for group in groups for i in range(group.num_columns))
        stored = sum(part.total_uncompressed_size for part in parts if part.path_in_schema in names)
        self.file.check_unpacked_size(max(stored, 2 * metadata.num_rows * len(names)))  # a digit and a delimiter
        with self._refusing():
            return {name: self._column(place) for name, place in places.items()}

    def _column(self, place: int) -> Column:
        name = self.header.names[place]
        cells = self.reader.read([self.names[place]], use_threads=False).column(0)
        if pa.types.is_nested(cells.type):
            raise InputError(f"{self.file.name}, column '{name}', holds lists or records. Give each its own column.")
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_floating(cells.type):
            cells = pc.if_else(pc.is_nan(cells), None, cells)
        distinct = cells.combine_chunks().dictionary_encode(null_encoding="encode")
        values = distinct.dictionary
        if pa.types.is_floating(values.type) or pa.types.is_binary(values.type):
            values = values.cast(pa.string())  # the shortest digits, so that a float32's 0.1 stays 0.1
        texts = map(cell_text, values.to_pylist())
        codes = distinct.indices.to_numpy()
        interned = Column.of(name, self.file.name, map(tidy, texts))
        return Column(name, self.file.name, interned.texts, interned.codes[codes], np.arange(len(codes)) + 2)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.file.name} cannot be read as Parquet: {error}") from None
