"""An axis: linear or logarithmic by its values, with round ticks in plain text."""

import re
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from riskcurve.types import Array


def set_scale(axes: Axes, axis: Axis, values: Array, may_log: bool, limits: tuple[float, float] | None) -> None:
    """Make the axis logarithmic if it may be and its values span a wide range, and give it round ticks."""
    name, distinct = "x" if axis is axes.xaxis else "y", np.unique(values)
    positive = distinct[distinct > 1e-25]  # below that lies only the rounding of a zero
    low, high = (positive[0], positive[-1]) if len(positive) else (1, 1)
    from_zero = name == "x" and bool(len(distinct)) and distinct[0] == 0
    even = name == "x" and len(distinct) > 2 and np.allclose(np.diff(distinct, 2) / np.ptp(distinct), 0)
    wide = high > (50 if from_zero else 15) * low and len(positive) + from_zero == len(distinct)
    if may_log and wide and not even:
        scale = {"value": "symlog", "linthresh": low, "linscale": 0.4} if from_zero else {"value": "log"}
        getattr(axes, f"set_{name}scale")(**scale)
        room = (high / low) ** 0.05
        limits = (-0.2 * low if from_zero else low / room, high * room)
        axis.set_major_locator(FixedLocator([0] * bool(from_zero) + _round_logs(low / room, high * room)))
    else:
        whole = name == "x" and bool(np.all(values == values.round()))
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(tick_label))
    if limits:
        axes.set(**{f"{name}lim": limits})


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
