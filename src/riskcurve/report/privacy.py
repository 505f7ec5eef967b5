"""A report is handed to others, so it names files without their folders, which hold the user's name."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PureWindowsPath

from riskcurve.ranking.stored import PartlyOnDisk, Stored
from riskcurve.ranking.swept_keys import is_argument
from riskcurve.types import Table, Tables

ROOT = r"(?:~[\w.-]*|\.\.|[A-Za-z]:)?[/\\]"  # where a path starts that leaves the working folder
QUOTED = re.compile(rf"""(?<=['"]){ROOT}[^'"\n]*[/\\](?=[^'"\n]*['"])""")
BARE = re.compile(rf"""(?<![^\s=,(\['"]){ROOT}(?:[^\s,'"()\[\]]*[/\\])(?=\w)|(?<![^\s=,\[])~/""")
MESSAGES = ("failure", "cautions")  # the columns that may quote an error


class _WithLongTables(PartlyOnDisk):
    """This mapping gives the cleaned tables, and reads the long ones from disk.

    On disk, a cell still has the swept values that it was run with.
    """

    def __init__(self, cleaned: Tables, original: Stored) -> None:
        self._cleaned, self._original = cleaned, original

    def is_on_disk(self, name: str) -> bool:
        """Return whether the table is too long to be held."""
        return name in self._original.on_disk

    def of_cell(self, name: str, swept: Mapping[str, object]) -> Table:
        """Return the rows of the cell whose swept values are shown as these."""
        shown, typed = self._cleaned["cells"], self._original.tables["cells"]
        as_run = {key: typed[key][shown[key].index(value)] for key, value in swept.items()}
        return self._original.on_disk[name](name, as_run)

    def __getitem__(self, name: str) -> Table:
        return self._cleaned[name] if name in self._cleaned else self._original.tables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._original.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._original.tables)

    def __len__(self) -> int:
        return len(self._original.tables)


def without_folders(stored: Stored) -> Stored:
    """Return the result as the report shows it. Its manifest has `shortened` set if the command has changed."""
    command, hashes = str(stored.manifest["command"]), stored.manifest["data_hashes"]
    words = [command]
    with suppress(ValueError):
        words = shlex.split(command)
    names = _short_names(path for path in hashes if re.match(ROOT, path))
    names |= {word: "DIR" for word in words[1:] if re.match(ROOT, word)}  # a folder of configs may be the user's home

    def known(text: str) -> str:
        for path, name in names.items():
            text = text.replace(path, name)
        return text

    def any_path(text: str) -> str:
        return BARE.sub("", known(QUOTED.sub("", text)))

    def cleaned(name: str, table: Table) -> Table:
        rules = dict.fromkeys(table, known) if name == "cells" else {}
        rules |= dict.fromkeys(MESSAGES, any_path)
        rules |= {key: any_path if is_argument(key) else known for key in stored.swept}
        return table | {column: _mapped(rule, table[column]) for column, rule in rules.items() if column in table}

    shown = [any_path(known(word)) for word in words]
    held = {name: stored.tables[name] for name in stored.tables if name not in stored.on_disk}
    tables = {name: cleaned(name, table) for name, table in held.items()}
    manifest = {
        **stored.manifest,
        "command": command if shown == words else shlex.join(shown),
        "shortened": shown != words,
        "data_hashes": {known(path): digest for path, digest in hashes.items()},
    }
    if shown == words and not names and tables == held:
        return stored  # with all that the terminal works out of it too
    return Stored(_WithLongTables(tables, stored) if stored.on_disk else tables, manifest)


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """Return a name for each path, the longest path first. Files of one name are numbered."""
    names = {path: PureWindowsPath(path).name or "." for path in paths}  # it splits at both kinds of slash
    counts, seen = Counter(names.values()), Counter[str]()
    for path, name in names.items():
        seen[name] += 1
        names[path] = f"{seen[name]}/{name}" if counts[name] > 1 else name
    return {path: names[path] for path in sorted(names, key=len, reverse=True)}


def _mapped(rule: Callable[[str], str], values: list[object]) -> list[object]:
    changed: dict[object, object] = {value: rule(value) for value in set(values) if isinstance(value, str)}
    return [changed.get(value, value) for value in values]
