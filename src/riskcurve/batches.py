"""Training sets as the rows that they hold."""

from typing import NamedTuple

from riskcurve.data import Data
from riskcurve.types import Array


class Batch(NamedTuple):
    """Some training sets, each of which is a choice among the rows of one table."""

    table: Data
    rows: Array  # (training sets, n)
    counts: Array | None = None  # how often each of those rows is taken, where that is not once
