"""A folder's tables, of which the very long ones stay on disk until they are asked for."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from riskcurve.caching import cached_property
from riskcurve.errors import InputError
from riskcurve.ranking.stored import PartlyOnDisk
from riskcurve.store import csv_files
from riskcurve.types import Table


@dataclass(frozen=True)
class LongFile:
    """A long file stays on disk, and must still be as it was when the folder was opened."""

    path: Path
    text_columns: Collection[str]
    modified: int

    def read(self, swept: Mapping[str, object], but: tuple[str, ...] = ()) -> Table:
        """Return the rows of the cell with these swept values, or all rows if there are none."""
        if not self.path.is_file() or self.path.stat().st_mtime_ns != self.modified:
            raise InputError(f"{self.path} has changed since this result was made. Load the folder again.")
        with self.path.open("rb") as file:
            return csv_files.from_csv(file, self.path.name, self.text_columns, swept, but)


@dataclass(frozen=True)
class HeldFile:
    """A table's file is held as bytes, so it outlasts its folder, and is parsed only if it is asked for."""

    name: str
    text_columns: Collection[str]
    content: bytes

    @cached_property
    def table(self) -> Table:
        """Return the table, which is parsed once."""
        return csv_files.from_csv(BytesIO(self.content), self.name, self.text_columns, {})


class StoredTables(PartlyOnDisk):
    """These are the tables of a folder, by their names."""

    def __init__(self, held: Mapping[str, Table | HeldFile], long: Mapping[str, LongFile]) -> None:
        self._held, self._long = held, long

    def is_on_disk(self, name: str) -> bool:
        """Return whether the table is too long to be held."""
        return name in self._long

    def of_cell(self, name: str, swept: Mapping[str, object]) -> Table:
        """Read one cell's rows from disk, without the chances of the classes, which no report shows."""
        return self._long[name].read(swept, but=("p[",))

    def __getitem__(self, name: str) -> Table:
        if name in self._long:
            return self._long[name].read({})
        held = self._held[name]
        return held.table if isinstance(held, HeldFile) else held

    def __contains__(self, name: object) -> bool:
        return name in self._held or name in self._long

    def __iter__(self) -> Iterator[str]:
        return iter([*self._held, *self._long])

    def __len__(self) -> int:
        return len(self._held) + len(self._long)
