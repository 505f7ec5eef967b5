"""Stored risks with their whole errors, and the paired differences between them, for many rows at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from riskcurve.caching import cached_property
from riskcurve.tables import height
from riskcurve.types import Array, Table

NEGLIGIBLE = 1e-9  # a relative difference that rounding may cause
FEWEST_FOR_A_TAIL = 30  # batches; with fewer draws the worst one is always much of their sum


class Gaps(NamedTuple):
    """Gaps are differences of risks, each paired over the training sets and the test rows that the two share."""

    value: Array  # 0 where the two are level to rounding
    simulation_error: Array
    data_error: Array  # from the test rows and the luck of the pool
    batches: Array  # how many independent numbers the simulation's error comes from
    test_batches: Array

    @property
    def error(self) -> Array:
        """Return the whole standard error of each difference."""
        return np.hypot(self.simulation_error, self.data_error)

    @np.errstate(all="ignore")
    def are_shown(self, level: float) -> Array:
        """Return whether each difference is above 0 by a one-sided t test, with Welch's degrees of freedom."""
        simulated = (self.simulation_error / self.error) ** 2
        freedom = 1 / (
            simulated**2 / np.maximum(self.batches - 1, 1) + (1 - simulated) ** 2 / np.maximum(self.test_batches - 1, 1)
        )
        # A few draws may agree by chance, and then show no error: that is left to a sign test.
        signs = np.where(self.batches > 0, 0.5**self.batches, 0)
        chance = np.where(self.error == 0, signs, stdtr(freedom, -self.value / self.error))
        return (self.value == np.inf) | ((self.value > 0) & (chance < level))


@dataclass(frozen=True, eq=False)
class Risks:
    """This class reads a table of risks as arrays. `draws` has the same rows, with the batch means of each."""

    table: Table
    draws: Table
    _columns: dict[str, Array] = field(default_factory=dict)

    def column(self, name: str, absent: float = np.nan) -> Array:
        """Return a column of numbers, which is `absent` throughout if the table lacks it."""
        if name not in self.table:
            return np.full(height(self.table), absent)
        if name not in self._columns:
            self._columns[name] = np.array(self.table[name], float)
        return self._columns[name]

    @cached_property
    def heavy_tailed(self) -> Array:
        """Return whether a few of many draws make each simulated mean, so that it is not to be trusted."""
        spread = self.column("q90") > self.column("median")
        heavy = np.isnan(self.column("risk_se")) | ((self.column("top_share") > 0.5) & spread)
        heavy &= np.isfinite(self.column("risk"))
        heavy[heavy] = np.isfinite(self.numbers("folds", np.flatnonzero(heavy))).sum(axis=1) >= FEWEST_FOR_A_TAIL
        return heavy

    @cached_property
    def errors(self) -> Array:
        """Return the whole standard error of each risk, or NaN where it is unknown."""
        return np.where(self.heavy_tailed, np.nan, self._whole("whole_se", "risk_se", "test_se"))

    @cached_property
    def _delta_errors(self) -> Array:
        return self._whole("delta_whole_se", "delta_se", "delta_test_se")

    def _whole(self, whole: str, simulation: str, test: str) -> Array:
        """A table with no column for the whole error has at most two parts of it."""
        if whole in self.table:
            return self.column(whole)
        return np.hypot(self.column(simulation), np.nan_to_num(self.column(test, 0)))

    def numbers(self, column: str, places: Sequence[int] | Array) -> Array:
        """Return the numbers that `draws` lists for these rows: a row for each, filled up with NaN."""
        if column not in self.draws:
            return np.empty((len(places), 0))
        distinct, inverse = np.unique(np.asarray(places, int), return_inverse=True)
        listed = (self.draws[column][place] for place in distinct.tolist())
        texts = [text if isinstance(text, str) else "" for text in listed]  # a column with no text is all NaN
        counts = np.array([text.count(" ") + 1 if text else 0 for text in texts], int)
        values = np.full((len(texts), counts.max(initial=0)), np.nan)
        values[np.arange(values.shape[1]) < counts[:, None]] = np.fromstring(" ".join(filter(None, texts)), sep=" ")
        return values[inverse]

    @np.errstate(all="ignore")
    def gaps(self, places: Sequence[int] | Array, others: Sequence[int] | Array) -> Gaps:
        """Return the risks in some rows minus those in others."""
        pairs = np.array([places, others], int)
        risk, own_errors = self.column("risk")[pairs], self.column("risk_se")[pairs]
        level = np.isclose(risk[0], risk[1], rtol=NEGLIGIBLE, atol=1e-300)
        value = np.where(level, 0, risk[0] - risk[1])

        folds = self._of_pairs("folds", pairs)
        differences = folds[0] - folds[1]
        shared = np.isfinite(differences).sum(axis=1)
        scatter = np.nansum((differences - (np.nansum(differences, axis=1) / shared)[:, None]) ** 2, axis=1)
        paired = (shared > 1) & np.isfinite(own_errors).all(axis=0)
        simulation = np.where(paired, np.sqrt(scatter / (shared * (shared - 1))), np.hypot(*own_errors))
        test_folds = self._of_pairs("test_folds", pairs)
        data = np.sqrt(np.nansum((test_folds[0] - test_folds[1]) ** 2, axis=1))

        # Against the baseline the errors were worked out from every draw and test row, and not from batches.
        delta, delta_se = self.column("delta")[pairs], self.column("delta_se")[pairs]
        for own, other, sign in ((0, 1, 1), (1, 0, -1)):
            stored = (delta[other] == 0) & (delta_se[other] == 0) & np.isclose(sign * delta[own], value, 1e-6, 0)
            rest = np.sqrt(np.maximum(self._delta_errors[pairs[own]] ** 2 - delta_se[own] ** 2, 0))
            simulation, data = np.where(stored, delta_se[own], simulation), np.where(stored, rest, data)
        batches, test_batches = np.isfinite(folds).any(axis=0), (np.abs(test_folds) > 0).any(axis=0)
        errors = np.where(level, 0, simulation), np.where(level, 0, data)
        return Gaps(value, *errors, batches.sum(axis=1), test_batches.sum(axis=1))

    def _of_pairs(self, column: str, pairs: Array) -> Array:
        values = self.numbers(column, pairs.ravel())
        return values.reshape(*pairs.shape, values.shape[1])
