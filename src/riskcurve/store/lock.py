"""One writer to a folder at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from riskcurve.errors import InputError


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Hold the lock, or refuse. It is SQLite's, which works on every system and dies with its process."""
    if file.is_symlink():
        file.unlink()
    with suppress(FileExistsError):
        file.touch(exist_ok=False)  # so that a folder without write access gives the system's own message
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise InputError(f"Cannot lock {file.parent}: {error}. Choose another out.") from None
            raise InputError(
                f"Another run is writing to {file.parent}. Wait until it ends, or choose another out."
            ) from None
        try:
            yield
        finally:
            connection.close()
            with suppress(OSError):  # on Windows, the next run may have it open already
                file.unlink()
