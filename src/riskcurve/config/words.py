"""The typed words, read by Hydra's grammar."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.types import Glob, Override, Quote, QuotedString
from hydra.errors import HydraException

from riskcurve.config import grammar
from riskcurve.errors import InputError
from riskcurve.paths import expand_user

PATH_WORDS = ("dataset.path", "dataset.test", "out", "hydra.run.dir", "hydra.sweep.dir")
FUNCTION = re.compile(r"(range|choice|glob|sort|shuffle|interval|tag|int|float|str|bool)\(")


@dataclass(frozen=True)
class Word:
    """A word is one KEY=VALUE, with several values if it is swept. Its `text` is in the form that Hydra reads."""

    key: str
    values: Sequence[Any]
    swept: bool = False
    deletes: bool = False
    text: str = ""

    @property
    def group(self) -> str:
        """Return the top-level key that the word changes."""
        return self.key.partition(".")[0]

    @classmethod
    def read(cls, text: str, multirun: bool, options: Callable[[str], list[str]]) -> "Word":
        """Return the word that was typed. `options` lists a group's options, for a glob to choose among."""
        override = _parse(text, multirun)
        key = override.key_or_group
        if override.package:
            raise InputError(f"{text}: an option keeps its own place in the config. Drop the @{override.package}.")
        if not override.is_sweep_override():
            return cls(key, [override.value()], deletes=override.is_delete(), text=str(override.input_line))
        if not multirun:
            value = text.partition("=")[2]
            raise InputError(
                f"{text} has several values. To sweep over them add -m; for a list type '{key}=[{value}]'; "
                f"for text with a comma type \"{key}='{value}'\"."
            )
        values = _swept_values(override, options)
        if not values:
            raise InputError(f"{text} is an empty sweep. Give it at least one value.")
        return cls(key, values, swept=True, text=str(override.input_line))


def _parse(text: str, multirun: bool) -> Override:
    """Return Hydra's reading of a word. Text that its grammar has no room for (accents, brackets, ~) is quoted."""
    key, equals, value = text.partition("=")
    if not equals and not key.startswith("~"):
        raise InputError(f"'{text}' is not KEY=VALUE, nor one of the commands list, report and verify. See --help.")
    if len(re.findall(r"[\[{(]", value)) > 50 and max(_depths(value)) > 20:
        raise InputError(f"{key} is nested more than 20 levels deep.")
    quoted = value[:1] in ("'", '"') or "${" in value or value == "null" or FUNCTION.match(value)
    is_path = key.lstrip("+") in PATH_WORDS and not quoted
    if is_path and not (multirun and "," in value and key.startswith("dataset") and not _exists(value)):
        attempts = [_quote(value)]
    elif quoted or value.startswith("{"):
        attempts = [value]
    elif value.startswith("["):
        flat = re.fullmatch(r"\[([^\[\]{}'\"]*)\]", value)
        attempts = [value, f"[{_quote_each(flat[1])}]" if flat else value]
    else:
        attempts = [value, _quote_each(value) if multirun else _quote(value)]
    for attempt in attempts:
        try:
            return grammar.parse(key + equals + attempt)
        except HydraException as error:
            reason = (str(error) or "an unexpected character").splitlines()[0]
    raise InputError(
        f"Cannot read {text[:200]} ({reason[:160]}). Put text in inner quotes, as in \"{key}=['a b','c']\"."
    )


def _exists(path: str) -> bool:
    """Return whether the path exists. `Path.exists` would raise on a list of files that is too long for a name."""
    return os.path.exists(expand_user(path))  # noqa: PTH110


def _depths(value: str) -> list[int]:
    depths = [0]
    for mark in re.findall(r"[\[\]{}()]", value):
        depths.append(depths[-1] + (1 if mark in "[{(" else -1))
    return depths


def _quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _quote_each(text: str) -> str:
    parts = [part.strip() for part in text.split(",")]
    return ",".join(_quote(part) for part in parts) if all(parts) else text


def _swept_values(override: Override, options: Callable[[str], list[str]]) -> list[Any]:
    sweep = override.value()
    if isinstance(sweep, Glob):
        return sweep.filter(options(override.key_or_group))
    if override.is_interval_sweep():
        raise InputError(
            f"{override.input_line} has no list of values. Use range(start,stop,step), with a step that is not 0."
        )
    values = map(Override._convert_value, override.sweep_iterator())
    return list({repr(value): value for value in values}.values())
