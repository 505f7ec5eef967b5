"""Curves that may be ranked against each other: the same truth, and the same loss."""

from collections import Counter
from dataclasses import dataclass, field
from math import isfinite
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.held_out import scored_in_sample
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.ranking.swept_keys import Swept, is_choice, sets_sizes

STANDINGS = ("best", "behind", "close", "unranked")  # from the strongest claim to the weakest


class Standing(NamedTuple):
    """A standing sorts the ranked curves at one size. Those that are close or behind have the lowest risk first."""

    best: list[Curve]
    close: list[Curve]
    behind: list[Curve]


@dataclass(frozen=True, eq=False)
class Comparison:
    """A comparison holds the cells that differ only in what the analyst may choose."""

    cells: list[StoredCell]
    _standings: dict[int, Standing] = field(default_factory=dict)

    @property
    def facts(self) -> Row:
        """Return the first cell's row of the table `cells`."""
        return self.cells[0].facts

    @cached_property
    def conditions(self) -> Swept:
        """Return the swept keys that are fixed here."""
        first = self.cells[0].swept
        return {key: value for key, value in first.items() if all(cell.swept[key] == value for cell in self.cells)}

    @property
    def name(self) -> str:
        """Return the conditions in words; without any, the likelihoods, which alone can then tell it from others."""
        models = dict.fromkeys(str(cell.swept["likelihood"]) for cell in self.cells if "likelihood" in cell.swept)
        return format_swept(self.conditions or ({"likelihood": ",".join(models)} if models else {}))

    @cached_property
    def curves(self) -> list[Curve]:
        """Return the curves. An estimator that ignores the prior, or the arguments, has one for all their values."""
        found: dict[tuple[str | float, ...], Curve] = {}
        swept = self.cells[0].swept
        varied = [key for key in swept if key not in self.conditions and not sets_sizes(key)]
        joins_cells = any(map(sets_sizes, swept))
        for cell in self.cells:
            for name, places in cell.places_by_estimator().items():
                choices = cell.choices(name, varied)
                if (key := (name, *choices.values())) not in found:
                    found[key] = Curve(cell, name, choices, places)
                elif joins_cells:
                    found[key].places.update(places)
        return [curve for same in group_by(found.values(), lambda curve: curve.estimator).values() for curve in same]

    @cached_property
    def sizes(self) -> list[int]:
        """Return the sizes that any curve has, in rising order."""
        return sorted({n for curve in self.curves for n in curve.places})

    @cached_property
    def no_verdict(self) -> str:
        """Return why the risks cannot rank the estimators, or no text if they can."""
        return next(filter(None, (cell.facts.text("no_verdict") for cell in self.cells)), "")

    @cached_property
    def on_other_rows(self) -> set[StoredCell]:
        """Return the cells that read other rows of the file than most did; all of them, if there is a tie."""
        (usual, most), *rest = Counter(cell.facts.text("rows_read") for cell in self.cells).most_common(2)
        tied = any(count == most for _, count in rest)
        return {cell for cell in self.cells if tied or cell.facts.text("rows_read") != usual}

    @cached_property
    def overfitted(self) -> set[StoredCell]:
        """Return the cells whose risk is finite only because they saw the whole file, unless that holds for all."""
        scored = scored_in_sample(self.cells)
        failing = {each.cell for each in scored if each.loss == np.inf}
        return failing if len(failing) < len(scored) else set()

    @cached_property
    def reference(self) -> Curve | None:
        """Return the baseline at its best; where that has no finite risk at any size, the first curve that has one."""
        baseline, middle = self.facts.text("baseline_name"), self.sizes[len(self.sizes) // 2]
        own = sorted(
            (curve for curve in self.curves if curve.estimator == baseline), key=lambda curve: curve.at(middle)
        )
        named = own + self.curves
        usable = (
            curve
            for curve in named
            if any(isfinite(curve.at(n)) and curve.standing(n) != "unranked" for n in self.sizes)
        )
        return next(usable, None) if len(self.curves) > 1 else None

    def ranked(self, n: int) -> list[Curve]:
        """Return the curves that have a standing at this size, with the lowest risk first."""
        best, close, behind = self.standing(n)
        return sorted([*best, *close, *behind], key=lambda curve: curve.at(n))

    def standing(self, n: int) -> Standing:
        """Return the curves by their stored standing at this size."""
        if n not in self._standings:
            found = group_by(self.curves, lambda curve: curve.standing(n))
            close, behind = (sorted(found.get(name, []), key=lambda curve: curve.at(n)) for name in ("close", "behind"))
            self._standings[n] = Standing(found.get("best", []), close, behind)
        return self._standings[n]

    @cached_property
    def standings(self) -> dict[int, Standing]:
        """Return the standing at each size."""
        return {n: self.standing(n) for n in self.sizes}

    def shown(self, most: int) -> list[Curve]:
        """Return all the curves if they are few; otherwise the reference, the leaders and each estimator's best."""
        if len(self.curves) <= most:
            return self.curves
        middle = self.ranked(self.sizes[len(self.sizes) // 2])
        bests = (same[0] for same in group_by(middle, lambda curve: curve.estimator).values())
        leaders = (curve for n in self.sizes for curve in self.ranked(n)[:1])
        wanted = list(dict.fromkeys(filter(None, [self.reference, *bests, *leaders]))) or self.curves
        return sorted(wanted[:most], key=self.curves.index)


def find_comparisons(stored: Stored) -> list[Comparison]:
    """Return the cells of a result, grouped by truth and loss. A density and a probability are kept apart."""

    def question(cell: StoredCell) -> tuple[str | float, ...]:
        fixed = (value for key, value in cell.swept.items() if not is_choice(key) and not sets_sizes(key))
        return *fixed, cell.facts.text("axis"), cell.facts.text("measure")

    if "comparisons" not in stored.memo:
        groups = group_by(stored.cells, question).values()
        stored.memo["comparisons"] = [Comparison(same) for cells in groups for same in _by_truth(cells)]
    return stored.memo["comparisons"]


def _by_truth(cells: list[StoredCell]) -> list[list[StoredCell]]:
    """Cells that read different rows of one file stay together, so that the report can say why they are unranked."""
    rows = {cell.facts.text("rows_read") for cell in cells}
    if len(rows) > 1 and all(rows):
        return [cells]
    return list(group_by(cells, lambda cell: cell.facts.text("training_sets")).values())
