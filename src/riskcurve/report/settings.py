"""The settings of a sweep in words, each said once."""

import re
from collections.abc import Iterable, Sequence
from math import prod

from riskcurve.ranking.stored import grouped
from riskcurve.wording import join_names

MOST_LISTED = 15
NUMBER = re.compile(r"((?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?!\w))")


def listed(values: Sequence[str], unit: str = "values") -> str:
    """Return all the values, or of very many the two ends and their number."""
    if len(values) <= MOST_LISTED:
        return join_names(values, MOST_LISTED)
    return f"{values[0]} to {values[-1]} ({len(values):,} {unit})"


def said_once(texts: Iterable[str]) -> str:
    """Return phrases as one. Those that differ only in numbers share their words: "p = 0.1, 0.5 and 0.9"."""
    parts = [NUMBER.split(text) for text in dict.fromkeys(texts) if text]  # words and numbers take turns
    alike = grouped(parts, lambda pieces: tuple(pieces[::2])).values()
    phrases = [phrase for same in alike for phrase in _shared(same)]
    return listed(phrases, "settings") if phrases[MOST_LISTED:] or all(map(_is_short, phrases)) else "; ".join(phrases)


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
        words[place] = f"{{{listed(columns[place])}}}" if place in in_tuple else listed(columns[place])
    return ["".join(words)]
