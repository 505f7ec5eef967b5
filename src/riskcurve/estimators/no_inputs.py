"""The prediction that ignores the inputs, which any model should beat."""

from dataclasses import dataclass

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Features
from riskcurve.distributions import Categorical, Distribution, StudentT
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Training
from riskcurve.likelihoods.categorical import tally
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.statistics import Spread, concatenate
from riskcurve.types import Array


class NoInputs(Estimator):
    """This estimator ignores the inputs, and predicts the training set's base rates, or its mean, for every row."""

    name = "no_inputs"
    runs_users_code = False

    def bind(self, problem: Problem) -> Estimator:
        if not (problem.likelihood.takes_inputs and problem.observed):
            raise InputError("estimator=no_inputs goes with a file that has dataset.inputs or dataset.text. Drop it.")
        return self

    def believe(self, training: Training) -> Belief:
        outcomes = ((table.outcomes[rows], counts) for table, rows, counts in training.sets.batches)
        if classes := len(training.likelihood.labels):
            return BaseRates(np.concatenate([tally(labels, classes, counts) for labels, counts in outcomes]))
        return Average(concatenate([GaussianLikelihood().summarize(numbers, counts) for numbers, counts in outcomes]))


@dataclass(frozen=True, eq=False)
class BaseRates(Belief):
    """This belief predicts the share of each class.

    One is added to each count, so that no class is called impossible.
    """

    counts: Array

    @property
    def defined(self) -> Array:
        return np.ones((len(self.counts), 1), bool)

    def predict(self, inputs: Features | None = None) -> Distribution:
        shares = (self.counts + 1) / (self.counts + 1).sum(axis=1, keepdims=True)
        return Categorical(shares[:, None].repeat(len(inputs or ()), axis=1))


@dataclass(frozen=True, eq=False)
class Average(Belief):
    """This belief predicts the mean of the outcomes, with Student's interval for the next one."""

    spread: Spread

    @property
    def defined(self) -> Array:
        return self.spread.n[:, None] > 0

    def predict(self, inputs: Features | None = None) -> Distribution:
        return self._student(1, len(inputs or ()))

    def parameter(self, name: str, inputs: Features | None = None) -> Distribution:
        return self._student(0, len(inputs or ()))

    def _student(self, noise: int, cases: int) -> Distribution:
        n, mean, scatter = (part[:, None] for part in self.spread)
        return StudentT(n - 1, mean.repeat(cases, axis=1), np.sqrt(scatter / (n - 1) * (noise + 1 / n)))
