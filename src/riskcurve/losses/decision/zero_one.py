"""The loss that counts mistakes."""

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.losses.base import Scores
from riskcurve.losses.decision.choice import Choice, Decision, split_among_best
from riskcurve.types import Array


class ZeroOne(Choice):
    """The 0-1 loss answers with the most probable outcome, and charges 1 for each mistake."""

    def describe(self) -> str:
        return "0-1 loss"

    @property
    def axis(self) -> str:
        return "Error rate"

    def act(self, probs: Array) -> Decision:
        return Decision(split_among_best(probs), np.ones(probs.shape[:-1]))

    def score(self, belief: Belief, truth: Truth) -> Scores:
        decision = self.decide(belief, truth)
        return {"loss": self.rates(decision, self.classes(truth.outcome))["error_rate"]}
