"""The settings of a sweep in words, each said once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import prod

from riskcurve.ranking.stored import group_by
from riskcurve.wording import join_names

FIT_GROUPS = ("dataset", "likelihood", "prior")  # neither the loss nor the way to a risk changes a fit
MOST_LISTED = 15
NUMBER = re.compile(r"((?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?!\w))")


def group_of(key: str) -> str:
    """Return the config group of a key, such as `prior` for `prior.a`."""
    return key.partition(".")[0]


def keys_in(swept: Mapping[str, object], *groups: str) -> dict[str, object]:
    """Return the swept values of these config groups."""
    return {key: value for key, value in swept.items() if group_of(key) in groups}


def keys_outside(swept: Mapping[str, object], *groups: str) -> dict[str, object]:
    """Return the swept values of all but these config groups."""
    return {key: value for key, value in swept.items() if group_of(key) not in groups}


def prefixed(setting: str, text: str) -> str:
    """Return the text behind the setting that it is about, if there is one."""
    return f"{setting}: {text}" if setting else text


def suffixed(title: str, setting: str) -> str:
    """Return the title with the setting that it is about, if there is one."""
    return f"{title}: {setting}" if setting else title


def list_values(values: Sequence[str], unit: str = "values") -> str:
    """Return all the values, or of very many the two ends and their number."""
    if len(values) <= MOST_LISTED:
        return join_names(values, MOST_LISTED)
    return f"{values[0]} to {values[-1]} ({len(values):,} {unit})"


def said_once(texts: Iterable[str]) -> str:
    """Return phrases as one. Those that differ only in numbers share their words: "p = 0.1, 0.5 and 0.9"."""
    parts = [NUMBER.split(text) for text in dict.fromkeys(texts) if text]  # words and numbers take turns
    alike = group_by(parts, lambda pieces: tuple(pieces[::2])).values()
    phrases = [phrase for same in alike for phrase in _shared(same)]
    return (
        list_values(phrases, "settings")
        if phrases[MOST_LISTED:] or all(map(_is_short, phrases))
        else "; ".join(phrases)
    )


def _is_short(phrase: str) -> bool:
    return not re.search(r" and |, [^\d-]", phrase) and len(phrase) < 50


def _shared(same: list[list[str]]) -> list[str]:
    """Return one phrase for all, unless it would suggest combinations that were not run, or blur a tuple."""
    columns = [list(dict.fromkeys(column)) for column in zip(*same, strict=True)]
    words = [column[0] for column in columns]
    varied = [place for place, column in enumerate(columns) if column[1:]]
    in_tuple = {place for place in varied if ", " in (words[place - 1], words[place + 1])}
    if prod(map(len, columns)) != len(same) or (in_tuple and len(same) <= MOST_LISTED and len(words) < 8):
        return ["".join(pieces) for pieces in same]
    for place in varied:
        words[place] = f"{{{list_values(columns[place])}}}" if place in in_tuple else list_values(columns[place])
    return ["".join(words)]
