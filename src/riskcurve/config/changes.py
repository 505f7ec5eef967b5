"""Typed values put in their places in a config."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from riskcurve.config.options import GROUPS
from riskcurve.config.spelling import drop_spelling, text_of
from riskcurve.config.words import Word
from riskcurve.errors import InputError, suggestion
from riskcurve.types import Config


class Change(NamedTuple):
    """A change is a word with the one of its values that a cell takes."""

    word: Word
    value: Any

    @property
    def path(self) -> list[str]:
        """The path lists the parts of the dotted key."""
        return self.word.key.split(".")

    @property
    def group(self) -> str:
        """The group is the top-level key that is changed."""
        return self.word.group

    def found_in(self, config: Config) -> Any:
        """Return what a config holds under this key, or None."""
        node: Any = config
        for part in self.path:
            items = dict(enumerate(node)) if isinstance(node, list) else node if isinstance(node, dict) else {}
            node = items[part] if part in items else next((items[key] for key in items if str(key) == part), None)
        return node


def apply_changes(config: Config, changes: Iterable[Change]) -> Config:
    """Return the config after these changes. The given one stays as it is."""
    for change in changes:
        config = _apply(config, change.path, change)
    return config


def deep_merge(base: Config, over: Config) -> Config:
    """Return `base` with the values of `over`, at every depth."""
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return base | over | {key: deep_merge(base[key], over[key]) for key in both}


def _apply(node: Any, path: list[str], change: Change) -> Any:
    """Return a copy of a part of the config, with the change made at `path` below it."""
    word, part, rest = change.word, path[0], path[1:]
    if isinstance(node, list) and part.isdigit() and int(part) < len(node):
        return list(_apply(dict(enumerate(node)), [str(int(part)), *rest], change).values())
    if not isinstance(node, dict | None):
        raise InputError(f"There is no key {word.key}: what comes before .{part} has no keys.")
    node = node or {}
    key = next((key for key in node if text_of(key) == part), part)
    if rest:
        if key not in node and path == change.path:
            raise InputError(f"There is no key {word.key}. {suggestion(part, GROUPS)}")
        return node | {key: _apply(node.get(key), rest, change)}
    if not word.deletes:
        return node | {key: deep_merge(node.get(key) or {}, change.value) if word.key in GROUPS else change.value}
    if key not in node:
        raise InputError(f"{word.text}: there is no key {word.key} to delete. {suggestion(part, map(text_of, node))}")
    if change.value is not None and drop_spelling(change.value) != drop_spelling(node[key]):
        raise InputError(
            f"{word.text}: its value is {drop_spelling(node[key])}. To delete it anyway, type '~{word.key}'."
        )
    return {name: item for name, item in node.items() if name != key}
