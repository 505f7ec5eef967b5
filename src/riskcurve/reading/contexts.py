"""What a tagger may know of a token. `previous_lower+suffix3` joins two such things."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.conllu import Tokens

OFFSETS = {"previous": -1, "previous2": -2, "next": 1, "next2": 2}
PART = re.compile(r"(?:((?:previous|next)2?)(?:_|$))?(word|lower|shape|(suffix|prefix)([1-9])|)")
EDGE = "<edge>"


def word_shape(word: str) -> str:
    """Return the kinds of a word's characters: McDonald's becomes XxXx'x, and 3.14 becomes d.d."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def context_column(tokens: Tokens, name: str) -> Column:
    """Return each token's value of the context with this name."""
    return reduce(_pair_up, (_part(tokens, part.strip()) for part in name.split("+")))


def _part(tokens: Tokens, name: str) -> Column:
    match = PART.fullmatch(name)
    if not name or not match:
        raise InputError(
            f"likelihood.contexts: unknown context '{name}'. Use word, lower, shape, suffix1 to suffix9, prefix1 to "
            "prefix9, previous, next, previous2 or next2; such as next_shape for a neighbour's; and + to join them."
        )
    side, view, affix, size = match.groups()
    views: dict[str, Callable[[str], str]] = {
        "lower": str.lower,
        "shape": word_shape,
        "suffix": lambda word: word.lower()[-int(size) :],
        "prefix": lambda word: word.lower()[: int(size)],
    }
    column = tokens.words.map(views.get(affix or view, str))
    if not side:
        return column
    places = np.arange(len(column)) + OFFSETS[side]
    inside = (places >= 0) & (places < len(column)) & (tokens.sentences.take(places, mode="clip") == tokens.sentences)
    codes = np.where(inside, column.codes.take(places, mode="clip"), len(column.texts))
    return replace(column, texts=[*column.texts, EDGE], codes=codes)


def _pair_up(first: Column, second: Column) -> Column:
    pairs, codes = np.unique(first.codes.astype(np.int64) * len(second.texts) + second.codes, return_inverse=True)
    lefts, rights = (part.tolist() for part in np.divmod(pairs, len(second.texts)))
    texts = [f"{first.texts[left]}\t{second.texts[right]}" for left, right in zip(lefts, rights, strict=True)]
    return replace(first, texts=texts, codes=codes)
