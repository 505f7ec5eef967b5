"""Words, which are the lower-cased runs of letters and digits, or single characters in scripts without spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from riskcurve.reading.column import Interner
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ASCII_WORD = re.compile(r"\w+")
# Chinese, hiragana, and Thai, Lao, Khmer and Burmese, where only a dictionary could tell the ends of words.
UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Line_Break=Complex_Context}]--\p{M}]"
KATAKANA = r"[\p{Word_Break=Katakana}&&\p{L}]"
LETTER = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED}--{KATAKANA}]"
WORD = (
    rf"{LETTER}(?:\p{{Join_Control}}*[{LETTER}\p{{M}}]+)*"
    rf"|[{UNSPACED}&&\w]\p{{M}}*"
    rf"|{KATAKANA}[{KATAKANA}\p{{M}}]*"
)
SPACE = re.compile(r"\s|\Z")
PIECE = 1_000_000  # characters split at once


def lower_case(text: str) -> str:
    """Return the text in lower case, with accents composed. İ becomes a plain i, as in Turkish."""
    return unicodedata.normalize("NFC", text).replace("İ", "i").lower()


@cache
def _word_finder() -> Callable[[str], list[str]]:
    import regex  # kept off the start-up path; Python's own patterns know neither marks nor scripts

    return regex.compile(WORD, regex.VERSION1).findall


def _words(token: str) -> list[str]:
    """Return the words of a token without spaces. The pattern is slow, so it is shown each distinct token once."""
    return ASCII_WORD.findall(token.lower()) if token.isascii() else _word_finder()(lower_case(token))


def count_words(text: str) -> Counter[str]:
    """Return how often each word occurs."""
    tokens: Counter[str] = Counter()
    for piece in _pieces(text):
        tokens.update(piece.split())
    counts: Counter[str] = Counter()
    for token, times in tokens.items():
        for word in _words(token):
            counts[word] += times
    return counts


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text) and (space := SPACE.search(text, min(start + PIECE, len(text)))):
        yield text[start : space.end()]
        start = space.end()


def bag_of_words(documents: Sequence[str]) -> tuple["csr_array", list[str]]:
    """Return the sparse counts, shaped (documents, words), and the words."""
    codes, ends, tokens = _split_on_spaces(documents)
    parts, words = list(map(_words, tokens)), Interner()
    by_token = _counts(words.codes(chain.from_iterable(parts)), np.cumsum([0, *map(len, parts)]), len(words.places))
    return _counts(codes, ends, len(tokens)) @ by_token, words.texts


def _split_on_spaces(documents: Sequence[str]) -> tuple[Array, Array, list[str]]:
    """Return the number of each token, where each document's tokens end among those, and the distinct tokens."""
    import pyarrow as pa  # kept off the start-up path
    from pyarrow import compute

    encoded = [document.encode(errors="replace") for document in documents]
    buffers = np.cumsum([0, *map(len, encoded)]), b"".join(encoded)  # pa.array would import pandas
    split = compute.ascii_split_whitespace(pa.LargeStringArray.from_buffers(len(encoded), *map(pa.py_buffer, buffers)))
    numbered = split.values.dictionary_encode()
    return np.from_dlpack(numbered.indices), np.from_dlpack(split.offsets), numbered.dictionary.to_pylist()


def _counts(codes: Array, ends: Array, size: int) -> "csr_array":
    from scipy import sparse  # kept off the start-up path

    return sparse.csr_array((np.ones(len(codes)), codes, ends.astype(np.int32)), (len(ends) - 1, size))
