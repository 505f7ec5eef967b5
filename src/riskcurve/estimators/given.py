"""The chances of the user's own model, as they are."""

from dataclasses import dataclass

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Features
from riskcurve.distributions import Categorical, Distribution
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.likelihoods.recalibration import RecalibrationLikelihood
from riskcurve.types import Array


class Given(Estimator):
    """The user's own model learns nothing, and predicts each row's value of `dataset.probability`."""

    name = "given"
    reads = Reads.STATISTICS
    runs_users_code = False

    def bind(self, problem: Problem) -> Estimator:
        """Refuse data that have no chances."""
        if not isinstance(problem.likelihood, RecalibrationLikelihood):
            raise InputError("estimator=given goes with a file that has dataset.probability. Drop it, or add that.")
        return self

    def believe(self, training: Training) -> Belief:
        """Return the same belief for each training set."""
        return GivenChances(training.sets.count)


@dataclass(frozen=True, eq=False)
class GivenChances(Belief):
    """This belief predicts the chances that the data give.

    The chance of success is the row's one input, which is not clipped.
    """

    count: int  # of training sets

    @property
    def defined(self) -> Array:
        """Return True for every training set, as it needs no data."""
        return np.ones((self.count, 1), bool)

    def predict(self, inputs: Features | None = None) -> Distribution:
        """Return the chances of failure and of success."""
        assert inputs is not None
        return Categorical(np.hstack([1 - inputs.numbers, inputs.numbers])[None].repeat(self.count, axis=0))
