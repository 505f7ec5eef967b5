"""Losses on a choice among outcomes, with or without the option to abstain."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.caching import cached_property
from riskcurve.data import Truth, find_label
from riskcurve.distributions import Categorical, Distribution, Label
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.losses.base import Loss, Scores
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.special import TIE
from riskcurve.types import Array, Name, NonNegative, Positive, Probability, Tables

MOST_COSTED_LABELS = 1000
NEVER_PASS = "pass nothing on"
SIDES = ("below", "above")


class Decision(NamedTuple):
    """What is done in each case: the share of the choice that each label gets, and whether an answer is given."""

    shares: Array  # how the answer is split among the outcomes that tie for best
    answered: Array  # the share that is not rejected


def classes(outcome: Distribution, threshold: float) -> Categorical | Label:
    """Return an outcome as labels: a number becomes the event that it is above the threshold."""
    if isinstance(outcome, Categorical | Label):
        return outcome
    above = outcome.survival(threshold)
    return Categorical(stack_columns(1 - above, above))


def best_shares(gains: Array) -> Array:
    """Return shares that split the choice evenly among the actions that tie for the highest gain."""
    top = gains.max(axis=-1, keepdims=True)
    best = gains >= top - TIE * np.abs(top)
    return best / best.sum(axis=-1, keepdims=True)


def sure_enough(probs: Array, confidence: float) -> Array:
    """Return whether the most probable outcome has a chance of at least `confidence`."""
    return probs.max(axis=-1) >= confidence * (1 - TIE)


@dataclass(frozen=True)
class Choice(Loss):
    """A loss on the action that is chosen from the predicted chances of the labels."""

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

    def classes(self, outcome: Distribution) -> Categorical | Label:
        """Return an outcome as labels. A number is cut at the threshold, which is one half unless it is given."""
        return classes(outcome, 0.5 if self.threshold is None else self.threshold)

    def rates(self, decision: Decision, actual: Categorical | Label) -> Scores:
        """Return the chances of rejecting and of giving a wrong answer."""
        wrong = decision.answered * actual.average(1 - decision.shares)
        return {"reject_rate": 1.0 - decision.answered, "error_rate": wrong}


class ZeroOne(Choice):
    """It answers with the most probable outcome, and pays 1 for each mistake."""

    def describe(self) -> str:
        return "0-1 loss"

    @property
    def axis(self) -> str:
        return "Error rate"

    def act(self, probs: Array) -> Decision:
        return Decision(best_shares(probs), np.ones(probs.shape[:-1]))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision = self.act(self.classes(belief.predict(truth.inputs)).mean)
        return {"loss": self.rates(decision, self.classes(truth.outcome))["error_rate"]}


@dataclass(frozen=True)
class Reject(Choice):
    """It answers with the most probable outcome, or passes when passing is cheaper."""

    reject_cost: NonNegative = 0.35
    error_cost: Positive = 1.0
    confidence: Probability | None = None

    def describe(self) -> str:
        fixed = "" if self.confidence is None else f", rejecting below a confidence of {self.confidence:g}"
        return f"reject option (a rejection costs {self.reject_cost:g} and an error {self.error_cost:g}{fixed})"

    @property
    def axis(self) -> str:
        return "Expected cost of errors and rejections"

    @property
    def break_even(self) -> float:
        """The confidence at which answering and passing cost the same."""
        return 1 - self.reject_cost / self.error_cost

    def exhibits(self, likelihood: Likelihood) -> Tables:
        """Return the threshold, and the rule of least expected cost in words."""
        words = f"pass on cases below {self.break_even:.4g} confidence" if self.break_even > 0 else NEVER_PASS
        return _reject_rule(self.confidence, words)

    def act(self, probs: Array) -> Decision:
        """Answer where the most probable outcome reaches the threshold."""
        needed = self.break_even if self.confidence is None else self.confidence
        return Decision(best_shares(probs), sure_enough(probs, needed))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision = self.act(self.classes(belief.predict(truth.inputs)).mean)
        rates = self.rates(decision, self.classes(truth.outcome))
        return {"loss": self.reject_cost * rates["reject_rate"] + self.error_cost * rates["error_rate"], **rates}

    def floor(self, truth: Truth) -> Array:
        return Loss.floor(replace(self, confidence=None), truth)


@dataclass(frozen=True)
class CostMatrix(Choice):
    """It takes the action with the least expected cost, and pays `costs[outcome][action]`.

    Where `costs` is None, each mistake costs 1, but missing the last outcome costs 5.
    """

    costs: dict[Name, dict[Name, float]] | None = None
    confidence: Probability | None = None

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        if likelihood.outcome is Outcome.WORD or len(likelihood.labels) > MOST_COSTED_LABELS:
            raise InputError(f"A cost matrix takes at most {MOST_COSTED_LABELS:,} fixed outcomes. Use loss=reject.")
        bound = super().bind(likelihood, truth)
        if not bound.may_reject and self.confidence is not None:
            raise InputError("loss.confidence needs a `reject` action in each row of loss.costs.")
        return bound

    def describe(self) -> str:
        if self.costs is None:
            return f"cost matrix (missing {self.labels[-1]} costs 5 and any other mistake 1)"
        rows = (
            f"{outcome}: " + ", ".join(f"{a} {cost:g}" for a, cost in row.items())
            for outcome, row in self.costs.items()
        )
        fixed = "" if self.confidence is None else f"; rejecting below a confidence of {self.confidence:g}"
        return f"cost matrix (by outcome, then action: {'; '.join(rows)}{fixed})"

    @cached_property
    def matrix(self) -> Array:
        """The costs by outcome, then action. Rejecting, if it is allowed, is the last action."""
        size = len(self.labels)
        if self.costs is None:
            return (1 - np.eye(size)) * np.append(np.ones(size - 1), 5)[:, None]
        rejects = any("reject" in row for row in self.costs.values()) and "reject" not in self.labels
        actions = [*self.labels, "reject"] if rejects else list(self.labels)
        rows = _in_order(self.costs, self.labels, "loss.costs needs a row for each outcome")
        return np.array([_in_order(row, actions, "Each row of loss.costs needs each action") for row in rows])

    @property
    def may_reject(self) -> bool:
        """Whether rejecting is one of the actions."""
        return self.matrix.shape[1] > len(self.labels)

    def exhibits(self, likelihood: Likelihood) -> Tables:
        """Return the threshold, and the rule of least expected cost in words, if there is a reject option."""
        return _reject_rule(self.confidence, self._when_to_pass()) if self.may_reject else {}

    def _when_to_pass(self) -> str:
        """With two outcomes, what passing saves on each answer is linear in the chance of the second."""
        if len(self.labels) != 2:
            return "pass on cases where every answer is expected to cost more"
        low, high = 0.0, 1.0
        for at_0, at_1 in (self.matrix[:, :2] - self.matrix[:, 2:]).T.tolist():
            if max(at_0, at_1) <= 0:
                return NEVER_PASS
            if at_0 < 0:
                low = max(low, at_0 / (at_0 - at_1))
            if at_1 < 0:
                high = min(high, at_0 / (at_0 - at_1))
        if low >= high:
            return NEVER_PASS
        return f"pass on cases whose chance of {self.labels[1]} is between {low:.4g} and {high:.4g}"

    def act(self, probs: Array) -> Decision:
        expected, size = np.einsum("...k,ka->...a", probs, self.matrix), len(self.labels)
        shares = best_shares(-expected[..., :size])
        if self.confidence is not None:
            return Decision(shares, sure_enough(probs, self.confidence))
        passing = expected[..., size:].min(axis=-1, initial=np.inf)
        return Decision(shares, expected[..., :size].min(axis=-1) <= passing + TIE * np.abs(passing))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision, actual = (self.act(self.classes(belief.predict(truth.inputs)).mean), self.classes(truth.outcome))
        rates, size = self.rates(decision, actual), len(self.labels)
        loss = decision.answered * actual.average(np.einsum("...a,ka->...k", decision.shares, self.matrix[:, :size]))
        if not self.may_reject:
            return {"loss": loss, "error_rate": rates["error_rate"]}
        return {"loss": loss + rates["reject_rate"] * actual.average(self.matrix[:, size]), **rates}

    def floor(self, truth: Truth) -> Array:
        return Loss.floor(replace(self, confidence=None), truth)


def _reject_rule(confidence: float | None, least_cost: str) -> Tables:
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


def _in_order(given: dict, labels: Sequence[Name], rule: str) -> list:
    places = {find_label(key, labels): value for key, value in given.items()}
    if len(given) != len(labels) or places.keys() != set(range(len(labels))):
        raise InputError(f"{rule}: {list_names(labels)}. It has: {list_names(given)}.")
    return [places[index] for index in range(len(labels))]
