"""Design matrices: inputs as columns of numbers, in a basis that is well conditioned."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.types import Array

MOST_LISTED_WEIGHTS = 2000  # larger blocks of parameters stay out of the table of estimates


@dataclass(frozen=True, eq=False)
class Design:
    """A constant, the numbers standardised on the pool, an indicator for each level, and the word counts."""

    pool: Features

    @cached_property
    def centre(self) -> Array:
        return self.pool.numbers.mean(axis=0)

    @cached_property
    def scale(self) -> Array:
        return np.where(np.ptp(self.pool.numbers, axis=0) > 0, self.pool.numbers.std(axis=0), 1)

    @cached_property
    def size(self) -> int:
        return 1 + len(self.centre) + sum(self.pool.level_counts) + len(self.pool.vocabulary)

    @property
    def names(self) -> list[str]:
        levels = (f"{column}={label}" for column, labels in self.pool.level_names.items() for label in labels)
        return ["constant", *self.pool.number_names, *levels, *map(str, self.pool.vocabulary)]

    @property
    def raw_scales(self) -> Array:
        """What each weight is multiplied by to apply to its raw input, the constant aside."""
        scales = np.ones(self.size)
        scales[1 : 1 + len(self.scale)] = 1 / self.scale
        return scales

    @property
    def to_raw(self) -> Array:
        """The matrix from these weights to those of the raw inputs."""
        matrix = np.diag(self.raw_scales)
        matrix[0, 1 : 1 + len(self.scale)] = -self.centre / self.scale
        return matrix

    def dense(self, inputs: Features) -> Array:
        columns = [np.ones((len(inputs), 1)), (inputs.numbers - self.centre) / self.scale]
        columns += [inputs.levels[:, [i]] == np.arange(size) for i, size in enumerate(self.pool.level_counts)]
        return np.hstack(columns if inputs.words is None else [*columns, inputs.words.toarray()])

    def sparse(self, inputs: Features) -> Any:
        from scipy import sparse  # kept off the start-up path

        leading = 1 + len(self.centre)
        starts = leading + np.cumsum([0, *self.pool.level_counts])
        values = np.hstack([np.ones((len(inputs), 1)), (inputs.numbers - self.centre) / self.scale, inputs.levels >= 0])
        places = np.hstack([np.tile(np.arange(leading), (len(inputs), 1)), starts[:-1] + inputs.levels.clip(0)])
        ends = values.shape[1] * np.arange(len(inputs) + 1, dtype=np.int32)
        matrix = sparse.csr_array((values.ravel(), places.ravel().astype(np.int32), ends), (len(inputs), starts[-1]))
        matrix.eliminate_zeros()
        return matrix if inputs.words is None else sparse.hstack([matrix, inputs.words], format="csr")
