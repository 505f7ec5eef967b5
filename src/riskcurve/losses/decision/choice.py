"""What the losses on a choice among outcomes share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.distributions import Categorical, Distribution, Label
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.losses.base import Loss, Scores
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.special import TIE
from riskcurve.types import Array, Name, Tables

NEVER_PASS = "pass nothing on"
SIDES = ("below", "above")


class Decision(NamedTuple):
    """A decision says for each case how the choice is shared among the labels, and whether an answer is given."""

    shares: Array  # how the answer is split among the outcomes that tie for best
    answered: Array  # the share that is not rejected


def to_classes(outcome: Distribution, threshold: float) -> Categorical | Label:
    """Return an outcome as labels: a number becomes the event that it is above the threshold."""
    if isinstance(outcome, Categorical | Label):
        return outcome
    above = outcome.survival(threshold)
    return Categorical(stack_columns(1 - above, above))


def split_among_best(gains: Array) -> Array:
    """Return shares that split the choice evenly among the actions that tie for the highest gain."""
    top = gains.max(axis=-1, keepdims=True)
    best = gains >= top - TIE * np.abs(top)
    return best / best.sum(axis=-1, keepdims=True)


def is_confident(probs: Array, confidence: float) -> Array:
    """Return whether the most probable outcome has a chance of at least `confidence`."""
    return probs.max(axis=-1) >= confidence * (1 - TIE)


@dataclass(frozen=True)
class Choice(Loss):
    """A choice loss scores the action that is chosen from the predicted chances of the labels."""

    threshold: float | None = None  # None: the 70th percentile of the truth or the pool
    labels: Sequence[Name] = field(default=(), kw_only=True, repr=False)
    remark: str = field(default="", kw_only=True, repr=False)
    growth = "bounded"

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        if likelihood.outcome is Outcome.VECTOR:
            raise InputError("This loss decides about one outcome, not a vector. Use loss=squared, log or kl.")
        if likelihood.labels:
            if self.threshold is not None:
                raise InputError("loss.threshold is for counts and measurements. These outcomes are labels: drop it.")
            return replace(self, labels=likelihood.labels)
        threshold = float(likelihood.schema.outcome.quantile(0.7)) if self.threshold is None else self.threshold
        if truth.censored:
            _check_followed(truth, threshold)
        why = ", the 70th percentile; loss.threshold sets another" if self.threshold is None else ""
        remark = f"The decision is whether the next outcome is above {threshold:.6g}{why}."
        return replace(self, threshold=threshold, labels=SIDES, remark=remark)

    @property
    def notes(self) -> list[str]:
        return [self.remark] if self.remark else []

    @property
    def axis(self) -> str:
        return "Expected cost"

    @abstractmethod
    def act(self, probs: Array) -> Decision:
        """Return the decision with the least expected loss under these chances."""

    def decide(self, belief: Belief, truth: Truth) -> Decision:
        """Return the decision that the belief leads to in each of the truth's cases."""
        return self.act(self.classes(belief.predict(truth.inputs)).mean)

    def classes(self, outcome: Distribution) -> Categorical | Label:
        """Return an outcome as labels. A number is cut at the threshold, which is one half unless it is given."""
        return to_classes(outcome, 0.5 if self.threshold is None else self.threshold)

    def rates(self, decision: Decision, actual: Categorical | Label) -> Scores:
        """Return the chances of rejecting and of giving a wrong answer."""
        wrong = decision.answered * actual.average(1 - decision.shares)
        return {"reject_rate": 1.0 - decision.answered, "error_rate": wrong}


def tabulate_reject_rule(confidence: float | None, least_cost: str) -> Tables:
    """Return the table of the fixed threshold, if there is one, and of the rule of least expected cost in words."""
    return {"reject_rule": {"threshold": [np.nan if confidence is None else confidence], "least_cost": [least_cost]}}


def _check_followed(truth: Truth, threshold: float) -> None:
    """Refuse a threshold at which censored lifetimes do not show the share that lasts longer."""
    if truth.observed:
        raise InputError("A test row that was cut short may lie on either side of the threshold. Use loss=log.")
    last = float(truth.outcome.quantile(1.0))
    if threshold >= last:
        raise InputError(
            f"The lifetimes were followed only up to {last:.6g}, so the share that lasts longer is known only before "
            "that. Give a lower loss.threshold, or use loss=log."
        )
