"""Classifiers that model the inputs of each class, and turn that round by Bayes' rule.

The class shares and each block of inputs are families of their own, fitted to every class at once.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Schema
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.classifier import Classifier
from riskcurve.likelihoods.design import MOST_LISTED_WEIGHTS
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.input_blocks import Block
from riskcurve.numerics.special import softmax
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.statistics import Statistics, Tallies
from riskcurve.types import Array, Name


def family_over(family: type[Family], labels: Sequence[Name]) -> Family:
    return family(schema=Schema(Categorical(np.ones(1)), labels))


class Generative(Classifier):
    @property
    @abstractmethod
    def blocks(self) -> list[Block]: ...

    @cached_property
    def shares(self) -> Family:
        return family_over(CategoricalLikelihood, self.labels)

    @cached_property
    def varying(self) -> Array:
        """The number columns that are not constant in the pool. The others tell no class from another."""
        return np.flatnonzero(np.ptp(self.schema.inputs.numbers, axis=0) > 0)

    @property
    def width(self) -> int:
        return self.classes * (1 + sum(block.family.width for block in self.blocks))

    @property
    def row_width(self) -> int:
        return self.classes * (1 + len(self.varying))

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        members = (data.outcomes[rows][:, None] == np.arange(self.classes)[:, None]).astype(float)
        if weights is not None:
            members *= weights[:, None]
        blocks = (block.statistics(data.inputs, rows, members) for block in self.blocks)
        return Tallies(members.sum(axis=-1)[:, None]), *blocks

    def mle(self, statistics: Statistics) -> Belief:
        parts = [block.family.mle(part) for block, part in zip(self.blocks, statistics[1:], strict=True)]
        return ClassModels(self, self.shares.mle(statistics[0]), parts)

    def posterior(self, prior: Any, statistics: Statistics) -> Posterior:
        shares = self.shares.posterior(DirichletPrior(getattr(prior, "class_alpha", 1.0)), statistics[0])
        pairs = zip(self.blocks, statistics[1:], strict=True)
        return ClassPosterior(self, shares, [block.family.posterior(block.prior(prior), part) for block, part in pairs])


@dataclass(frozen=True, eq=False)
class ClassModels(Belief):
    model: Generative
    shares: Belief
    parts: Sequence[Belief]

    @cached_property
    def defined(self) -> Array:
        """A singular variance in a class that is believed possible leaves no estimate."""
        exists = self.shares.defined
        absent = self.shares.predict().mean[:, 0] == 0
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            if block.has_variance:
                exists = exists & (part.defined | absent).all(axis=1, keepdims=True)
        return exists

    def predict(self, inputs: Any = None) -> Distribution:
        log_shares = np.log(self.shares.predict().mean[:, 0])
        # With the cases last in memory, sums and maxima over the few classes are several times faster.
        scores = log_shares[..., None].repeat(len(inputs), axis=-1).transpose(2, 0, 1)
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            scores += self.explained(block, part, inputs)
        scores[np.isnan(scores)] = -np.inf  # a class with no data, 0/0, explains nothing
        np.copyto(scores, log_shares, where=~np.isfinite(scores).any(axis=-1, keepdims=True))
        return Categorical(softmax(scores).transpose(1, 0, 2))

    def explained(self, block: Block, part: Belief, inputs: Any) -> Array:
        return block.log_likelihoods(part, inputs)

    def marginals(self) -> Marginals:
        yield [f"share[{label}]" for label in self.model.labels], self.shares.parameter("probs")
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            if self.model.classes * block.family.width <= MOST_LISTED_WEIGHTS:
                for names, marginal in part.marginals():
                    yield (
                        [f"{block.name}.{name} | {label}" for label in self.model.labels for name in names],
                        marginal,
                    )


@dataclass(frozen=True, eq=False)
class ClassPosterior(ClassModels, Posterior):
    shares: Posterior
    parts: Sequence[Posterior]

    def explained(self, block: Block, part: Belief, inputs: Any) -> Array:
        return block.log_evidences(part, inputs)

    def mode(self) -> Belief:
        return ClassModels(self.model, self.shares.mode(), [part.mode() for part in self.parts])
