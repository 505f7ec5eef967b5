"""Where a simulated curve meets its target, from a smooth curve through replications spent near that size."""

from collections.abc import Sequence
from math import ceil, inf, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from riskcurve.likelihoods.base import Outcome
from riskcurve.targets.curve import SearchCurve
from riskcurve.targets.target import RISING, SHARES, SizeEstimate, shortfall
from riskcurve.types import Array, Real, Record

Z = 1.96
CLEAR = 3.0  # standard errors, by which one row alone settles its side of the target
WINDOW = 2.0  # the fit reaches from the answer over this to the answer times this
# Each round's sizes, as powers of the window about the answer so far, and each size's share of the replications.
ROUNDS = (((-1, -0.5, 0, 0.5, 1), 1 / 8), ((-0.6, -0.3, 0.3, 0.6), 1 / 4), ((-0.15, 0, 0.15), 1 / 2))
PRECISE = 1.02  # a range whose ends are within this factor needs no further round
MOST_MOVES = 3  # of the window, before the answer is inside it
MISFIT_LEVEL = 0.01
COUNTS = (Outcome.BINARY, Outcome.SUCCESSES, Outcome.COUNT)
TOOTH = 0.1  # its standard deviation on the arcsine scale, times that of the count
GRID = 2000
MOST_CONFIRMATIONS = 10


class Band(NamedTuple):
    """A band gives a column's fitted shortfall at some sizes, its 95% margin and the height of its teeth."""

    shortfall: Array
    error: Array
    teeth: float


def simulated_size(curve: SearchCurve, guess: int) -> SizeEstimate | None:
    """Return the size needed, or None if a closer look shows the target missed well past the guess."""
    for powers, share in ROUNDS:
        for _ in range(MOST_MOVES):
            sizes = [min(max(round(guess * WINDOW**power), 1), curve.largest) for power in powers]
            distinct = sorted(set(sizes))
            curve.draw(distinct, curve.replications(guess, share * len(sizes) / len(distinct)))
            low, high = max(int(guess / WINDOW), 1), min(ceil(guess * WINDOW), curve.largest)
            found = _fitted_size(curve, low, high)
            guess = min(found.n, curve.largest)
            if found.n <= high and (found.n > low or low == 1):
                break
        if found.n > high:
            return None
        if found.upper <= PRECISE * found.lower:
            break
    for step in range(MOST_MOVES):  # a flat curve is clear of its target only far from the answer
        wanted = [low // WINDOW**step] if found.lower < low else []
        wanted += [high * WINDOW ** (2 * step + 1)] if found.upper > high * WINDOW ** (2 * step + 1) else []
        for n in sorted({int(n) for n in wanted if 1 <= n <= curve.largest}):
            curve.draw([n], curve.replications(n))
        found = _fitted_size(curve, low, high)
    return found if found.n <= high else None


def confirm_size(curve: SearchCurve, size: SizeEstimate) -> tuple[SizeEstimate, int]:
    """Return the first size from this one on whose own row in the study shows the target met, and its replications.

    At the crossing itself a simulated row misses half of the time. The steps are small beside the range.
    """
    replications, n = max(curve.study.replications, curve.replications(size.n)), size.n
    reach = min(size.upper, WINDOW * n) - n
    for attempt in range(MOST_CONFIRMATIONS):
        if n == curve.largest or not curve.missed(curve.as_in_study(n, replications)):
            break
        n = min(n + max(int(reach * attempt**2 / 32), 1), curve.largest)
    return SizeEstimate(n, size.lower, max(size.upper, n)), replications


def _fitted_size(curve: SearchCurve, low: int, high: int) -> SizeEstimate:
    """Return the size past the last miss of the fit from `low` to `high`, and the same for each edge of its band."""
    unusable = [row["n"] for row in curve.rows if row["n"] <= high and not curve.is_usable(row)]
    least = max(unusable, default=0) + 1
    rows = [row for row in curve.rows if max(low, least) <= row["n"] <= high]
    if not rows:
        return SizeEstimate(high + 1, least, inf)
    sizes = np.unique(np.geomspace(max(low, least), high, GRID).round().astype(int))
    bands = [_fit_band(curve, rows, column, sizes) for column in curve.wanted]

    def past_last(misses: Sequence[Array]) -> int:
        return int(sizes[np.any(misses, axis=0)].max(initial=sizes[0] - 1)) + 1

    n = past_last([band.shortfall + band.teeth > 0 for band in bands])
    lower = past_last([band.shortfall - band.error > 0 for band in bands])
    upper = past_last([band.shortfall + band.error + Z * band.teeth > 0 for band in bands])
    # Outside the window only single rows speak.
    if lower == sizes[0]:
        misses = [row["n"] for row in curve.rows if row["n"] < lower and _is_clear(curve, row, met=False)]
        lower = max(misses, default=0) + 1
    return SizeEstimate(n, lower, upper if upper <= high else _first_clearly_met(curve, high))


def _first_clearly_met(curve: SearchCurve, beyond: int) -> float:
    return min((row["n"] for row in curve.rows if row["n"] > beyond and _is_clear(curve, row, met=True)), default=inf)


def _is_clear(curve: SearchCurve, row: Record, met: bool) -> bool:
    """Return whether the row is on that side of the target beyond doubt.

    A rare event that no draw showed leaves doubt.
    """
    errors = {
        f"{column}_se": sqrt(wanted * (1 - wanted) / row["replications"])
        for column, wanted in curve.wanted.items()
        if column in SHARES
    }
    row = row | errors | {"risk_se": row["whole_se"]}
    return not curve.missed(row, -CLEAR) if met else bool(curve.missed(row, CLEAR))


def _fit_band(curve: SearchCurve, rows: Sequence[Record], column: str, sizes: Array) -> Band:
    """Fit a parabola in log n to a column, with each row weighted by its replications.

    The rows' own errors give the band, but not the weights, as a row that is low by luck also looks precise.
    """
    base = curve.asymptote(rows[0], column)
    n, values, draws = (np.array([row[name] for row in rows], float) for name in ("n", column, "replications"))
    own, shared = np.array([_errors(curve, row, column) for row in rows]).T

    def straighten(values: Real) -> Array:
        return _straighten(column, values, base, curve.wanted[column])

    def spread(errors: Array) -> Array:
        return (straighten(values + errors) - straighten(values - errors)) / 2

    terms, heights = min(len(set(n)), 3), straighten(values)
    design, at_sizes = (np.vander(np.log(each / n.mean()), terms) for each in (n, sizes))
    solve = np.linalg.pinv(design * np.sqrt(draws)[:, None]) * np.sqrt(draws)
    residuals, spare = heights - design @ solve @ heights, len(rows) - terms
    scatter = draws @ residuals**2 / max(spare, 1)  # of one draw, if the parabola is right
    variances = np.where(np.isnan(own), scatter / draws, spread(own) ** 2)
    expected, teeth = np.mean(variances * draws), _least_teeth(curve, column, n.mean())
    if spare and scatter * spare > expected * chdtri(spare, MISFIT_LEVEL):
        teeth = max(teeth, sqrt((scatter - expected) / draws.mean()))
    weights = at_sizes @ solve
    error = Z * np.sqrt(weights**2 @ (variances + teeth**2) + (weights @ spread(shared)) ** 2)
    goal = float(straighten(curve.wanted[column]))
    return Band(np.asarray(shortfall(column, weights @ heights, goal)), error, teeth)


def _errors(curve: SearchCurve, row: Record, column: str) -> tuple[float, float]:
    """Return the error that is a row's own, and that which all the rows share through their test rows and pool."""
    own = row[f"{column}_se"]
    if column != "risk":
        return own, 0.0
    shared = float(np.nan_to_num(np.hypot(row.get("test_se", 0), row.get("pool_se", 0))))
    return (own if curve.cell.source.truth.observed else np.sqrt(np.maximum(own**2 - shared**2, 0))), shared


def _least_teeth(curve: SearchCurve, column: str, n: float) -> float:
    """Return the spread of the teeth that counts give to a coverage or a power, which noise may hide from the fit.

    A tooth is the chance of the one count that passes the end of the interval, so it shrinks as the counts spread out.
    """
    model = curve.cell.source.likelihood
    if column not in RISING or model.outcome not in COUNTS or model.schema.inputs is not None:
        return 0.0
    return TOOTH / sqrt(max(n * float(np.mean(curve.cell.source.truth.outcome.variance)), 1))


def _straighten(column: str, values: Real, base: float, wanted: float) -> Array:
    """Return the values on a scale where their curve bends little, and their noise is about even."""
    if column in SHARES:
        return np.arcsin(np.sqrt(np.clip(values, 0, 1)))
    # It is the logarithm near the target, but lets noise carry a value below the floor.
    return np.arcsinh(2 * (values - base) / (wanted - base)) if wanted > base else np.asarray(values)
