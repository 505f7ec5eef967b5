"""The last size at which an exact curve misses its target."""

from math import ceil, isfinite

import numpy as np

from riskcurve.targets.curve import SearchCurve
from riskcurve.types import Record

SCAN_WORK = 10**6  # for one look at a jagged curve, which is about a second
FEWEST_CHECKED = 4
FIRST_LOOK = 16  # sizes, which mostly find a miss where there is one, and so spare the scan


def last_miss(curve: SearchCurve, low: int, high: int) -> int | None:
    """Return a late size from `low` to `high` that misses the target, or None if none does. `high` meets it.

    A smooth curve is checked at a few sizes. A jagged one is checked at every size if that is affordable, and else at
    as many as are: half of them in a row from `low`, where a miss is likeliest, and half spread over the rest.
    """
    affordable = SCAN_WORK // (curve.exact_work(high) or SCAN_WORK) if is_jagged(curve) else 0
    most = max(int(affordable), FEWEST_CHECKED)
    for count in (1, min(FIRST_LOOK, most), most):
        sizes = _sizes_to_check(low, high, count)
        misses = [row["n"] for row in curve.at(sizes) if curve.missed(row)]
        if misses:
            return _find_crossing(curve, misses[-1], min(n for n in [*sizes, high] if n > misses[-1]))
    return None


def is_jagged(curve: SearchCurve) -> bool:
    """Return whether the curve may have teeth, as it does on counts where a loss or an estimator has steps."""
    smooth_columns = {"width", "risk"} if curve.cell.loss.growth in ("quadratic", "logarithmic") else {"width"}
    return curve.estimator.runs_users_code or not curve.wanted.keys() <= smooth_columns


def _sizes_to_check(low: int, high: int, count: int) -> list[int]:
    """Return at most `count` sizes from `low` up to `high`, which is left out."""
    if high - low <= count:
        return list(range(low, high))
    run = ceil(count / 2)
    beyond = run + (high - low - run) * (np.arange(1, count - run + 1) / (count - run + 1)) ** 2
    return sorted({*range(low, low + run), *(low + beyond.astype(int)).tolist()})


def _find_crossing(curve: SearchCurve, miss: int, met: int) -> int:
    """Return a size between the two that misses the target, while the next meets it.

    The guesses are secants on logarithmic axes, where these curves are nearly straight. Every fourth is a bisection.
    """
    latest, step = curve.at([miss, met]), 0
    while met - miss > 1:
        step += 1
        guess = _secant(curve, *latest)
        if step % 4 == 0 or not miss <= guess <= met:
            guess = (miss + met) / 2
        (row,) = curve.at([min(max(ceil(guess), miss + 1), met - 1)])
        miss, met = (row["n"], met) if curve.missed(row) else (miss, row["n"])
        latest = [latest[1], row]
    return miss


@np.errstate(all="ignore")
def _secant(curve: SearchCurve, one: Record, other: Record) -> float:
    """Return the size at which the last column to meet the target does so, on the line through two rows."""
    guesses = []
    for column, wanted in curve.wanted.items():
        first, second, goal = np.log(np.array([one[column], other[column], wanted]) - curve.asymptote(one, column))
        guesses.append(one["n"] * (other["n"] / one["n"]) ** ((goal - first) / (second - first)))
    return max((guess for guess in guesses if isfinite(guess) and guess < 2 * other["n"]), default=np.nan)
