"""Curves that may be ranked against each other: the same truth, and the same loss."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite, isnan, nan
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.gaps import Gaps
from riskcurve.ranking.held_out import scored_in_sample
from riskcurve.ranking.stored import Row, Stored, StoredCell, Swept, group_by, group_of, is_argument
from riskcurve.types import Array
from riskcurve.wording import display_name, name_setting

STANDINGS = ("best", "behind", "close", "unranked")  # from the strongest claim to the weakest


def sets_sizes(key: str) -> bool:
    """Return whether a swept key only decides the sizes, so that its cells give the points of one curve."""
    return group_of(key) in ("sample_sizes", "target")


def is_choice(key: str) -> bool:
    """Return whether a swept key is the analyst's to choose, and not part of the world or of the loss."""
    model = group_of(key) in ("prior", "likelihood")
    return model or is_argument(key) or key in ("loss.confidence", "dataset.inputs")


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve holds the results of one estimator, under one set of choices, at each size."""

    cell: StoredCell
    estimator: str
    choices: Swept  # the swept ones that matter to this estimator
    places: dict[int, int]  # in the results, by size

    @cached_property
    def points(self) -> dict[int, Row]:
        """Return the row of the results at each size."""
        return {n: Row(self.cell.stored.results, place) for n, place in self.places.items()}

    @cached_property
    def label(self) -> str:
        """Return the estimator's name for a reader, followed by its choices."""
        name = display_name(self.estimator)
        return f"{name} ({self.variant})" if self.choices else name

    @property
    def phrase(self) -> str:
        """Return the label as it stands inside a sentence."""
        return self.label[0].lower() + self.label[1:] if self.estimator in ("no_inputs", "given") else self.label

    @property
    def variant(self) -> str:
        """Return the choices in words."""
        return ", ".join(name_setting(key, value) for key, value in self.choices.items())

    def at(self, n: int, column: str = "risk") -> float:
        """Return a column of the results at one size, or NaN where there is none."""
        values = self.cell.stored.results.get(column)
        return values[self.places[n]] if values and n in self.places else nan

    def over(self, sizes: Sequence[int], column: str = "risk") -> Array:
        """Return a column of the results at these sizes, with NaN where there is none."""
        return np.array([self.at(n, column) for n in sizes], float)

    def draws(self, n: int, column: str) -> str:
        """Return the text that the table `draws` holds at this size, such as the batch means."""
        return Row(self.cell.stored.tables.get("draws", {}), self.places[n]).text(column)

    def is_simulated(self, n: int) -> bool:
        """Return whether the risk at this size comes from Monte Carlo."""
        return n in self.places and self.points[n].text("method") == "monte_carlo"

    def is_heavy_tailed(self, n: int) -> bool:
        """Return whether a few draws make the simulated mean, so that it is not to be trusted."""
        return n in self.places and bool(self.cell.stored.risks.heavy_tailed[self.places[n]])

    def error(self, n: int) -> float:
        """Return the whole standard error of the risk, or NaN where it is unknown."""
        return float(self.cell.stored.risks.errors[self.places[n]]) if n in self.places else nan

    def is_doubtful(self, n: int) -> bool:
        """Return whether the risk is a number with an unknown error."""
        return isfinite(self.at(n)) and isnan(self.error(n))

    def standing(self, n: int) -> str:
        """Return the stored standing at this size."""
        return self.cell.stored.standings[self.places[n]] if n in self.places else "unranked"


def measure_gaps(curves: Sequence[Curve], others: Sequence[Curve], n: int) -> Gaps:
    """Return the risk of each curve minus that of the other in the same place, at a size that all of them have."""
    first, second = ([curve.places[n] for curve in each] for each in (curves, others))
    return curves[0].cell.stored.risks.gaps(first, second)


class Gap(NamedTuple):
    """A gap is a paired difference of two risks, with its whole standard error."""

    value: float
    error: float


def measure_gap(curve: Curve, other: Curve, n: int) -> Gap:
    """Return one risk minus another, which is NaN where either lacks this size."""
    if n not in curve.places or n not in other.places:
        return Gap(nan, nan)
    found = measure_gaps([curve], [other], n)
    return Gap(found.value.item(), found.error.item())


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
