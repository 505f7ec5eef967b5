"""The stored fit of a file's groups, and its numbers in a reader's units."""

from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.stored import Row, Stored, StoredCell, grouped
from riskcurve.report.illustrated import cells_with
from riskcurve.types import Array
from riskcurve.wording import NONE, to_precision_of

QUANTITIES = {"p": "chance"}


@dataclass(frozen=True, eq=False)
class GroupFit:
    """One cell's groups. Chances are shown in percent and their differences in points; all else as it is."""

    cell: StoredCell
    name: str  # the swept keys that tell it from the other fits

    @cached_property
    def about(self) -> Row:
        """What holds for all the groups."""
        return self.cell.rows("grouping")[0]

    @cached_property
    def groups(self) -> list[str]:
        """Their names, with the reference first."""
        return self.cell.column("groups", "group")

    @property
    def few(self) -> bool:
        """Whether they are few enough to be the arms of a test."""
        return bool(self.about.number("few"))

    @property
    def comparable(self) -> bool:
        """Whether every group has a posterior."""
        return not np.isnan(self.column("p_best", "comparisons")).any()

    @property
    def shrunk(self) -> bool:
        """Whether the prior was learnt from the groups."""
        return bool(self.about.number("shrunk"))

    @property
    def quantity(self) -> str:
        """What each group has of its own."""
        return QUANTITIES.get(self.about.text("parameter"), self.about.text("parameter"))

    @property
    def scale(self) -> int:
        """What a stored value is multiplied by when it is shown."""
        return 100 if self.quantity == "chance" else 1

    @property
    def percent_sign(self) -> str:
        """What follows a value."""
        return "%" if self.scale == 100 else ""

    @property
    def points(self) -> str:
        """What follows a difference."""
        return " points" if self.scale == 100 else ""

    @property
    def axis(self) -> str:
        """The label of an axis of values."""
        return f"{self.quantity} (%)" if self.scale == 100 else self.quantity

    def titled(self, text: str) -> str:
        """Return the text behind the fit's name, if it has one."""
        return f"{self.name}: {text}" if self.name else text

    def column(self, name: str, table: str = "groups") -> Array:
        """Return one number for each group."""
        return np.array(self.cell.column(table, name), float)

    def best_first(self) -> list[int]:
        """Return the places of the groups in the order of their posterior means."""
        sign = 1 if self.about.number("lower_is_better") else -1
        return np.argsort(sign * self.column("shrunken"), kind="stable").tolist()

    def shown(self, width: float, *values: float) -> list[str]:
        """Return values without their unit, to the precision that an interval of this width warrants."""
        texts = to_precision_of(self.scale * width / 3, *(self.scale * value for value in values))
        return [text.replace("-", "−") for text in texts]

    def values(self, width: float, *values: float) -> list[str]:
        """Return values as `shown` does, with their unit."""
        return [text if text == NONE else text + self.percent_sign for text in self.shown(width, *values)]


def group_fits(stored: Stored) -> list[GroupFit]:
    """Return each fit of a file's groups once. Neither the loss nor the way to a risk changes a fit."""

    def keys(cell: StoredCell) -> str:
        fitted = ("dataset", "likelihood", "prior")
        return format_swept({key: value for key, value in cell.swept.items() if key.split(".")[0] in fitted})

    return [GroupFit(cells[0], name) for name, cells in grouped(cells_with(stored, "groups"), keys).items()]
