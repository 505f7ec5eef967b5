"""What a folder holds only until its study is complete: each cell's long tables, and its latest snapshot."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from riskcurve import tables
from riskcurve.store import csv_files
from riskcurve.store.files import PARTIAL, make_subfolder, write_whole
from riskcurve.store.journal import Finished

LONG_TABLES = ("predictions", "replications")  # with a row for each row of the data, or each training set


@dataclass(frozen=True)
class Unfinished:
    """This class keeps the work of a study that is not yet complete, inside its result folder."""

    folder: Path

    @property
    def path(self) -> Path:
        """Return the hidden folder that holds the work."""
        return self.folder / f".cells{PARTIAL}"

    def without_long_tables(self, done: Finished, swept: Mapping[str, object]) -> Finished:
        """Write the cell's long tables. Return it with their first rows alone, which show the columns and types."""
        short = dict(done.tables)
        for name in short.keys() & LONG_TABLES:
            table = tables.unify_types(tables.add_labels(short[name], **swept))
            make_subfolder(self.path)
            write_whole(self._piece(name, done.job.place), csv_files.to_csv(table))
            short[name] = {column: values[:1] for column, values in table.items()}
        return done._replace(tables=short)

    def has_long_tables(self, done: Finished) -> bool:
        """Return whether the long tables that were written for the cell are still there."""
        return all(self._piece(name, done.job.place).is_file() for name in done.tables.keys() & LONG_TABLES)

    def long_table(self, name: str, columns: Sequence[str], places: Sequence[int]) -> Iterator[bytes]:
        """Yield the file that joins the tables of those cells."""
        make_subfolder(self.path)
        return csv_files.concatenate_files(columns, [self._piece(name, place) for place in places])

    def save_snapshot(self, place: int, content: bytes) -> None:
        """Replace the snapshot of a cell."""
        write_whole(make_subfolder(self.path) / f"{place}.json", [content])

    def snapshots(self) -> dict[int, Path]:
        """Return the file of each cell that has a snapshot."""
        return {int(file.stem): file for file in self.path.glob("*.json") if file.stem.isdecimal()}

    def drop_snapshot(self, place: int) -> None:
        """Remove the snapshot of a cell."""
        (make_subfolder(self.path) / f"{place}.json").unlink(missing_ok=True)

    def clear(self) -> None:
        """Remove all the unfinished work."""
        shutil.rmtree(make_subfolder(self.path))

    def _piece(self, name: str, place: int) -> Path:
        return self.path / f"{place}.{name}.csv"
