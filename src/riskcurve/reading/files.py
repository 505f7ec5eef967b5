"""Files as bytes and as text."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from riskcurve.errors import InputError

LARGEST_FILE = 2 * 10**9


class File(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def at(cls, path: str | Path, key: str) -> "File":
        place = Path(path).expanduser()
        try:
            if not place.is_file():
                raise InputError(f"{key}: there is no file {place}.")
            if (size := place.stat().st_size) > LARGEST_FILE:
                raise InputError(f"{place.name} has {size / 1e9:.1f} GB, and the limit is {LARGEST_FILE / 1e9:g} GB.")
            return cls(place.name, place.read_bytes())
        except OSError as error:
            raise InputError(f"{key}: cannot read {place}: {error.strerror}.") from None

    @property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()

    def text(self, encoding: str | None = None) -> str:
        """By its byte order mark, as UTF-8 or as Windows-1252, unless `encoding` says otherwise."""
        from bs4.dammit import UnicodeDammit  # kept off the start-up path

        try:
            if encoding:
                text = self.content.decode(encoding).removeprefix("\ufeff")
            else:
                text = UnicodeDammit(self.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{self.name} cannot be read with dataset.encoding={encoding}: {error}.") from None
        if "\0" in text:
            raise InputError(f"{self.name} is not plain text. If it is UTF-16, set dataset.encoding=utf-16-le.")
        if not text or text.isspace():
            raise InputError(f"{self.name} is empty.")
        return text
