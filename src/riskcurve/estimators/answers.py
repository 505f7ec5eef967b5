"""What a user's function returned for a block of training sets, as columns of numbers."""

from collections.abc import Callable, Iterable, Mapping
from math import prod

import numpy as np

from riskcurve.errors import list_names
from riskcurve.estimators.arguments import Arguments, Stack
from riskcurve.types import Array, Shape

DOUBT = ("se", "lower", "upper")
LONGEST_FAILURE = 300  # characters


class FunctionAnswers:
    """A function's answers fill a column for each parameter, and for the judged one's `se`, `lower` and `upper`.

    What is not given is NaN.
    """

    def __init__(self, count: int, shapes: Mapping[str, Shape], judged: str) -> None:
        self.parameters, self.judged = list(shapes), judged
        columns = {**shapes, **dict.fromkeys(DOUBT, shapes[judged])}
        self.values = {name: np.full((count, *shape), np.nan) for name, shape in columns.items()}
        self.given = {name: np.zeros(count, bool) for name in columns}
        self.failed = np.zeros(count, bool)
        self.failure = ""  # the first one

    def call_on_each(self, function: Callable[..., object], calls: Iterable[Arguments]) -> None:
        """Fill one row from each call. An error is that row's alone."""
        values, given = self.values[self.judged], self.given[self.judged]
        one_number = values.ndim == 1
        for row, arguments in enumerate(calls):
            try:
                answer = function(*arguments)
                if one_number and isinstance(answer, float):  # the usual answer, which needs no checks
                    values[row], given[row] = answer, True
                else:
                    self._record(row, answer)
            except (Exception, SystemExit) as error:
                self._record_error(row, error)

    def call_on_stacks(self, function: Callable[..., object], stacks: Iterable[Stack], first: int = 0) -> None:
        """Fill many rows from each call. If it raises, each set is tried alone, so that one cannot fail the others."""
        for stack in stacks:
            count = len(stack[0])
            rows = slice(first, first := first + count)
            try:
                answer = function(*(part.copy() for part in stack))
            except (Exception, SystemExit) as error:
                if count == 1:
                    self._record_error(rows, error)
                else:
                    alone = (tuple(part[i : i + 1] for part in stack) for i in range(count))
                    self.call_on_stacks(function, alone, rows.start)
                continue
            try:
                self._record(rows, answer)
            except (TypeError, ValueError) as error:
                self._record_error(rows, error)

    def rearrange(self, rows: Array) -> None:
        """Make these rows the only ones, in this order."""
        self.values = {name: column[rows] for name, column in self.values.items()}
        self.given = {name: column[rows] for name, column in self.given.items()}
        self.failed = self.failed[rows]

    def check(self) -> None:
        """Fail the rows whose numbers mean nothing."""
        for name in self.parameters:
            self.fail(self.given[name] & in_any(np.isnan(self.values[name])), "it returned NaN")
        self.fail(in_any(self.values["se"] < 0), "it returned a negative se")
        self.fail(in_any(self.values["lower"] > self.values["upper"]), "it returned a lower end above the upper")

    def fail(self, rows: Array, reason: str) -> None:
        """Leave out the rows where `rows` is true."""
        if (rows & ~self.failed).any():
            self.failed, self.failure = self.failed | rows, self.failure or reason

    @property
    def states_doubt(self) -> Array:
        """Return whether each row has any of `se`, `lower` and `upper`."""
        return np.any([self.given[name] for name in DOUBT], axis=0)

    @property
    def states_interval(self) -> Array:
        """Return whether each row has both ends, or an estimate and its `se` to make them from."""
        return (self.given["lower"] & self.given["upper"]) | (self.given["se"] & self.given[self.judged])

    def _record(self, rows: int | slice, answer: object) -> None:
        for key, value in answer.items() if isinstance(answer, Mapping) else [(self.judged, answer)]:
            name = self.judged if key == "estimate" else key
            if name not in self.values:
                known = list_names(list(dict.fromkeys(["estimate", *self.values])))
                raise ValueError(f"it returned the key {key!r}, which is not {known}")
            column = self.values[name]
            shared = name == "se" or (column.ndim == 1 and isinstance(rows, int))
            column[rows] = value if shared and isinstance(value, float) else _shaped(value, column[rows].shape)
            self.given[name][rows] = True

    def _record_error(self, rows: int | slice, error: BaseException) -> None:
        self.failed[rows] = True
        self.failure = self.failure or f"{type(error).__name__}: {error}"[:LONGEST_FAILURE]


def in_any(flags: Array) -> Array:
    """Return whether any flag is set, for each training set on the first axis."""
    return np.asarray(flags.any(axis=tuple(range(1, flags.ndim))))


def _shaped(value: object, shape: Shape) -> Array:
    array = np.asarray(value, float)
    if array.size != prod(shape):
        raise ValueError(f"it returned {array.size} numbers in place of {prod(shape)}")
    if len(shape) > 1 and shape[0] > 1 and array.ndim > 1 and len(array) != shape[0]:
        raise ValueError(f"it returned the shape {array.shape} in place of {shape}")
    return array.reshape(shape)
