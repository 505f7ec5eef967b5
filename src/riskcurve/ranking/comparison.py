"""Curves that may be ranked against each other: the same truth, and the same loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, inf, isclose, isfinite, isnan, nan
from typing import Any, NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import described
from riskcurve.ranking.stored import Row, Stored, StoredCell, grouped
from riskcurve.types import Array
from riskcurve.wording import display_name, setting

NEGLIGIBLE = 1e-9
FEWEST_FOLDS = 8
SIZES = "sample_sizes"  # a sweep over them gives the points of one curve


def is_choice(key: str) -> bool:
    """Whether a swept key is the analyst's to choose, and not part of the world or of the loss."""
    return key.split(".")[0] in ("prior", "likelihood") or key == "loss.confidence"


@dataclass(frozen=True, eq=False)
class Curve:
    cell: StoredCell
    estimator: str
    choices: dict[str, Any]  # the swept ones that matter to this estimator
    points: dict[int, Row]

    @cached_property
    def label(self) -> str:
        name = display_name(self.estimator)
        return f"{name} ({self.variant})" if self.choices else name

    @property
    def variant(self) -> str:
        return ", ".join(setting(key, value) for key, value in self.choices.items())

    def at(self, n: int, column: str = "risk") -> float:
        return self.points[n].number(column) if n in self.points else nan

    def over(self, sizes: Sequence[int], column: str = "risk") -> Array:
        return np.array([self.at(n, column) for n in sizes], float)

    def draws(self, n: int, column: str) -> str:
        return Row(self.cell.stored.tables.get("draws", {}), self.points[n].place).text(column)

    def is_simulated(self, n: int) -> bool:
        return n in self.points and self.points[n].text("method") == "monte_carlo"

    def is_wild(self, n: int) -> bool:
        """Whether a few draws make the simulated mean, so that it is not to be trusted."""
        if not self.is_simulated(n) or not isfinite(self.at(n)) or self.cell.facts.number("draws") < 30:
            return False
        bounded = self.at(n, "q90") == self.at(n, "median")
        return isnan(self.at(n, "risk_se")) or (self.at(n, "top_share") > 0.5 and not bounded)


class Gap(NamedTuple):
    """One risk minus another, paired over their training sets."""

    value: float
    simulation_error: float
    test_error: float
    unanimous: bool = False  # among the batches of a mean that has no standard error

    @property
    def error(self) -> float:
        return hypot(self.simulation_error, self.test_error)

    @property
    def is_clear(self) -> bool:
        return self.value == np.inf or self.unanimous or self.value > 2 * self.error


def gap(curve: Curve, other: Curve, n: int) -> Gap:
    """Of two infinite risks, their finite parts."""
    column = "finite_risk" if curve.at(n) == other.at(n) == inf else "risk"
    difference = curve.at(n, column) - other.at(n, column)
    if curve is other or isclose(curve.at(n, column), other.at(n, column), rel_tol=NEGLIGIBLE, abs_tol=1e-300):
        return Gap(0.0, 0.0, 0.0)
    if not isfinite(difference) or "draws" not in curve.cell.stored.tables:
        return Gap(difference, 0.0, 0.0)
    batches, by_test_rows = (_differences(curve, other, n, name) for name in ("folds", "test_folds"))
    error, test_error = (hypot(curve.at(n, "risk_se"), other.at(n, "risk_se")), float(np.linalg.norm(by_test_rows)))
    baseline = curve.cell.facts.text("baseline_name")
    if column == "risk" and curve.cell is other.cell and baseline in (curve.estimator, other.estimator):
        paired = other if curve.estimator == baseline else curve
        error, test_error = (paired.at(n, "delta_se"), paired.at(n, "delta_test_se") if len(by_test_rows) else 0.0)
    elif len(batches) > 1 and (column != "risk" or not isnan(error)):
        error = float(batches.std(ddof=1) / np.sqrt(len(batches)))
    wild = curve.is_wild(n) and not other.is_wild(n) and len(batches) >= FEWEST_FOLDS
    return Gap(difference, error, test_error, wild and bool(np.all(batches > 0)))


def _differences(curve: Curve, other: Curve, n: int, column: str) -> Array:
    first, second = curve.draws(n, column), other.draws(n, column)
    values = np.array(first.split(), float) - np.array(second.split(), float) if first and second else np.empty(0)
    return values[np.isfinite(values)]


class Standing(NamedTuple):
    """At one size."""

    leaders: list[Curve]  # with the lowest risk, and equal
    close: list[Curve]  # not shown to be worse
    behind: list[Curve]


@dataclass(frozen=True, eq=False)
class Comparison:
    cells: list[StoredCell]

    @property
    def facts(self) -> Row:
        return self.cells[0].facts

    @cached_property
    def conditions(self) -> dict[str, Any]:
        """The swept keys that are fixed here."""
        first = self.cells[0].swept
        return {key: value for key, value in first.items() if all(cell.swept[key] == value for cell in self.cells)}

    @property
    def name(self) -> str:
        return described(self.conditions)

    @cached_property
    def curves(self) -> list[Curve]:
        """An estimator that uses no prior is there once for all the priors."""
        found: dict[tuple[Any, ...], Curve] = {}
        for cell in self.cells:
            varied = [key for key in cell.swept if key not in self.conditions and key != SIZES]
            for name, rows in grouped(cell.rows("results"), lambda row: row.text("estimator")).items():
                choices = cell.choices(name, varied)
                curve = found.setdefault((name, *choices.values()), Curve(cell, name, choices, {}))
                if curve.cell is cell or SIZES in cell.swept:
                    curve.points.update({int(row.number("n")): row for row in rows})
        return [curve for same in grouped(found.values(), lambda curve: curve.estimator).values() for curve in same]

    @cached_property
    def sizes(self) -> list[int]:
        return sorted({n for curve in self.curves for n in curve.points})

    @cached_property
    def no_verdict(self) -> str:
        return next(filter(None, (cell.facts.text("no_verdict") for cell in self.cells)), "")

    @cached_property
    def reference(self) -> Curve | None:
        """The baseline at its best; where that has no finite risk at any size, the first curve that has one."""
        baseline, middle = self.facts.text("baseline_name"), self.sizes[len(self.sizes) // 2]
        own = sorted(
            (curve for curve in self.curves if curve.estimator == baseline), key=lambda curve: curve.at(middle)
        )
        named = own + self.curves
        usable = (c for c in named if any(isfinite(c.at(n)) and c in self.ranked(n) for n in self.sizes))
        return next(usable, None) if len(self.curves) > 1 else None

    def ranked(self, n: int) -> list[Curve]:
        """Lowest risk first, without the risks that leave out more training sets than others do."""
        existing = [curve for curve in self.curves if not isnan(curve.at(n))]
        least = min((curve.at(n, "p_undefined") for curve in existing), default=0)
        whole = (curve for curve in existing if curve.at(n, "p_undefined") <= least + NEGLIGIBLE)
        return sorted(whole, key=lambda curve: (curve.at(n), curve.at(n, "p_infinite"), curve.at(n, "finite_risk")))

    def standing(self, n: int) -> Standing:
        found, ranked = Standing([], [], []), self.ranked(n)
        if ranked and ranked[0].at(n) == inf:  # finite parts can be ranked if they leave out as much
            least = ranked[0].at(n, "p_infinite") + NEGLIGIBLE
            ranked = [c for c in ranked if c.at(n, "p_infinite") <= least and isfinite(c.at(n, "finite_risk"))]
        for curve in ranked:
            behind = gap(curve, ranked[0], n)
            (found.leaders if behind.value == 0 else found.behind if behind.is_clear else found.close).append(curve)
        found.leaders.sort(key=self.curves.index)
        return found

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return {n: self.standing(n) for n in self.sizes}

    def shown(self, most: int) -> list[Curve]:
        """All the curves if they are few; otherwise the reference, the leaders and each estimator's best."""
        if len(self.curves) <= most:
            return self.curves
        middle = self.ranked(self.sizes[len(self.sizes) // 2])
        bests = (same[0] for same in grouped(middle, lambda curve: curve.estimator).values())
        leaders = (found.leaders[0] for found in self.standings.values() if found.leaders)
        wanted = list(dict.fromkeys(filter(None, [self.reference, *bests, *leaders]))) or self.curves
        return sorted(wanted[:most], key=self.curves.index)


def comparisons(stored: Stored) -> list[Comparison]:
    def world(cell: StoredCell) -> tuple[Any, ...]:
        fixed = (value for key, value in cell.swept.items() if not is_choice(key) and key != SIZES)
        return *fixed, cell.facts.text("training_sets"), cell.facts.text("axis")

    if "comparisons" not in stored.memo:
        stored.memo["comparisons"] = [Comparison(cells) for cells in grouped(stored.cells, world).values()]
    return stored.memo["comparisons"]
