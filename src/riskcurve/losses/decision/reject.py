"""The loss on a choice that may be passed on at a fixed cost."""

from dataclasses import dataclass, replace

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.likelihoods.base import Likelihood
from riskcurve.losses.base import Loss, Scores
from riskcurve.losses.decision.choice import (
    NEVER_PASS,
    Choice,
    Decision,
    is_confident,
    split_among_best,
    tabulate_reject_rule,
)
from riskcurve.types import Array, NonNegative, Positive, Probability, Tables


@dataclass(frozen=True)
class Reject(Choice):
    """The reject option answers with the most probable outcome, or passes when passing is cheaper."""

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
        """Return the confidence at which answering and passing cost the same."""
        return 1 - self.reject_cost / self.error_cost

    def exhibits(self, likelihood: Likelihood) -> Tables:
        """Return the threshold, and the rule of least expected cost in words."""
        words = f"pass on cases below {self.break_even:.4g} confidence" if self.break_even > 0 else NEVER_PASS
        return tabulate_reject_rule(self.confidence, words)

    def act(self, probs: Array) -> Decision:
        """Return the decision to answer where the most probable outcome reaches the threshold."""
        needed = self.break_even if self.confidence is None else self.confidence
        return Decision(split_among_best(probs), is_confident(probs, needed))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision = self.decide(belief, truth)
        rates = self.rates(decision, self.classes(truth.outcome))
        return {"loss": self.reject_cost * rates["reject_rate"] + self.error_cost * rates["error_rate"], **rates}

    def floor(self, truth: Truth) -> Array:
        return Loss.floor(replace(self, confidence=None), truth)
