"""The result folder. Its manifest lists every file that riskcurve wrote there, before that file is written."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import IO, Any

from riskcurve.errors import InputError, listed
from riskcurve.store import csv_files
from riskcurve.store.journal import Finished, Job
from riskcurve.store.migration import FORMAT, migrated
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
)
PARTIAL = ".riskcurve-partial"
IDENTITY = {
    "config_hash": "another config",
    "data_hashes": "other data",
    "code_hash": "another version of the code",
    "versions": "other versions of the libraries",
}


def table_file(name: str) -> str:
    return f"{name}.csv" if name in TOP_TABLES else f"tables/{name}.csv"


@dataclass
class Folder:
    path: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, path: str | Path) -> "Folder":
        place = Path(path).expanduser()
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
    def claim(cls, out: str | None, manifest: Mapping[str, Any], overwrite: bool) -> "Folder":
        """A new folder, or one that holds this same study."""
        place = _made(out)
        present = [path.name for path in place.iterdir() if not path.name.endswith(PARTIAL)]
        old = cls.open(place) if MANIFEST in present else None
        differences = [why for key, why in IDENTITY.items() if old and old.manifest.get(key) != manifest[key]]
        if old and not differences and not overwrite:
            return old
        if present and not overwrite:
            held = f"results from {differences[0]}" if old else "other files"
            raise InputError(f"out={place} holds {held}. Choose another folder, or add overwrite=true.")
        own = old.own_files() if old else []
        if foreign := [name for name in present if OWN_NAME.fullmatch(name) and name not in own and _is_fixed(name)]:
            raise InputError(f"out={place} has files that riskcurve did not write: {listed(foreign)}. Move them first.")
        for name in own:
            (place / name).unlink(missing_ok=True)
        folder = cls(place, {"format": FORMAT, **manifest, "complete": False, "tables": {}, "files": {}})
        folder.publish({})
        return folder

    def own_files(self) -> list[str]:
        names = (name for name in self.manifest["files"] if OWN_NAME.fullmatch(name))
        return [name for name in names if not (self.path / name).parent.is_symlink() or "/" not in name]

    def publish(self, files: Mapping[str, bytes], replacing: str = "$^", **changes: Any) -> None:
        """Writes each file whole or not at all. Own files that match `replacing` and are not among them go."""
        stale = [name for name in self.own_files() if re.match(replacing, name) and name not in files]
        self._announce(list(files))
        for name, content in files.items():
            self._write(name, content)
        digests = {name: _digest(content) for name, content in files.items()}
        kept = {name: digest for name, digest in self.manifest["files"].items() if name not in stale}
        for name in stale:
            (self.path / name).unlink(missing_ok=True)
        self.manifest |= changes | {"files": dict(sorted((kept | digests).items()))}
        self._write_manifest()

    def store(self, tables: Tables, complete: bool, illustrated: bool) -> None:
        files = {table_file(name): csv_files.to_csv(table) for name, table in tables.items()}
        texts = {
            name: [column for column, values in table.items() if is_text(values)] for name, table in tables.items()
        }
        self.publish(files, r"(?!config|journal)", tables=texts, complete=complete, illustrated=illustrated)
        if complete:
            self.publish({}, "journal")

    def tables(self) -> Tables:
        """The stored tables, in today's format."""
        if "results" not in self.manifest["tables"]:
            raise InputError(f"The run in {self.path} did not finish. Run its command again, with the same out.")
        named = {name: texts for name, texts in self.manifest["tables"].items() if name.isidentifier()}
        tables = {
            name: csv_files.from_csv(table_file(name), self.read(table_file(name)), texts)
            for name, texts in named.items()
        }
        return migrated(tables, self.manifest)

    def read(self, name: str) -> bytes:
        place = self.path / name
        if not place.is_file() or not place.resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{self.path} has no file {name}. Run the study again.")
        return place.read_bytes()

    def is_finished(self, illustrated: bool) -> bool:
        """And with every table as it was written."""
        stored = {name: self.manifest["files"].get(name) for name in map(table_file, self.manifest["tables"])}
        intact = all(
            (self.path / name).is_file() and _digest(self.read(name)) == digest for name, digest in stored.items()
        )
        return self.manifest["complete"] and intact and self.manifest["illustrated"] >= illustrated

    def saved_cells(self) -> Iterator[Finished]:
        for line in self.read(JOURNAL).splitlines() if (self.path / JOURNAL).exists() else ():
            try:
                job, tables = json.loads(line)
            except ValueError:  # the line that a kill cut short
                continue
            yield Finished(Job(*job), tables)

    @contextmanager
    def journal(self) -> Iterator[IO[bytes]]:
        self._announce([JOURNAL])
        with (self.path / JOURNAL).open("ab", buffering=0) as file:
            file.write(b"\n")
            yield file

    def _announce(self, names: list[str]) -> None:
        if new := [name for name in names if name not in self.manifest["files"]]:
            if foreign := [name for name in new if (self.path / name).exists()]:
                raise InputError(
                    f"{self.path} has files that riskcurve did not write: {listed(foreign)}. Move them first."
                )
            self.manifest["files"] |= dict.fromkeys(new, "")
            self._write_manifest()

    def _write_manifest(self) -> None:
        self._write(MANIFEST, json.dumps(self.manifest, indent=1).encode() + b"\n")

    def _write(self, name: str, content: bytes) -> None:
        place = self.path / name
        if place.parent.is_symlink() and "/" in name:
            raise InputError(f"{place.parent} is a link to another folder. Remove it.")
        place.parent.mkdir(exist_ok=True)
        partial = place.with_name(f".{place.name}{PARTIAL}")
        partial.unlink(missing_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(place)
        finally:
            partial.unlink(missing_ok=True)


def save_cell(journal: IO[bytes], done: Finished) -> None:
    journal.write(json.dumps([done.job, done.tables], separators=(",", ":")).encode() + b"\n")


def _is_fixed(name: str) -> bool:
    return not name.endswith(".csv") or name.removesuffix(".csv") in TOP_TABLES


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _made(out: str | None) -> Path:
    try:
        if out is not None:
            (place := Path(out).expanduser()).mkdir(parents=True, exist_ok=True)
            return place
        stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
        for attempt in count(1):
            try:
                (place := Path("outputs", stamp if attempt == 1 else f"{stamp}_{attempt}")).mkdir(parents=True)
                break
            except FileExistsError:  # another run in the same second
                continue
        return place
    except OSError as error:
        raise InputError(f"Cannot make the folder {out or 'outputs'}: {error.strerror}. Set out=FOLDER.") from None
