"""Design matrices: inputs as columns of numbers, in a basis that is well conditioned."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_LISTED_WEIGHTS = 2000  # larger blocks of parameters stay out of the table of estimates
MOST_AVERAGED_LEVELS = 200  # in a sparse matrix; the average of more levels' weights is as good as 0


@dataclass(frozen=True, eq=False)
class Design:
    """A constant, the numbers standardised on the pool, an indicator for each level, and the word counts.

    Every level has a weight, so that a prior can treat all levels alike. `to_terms` turns the weights into those of a
    regression table. A level that the pool lacks, coded -1, is the average of that input's levels.
    """

    pool: Features
    counts: Array | None = None  # how often each of the pool's rows occurs, where that is not once

    @cached_property
    def centre(self) -> Array:
        """The mean of each number column."""
        return self._mean(self.pool.numbers)

    @cached_property
    def scale(self) -> Array:
        """The standard deviation of each number column, or 1 where it does not vary."""
        variance = self._mean((self.pool.numbers - self.centre) ** 2)
        return np.where((np.ptp(self.pool.numbers, axis=0) > 0) & (variance > 0), np.sqrt(variance), 1)

    @cached_property
    def size(self) -> int:
        """The number of weights."""
        return 1 + len(self.centre) + sum(self.pool.level_counts) + len(self.pool.vocabulary)

    @cached_property
    def input_count(self) -> int:
        """The number of inputs that vary, and at least 1. A category is one input, and so is a text."""
        numbers = np.count_nonzero(np.ptp(self.pool.numbers, axis=0))
        return max(int(numbers) + sum(count > 1 for count in self.pool.level_counts) + bool(self.pool.vocabulary), 1)

    @cached_property
    def level_columns(self) -> list[slice]:
        """The columns that hold the indicators of each categorical input."""
        ends = 1 + len(self.centre) + np.cumsum(self.pool.level_counts, dtype=int)
        return [slice(end - count, end) for end, count in zip(ends.tolist(), self.pool.level_counts, strict=True)]

    @property
    def raw_scales(self) -> Array:
        """What each weight is multiplied by to apply to its raw input, the constant aside."""
        scales = np.ones(self.size)
        scales[1 : 1 + len(self.scale)] = 1 / self.scale
        return scales

    @property
    def to_raw(self) -> Array:
        """The matrix from these weights to those of the raw inputs, still with one for each level."""
        matrix = np.diag(self.raw_scales)
        matrix[0, 1 : 1 + len(self.scale)] = -self.centre / self.scale
        return matrix

    @property
    def terms(self) -> list[str]:
        """The names of a regression table's rows. The first level of each input is its reference, and has none."""
        levels = (f"{column}={label}" for column, labels in self.pool.level_names.items() for label in labels[1:])
        return ["intercept", *self.pool.number_names, *levels, *map(str, self.pool.vocabulary)]

    @property
    def to_terms(self) -> Array:
        """The matrix from these weights to the coefficients of `terms`, shaped (terms, weights)."""
        matrix = self.to_raw
        matrix[0, 1 + np.flatnonzero(np.ptp(self.pool.numbers, axis=0) == 0)] = 0  # the intercept takes in a constant
        for columns in self.level_columns:
            matrix[0, columns.start] = 1
            matrix[columns, columns.start] = -1
        return np.delete(matrix, [columns.start for columns in self.level_columns], axis=0)

    def unseen(self, inputs: Features) -> Array:
        """Count, for each row, its levels that the pool lacks."""
        return (inputs.levels < 0).sum(axis=1)

    def dense(self, inputs: Features) -> Array:
        """Return the design matrix, shaped (rows, weights)."""
        columns = [np.ones((len(inputs), 1)), (inputs.numbers - self.centre) / self.scale]
        for codes, count in zip(inputs.levels.T, self.pool.level_counts, strict=True):
            columns.append(np.where(codes[:, None] < 0, 1 / count, codes[:, None] == np.arange(count)))
        return np.hstack(columns if inputs.words is None else [*columns, inputs.words.toarray()])

    def sparse(self, inputs: Features) -> "csr_array":
        """Return the design matrix in compressed rows, for many levels or words."""
        from scipy import sparse  # kept off the start-up path

        leading = 1 + len(self.centre)
        starts = leading + np.cumsum([0, *self.pool.level_counts])
        values = np.hstack([np.ones((len(inputs), 1)), (inputs.numbers - self.centre) / self.scale, inputs.levels >= 0])
        places = np.hstack([np.tile(np.arange(leading), (len(inputs), 1)), starts[:-1] + inputs.levels.clip(0)])
        ends = values.shape[1] * np.arange(len(inputs) + 1, dtype=np.int32)
        matrix = sparse.csr_array((values.ravel(), places.ravel().astype(np.int32), ends), (len(inputs), starts[-1]))
        matrix.eliminate_zeros()
        if (inputs.levels < 0).any():
            matrix += sparse.csr_array(inputs.levels < 0) @ sparse.csr_array(self._average_levels(starts[-1]))
        return matrix if inputs.words is None else sparse.hstack([matrix, inputs.words], format="csr")

    def _mean(self, columns: Array) -> Array:
        return columns.mean(axis=0) if self.counts is None else self.counts @ columns / self.counts.sum()

    def _average_levels(self, width: int) -> Array:
        """Return a row of the design matrix for each categorical input, which averages its levels."""
        averages = np.zeros((len(self.level_columns), width))
        for average, columns, count in zip(averages, self.level_columns, self.pool.level_counts, strict=True):
            if count <= MOST_AVERAGED_LEVELS:
                average[columns] = 1 / count
        return averages
