"""One estimator's stored results at each size, and the paired differences between two such curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, isnan, nan
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.ranking.gaps import Gaps
from riskcurve.ranking.stored import Row, StoredCell
from riskcurve.ranking.swept_keys import Swept
from riskcurve.types import Array
from riskcurve.wording import display_name, name_setting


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
