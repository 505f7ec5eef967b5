"""The loss of picking one of several groups."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.losses.base import Loss, Oracle, Scores
from riskcurve.losses.decision.choice import split_among_best
from riskcurve.numerics.special import TIE
from riskcurve.types import Array


@dataclass(frozen=True)
class Selection(Loss):
    """Selection picks the group with the best believed mean, and charges the true best less the one picked."""

    parameter: str = field(default="", kw_only=True)
    lower_is_better: bool = field(default=False, kw_only=True)
    growth = "bounded"
    compares_groups = True

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        if not likelihood.schema.groups:
            raise InputError(
                "loss=selection picks one of several groups, and these data have none. Use loss=squared, "
                "or add dataset.group to a file, or simulate with dataset=groups."
            )
        if likelihood.parameters[0] not in truth.parameters:
            raise InputError("With test rows the best group is unknown. Use loss=squared or log, or drop dataset.test.")
        return replace(self, parameter=likelihood.parameters[0], lower_is_better=likelihood.schema.lower_is_better)

    def describe(self) -> str:
        return f"cost of picking the group with the {'lowest' if self.lower_is_better else 'highest'} {self.judged}"

    @property
    def axis(self) -> str:
        return f"Mean {self.judged} given up by the pick"

    @property
    def judged(self) -> str:
        return self.parameter

    def merits(self, belief: Belief) -> Array:
        """Return each group's believed mean, with the sign that makes higher better."""
        mean = belief.parameter(self.judged).mean
        return -mean if self.lower_is_better else mean

    def costs(self, truth: Truth) -> Array:
        """Return what picking each group gives up against the best."""
        merits = self.merits(Oracle(truth))
        best = merits.max(axis=-1, keepdims=True)
        return np.where(best - merits > TIE * np.abs(best), best - merits, 0.0)

    def score(self, belief: Belief, truth: Truth) -> Scores:
        costs, merits = np.broadcast_arrays(self.costs(truth), self.merits(belief))
        shares = split_among_best(merits)
        return {
            "loss": (shares * costs).sum(axis=-1, keepdims=True),
            "error_rate": (shares * (costs > 0)).sum(axis=-1, keepdims=True),
        }
