"""Training sets from a user's own generator."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.random import Generator

from riskcurve.data import Data, Features
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Outcome
from riskcurve.sampling.source import Source
from riskcurve.sets import Batch, chunk_sizes
from riskcurve.types import Array

ALLOWED: dict[Outcome, Callable[[Array], Array]] = {
    Outcome.BINARY: lambda x: (x == 0) | (x == 1),
    Outcome.COUNT: lambda x: (x >= 0) & (x % 1 == 0),
    Outcome.DURATION: lambda x: x >= 0,
    Outcome.POSITIVE: lambda x: x > 0,
}


class Form(Enum):
    """A form says what kind of object a generator returns."""

    ARRAY = "an array"
    PAIR = "(X, y)"
    OBJECT = "neither an array nor (X, y)"


def form_of(sample: object) -> Form:
    """Return the form of one sample. A pair holds numbers X, and a vector y."""
    if isinstance(sample, tuple):
        is_pair = len(sample) == 2 and _dimensions(sample[0], "biuf") in (1, 2) and _dimensions(sample[1]) == 1
        return Form.PAIR if is_pair else Form.OBJECT
    is_plain = isinstance(sample, np.ndarray | list)
    return Form.ARRAY if _dimensions(sample) in ((1, 2) if is_plain else (0, 1)) else Form.OBJECT


def _dimensions(value: object, kinds: str = "biufU") -> int | None:
    """Return the axes of an array of these NumPy kinds, and None for anything else."""
    try:
        array = np.array(np.asarray(value).tolist())
    except (ValueError, TypeError):
        return None
    return array.ndim if array.dtype.kind in kinds and np.asarray(value).dtype.names is None else None


@dataclass(frozen=True, eq=False)
class Sampler:
    """A sampler calls a user's generator, checks what that returns, and makes rows of it."""

    name: str
    function: Callable[..., object]
    args: Mapping[str, object]
    form: Form = Form.OBJECT
    outcome: Outcome | None = None  # what the likelihood needs, where there is one
    labels: Sequence[str | float] = ()  # in rising order

    def call(self, n: int, rng: Generator) -> Any:
        """Return one sample as the generator made it."""
        try:
            sample = self.function(n, rng, **self.args)
        except (Exception, SystemExit) as error:
            raise self._fault(
                f"raised {type(error).__name__} at n = {n:,}: {str(error)[:200]}. "
                "It is called as f(n, rng, **dataset.args)"
            ) from None
        if sample is None:
            raise self._fault("returned nothing. End it with `return sample`")
        return sample

    def batch(self, n: int, rng: Generator, count: int) -> Batch:
        """Draw `count` samples, with one call for each."""
        samples = (self.call(n, rng) for _ in range(count))
        if self.form is Form.OBJECT:
            # Each row of this table is a whole sample, so one index picks a training set.
            return Batch(Data(np.fromiter(samples, object, count)), np.arange(count))
        if self.form is Form.ARRAY:
            return Batch.end_to_end(Data(self._outcomes([self._rows(each, n) for each in samples])), count)
        inputs, outcomes = zip(*((self._rows(x, n), self._rows(y, n)) for x, y in samples), strict=True)
        numbers = self._finite(np.column_stack([np.concatenate(inputs)]).astype(float))
        features = Features.of_numbers(numbers, [f"x{i + 1}" for i in range(numbers.shape[1])])
        return Batch.end_to_end(Data(self._outcomes(outcomes), features), count)

    def sample(self, n: int, rng: Generator) -> Data:
        """Draw one sample."""
        return Data(self.call(n, rng)) if self.form is Form.OBJECT else self.batch(n, rng, 1).table

    def _rows(self, part: object, n: int) -> Array:
        rows = np.array(part)
        if not rows.ndim or len(rows) != n:
            found = len(rows) if rows.ndim else 1
            raise self._fault(f"returned {found:,} rows for n = {n:,}. Return n rows, or a dict of any arrays")
        return rows

    def _outcomes(self, parts: Sequence[Array]) -> Array:
        values = np.concatenate(parts)
        values = self._finite(np.array(values.tolist()) if values.dtype == object else values)
        if self.outcome is None:
            return values
        if values.ndim != 1 + (self.outcome is Outcome.VECTOR):
            raise self._unsuited(f"rows of shape {values.shape[1:]}")
        if self.outcome is Outcome.LABEL:
            places = np.searchsorted(self.labels, values).clip(max=len(self.labels) - 1)
            if len(new := values[np.array(self.labels)[places] != values]):
                raise self._fault(f"returned the label {new[0]}, which a large trial sample did not have")
            return places
        if values.dtype.kind == "U":
            raise self._unsuited(f"'{values[0]}'")
        values = values.astype(float, copy=False)
        if self.outcome in ALLOWED and len(wrong := values[~ALLOWED[self.outcome](values)]):
            raise self._unsuited(f"{wrong[0]:g}")
        return values.astype(int) if self.outcome in (Outcome.BINARY, Outcome.COUNT) else values

    def _finite(self, values: Array) -> Array:
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise self._fault("returned NaN or an infinite value. For data with gaps, return a dict or a DataFrame")
        return values

    def _unsuited(self, found: str) -> InputError:
        assert self.outcome
        return self._fault(f"returned {found}, and this likelihood needs {self.outcome.value}. Name another")

    def _fault(self, text: str) -> InputError:
        return InputError(f"dataset.function={self.name} {text}.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Generated(Source):
    """Each training set is one call of the generator, as its rows need not be independent."""

    sampler: Sampler
    runs_users_code = True

    def sample(self, n: int, rng: Generator) -> Data:
        return self.sampler.sample(n, rng)

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        return (self.sampler.batch(n, rng, size) for size in chunk_sizes(count, n * self.likelihood.row_width))
