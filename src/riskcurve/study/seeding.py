"""Users' code may draw from the global generators of NumPy and Python, and must repeat all the same."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Training
from riskcurve.risk.cell import Cell
from riskcurve.sets import Sets


class Stream(IntEnum):
    """A stream says what random numbers are for. An estimator must not get the ones that made its data."""

    SETUP = 1
    DATA = 2
    FIT = 3


@contextmanager
def seeded(stream: Stream, *key: int) -> Iterator[None]:
    """Seed the global generators from the key, and afterwards put them back as they were."""
    numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()  # noqa: NPY002
    random.seed(str([int(number) for number in (stream, *key)]))
    np.random.seed([random.getrandbits(32) for _ in range(4)])  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


@dataclass(frozen=True, eq=False)
class SeededTraining(Training):
    """Each estimator starts from the same random state, whichever others ran before it."""

    key: tuple[int, ...] = ()

    def belief(self, estimator: Estimator) -> Belief:
        """Return what the estimator believes, with the global generators seeded."""
        with seeded(Stream.FIT, *self.key):
            return super().belief(estimator)


@dataclass(frozen=True, eq=False)
class SeededCell(Cell):
    """A seeded cell seeds each of its fits from `key`."""

    key: tuple[int, ...] = ()

    @classmethod
    def of(cls, cell: Cell, key: tuple[int, ...]) -> "SeededCell":
        """Return a copy of the cell, without what it has cached."""
        return cls(**vars(replace(cell)), key=key)

    def _new_training(self, sets: Sets) -> Training:
        return SeededTraining(**vars(super()._new_training(sets)), key=self.key)
