"""The loss with a cost of its own for each pair of an outcome and an action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.caching import cached_property
from riskcurve.data import Truth, find_label
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.losses.base import Loss, Scores
from riskcurve.losses.decision.choice import (
    NEVER_PASS,
    Choice,
    Decision,
    is_confident,
    split_among_best,
    tabulate_reject_rule,
)
from riskcurve.numerics.special import TIE
from riskcurve.types import Array, Name, Probability, Tables

Entry = TypeVar("Entry")

MOST_COSTED_LABELS = 1000


@dataclass(frozen=True)
class CostMatrix(Choice):
    """Under a cost matrix the action with the least expected cost is taken, and costs `costs[outcome][action]`.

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
        """Return the costs by outcome, then action. Rejecting, if it is allowed, is the last action."""
        size = len(self.labels)
        if self.costs is None:
            return (1 - np.eye(size)) * np.append(np.ones(size - 1), 5)[:, None]
        rejects = any("reject" in row for row in self.costs.values()) and "reject" not in self.labels
        actions = [*self.labels, "reject"] if rejects else list(self.labels)
        rows = _in_order(self.costs, self.labels, "loss.costs needs a row for each outcome")
        return np.array([_in_order(row, actions, "Each row of loss.costs needs each action") for row in rows])

    @property
    def may_reject(self) -> bool:
        """Return whether rejecting is one of the actions."""
        return self.matrix.shape[1] > len(self.labels)

    def exhibits(self, likelihood: Likelihood) -> Tables:
        """Return the threshold, and the rule of least expected cost in words, if there is a reject option."""
        return tabulate_reject_rule(self.confidence, self._when_to_pass()) if self.may_reject else {}

    def _when_to_pass(self) -> str:
        """Return the rule in words. With two outcomes, what passing saves is linear in the chance of the second."""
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
        shares = split_among_best(-expected[..., :size])
        if self.confidence is not None:
            return Decision(shares, is_confident(probs, self.confidence))
        passing = expected[..., size:].min(axis=-1, initial=np.inf)
        return Decision(shares, expected[..., :size].min(axis=-1) <= passing + TIE * np.abs(passing))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision, actual = self.decide(belief, truth), self.classes(truth.outcome)
        rates, size = self.rates(decision, actual), len(self.labels)
        loss = decision.answered * actual.average(np.einsum("...a,ka->...k", decision.shares, self.matrix[:, :size]))
        if not self.may_reject:
            return {"loss": loss, "error_rate": rates["error_rate"]}
        return {"loss": loss + rates["reject_rate"] * actual.average(self.matrix[:, size]), **rates}

    def floor(self, truth: Truth) -> Array:
        return Loss.floor(replace(self, confidence=None), truth)


def _in_order(given: Mapping[Name, Entry], labels: Sequence[Name], rule: str) -> list[Entry]:
    """Return the entries in the order of the labels, and refuse any other keys by stating the `rule`."""
    places = {find_label(key, labels): value for key, value in given.items()}
    if len(given) != len(labels) or places.keys() != set(range(len(labels))):
        raise InputError(f"{rule}: {list_names(labels)}. It has: {list_names(given)}.")
    return [places[index] for index in range(len(labels))]
