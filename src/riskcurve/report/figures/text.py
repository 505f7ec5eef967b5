"""Plain text that fits its place, in a font that has its characters."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from textwrap import wrap
from unicodedata import east_asian_width

from matplotlib import font_manager
from matplotlib.patheffects import Normal
from matplotlib.text import Text

FAMILY = "DejaVu Sans"  # comes with matplotlib
LINE_HEIGHT, LETTER = 0.2, 0.092  # inches
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def width(text: str) -> int:
    """Return the width in letters, of which a Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def shortened(text: str, most: int) -> str:
    """Return the text with its middle left out, if it is wider than so many letters."""
    plain = UNPRINTABLE.sub(" ", text)
    if width(plain) <= most:
        return plain
    half = most * len(plain) // width(plain) // 2
    return f"{plain[:half]}…{plain[len(plain) - half + 1 :]}"


def wrapped(text: str, most: int) -> list[str]:
    """Return the text as about three lines at most, each of so many letters."""
    plain = shortened(text, 3 * most - 12)
    return wrap(plain, most * len(plain) // width(plain)) if plain.strip() else [""]


def choose_fonts(texts: Iterable[Text]) -> None:
    """Give an installed font to each text with characters that ours lacks."""
    own = font_manager.get_font(font_manager.findfont(FAMILY))
    for text in texts:
        missing = [each for each in text.get_text() if not each.isascii() and not own.get_char_index(ord(each))]
        if missing:
            text.set_fontfamily([FAMILY, *dict.fromkeys(filter(None, map(_family_with, missing)))])
            # As outlines: matplotlib would embed an OpenType font as TrueType, which PDF readers may refuse.
            text.set_path_effects([Normal()])


@cache
def _installed() -> list[str]:
    """Return the computer's font files, plain ones first. matplotlib's own list misses those installed after it."""
    paths = font_manager.findSystemFonts()
    return sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, len(path), path))


@cache
def _family_with(character: str) -> str | None:
    for path in _installed():
        with suppress(OSError, RuntimeError):  # a broken file, or a font of bitmaps
            if font_manager.get_font(path).get_char_index(ord(character)):
                return _registered(path)
    return None


@cache
def _registered(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(path).family_name
