"""Paths as users type them."""

import os
from pathlib import Path


def expand_user(path: str | Path) -> Path:
    """Return the path with ~ as a home folder. Where there is no such user, ~ is a part of the name."""
    place = Path(os.path.expanduser(path))  # noqa: PTH111
    return place.absolute() if str(place).startswith("~") else place
