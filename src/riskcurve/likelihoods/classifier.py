"""What the likelihoods of a label given inputs share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskcurve.data import Schema
from riskcurve.distributions import Categorical
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.types import Array, Real

MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class ClassChances(Categorical):
    """The chances are the softmax of `scores`. One too small for a float stays above 0, and keeps its logarithm."""

    scores: Array

    @classmethod
    def from_scores(cls, scores: Array) -> Self:
        """Return the chances whose logarithms are `scores`, up to a constant, with classes on the last axis."""
        probs = softmax(scores)
        return cls(np.maximum(probs, np.finfo(float).tiny, out=probs, where=scores > -np.inf), scores)

    def log_density(self, x: Real) -> Array:
        return pick(self.scores, np.asarray(x, int)) - log_sum_exp(self.scores)


class Classifier(Likelihood):
    """A classifier is a likelihood of one label for each row of inputs."""

    outcome = Outcome.LABEL
    takes_inputs = True
    contexts: list[str] | None = None  # what it wants to know of each token in a treebank

    def bind(self, schema: Schema) -> Self:
        if not 2 <= len(schema.labels) <= MOST_CLASSES:
            raise InputError(
                f"A classifier needs 2 to {MOST_CLASSES:,} classes, and the outcome has {len(schema.labels):,}. "
                "Check dataset.column; for a number, use likelihood=linear."
            )
        return super().bind(schema)

    @property
    def classes(self) -> int:
        """Return the number of classes."""
        return len(self.labels)
