"""The rows of the plan, each with the setting that it is for."""

from dataclasses import dataclass
from math import inf, isnan, nan

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Row, Stored, StoredCell
from riskcurve.ranking.swept_keys import is_choice
from riskcurve.report.settings import keys_in, keys_outside


@dataclass(frozen=True, eq=False)
class Need:
    """A need is the size that one estimator takes to meet the target in one cell."""

    cell: StoredCell
    row: Row

    @cached_property
    def curve(self) -> Curve:
        """The curve holds the estimator's results at all the sizes of this cell."""
        name = self.row.text("estimator")
        places = {int(row.number("n")): row.place for row in self._own("results")}
        return Curve(self.cell, name, self.cell.choices(name, filter(is_choice, self.cell.swept)), places)

    @property
    def label(self) -> str:
        """The label names the estimator, with the swept choices that matter to it."""
        return self.curve.label

    @property
    def size(self) -> float:
        """The size is the n that meets the target, and is infinite where none does."""
        return inf if isnan(n := self.row.number("n")) else n

    @property
    def reason(self) -> str:
        """The reason says why there is no size, and is empty where there is one."""
        return self.row.text("reason")

    @cached_property
    def targets(self) -> list[Row]:
        """The targets have a row for each column of the results that must reach a value."""
        return self._own("targets")

    @property
    def about(self) -> Row:
        """This row says what holds for all the targets."""
        return self.targets[0]

    @property
    def goals(self) -> dict[str, float]:
        """The goals give the value that each column must reach."""
        return {row.text("column"): row.number("goal") for row in self.targets}

    @property
    def from_pilot(self) -> bool:
        """A search from a pilot takes the file's estimates for the truth, while the results average over many."""
        return self.about.number("from_pilot") == 1

    @property
    def points(self) -> dict[int, Row]:
        """The points hold, by size, the rows that the search evaluated and the results under the same truth."""
        tried = {int(row.number("n")): row for row in self._own("tried")}
        return tried if self.from_pilot and tried else tried | self.curve.points

    @cached_property
    def conditions(self) -> dict[str, object]:
        """The conditions are the swept values that are not the analyst's to choose."""
        return {key: value for key, value in self.cell.swept.items() if not is_choice(key)}

    @property
    def setting(self) -> str:
        """The setting gives the conditions as they would be typed."""
        return format_swept(self.conditions)

    @property
    def loss(self) -> str:
        """This text gives the swept keys of the loss as they would be typed."""
        return format_swept(keys_in(self.conditions, "loss"))

    @property
    def truth(self) -> str:
        """This text gives the conditions over which there is a worst case: all but the target and the loss."""
        return format_swept(keys_outside(self.conditions, "loss", "target"))

    @property
    def question(self) -> tuple[object, ...]:
        """Needs answer the same question if they have the same loss and the same goals."""
        return self.loss, *self.goals.items()

    def result(self, column: str) -> float:
        """Return a column of the results at the size needed."""
        return self.curve.at(int(self.size), column) if self.size < inf else nan

    def _own(self, table: str) -> list[Row]:
        return [row for row in self.cell.rows(table) if row.text("estimator") == self.row.text("estimator")]


def needs(stored: Stored) -> list[Need]:
    """Return the needs of a study. An estimator that uses no prior is there once for all the priors."""
    found: dict[tuple[str, str], Need] = {}
    for cell in stored.cells if "plan" in stored.tables else ():
        for row in cell.rows("plan"):
            need = Need(cell, row)
            found.setdefault((need.setting, need.label), need)
    return list(found.values())
