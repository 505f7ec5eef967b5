"""The rows of the plan, each with the setting that it is for."""

from dataclasses import dataclass
from math import inf, isnan, nan

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import Curve, is_choice
from riskcurve.ranking.stored import Row, Stored, StoredCell


@dataclass(frozen=True, eq=False)
class Need:
    """The size that one estimator needs in one cell."""

    cell: StoredCell
    row: Row

    @cached_property
    def curve(self) -> Curve:
        """The estimator's results at all the sizes of this cell."""
        name = self.row.text("estimator")
        points = {int(row.number("n")): row for row in self._own("results")}
        return Curve(self.cell, name, self.cell.choices(name, filter(is_choice, self.cell.swept)), points)

    @property
    def label(self) -> str:
        """The estimator's name, with the swept choices that matter to it."""
        return self.curve.label

    @property
    def size(self) -> float:
        """The size needed, which is infinite where there is none."""
        return inf if isnan(n := self.row.number("n")) else n

    @property
    def reason(self) -> str:
        """Why there is no size."""
        return self.row.text("reason")

    @cached_property
    def targets(self) -> list[Row]:
        """A row for each column that has a target."""
        return self._own("targets")

    @property
    def about(self) -> Row:
        """What is the same for all the columns."""
        return self.targets[0]

    @property
    def goals(self) -> dict[str, float]:
        """The value that each column must reach."""
        return {row.text("column"): row.number("goal") for row in self.targets}

    @property
    def from_pilot(self) -> bool:
        """Whether the search took a file's estimates for the truth, while the results average over many truths."""
        return self.about.number("from_pilot") == 1

    @property
    def points(self) -> dict[int, Row]:
        """By size, the rows that the search evaluated, and those of the results that are of the same truth."""
        tried = {int(row.number("n")): row for row in self._own("tried")}
        return tried if self.from_pilot and tried else tried | self.curve.points

    @cached_property
    def conditions(self) -> dict[str, object]:
        """The swept values that are not the analyst's to choose."""
        return {key: value for key, value in self.cell.swept.items() if not is_choice(key)}

    @property
    def setting(self) -> str:
        """The conditions in words."""
        return format_swept(self.conditions)

    @property
    def loss(self) -> str:
        """The swept keys of the loss, in words."""
        return format_swept({key: value for key, value in self.conditions.items() if _group(key) == "loss"})

    @property
    def world(self) -> str:
        """The conditions over which there is a worst case: all but the target and the loss."""
        return format_swept({k: value for k, value in self.conditions.items() if _group(k) not in ("loss", "target")})

    @property
    def question(self) -> tuple[object, ...]:
        """What is the same for needs that answer one question."""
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


def _group(key: str) -> str:
    return key.split(".")[0]
