"""Why no size meets a target."""

import numpy as np

from riskcurve.losses.base import Oracle
from riskcurve.losses.selection import Selection
from riskcurve.risk.cell import Cell
from riskcurve.risk.floor import floor_of
from riskcurve.targets.curve import MOST_UNDEFINED, SearchCurve, pool_limit
from riskcurve.targets.target import SizeEstimate, shortfall
from riskcurve.types import Record

BEYOND_THE_FILE = "the target is beyond the file's rows"
NO_DIFFERENCE = "there is no difference between the groups"
CLEAR = 4.0  # standard errors
LEVELLED_OFF = 0.9  # a curve has levelled off if it keeps this share of its shortfall while n grows tenfold or more


def groups_are_alike(cell: Cell) -> bool:
    """Return whether the loss is for a pick among groups of which none is worse than another."""
    return isinstance(cell.loss, Selection) and not cell.loss.costs(cell.source.truth).any()


def below_the_floor(curve: SearchCurve, row: Record) -> str:
    """Return the reason if the risk asked for is one that not even the truth itself would give, and else nothing."""
    floor, wanted = row["floor"], curve.wanted.get("risk", np.inf)
    # Where each training set has its own truth, the floor is simulated too.
    doubt = 0 if floor == floor_of(curve.cell) else CLEAR * row["risk_se"]
    if not wanted <= floor - doubt:
        return ""
    return (
        f"the target is at or {_describe_floor(floor)}"
        if wanted == floor
        else f"the target is {_describe_floor(floor)}"
    )


def too_close_to_tell(curve: SearchCurve, size: SizeEstimate) -> str:
    """Return the reason if a coverage at the intervals' own level, or above, seems met only within the noise."""
    level = curve.cell.loss.nominal_coverage
    if level is None or curve.wanted.get("coverage", 0) < level or size.upper < np.inf:
        return ""
    return f"no simulation can show that coverage for intervals that aim at {100 * level:g}%; ask for a little less"


def above_the_level(curve: SearchCurve, row: Record) -> str:
    """Return the reason if the row misses a coverage that the intervals do not even aim to pass, and else nothing."""
    level = curve.cell.loss.nominal_coverage
    if level is not None and "coverage" in curve.missed(row, CLEAR) and curve.wanted["coverage"] >= level:
        return f"its coverage keeps falling short, as the intervals aim at only {100 * level:g}%"
    return ""


def never_met(curve: SearchCurve, row: Record) -> str:
    """Return why the target is still missed in this row, which is at the largest size within reach."""
    if pool_limit(curve.cell.source):
        return BEYOND_THE_FILE
    where, missed = f"at n = {row['n']:,}", curve.missed(row, CLEAR) or curve.missed(row)
    if not missed:
        return f"the target is not met for certain by n = {row['n']:,}"
    column, name = missed[0], missed[0].replace("_", " ")
    if row["p_undefined"] > MOST_UNDEFINED:
        return f"it often gives no estimate, even {where}"
    if not np.isfinite(row[column]):
        return f"its {name} is infinite, even {where}"
    if reason := _even_the_truth_misses(curve, column):
        return reason
    still = f"its {name} is still {row[column]:.3g} {where}"
    if not _has_levelled_off(curve, row, column):
        return f"{still}, where the search ends"
    if column == "coverage":
        return f"its intervals cover too seldom: {still}"
    if column == "risk" or abs(row.get("bias", 0)) > CLEAR * row.get("bias_se", 0):
        return f"its bias never lets the target be met: {still}"
    return f"more data hardly help: {still}"


def _describe_floor(value: float) -> str:
    return f"below the floor of {value:.4g}, which even knowing the truth would leave"


@np.errstate(all="ignore")
def _even_the_truth_misses(curve: SearchCurve, column: str) -> str:
    truth = curve.cell.source.truth
    if column in ("risk", "coverage") or truth.observed:
        return ""
    best = float(np.sum(truth.weights * curve.cell.loss.score(Oracle(truth), truth)[column]))
    if not shortfall(column, best, curve.wanted[column]) > 0:
        return ""
    return (
        "the truth does not differ from the null value"
        if column == "power"
        else f"the target is {_describe_floor(best)}"
    )


def _has_levelled_off(curve: SearchCurve, row: Record, column: str) -> bool:
    """Return whether the column is hardly nearer to the target than with a tenth of the data."""
    earlier = max((each for each in curve.rows if 10 * each["n"] <= row["n"]), key=lambda each: each["n"])
    now, before = (shortfall(column, each[column], curve.wanted[column]) for each in (row, earlier))
    return bool(now > LEVELLED_OFF * before - 2 * np.nan_to_num(earlier[f"{column}_se"]))
