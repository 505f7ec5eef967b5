"""An axis: linear or logarithmic by its values, with round ticks in plain text."""

import re
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, Locator, MaxNLocator, NullLocator

from riskcurve.types import Array

WIDE, WIDE_BESIDE_ZERO = 15, 50  # the ratio of the largest value to the smallest
ROUNDED_ZERO = 1e-25  # below that lies only the rounding of a zero


def set_x_scale(axes: Axes, values: Array, may_log: bool) -> None:
    """Give the x axis round ticks, on a logarithmic scale if it may have one and its values call for it.

    They do if they span a wide range in uneven steps. A 0, such as n = 0, then gets a short linear part.
    """
    distinct = np.unique(values)
    from_zero = bool(len(distinct)) and distinct[0] == 0
    rest = distinct[1:] if from_zero else distinct
    even = len(distinct) > 2 and np.allclose(np.diff(distinct, 2) / np.ptp(distinct), 0)
    if not may_log or even or not _is_wide(rest, WIDE_BESIDE_ZERO if from_zero else WIDE):
        _set_ticks(axes.xaxis, _round_steps(whole=bool(np.all(values == values.round()))))
        return
    low, high = _with_margins(rest)
    ticks = _round_logs(low, high)
    if from_zero:
        axes.set_xscale("symlog", linthresh=rest[0], linscale=0.4)
        low, ticks = -0.2 * rest[0], [0, *ticks]
    else:
        axes.set_xscale("log")
    _set_ticks(axes.xaxis, FixedLocator(ticks))
    axes.set_xlim(low, high)


def set_y_scale(axes: Axes, values: Array, may_log: bool, limits: tuple[float, float] | None = None) -> None:
    """Give the y axis round ticks, on a logarithmic scale if it may have one and its values span a wide range."""
    distinct = np.unique(values)
    if may_log and _is_wide(distinct, WIDE):
        limits = _with_margins(distinct)
        axes.set_yscale("log")
        _set_ticks(axes.yaxis, FixedLocator(_round_logs(*limits)))
    else:
        _set_ticks(axes.yaxis, _round_steps(whole=False))
    if limits:
        axes.set_ylim(limits)


def _is_wide(rising: Array, ratio: float) -> bool:
    return bool(len(rising) and rising[0] > ROUNDED_ZERO and rising[-1] > ratio * rising[0])


def _with_margins(rising: Array) -> tuple[float, float]:
    margin = (rising[-1] / rising[0]) ** 0.05
    return rising[0] / margin, rising[-1] * margin


def _set_ticks(axis: Axis, locator: Locator) -> None:
    axis.set_major_locator(locator)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(tick_label))


def _round_steps(whole: bool) -> Locator:
    return MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole)


def _round_logs(low: float, high: float) -> list[float]:
    powers = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(min(high, 1e307)))) + 1)
    steps = (1, 2, 5) if high < 200 * low else (1,)
    ticks = [step * 10.0**power for power in powers for step in steps if low <= step * 10.0**power <= high]
    return ticks[:: ceil(len(ticks) / 7) or 1]


def tick_label(value: float, _: object = None) -> str:
    """Return a tick's value as plain text."""
    if value and not 1e-4 <= abs(value) < 1e6:
        return re.sub(r"\.?0*e\+?(-?)0*", r"e\1", f"{value:.7e}") if abs(value) > 1e-300 else "0"
    return f"{value + 0:,.8g}"
