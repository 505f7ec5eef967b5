"""Numbers and names as a reader wants them."""

from collections.abc import Iterable, Sequence
from math import floor, isfinite, isinf, isnan, log10
from typing import TypeVar

Item = TypeVar("Item")
NAMES = {
    "mle": "MLE",
    "map": "MAP",
    "bayes": "Bayes",
    "laplace": "Laplace",
    "no_inputs": "Ignoring the inputs",
    "given": "Your model",
}
NONE = "–"
CLASS_SHARE = "share"  # names a classifier's chance of each class, whatever the inputs


def display_name(estimator: str) -> str:
    """Return an estimator's name as a sentence shows it."""
    return NAMES.get(estimator, estimator)


def number(value: float, digits: int = 4) -> str:
    """Return the value to so many significant digits, or a dash where there is none."""
    if not isfinite(value):
        return NONE if isnan(value) else "∞" if value > 0 else "-∞"
    if 10**digits - 0.5 <= abs(value) < 1e13:  # also what rounds up to there, which would print as 1e+04
        return f"{value:,.0f}"
    return f"{value + 0:.{digits}g}"


def with_error(value: float, error: float) -> str:
    """Return the value ± its error, both rounded to the place of the error's second digit."""
    if not isfinite(value) or not error > 1e-12 * abs(value) or isinf(error):
        return number(value, 2 if isnan(error) else 4)
    return "{} ± {}".format(*to_precision_of(error, value, error))


def to_precision_of(error: float, *values: float) -> list[str]:
    """Return the values rounded to the place of the error's second digit."""
    if not 0 < error < 1e300:
        return [number(value, 6) for value in values]
    place = floor(log10(error)) - 1
    size = floor(log10(max([error, *(abs(value) for value in values if isfinite(value))])))
    power = size if size < -4 or size > 8 else 0
    decimals, unit = min(max(power - place, 0), 15), f"e{power}" if power else ""
    return [f"{v / 10.0**power:z,.{decimals}f}{unit}" if isfinite(v) else number(v) for v in values]


def percent(share: float) -> str:
    """Return a share as a percentage, which is never rounded up to 100%."""
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{100 * share:,.0f}%" if share >= 0.095 else f"{100 * share:.2g}%" if share >= 1e-6 else "under 0.0001%"


def join_names(names: Iterable[str], most: int = 5) -> str:
    """Return the names as a list in a sentence."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def at_sizes(some: Sequence[int], every: Sequence[int]) -> str:
    """Return a phrase such as "at n = 5 to 50 and 200". Neighbours among `every` size are given as a range."""
    if len(some) == len(every) > 2:
        return "at every size"
    places = {n: place for place, n in enumerate(every)}
    runs: list[list[int]] = []
    for n in some:
        if not runs or places[n] != places[runs[-1][-1]] + 1:
            runs.append([])
        runs[-1].append(n)
    spans = [[f"{run[0]:,} to {run[-1]:,}"] if len(run) > 2 else [f"{n:,}" for n in run] for run in runs]
    return "at n = " + join_names((span for run in spans for span in run), 6)


def name_setting(key: str, value: object) -> str:
    """Return a swept setting for a label: an option by its name alone, and a key without its group."""
    return str(value) if key in ("prior", "likelihood", "method") else f"{key.split('.')[-1]} {value}"


def upper_first(text: str) -> str:
    """Return the text as the start of a sentence."""
    return text[:1].upper() + text[1:]


def focus_sizes(sizes: Sequence[int], most: int) -> list[int]:
    """Return a few sizes to show a sweep at, away from the ends where there are many."""
    inner = sizes[len(sizes) // 4 : len(sizes) - len(sizes) // 5] if len(sizes) > 5 else sizes
    return pick_evenly(inner, most) if most > 1 else [sizes[(len(sizes) - 1) // 2]]


def pick_evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Return at most so many of the items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(i * (len(items) - 1) / (most - 1))] for i in range(most)]
