"""Losses on a number or a vector: a parameter, or the next outcome."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.distributions import Categorical, Distribution, Label
from riskcurve.errors import InputError, suggestion
from riskcurve.likelihoods.base import Likelihood
from riskcurve.losses.base import Loss, Scores
from riskcurve.types import Array, Share


@dataclass(frozen=True)
class Estimation(Loss):
    of: str | None = None  # None: the first parameter, or the outcome where no parameter is known
    name: ClassVar[str]

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        known = [*truth.parameters, "outcome"]
        of = "curve" if self.of == "w" and "curve" in known else self.of or known[0]
        if of in likelihood.parameters and of not in known:
            raise InputError(f"With test rows the true {of} is unknown. Use loss.of=outcome.")
        if of not in known:
            raise InputError(f"loss.of={of} cannot be judged here. {suggestion(of, known)}")
        if of == "outcome" and isinstance(truth.outcome, Categorical | Label) and self.growth != "quadratic":
            raise InputError(
                f"The {self.name} has no meaning for labels, which have no order. "
                "Use loss=squared, zero_one, reject or log."
            )
        return replace(self, of=of)

    def describe(self) -> str:
        return f"{self.name} of {'the next outcome' if self.of == 'outcome' else self.of}"

    @property
    def axis(self) -> str:
        return f"Mean {self.describe()}"

    @property
    def judged(self) -> str:
        return self.of or ""

    def compared(self, belief: Belief, truth: Truth) -> tuple[Distribution, Distribution]:
        """What is believed of the judged quantity, and how it really is."""
        if self.of == "outcome":
            return belief.predict(truth.inputs), truth.outcome
        return belief.parameter(self.judged, truth.inputs), truth.parameters[self.judged]


class Squared(Estimation):
    name = "squared error"
    growth = "quadratic"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        if isinstance(actual, Label):  # the Brier score, without a one-hot row for each case
            probs = believed.mean
            return {"loss": (probs**2).sum(axis=-1) - 2 * actual.average(probs) + 1}
        error = believed.mean - actual.mean
        loss = (error**2 + actual.variance).sum(axis=_components(actual))
        return {"loss": loss} if self.of == "outcome" and truth.observed else {"loss": loss, "error": error}

    def category_terms(self, p: Array, q: Array) -> Scores:
        return {"loss": (q - p) ** 2 + (self.of == "outcome") * p * (1 - p), "error": q - p}


class Absolute(Estimation):
    name = "absolute error"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        median = believed.median
        distance = np.where(np.isinf(median), np.inf, 2 * actual.excess(median) - (actual.mean - median))
        return {"loss": distance.sum(axis=_components(actual))}


@dataclass(frozen=True)
class Interval(Estimation):
    """Winkler's score. For a vector it is summed, and coverage and width are averaged."""

    level: Share = 0.95
    name = "interval score"

    def describe(self) -> str:
        return f"{100 * self.level:g}% {super().describe()}"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        tail, axes = (1 - self.level) / 2, _components(actual)
        lower, upper = believed.quantile(tail), believed.quantile(1 - tail)
        outside = actual.excess(upper) + actual.excess(lower) - (actual.mean - lower)
        width = upper - lower
        return {
            "loss": np.where(np.isinf(width), np.inf, width + outside / tail).sum(axis=axes),
            "coverage": (actual.cdf(upper) - actual.below(lower)).mean(axis=axes),
            "width": width.mean(axis=axes),
        }


def _components(actual: Distribution) -> tuple[int, ...]:
    return tuple(range(len(actual.batch) - actual.mean.ndim, 0))
