"""Losses on a number or a vector: a parameter, or the next outcome."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.distributions import Categorical, Distribution, Label, Point
from riskcurve.errors import InputError, suggestion
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.losses.base import Loss, Scores
from riskcurve.types import Array, Share

USUAL_LEVEL = 0.95


@dataclass(frozen=True)
class Estimation(Loss):
    """An estimation loss scores an estimate of one parameter, or a forecast of the next outcome."""

    of: str | None = None  # None: the first parameter, or the outcome where no parameter is known
    name: ClassVar[str]

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        known = [*truth.parameters, "outcome"]
        of = "curve" if self.of == "w" and "curve" in known else self.of or known[0]
        if of in likelihood.parameters and of not in known:
            instead = "loss=log" if truth.censored else "loss.of=outcome"
            raise InputError(f"With test rows the true {of} is unknown. Use {instead}.")
        if of not in known:
            raise InputError(f"loss.of={of} cannot be judged here. {suggestion(of, known)}")
        if of == "outcome" and truth.censored:
            others = ", or judge a parameter with loss.of" if truth.parameters else ""
            raise InputError(
                f"The {self.name} of a lifetime that was cut short is unknown. "
                f"Use loss=log, which scores it by its chance of lasting that long{others}."
            )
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
        """Return what is believed of the judged quantity, and how it really is."""
        if self.of == "outcome":
            return belief.predict(truth.inputs), truth.outcome
        return belief.parameter(self.judged, truth.inputs), truth.parameters[self.judged]

    def point(self, distribution: Distribution) -> Array:
        """Return the one value that stands for a distribution under this loss."""
        return distribution.mean

    def estimates(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        if len(truth.weights) > 1 or isinstance(actual, Label) or _component_axes(actual):
            return {}
        found = {"estimate": self.point(believed)}
        if self.of != "outcome":
            found |= {"se": np.sqrt(believed.variance), "truth": actual.mean}
        if self.of != "outcome" or self.nominal_coverage:
            found["lower"], found["upper"] = _equal_tails(believed, self.nominal_coverage or USUAL_LEVEL)
        return found

    def has_error(self, truth: Truth) -> bool:
        """Return whether there is a true value, from which an estimate has a bias. An observed outcome is none."""
        return not (self.of == "outcome" and truth.observed)


@dataclass(frozen=True)
class Squared(Estimation):
    """This loss is the squared error of the belief's mean, summed over components."""

    brier: str = field(default="", kw_only=True, repr=False)  # its convention, where it is the Brier score
    name = "squared error"
    growth = "quadratic"

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        """Return the loss on this truth. On a forecast of a class it is the Brier score."""
        bound = super().bind(likelihood, truth)
        if bound.of != "outcome" or likelihood.outcome not in (Outcome.BINARY, Outcome.LABEL, Outcome.WORD):
            return bound
        summed = isinstance(truth.outcome, Categorical | Label)
        return replace(bound, brier="summed over the classes, 0 to 2" if summed else "of one class's chance, 0 to 1")

    def describe(self) -> str:
        return f"Brier score ({self.brier})" if self.brier else super().describe()

    @property
    def axis(self) -> str:
        return self.describe() if self.brier else super().axis

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        if isinstance(actual, Label):  # the Brier score, without a one-hot row for each case
            probs = believed.mean
            return {"loss": (probs**2).sum(axis=-1) - 2 * actual.average(probs) + 1}
        error = believed.mean - actual.mean
        loss = (error**2 + actual.variance).sum(axis=_component_axes(actual))
        return {"loss": loss, "error": error} if self.has_error(truth) else {"loss": loss}

    def category_terms(self, p: Array, q: Array) -> Scores:
        noise = p * (1 - p) if self.of == "outcome" else 0
        return {"loss": (q - p) ** 2 + noise, "error": q - p}


class Absolute(Estimation):
    """This loss is the absolute error of the belief's median, summed over components."""

    name = "absolute error"

    def point(self, distribution: Distribution) -> Array:
        return distribution.median

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        median = believed.median
        distance = np.where(np.isinf(median), np.inf, 2 * actual.excess(median) - (actual.mean - median))
        loss = distance.sum(axis=_component_axes(actual))
        return {"loss": loss, "error": median - actual.median} if self.has_error(truth) else {"loss": loss}


@dataclass(frozen=True)
class Interval(Estimation):
    """Winkler's score charges an interval for its width and for how far it misses.

    For a vector the score is summed, and coverage, width and power are averaged.
    """

    level: Share = USUAL_LEVEL
    null_value: float | None = None
    name = "interval score"

    @property
    def nominal_coverage(self) -> float:
        return self.level

    def describe(self) -> str:
        return f"{100 * self.level:g}% {super().describe()}"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        believed, actual = self.compared(belief, truth)
        tail, axes = (1 - self.level) / 2, _component_axes(actual)
        lower, upper = _equal_tails(believed, self.level)
        outside = actual.excess(upper) + actual.excess(lower) - (actual.mean - lower)
        width = upper - lower
        scores = {
            "loss": np.where(np.isinf(width), np.inf, width + outside / tail).sum(axis=axes),
            "coverage": _chance_between(actual, lower, upper).mean(axis=axes),
            "width": width.mean(axis=axes),
        }
        if self.null_value is not None:
            scores["power"] = 1 - _chance_between(Point(self.null_value), lower, upper).mean(axis=axes)
        if self.has_error(truth):
            scores["error"] = believed.mean - actual.mean
        if self.of != "outcome":
            scores["model_variance"] = np.broadcast_to(believed.variance, width.shape).mean(axis=axes)
        return scores


def _equal_tails(believed: Distribution, level: float) -> tuple[Array, Array]:
    tail = (1 - level) / 2
    return believed.quantile(tail), believed.quantile(1 - tail)


def _chance_between(actual: Distribution, lower: Array, upper: Array) -> Array:
    return actual.cdf(upper) - actual.below(lower)


def _component_axes(actual: Distribution) -> tuple[int, ...]:
    """Return the axes of one outcome, counted from the end. A number has none."""
    return tuple(range(len(actual.batch) - actual.mean.ndim, 0))
