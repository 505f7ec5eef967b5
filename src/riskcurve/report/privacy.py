"""A report is handed to others, so it names files without their folders, which hold the user's name."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import PureWindowsPath

from riskcurve.ranking.stored import Stored
from riskcurve.types import Table

ROOT = r"(?:~[\w.-]*|\.\.|[A-Za-z]:)?[/\\]"  # where a path starts that leaves the working folder
QUOTED = re.compile(rf"""(?<=['"]){ROOT}[^'"\n]*[/\\](?=[^'"\n]*['"])""")
BARE = re.compile(rf"""(?<![^\s=,(\['"]){ROOT}(?:[^\s,'"()\[\]]*[/\\])(?=\w)|(?<![^\s=,\[])~/""")
MESSAGES = ("failure", "cautions")  # the columns that may quote an error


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
        rules |= {key: any_path if key.startswith("estimator.args") else known for key in stored.swept}
        return table | {column: _mapped(rule, table[column]) for column, rule in rules.items() if column in table}

    shown = [any_path(known(word)) for word in words]
    tables = {name: cleaned(name, table) for name, table in stored.tables.items()}
    manifest = {
        **stored.manifest,
        "command": command if shown == words else shlex.join(shown),
        "shortened": shown != words,
        "data_hashes": {known(path): digest for path, digest in hashes.items()},
    }
    if shown == words and not names and tables == stored.tables:
        return stored  # with all that the terminal works out of it too
    return Stored(tables, manifest)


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
