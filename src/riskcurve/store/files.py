"""Single files: written whole or not at all, recognised by their digest, and kept if their owner edited them."""

import logging
from collections.abc import Iterable
from hashlib import file_digest, sha256
from itertools import count
from pathlib import Path

from riskcurve.errors import InputError

PARTIAL = ".riskcurve-partial"  # ends the name of whatever is only there while a run is unfinished


def write_whole(place: Path, chunks: Iterable[bytes]) -> str:
    """Write the file under another name and then move it into place. Return its digest."""
    partial, digest = place.with_name(f".{place.name}{PARTIAL}"), sha256()
    partial.unlink(missing_ok=True)
    try:
        with partial.open("wb") as file:
            for chunk in chunks:
                file.write(chunk)
                digest.update(chunk)
        partial.replace(place)
    finally:
        partial.unlink(missing_ok=True)
    return digest.hexdigest()


def make_subfolder(place: Path) -> Path:
    """Return a folder to write into, which may not lead elsewhere."""
    if place.is_symlink():
        raise InputError(f"{place} is a link to another folder. Remove it.")
    place.mkdir(exist_ok=True)
    return place


def digest_of(place: Path) -> str:
    """Return the file's SHA-256."""
    with place.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def keep_if_edited(place: Path, written: str) -> None:
    """Move a file aside, and say so, if it no longer has the digest with which it was written."""
    if not written or not place.is_file() or digest_of(place) == written:
        return
    names = (place.with_stem(f"{place.stem}.edited-{number}") for number in count(1))
    aside = place.rename(next(name for name in names if not name.exists()))
    logging.getLogger("riskcurve").warning("%s was edited, so your version is kept as %s.", place, aside.name)
