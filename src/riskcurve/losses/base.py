"""What every loss provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.distributions import Distribution
from riskcurve.likelihoods.base import Likelihood
from riskcurve.types import Array, Growth, Table

Scores = dict[str, Array]


class Loss(ABC):
    """A loss measures how bad a belief is, given the truth. Its mean over training sets is the risk."""

    growth: ClassVar[Growth] = "other"
    compares_groups: ClassVar[bool] = False  # it is not a mean of the losses in single groups

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        """Return the loss with what was left open filled in. Refuse a model or a truth for which it has no meaning."""
        return self

    def describe(self) -> str:
        """Return a phrase that names the loss in the report."""
        return type(self).__name__

    @property
    def axis(self) -> str:
        """Return what the risk measures, for a figure. Losses with different axes are never drawn together."""
        return f"Risk ({self.describe()})"

    @property
    def notes(self) -> list[str]:
        """Return what the report should say of how the loss was set up."""
        return []

    @property
    def judged(self) -> str:
        """Return what the loss judges: a parameter's name, or "outcome"."""
        return "outcome"

    @property
    def nominal_coverage(self) -> float | None:
        """Return the coverage that is aimed at, where the loss judges intervals."""
        return None

    @abstractmethod
    def score(self, belief: Belief, truth: Truth) -> Scores:
        """Return the column "loss", and any more, each shaped (training sets, cases).

        "error", which may have more axes, becomes the bias and the variance, and "model_variance" becomes `model_se`.
        """

    def estimates(self, belief: Belief, truth: Truth) -> Scores:
        """Return those of "estimate", "se", "lower", "upper" and "truth" that are one number for a training set."""
        return {}

    def floor(self, truth: Truth) -> Array:
        """Return the loss of someone who knows the truth."""
        if truth.observed and self.judged == "outcome":
            return np.full((), np.nan)
        return self.score(Oracle(truth), truth)["loss"]

    def category_terms(self, p: Array, q: Array) -> Scores | None:
        """Return the scores as sums over categories of true chance p and predicted chance q, if they are such."""
        return None

    def exhibits(self, likelihood: Likelihood) -> dict[str, Table]:
        """Return tables that show its best action for the truth or the whole pool."""
        return {}

    def derived(self, risk: Array) -> Scores:
        """Return the columns that follow from the risk itself."""
        return {}


@dataclass(frozen=True, eq=False)
class Oracle(Belief):
    """The oracle knows the truth, and so has the least possible loss."""

    truth: Truth

    @property
    def defined(self) -> Array:
        return np.ones((), bool)

    def predict(self, inputs: object = None) -> Distribution:
        return self.truth.outcome

    def parameter(self, name: str, inputs: object = None) -> Distribution:
        return self.truth.parameters[name]
