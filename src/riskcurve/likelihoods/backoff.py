"""A chain of contexts, each of which estimates the tag and falls back on the next."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskcurve.beliefs import Belief, Posterior
from riskcurve.data import Data, Inputs, Schema
from riskcurve.distributions import Categorical, Distribution
from riskcurve.errors import InputError
from riskcurve.likelihoods.categorical import tally
from riskcurve.likelihoods.classifier import Classifier
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.statistics import Statistics
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class BackoffTaggerLikelihood(Classifier):
    """The tagger backs off along a chain of contexts. With a table, the chain is `dataset.inputs`, in order."""

    contexts: list[str] | None = None

    priors = (DirichletPrior,)
    default_prior = weak_prior = "dirichlet"
    default_dataset = "tagged_sample"

    def bind(self, schema: Schema) -> Self:
        if schema.inputs.number_names or schema.inputs.vocabulary:
            raise InputError("backoff_tagger takes category columns only. Use likelihood=naive_bayes or logistic.")
        return super().bind(schema)

    def describe(self) -> str:
        return "backoff through " + ", ".join([*self.schema.inputs.level_names, "no context"])

    @property
    def width(self) -> int:
        return self.classes * (1 + sum(self.schema.inputs.level_counts))

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        """Return the count of each tag: overall, then by context. A spare last context is the unseen one."""
        tags = data.outcomes[rows]
        stages = (
            tally(data.inputs.levels[:, i][rows] * self.classes + tags, (size + 1) * self.classes, weights)
            for i, size in enumerate(self.schema.inputs.level_counts)
        )
        return tally(tags, self.classes, weights), *(stage.reshape(len(rows), -1, self.classes) for stage in stages)

    def mle(self, statistics: Statistics) -> Belief:
        return BackoffChain(statistics, 0.0)

    def posterior(self, prior: DirichletPrior, statistics: Statistics) -> Posterior:
        return BackoffChain(statistics, float(prior.shapes))


@dataclass(frozen=True, eq=False)
class BackoffChain(Posterior):
    """A backoff chain builds up the chance of each tag, from no context to the most specific one.

    Each stage adds `strength` made-up tokens, tagged as the next stage expects.
    """

    counts: Statistics
    strength: float

    @property
    def defined(self) -> Array:
        return self.counts[0].sum(axis=1, keepdims=True) + self.strength > 0

    def mode(self) -> Belief:
        return BackoffChain(self.counts, max(self.strength - 1, 0))

    def predict(self, inputs: Inputs = None) -> Distribution:
        overall = (self.counts[0] + self.strength)[:, None]
        probs = overall / overall.sum(axis=-1, keepdims=True) + np.zeros((len(inputs), 1))
        for stage in reversed(range(inputs.levels.shape[1])):
            counts = self.counts[1 + stage].take(inputs.levels[:, stage], axis=1)
            seen = np.einsum("rtk->rt", counts)[..., None]
            strength = np.where(seen > 0, self.strength, 1)
            probs *= strength
            probs += counts
            probs /= seen + strength
        return Categorical(probs)
