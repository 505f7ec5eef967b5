"""The stored fit of a file's groups, and its numbers in a reader's units."""

from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.report.illustrated import cells_with
from riskcurve.report.settings import FIT_GROUPS, keys_in, prefixed
from riskcurve.types import Array
from riskcurve.wording import NONE, to_precision_of

QUANTITIES = {"p": "chance"}


@dataclass(frozen=True, eq=False)
class GroupFit:
    """A group fit holds one cell's groups, and shows their numbers in a reader's units.

    Chances are shown in percent and their differences in points; all else is shown as it is.
    """

    cell: StoredCell
    name: str  # the swept keys that tell it from the other fits

    @cached_property
    def about(self) -> Row:
        """This row of the table `grouping` says what holds for all the groups."""
        return self.cell.rows("grouping")[0]

    @cached_property
    def groups(self) -> list[str]:
        """The groups are listed by name, with the reference first."""
        return self.cell.column("groups", "group")

    @property
    def few(self) -> bool:
        """The groups are few if they could be the arms of a test."""
        return bool(self.about.number("few"))

    @property
    def comparable(self) -> bool:
        """The groups are comparable if each has a posterior."""
        return not np.isnan(self.column("p_best", "comparisons")).any()

    @property
    def shrunk(self) -> bool:
        """The estimates are shrunk if the prior was learnt from the groups."""
        return bool(self.about.number("shrunk"))

    @property
    def quantity(self) -> str:
        """The quantity names what each group has of its own: a chance, a rate or a mean."""
        return QUANTITIES.get(self.about.text("parameter"), self.about.text("parameter"))

    @property
    def scale(self) -> int:
        """A stored value is multiplied by this scale when it is shown."""
        return 100 if self.quantity == "chance" else 1

    @property
    def percent_sign(self) -> str:
        """The percent sign follows a chance, and is empty for other quantities."""
        return "%" if self.scale == 100 else ""

    @property
    def difference_unit(self) -> str:
        """This unit follows a difference of chances, and is empty for other quantities."""
        return " points" if self.scale == 100 else ""

    @property
    def axis(self) -> str:
        """This text labels an axis of the groups' values."""
        return f"{self.quantity} (%)" if self.scale == 100 else self.quantity

    def titled(self, text: str) -> str:
        """Return the text behind the fit's name, if it has one."""
        return prefixed(self.name, text)

    def column(self, name: str, table: str = "groups") -> Array:
        """Return one number for each group."""
        return np.array(self.cell.column(table, name), float)

    def best_first(self) -> list[int]:
        """Return the places of the groups in the order of their posterior means."""
        sign = 1 if self.about.number("lower_is_better") else -1
        return np.argsort(sign * self.column("shrunken"), kind="stable").tolist()

    def format_bare(self, width: float, *values: float) -> list[str]:
        """Return values without their unit, to the precision that an interval of this width warrants."""
        texts = to_precision_of(self.scale * width / 3, *(self.scale * value for value in values))
        return [text.replace("-", "−") for text in texts]

    def format_with_unit(self, width: float, *values: float) -> list[str]:
        """Return values as `format_bare` does, with their unit."""
        return [text if text == NONE else text + self.percent_sign for text in self.format_bare(width, *values)]


def group_fits(stored: Stored) -> list[GroupFit]:
    """Return each fit of a file's groups once."""
    fits = group_by(cells_with(stored, "groups"), lambda cell: format_swept(keys_in(cell.swept, *FIT_GROUPS)))
    return [GroupFit(cells[0], name) for name, cells in fits.items()]
