"""Files as bytes and as text."""

import codecs
import gzip
import io
import zlib
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from riskcurve.errors import InputError, list_names
from riskcurve.paths import expand_user
from riskcurve.reading.formats import refuse_unless_text

LARGEST_FILE = 2 * 10**9
GZIP = b"\x1f\x8b"
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
WESTERN = "Windows-1252"
REPLACEMENT = "\ufffd"


class Decoded(NamedTuple):
    """A decoded file has its text as UTF-8, and knows what its reader should be told about it."""

    content: bytes
    assumed_western: bool
    replacements: int

    @property
    def text(self) -> str:
        """The text is a copy of the content, which the reader of tables does without."""
        return self.content.decode()

    def is_blank(self) -> bool:
        """Return whether the text is only white space, of any script. Its start alone shows that for most files."""
        return not self.content[:1000].decode(errors="ignore").strip() and not self.text.strip()

    def notes(self, name: str) -> list[str]:
        """Return the sentences for the report."""
        return decoding_notes([name] if self.assumed_western else [], {name: self.replacements})


def decoding_notes(western: list[str], replacements: dict[str, int]) -> list[str]:
    """Return notes on the files that were taken for Windows-1252, and on characters that an earlier program lost."""
    notes = []
    if western:
        notes.append(
            f"Read {list_names(western)} as {WESTERN}, since it is not UTF-8. "
            "If letters look wrong, set dataset.encoding."
        )
    if damaged := [name for name, count in replacements.items() if count]:
        notes.append(
            f"Letters were lost when {list_names(damaged)} was saved: {REPLACEMENT} stands for "
            f"{sum(replacements.values()):,} of them. Export it again as UTF-8 if they matter."
        )
    return notes


class File(NamedTuple):
    """A file has a name and bytes, and the hash of those bytes as they are stored."""

    name: str
    content: bytes
    digest: str

    @classmethod
    def at(cls, path: str | Path, key: str) -> "File":
        """Return the file at the path that the config gives under `key`."""
        place = expand_user(path)
        try:
            if not place.is_file():
                raise InputError(f"{key}: there is no file {place}.")
            if (size := place.stat().st_size) > LARGEST_FILE:
                raise InputError(f"{place.name} has {size / 1e9:.1f} GB, and the limit is {LARGEST_FILE / 1e9:g} GB.")
            content = place.read_bytes()
        except OSError as error:
            raise InputError(f"{key}: cannot read {place}: {error.strerror}.") from None
        return cls(place.name, content, sha256(content).hexdigest())

    def unpack(self) -> "File":
        """Return the file without its gzip compression, if it has any."""
        if not self.content.startswith(GZIP):
            return self
        packed, plain = gzip.GzipFile(fileobj=io.BytesIO(self.content)), io.BytesIO()
        try:
            while piece := packed.read(2**22):
                plain.write(piece)
                self.check_unpacked_size(plain.tell())
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} is a damaged gzip file: {error}. Fetch or pack it again.") from None
        return self._replace(content=plain.getvalue())

    def check_unpacked_size(self, size: int) -> None:
        """Refuse a compressed file that would pass the limit on a file's size."""
        if size > LARGEST_FILE:
            raise InputError(f"{self.name} unpacks to more than the limit of {LARGEST_FILE / 1e9:g} GB. Use a part.")

    def text(self) -> str:
        """Return the text alone, for a file that has no `encoding` key and no place in the report."""
        return self.decode(None).text

    def decode(self, encoding: str | None) -> Decoded:
        """Return the text, read by `encoding`, by the byte order mark, as UTF-8, or else as Windows-1252."""
        refuse_unless_text(self.name, self.content)
        decoded = Decoded(self.content, False, 0) if self.content.isascii() and not encoding else self._recode(encoding)
        if b"\0" in (content := decoded.content):
            half_empty = content.count(b"\0", 0, 1000) > len(content[:1000]) / 4
            advice = "If it is UTF-16, set dataset.encoding=utf-16-le" if half_empty else "Save it as CSV or as text"
            raise InputError(f"{self.name} is not plain text. {advice}.")
        if decoded.assumed_western and decoded.replacements:
            raise InputError(f"{self.name} is neither UTF-8 nor {WESTERN}. Set dataset.encoding, such as cp1251.")
        if decoded.is_blank():
            raise InputError(f"{self.name} is empty.")
        return decoded

    def _recode(self, encoding: str | None) -> Decoded:
        marked = next((name for mark, name in BYTE_ORDER_MARKS.items() if self.content.startswith(mark)), None)
        stated, western = encoding or marked, False
        try:
            text = self.content.decode(stated or "UTF-8")
        except UnicodeDecodeError as error:
            if stated or self._is_mostly_utf8():
                line = self.content.count(b"\n", 0, error.start) + 1
                raise InputError(
                    f"{self.name}, line {line}, has a byte that is not {stated or 'UTF-8'}. "
                    "Correct that line, or set dataset.encoding to the file's own encoding."
                ) from None
            text, western = self.content.decode(WESTERN, "replace"), True
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{self.name} cannot be read with dataset.encoding={encoding}: {error}.") from None
        text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")  # files joined end to end each bring their mark
        return Decoded(text.encode(errors="replace"), western, text.count(REPLACEMENT))

    def _is_mostly_utf8(self) -> bool:
        """Return whether most bytes beyond ASCII are valid UTF-8, which other encodings seldom form by chance."""
        valid = self.content.decode("utf-8", "ignore")
        beyond_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
        return beyond_ascii >= len(self.content) - len(valid.encode())
