"""Inputs as the matrix that a scikit-learn model takes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from riskcurve.data import Features
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Matrix: TypeAlias = "Array | csr_matrix"


def width(inputs: Features) -> int:
    """Return the number of columns in the matrix of these inputs."""
    return inputs.numbers.shape[1] + sum(inputs.level_counts) + len(inputs.vocabulary)


@dataclass(frozen=True)
class MatrixLayout:
    """A model's matrix has the raw numbers, then an indicator for each level, then the word counts.

    An unknown level has no indicator.
    """

    sparse: bool = False
    keeps_nan: bool = False  # otherwise a missing number becomes the training set's mean

    def matrix(self, inputs: Features, training: Features) -> Matrix:
        """Return `inputs` for a model that is fitted to `training`, shaped (rows, columns)."""
        if not self.keeps_nan and np.isnan(inputs.numbers).any():
            means = np.nansum(training.numbers, axis=0) / np.maximum((~np.isnan(training.numbers)).sum(axis=0), 1)
            inputs = replace(inputs, numbers=np.where(np.isnan(inputs.numbers), means, inputs.numbers))
        return _sparse(inputs) if self.sparse else _dense(inputs)


def _dense(inputs: Features) -> Array:
    levels = zip(inputs.levels.T, inputs.level_counts, strict=True)
    indicators = [codes[:, None] == np.arange(count) for codes, count in levels]
    words = [] if inputs.words is None else [inputs.words.toarray()]
    return np.hstack([inputs.numbers, *indicators, *words], dtype=float)


def _sparse(inputs: Features) -> "csr_matrix":
    from scipy import sparse  # kept off the start-up path

    rows, columns = np.nonzero(inputs.levels >= 0)
    starts = np.cumsum([0, *inputs.level_counts])
    places = rows, starts[columns] + inputs.levels[rows, columns]
    indicators = sparse.csr_matrix((np.ones(len(rows)), places), (len(inputs), starts[-1]))
    words = [] if inputs.words is None else [inputs.words]
    whole = sparse.hstack([sparse.csr_matrix(inputs.numbers), indicators, *words], format="csr", dtype=float)
    # Built from its parts, a csr_matrix takes the 32-bit indices that trees insist on.
    return sparse.csr_matrix((whole.data, whole.indices, whole.indptr), whole.shape)
