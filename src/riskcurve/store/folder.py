"""The result folder. Its manifest lists every file that riskcurve wrote there, before that file is written."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from riskcurve.errors import InputError, list_names
from riskcurve.paths import expand_user
from riskcurve.store import csv_files
from riskcurve.store.files import PARTIAL, digest_of, keep_if_edited, make_subfolder, write_whole
from riskcurve.store.journal import Finished, read_saved
from riskcurve.store.lock import locked
from riskcurve.store.migration import FORMAT, migrate
from riskcurve.store.stored_tables import HeldFile, LongFile, StoredTables
from riskcurve.store.unfinished import LONG_TABLES, Unfinished
from riskcurve.tables import is_text
from riskcurve.types import Tables

MANIFEST, CONFIG, JOURNAL = "manifest.json", "config.yaml", "journal.jsonl"
TOP_TABLES = (
    "results",
    "plan",
    "standings",
    "choices",
    "estimates",
    "checks",
    "groups",
    "comparisons",
    "predictions",
    "replications",
    "code",
)
OWN_NAME = re.compile(
    r"config\.yaml|journal\.jsonl|summary\.(md|tex)|report\.html|(tables/)?\w+\.csv|figures/[\w-]+\.(png|pdf)"
    r"|tables/table-\d+\.csv"
)
LOCK = f".lock{PARTIAL}"
LARGEST_HELD = 10**7  # bytes of a long table that is read as soon as the folder is opened


def table_file(name: str) -> str:
    """Return where in a result folder a table is stored."""
    return f"{name}.csv" if name in TOP_TABLES else f"tables/{name}.csv"


@dataclass
class Folder:
    """A folder holds the files of one study, and the manifest that lists them."""

    path: Path
    manifest: dict[str, Any]
    is_held: bool = False  # whether this run has the lock already

    @classmethod
    def open(cls, path: str | Path) -> "Folder":
        """Return the result folder at this path, or refuse one that riskcurve did not write."""
        place = expand_user(path)
        try:
            manifest = json.loads((place / MANIFEST).read_bytes())
            known = manifest["format"] <= FORMAT
            shaped = all(isinstance(manifest[key], dict) for key in ("files", "tables", "versions", "data_hashes"))
        except (OSError, ValueError, KeyError, TypeError):
            shaped = known = False
        if not shaped:
            raise InputError(f"{place} is not a result folder: it has no readable {MANIFEST} from riskcurve.")
        if not known:
            raise InputError(f"{place} was written by a later riskcurve. Upgrade to open it.")
        return cls(place, manifest)

    @classmethod
    def create(cls, place: Path, manifest: Mapping[str, object]) -> "Folder":
        """Return a folder for a new study, in which only the manifest is written so far."""
        folder = cls(place, {"format": FORMAT, **manifest, "complete": False, "tables": {}, "files": {}})
        folder.unfinished.clear()
        folder._write_manifest()
        return folder

    @property
    def unfinished(self) -> Unfinished:
        """Return the work that is kept until the study is complete."""
        return Unfinished(self.path)

    def own_files(self) -> list[str]:
        """Return the names of the files that riskcurve wrote here, and so may replace."""
        names = (name for name in self.manifest["files"] if OWN_NAME.fullmatch(name))
        return [name for name in names if not (self.path / name).parent.is_symlink() or "/" not in name]

    def publish(self, files: Mapping[str, Iterable[bytes]], replacing: str = "", **changes: object) -> None:
        """Write each file from its chunks. Own files that match `replacing` and are not among them go."""
        with nullcontext() if self.is_held else locked(self.path / LOCK):
            own = self.own_files()
            stale = [name for name in own if replacing and re.match(replacing, name) and name not in files]
            for name in own:
                if name in files or name in stale:
                    keep_if_edited(self.path / name, self.manifest["files"][name])
            self._announce(list(files))
            digests = {name: self._write(name, chunks) for name, chunks in files.items()}
            kept = {name: digest for name, digest in self.manifest["files"].items() if name not in stale}
            for name in stale:
                (self.path / name).unlink(missing_ok=True)
            self.manifest |= changes | {"files": dict(sorted((kept | digests).items()))}
            self._write_manifest()

    def store(self, tables: Tables, finished: Sequence[Finished], illustrated: bool) -> StoredTables:
        """Write the tables and return them. Of the long ones, `tables` has only each cell's first row."""
        files = {table_file(name): csv_files.to_csv(table) for name, table in tables.items()}
        for name in tables.keys() & LONG_TABLES:
            places = sorted(done.job.place for done in finished if name in done.tables)
            files[table_file(name)] = self.unfinished.long_table(name, list(tables[name]), places)
        texts = {
            name: [column for column, values in table.items() if is_text(values)] for name, table in tables.items()
        }
        complete = not any(done.failure for done in finished)
        self.publish(files, r"(?!config|journal)", tables=texts, complete=complete, illustrated=illustrated)
        if complete:
            self.publish({}, "journal")
            self.unfinished.clear()
        return self._tables({name: table for name, table in tables.items() if name not in LONG_TABLES})

    def tables(self) -> StoredTables:
        """Return the stored tables, in today's format."""
        if "results" not in self.manifest["tables"]:
            raise InputError(
                f"The run in {self.path} has not finished. If it was stopped, run its command again, with the same out."
            )
        return self._tables({})

    def _tables(self, at_hand: Tables) -> StoredTables:
        parsed, held, long = dict(at_hand), dict[str, HeldFile](), dict[str, LongFile]()
        for name, texts in self.manifest["tables"].items():
            if name.isidentifier() and name not in parsed:
                path = self._file(table_file(name))
                if name not in LONG_TABLES:
                    parsed[name] = HeldFile(path.name, texts, path.read_bytes()).table
                elif path.stat().st_size <= LARGEST_HELD:
                    held[name] = HeldFile(path.name, texts, path.read_bytes())
                else:
                    long[name] = LongFile(path.absolute(), texts, path.stat().st_mtime_ns)
        return StoredTables({**migrate(parsed, self.manifest), **held}, long)

    def read(self, name: str) -> bytes:
        """Return the content of one of the folder's files."""
        return self._file(name).read_bytes()

    def _file(self, name: str) -> Path:
        place = self.path / name
        if not place.is_file() or not place.resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{self.path} has no file {name}. Run the study again.")
        return place

    def is_finished(self, illustrated: bool) -> bool:
        """Return whether the study is complete, with every table as it was written."""
        stored = {name: self.manifest["files"].get(name) for name in map(table_file, self.manifest["tables"])}
        intact = all(
            (self.path / name).is_file() and digest_of(self._file(name)) == digest for name, digest in stored.items()
        )
        return self.manifest["complete"] and intact and self.manifest["illustrated"] >= illustrated

    def saved_cells(self) -> Iterator[Finished]:
        """Yield the cells that earlier runs of this study finished."""
        lines = self.read(JOURNAL).splitlines() if (self.path / JOURNAL).exists() else []
        return filter(self.unfinished.has_long_tables, read_saved(lines))

    @contextmanager
    def journal(self) -> Iterator[IO[bytes]]:
        """Open the journal, to which each cell is added as it finishes."""
        self._announce([JOURNAL])
        with (self.path / JOURNAL).open("ab", buffering=0) as file:
            file.write(b"\n")
            yield file

    def _announce(self, names: list[str]) -> None:
        if new := [name for name in names if name not in self.manifest["files"]]:
            if foreign := [name for name in new if (self.path / name).exists()]:
                raise InputError(
                    f"{self.path} has files that riskcurve did not write: {list_names(foreign)}. Move them first."
                )
            self.manifest["files"] |= dict.fromkeys(new, "")
            self._write_manifest()

    def _write_manifest(self) -> None:
        self._write(MANIFEST, [json.dumps(self.manifest, indent=1).encode() + b"\n"])

    def _write(self, name: str, chunks: Iterable[bytes]) -> str:
        if "/" in name:
            make_subfolder((self.path / name).parent)
        return write_whole(self.path / name, chunks)
