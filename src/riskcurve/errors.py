"""The one error that users are meant to see, and the wording that its messages share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """This error is raised for a bad config or bad data. The message names the cause and the way out."""


def list_names(names: Iterable[object], most: int = 20) -> str:
    """Return the first `most` names for a message, with commas between them and dots for any more."""
    shown = [str(name)[:60] for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def format_swept(swept: Mapping[str, object]) -> str:
    """Return the swept settings as they would be typed, such as `prior.a=1 prior.b=2`."""
    return " ".join(f"{key}={value}" for key, value in swept.items())


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return the nearest of the `known` names, then all of them."""
    names = list(known)
    nearest = get_close_matches(typed, names, n=3)
    guess = f"Did you mean {' or '.join(nearest)}? " if nearest else ""
    return f"{guess}Choose from: {list_names(names, 30)}." if names else "There are none to choose from."
