"""What a user asks of an estimator, and the answer."""

from dataclasses import asdict, dataclass, field
from math import nan
from typing import NamedTuple

from riskcurve.types import Positive, Real, Share, Table

RISING = ("power", "coverage")  # these must come up to their value, and the other columns down
SHARES = ("error_rate", "reject_rate", "power", "coverage")  # these lie from 0 to 1


@dataclass(frozen=True)
class Target:
    """A target sets values that columns of the results must reach, all at once. A target without any is false."""

    risk: float | None = None
    width: Positive | None = None
    error_rate: Share | None = None
    reject_rate: Share | None = None
    power: Share | None = None
    coverage: Share | None = None

    @property
    def values(self) -> dict[str, float]:
        """Return the value of each column that has one."""
        return {column: value for column, value in asdict(self).items() if value is not None}

    def __bool__(self) -> bool:
        return bool(self.values)


def shortfall(column: str, value: Real, wanted: float) -> Real:
    """Return by how much a column's value misses the wanted one. It is negative where the value does better."""
    return wanted - value if column in RISING else value - wanted


class SizeEstimate(NamedTuple):
    """An estimated sample size comes with its 95% range."""

    n: int
    lower: float
    upper: float


@dataclass(frozen=True)
class SearchResult:
    """A search finds the size that one estimator needs, with its 95% range, or the reason why there is none."""

    n: int | None
    n_lower: float = nan
    n_upper: float = nan  # infinite where some plausible truth never meets the target
    more: int | None = None  # than a file has
    reason: str = ""
    replications: int = 0  # with which the row of the results at n shows the target met; 0 where that row is exact
    last_doubling: dict[str, tuple[float, float]] = field(default_factory=dict)  # by column: at half a pool, and at all
    tried: Table = field(default_factory=dict)  # n, and each of the target's columns with its `_se`
