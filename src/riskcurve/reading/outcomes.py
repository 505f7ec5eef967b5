"""Columns of text as the outcomes that a likelihood takes. What it cannot have is refused by row and column."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.data import NO, YES, Data, find_label
from riskcurve.errors import InputError, list_names, suggestion
from riskcurve.likelihoods.base import Outcome
from riskcurve.reading.column import Column
from riskcurve.reading.events import read_events
from riskcurve.reading.numbers import Notation, mostly_numbers
from riskcurve.types import Array, Name

MOST_LABELS = 2_000_000
WITH_DECIMAL_ZEROS = re.compile(r"(-?\d+)[.,]0+$")
UNKNOWN = "<unk>"
IMPOSSIBLE: dict[Outcome, Callable[[Array], Array]] = {
    Outcome.COUNT: lambda values: (values < 0) | (values != np.floor(values)) | (values > 10**15),
    Outcome.DURATION: lambda values: values < 0,
    Outcome.POSITIVE: lambda values: values <= 0,
}


@dataclass(frozen=True, eq=False)
class Observations:
    """The columns of one file that make up its outcomes."""

    outcomes: Sequence[Column]
    notation: Notation
    trials: Column | int | None = None
    exposure: Column | None = None
    count: Column | None = None
    se: Column | None = None
    event: Column | None = None

    @property
    def column(self) -> Column:
        """The first column of outcomes, read as labels."""
        return as_labels(self.outcomes[0])

    @property
    def counts(self) -> Array | None:
        """How often each row occurs, where a column says so."""
        return None if self.count is None else self._numbers(self.count, Outcome.COUNT)

    @property
    def occurring(self) -> Array:
        """Whether each row holds an observation, which one with a count of 0 or with no trials does not."""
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
            return _two_labels(self.column, success)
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
            return Data(_successes_of(self.column, labels, success).astype(int), None, counts)
        if kind is Outcome.LABEL:
            return Data(self.column.indices(labels) % len(labels), None, counts)  # the last label is <unk>
        return Data(self._numbers(self.outcomes[0], kind), counts=counts, sizes=self.sizes, events=self.events)

    @property
    def events(self) -> Array | None:
        """Whether each row's lifetime ended, where a column says so."""
        return None if self.event is None else read_events(self.event.map(without_decimal_zeros))

    @property
    def sizes(self) -> Array | None:
        """Each row's exposure, or its precision where it has a standard error."""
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


def as_labels(column: Column) -> Column:
    """1.0 is the label 1, and the spellings of a yes or a no are one label each."""
    if len(column.texts) > 1000:
        return column
    column = column.map(without_decimal_zeros)
    if not is_yes_or_no(column):
        return column
    first = {text.casefold() in YES: text for text in sorted(column.texts)}
    return column.map(lambda text: first[text.casefold() in YES])


def without_decimal_zeros(text: str) -> str:
    """Return 1 for 1.0, and any other text as it is."""
    return whole[1] if (whole := WITH_DECIMAL_ZEROS.match(text)) else text


def is_yes_or_no(column: Column) -> bool:
    """Return whether every cell is a spelling of yes or of no."""
    return all(text.casefold() in YES + NO for text in column.texts)


def in_natural_order(texts: Sequence[str]) -> list[str]:
    """Return the texts sorted by value if all are numbers, and otherwise by their letters."""
    try:
        return sorted(sorted(texts), key=float) if all(text[-1:].isdigit() for text in texts) else sorted(texts)
    except ValueError:
        return sorted(texts)


def _two_labels(column: Column, success: Name | None) -> list[str]:
    """Failure, then success."""
    if success is None:
        if not any(text.casefold() in YES + NO for text in column.texts) or (
            len(column.texts) == 2 and not is_yes_or_no(column) and not mostly_numbers(column)
        ):
            column.refuse(np.full(len(column), mostly_numbers(column)), _NOT_BINARY)
            raise InputError(
                f"'{column.name}' has the levels {list_names(sorted(column.texts))}. "
                "Say which counts as 1 with dataset.success=LEVEL, or use likelihood=categorical."
            )
        found = {text.casefold() in YES: text for text in column.texts if text.casefold() in YES + NO}
        return [found.get(False, "0"), found.get(True, "1")]
    place = find_label(success, column.texts)
    if place is None and not (is_yes_or_no(column) and str(success).casefold() in YES + NO):
        raise InputError(
            f"dataset.success: '{column.name}' has no level {success}. {suggestion(str(success), column.texts)}"
        )
    winner = str(success) if place is None else column.texts[place]
    others = [text for text in column.texts if text != winner]
    return [others[0] if len(others) == 1 else f"not {winner}", winner]


_NOT_BINARY = "is not 0 or 1, or a yes or a no. Correct it, or name the level that counts as 1 in dataset.success."


def _successes_of(column: Column, labels: Sequence[str], success: Name | None) -> Array:
    if success is None:
        column.refuse(~column.where(lambda text: text.casefold() in YES + NO), _NOT_BINARY)
    if is_yes_or_no(column):
        return column.where(lambda text: find_label(labels[1], [text]) is not None)
    return column.where(lambda text: text == labels[1])
