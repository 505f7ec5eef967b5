"""A folder's tables, of which the very long ones stay on disk until they are asked for."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from riskcurve.errors import InputError
from riskcurve.ranking.stored import PartlyOnDisk
from riskcurve.store import csv_files
from riskcurve.types import Table, Tables


@dataclass(frozen=True)
class LongFile:
    """A table's file as it was when the folder was opened."""

    path: Path
    text_columns: Collection[str]
    modified: int

    def read(self, swept: Mapping[str, object]) -> Table:
        """Return the rows of the cell with these swept values, or all rows if there are none."""
        if not self.path.is_file() or self.path.stat().st_mtime_ns != self.modified:
            raise InputError(f"{self.path} has changed since this result was made. Load the folder again.")
        return csv_files.from_csv(self.path, self.text_columns, swept)


class StoredTables(PartlyOnDisk):
    """Tables by name."""

    def __init__(self, held: Tables, long: Mapping[str, LongFile]) -> None:
        self._held, self._long = held, long

    def is_on_disk(self, name: str) -> bool:
        """Whether the table is too long to be held."""
        return name in self._long

    def of_cell(self, name: str, swept: Mapping[str, object]) -> Table:
        """Read one cell's rows of a table that is on disk."""
        return self._long[name].read(swept)

    def __getitem__(self, name: str) -> Table:
        return self._long[name].read({}) if name in self._long else self._held[name]

    def __contains__(self, name: object) -> bool:
        return name in self._held or name in self._long

    def __iter__(self) -> Iterator[str]:
        return iter([*self._held, *self._long])

    def __len__(self) -> int:
        return len(self._held) + len(self._long)
