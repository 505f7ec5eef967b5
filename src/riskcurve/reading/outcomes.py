"""Columns of text as the outcomes that a likelihood takes. What it cannot have is refused by row and column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Outcome
from riskcurve.reading.column import Column
from riskcurve.reading.events import read_events
from riskcurve.reading.labels import as_labels, binary_labels, find_successes, in_natural_order, without_decimal_zeros
from riskcurve.reading.numbers import Notation
from riskcurve.types import Array, Name

MOST_LABELS = 2_000_000
IMPOSSIBLE: dict[Outcome, Callable[[Array], Array]] = {
    Outcome.COUNT: lambda values: (values < 0) | (values != np.floor(values)) | (values > 10**15),
    Outcome.DURATION: lambda values: values < 0,
    Outcome.POSITIVE: lambda values: values <= 0,
}


@dataclass(frozen=True, eq=False)
class Observations:
    """Observations are the columns of one file that make up its outcomes."""

    outcomes: Sequence[Column]
    notation: Notation
    trials: Column | int | None = None
    exposure: Column | None = None
    count: Column | None = None
    se: Column | None = None
    event: Column | None = None

    @property
    def column(self) -> Column:
        """The first column of outcomes is read here as labels."""
        return as_labels(self.outcomes[0])

    @property
    def counts(self) -> Array | None:
        """The counts say how often each row occurs, where a column gives them."""
        return None if self.count is None else self._numbers(self.count, Outcome.COUNT)

    @property
    def occurring(self) -> Array:
        """This mask marks the rows that hold an observation, which one with a count of 0 or no trials does not."""
        held = np.ones(len(self.outcomes[0]), bool) if self.counts is None else self.counts > 0
        if not isinstance(self.trials, Column):
            return held
        return held & (self._numbers(self.trials, Outcome.COUNT) + self._numbers(self.outcomes[0], Outcome.COUNT) > 0)

    def labels(self, kind: Outcome, success: Name | None, in_order: bool) -> list[str]:
        """Return the names of the categories or components that outcomes of this kind have."""
        if kind in (Outcome.VECTOR, Outcome.TALLIES):
            return [column.name for column in self.outcomes]
        if kind is Outcome.SUCCESSES or (kind is Outcome.BINARY and self.trials is not None):
            return ["failure", "success"]
        if kind is Outcome.BINARY or (kind is Outcome.LABEL and success is not None):
            return binary_labels(self.column, success)
        if kind is not Outcome.LABEL:
            return []
        if len(texts := self.column.texts) > MOST_LABELS:
            raise InputError(f"'{self.column.name}' has {len(texts):,} categories, and the limit is {MOST_LABELS:,}.")
        return list(texts) if in_order else in_natural_order(texts)

    def data(self, kind: Outcome, labels: Sequence[str], success: Name | None) -> Data:
        """Return the rows as outcomes of this kind. For single trials, a row of totals becomes two, with counts."""
        self._check_columns(kind)
        counts = self.counts
        if kind in (Outcome.VECTOR, Outcome.TALLIES):
            each = Outcome.REAL if kind is Outcome.VECTOR else Outcome.COUNT
            return Data(np.column_stack([self._numbers(column, each) for column in self.outcomes]), None, counts)
        if self.trials is not None:
            return self._successes(counts, singly=kind is Outcome.BINARY)
        if kind is Outcome.BINARY or (kind is Outcome.LABEL and success is not None):
            return Data(find_successes(self.column, labels, success).astype(int), None, counts)
        if kind is Outcome.LABEL:
            return Data(self.column.indices(labels) % len(labels), None, counts)  # the last label is <unk>
        return Data(self._numbers(self.outcomes[0], kind), counts=counts, sizes=self.sizes, events=self.events)

    @property
    def events(self) -> Array | None:
        """The events say whether each row's lifetime ended, where a column gives them."""
        return None if self.event is None else read_events(self.event.map(without_decimal_zeros))

    @property
    def sizes(self) -> Array | None:
        """A row's size is its exposure, or its precision where it has a standard error."""
        if self.se is None:
            return None if self.exposure is None else self._numbers(self.exposure, Outcome.POSITIVE)
        errors = self.notation.numbers(self.se)
        self.se.refuse(errors <= 0, "is a standard error, and must be above 0. Correct it, or leave the row out.")
        return errors**-2.0

    def _check_columns(self, kind: Outcome) -> None:
        if len(self.outcomes) > 1 and kind not in (Outcome.VECTOR, Outcome.TALLIES):
            raise InputError(
                "This likelihood takes one dataset.column. For several, use likelihood=multivariate_gaussian."
            )
        if kind is Outcome.TALLIES and len(self.outcomes) < 2:
            raise InputError(
                "multinomial needs a list in dataset.column, a count for each category. Or use categorical."
            )
        if kind is Outcome.SUCCESSES and self.trials is None:
            raise InputError("binomial needs dataset.trials, a column or a number. For single trials use bernoulli.")
        if self.trials is not None and kind not in (Outcome.BINARY, Outcome.SUCCESSES):
            raise InputError("dataset.trials goes with likelihood=binomial or bernoulli. Drop it, or use one of those.")
        if self.se is not None and kind is not Outcome.REAL:
            raise InputError("dataset.se goes with likelihood=gaussian_mean. Drop it, or use that.")
        if self.exposure is not None and kind is not Outcome.COUNT:
            raise InputError("dataset.exposure goes with likelihood=poisson. Drop it, or use that.")

    def _successes(self, counts: Array | None, singly: bool) -> Data:
        successes = self._numbers(self.outcomes[0], Outcome.COUNT)
        given = self._numbers(self.trials, Outcome.COUNT) if isinstance(self.trials, Column) else self.trials
        trials = np.zeros(len(successes)) + np.asarray(given)
        rows = Data(successes, counts=counts, sizes=trials)
        self.outcomes[0].refuse(successes > trials, "is more successes than that row has trials.")
        if not rows.weights @ trials:
            raise InputError("The trials add up to 0, so there is nothing to learn from. Check dataset.trials.")
        if singly:
            each = rows.weights[:, None] * np.column_stack([trials - successes, successes])
            return Data(np.tile([0, 1], len(rows)), counts=each.ravel())
        return rows

    def _numbers(self, column: Column, kind: Outcome) -> Array:
        values = self.notation.numbers(column)
        if kind in IMPOSSIBLE:
            column.refuse(IMPOSSIBLE[kind](values), f"must be {kind.value}. Correct it, or choose another likelihood.")
        return values
