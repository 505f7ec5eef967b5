"""Classifiers that model the inputs of each class, and turn that round by Bayes' rule.

The class shares and each block of inputs are families of their own, fitted to every class at once.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Schema
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.classifier import ClassChances, Classifier
from riskcurve.likelihoods.design import MOST_LISTED_WEIGHTS
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.input_blocks import Block
from riskcurve.likelihoods.parametric_beliefs import FamilyBelief, FamilyPosterior
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.statistics import Statistics, Tallies
from riskcurve.types import Array, Name
from riskcurve.wording import CLASS_SHARE


class ClassPrior(Protocol):
    """A prior for a classifier's inputs, which also says how much to smooth the class shares."""

    @property
    def class_alpha(self) -> float:
        """The shape of the symmetric Dirichlet on the class shares."""


RANGES = {"share": (0.0, 1.0), "probs": (0.0, 1.0), "variance": (0.0, np.inf)}


def family_over(family: type[Family], labels: Sequence[Name]) -> Family:
    """Return a family whose categories or components have these labels."""
    return family(schema=Schema(Categorical(np.ones(1)), labels))


class Generative(Classifier):
    """A classifier made of the class shares and of `blocks`, which are independent given the class."""

    @property
    @abstractmethod
    def blocks(self) -> list[Block]:
        """The parts into which the inputs are split, each with its own model."""

    @cached_property
    def shares(self) -> Family:
        """The categorical likelihood of the classes themselves."""
        return family_over(CategoricalLikelihood, self.labels)

    @cached_property
    def varying(self) -> Array:
        """The number columns that are not constant in the pool. The others tell no class from another."""
        numbers = self.schema.inputs.numbers
        if self.schema.counts is not None:
            numbers = numbers[self.schema.counts > 0]
        return np.flatnonzero(np.fmax.reduce(numbers, axis=0) > np.fmin.reduce(numbers, axis=0))

    @cached_property
    def pool_moments(self) -> tuple[Array, Array]:
        """The mean and the variance of each varying column, over the pool's observations that have it."""
        numbers = self.schema.inputs.numbers[:, self.varying].T
        known = ~np.isnan(numbers)
        weights = known * (1.0 if self.schema.counts is None else self.schema.counts)
        spread = GaussianLikelihood().summarize(np.where(known, numbers, 0), weights)
        return spread.mean, spread.scatter / spread.n

    @cached_property
    def resolutions(self) -> Array:
        """The least gap between two values of each varying column in the pool."""
        return np.array([np.nanmin(np.diff(np.unique(self.schema.inputs.numbers[:, i]))) for i in self.varying])

    @property
    def width(self) -> int:
        return self.classes * (1 + sum(block.family.width for block in self.blocks))

    @property
    def row_width(self) -> int:
        return self.classes * (1 + len(self.varying))

    def range_of(self, parameter: str) -> tuple[float, float]:
        name = parameter.partition("[")[0].partition(" | ")[0].rpartition(".")[2]
        return RANGES.get(name, (-np.inf, np.inf))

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
        pairs = zip(self.blocks, statistics[1:], strict=True)
        parts = [FamilyPosterior(block.family, block.prior(prior, part), part) for block, part in pairs]
        return ClassPosterior(self, self._shares_posterior(prior, statistics[0]), parts)

    def _shares_posterior(self, prior: ClassPrior, tallies: Tallies) -> FamilyPosterior:
        return FamilyPosterior(self.shares, DirichletPrior(prior.class_alpha), tallies)


@dataclass(frozen=True, eq=False)
class ClassModels(Belief):
    """A belief about the class shares, and one about each block of inputs in every class."""

    model: Generative
    shares: FamilyBelief
    parts: Sequence[FamilyBelief]

    @cached_property
    def defined(self) -> Array:
        """There is no prediction if a class that is believed possible lacks an estimate that it needs."""
        exists = self.shares.defined
        absent = self.shares.predict().mean[:, 0] == 0
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            if block.needs_estimate:
                exists = exists & (part.complete | absent).all(axis=1, keepdims=True)
        return exists

    @property
    def has_estimates(self) -> Array:
        return self.shares.defined

    def predict(self, inputs: Any = None) -> Distribution:
        log_shares = np.log(self.shares.predict().mean[:, 0])
        # With the cases last in memory, sums and maxima over the few classes are several times faster.
        scores = log_shares[..., None].repeat(len(inputs), axis=-1).transpose(2, 0, 1)
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            scores += self.explained(block, part, inputs)
        scores[np.isnan(scores)] = -np.inf  # a class with no data, 0/0, explains nothing
        np.copyto(scores, log_shares, where=~np.isfinite(scores).any(axis=-1, keepdims=True))
        return ClassChances.from_scores(scores.transpose(1, 0, 2))

    def explained(self, block: Block, part: Belief, inputs: Any) -> Array:
        """Return the log-likelihood of one block of the inputs in each class, under the belief `part`."""
        return block.log_likelihoods(part, inputs)

    def marginals(self) -> Marginals:
        yield [f"{CLASS_SHARE}[{label}]" for label in self.model.labels], self.shares.estimate(0)
        for block, part in zip(self.model.blocks, self.parts, strict=True):
            if self.model.classes * block.family.width <= MOST_LISTED_WEIGHTS:
                for names, marginal in part.marginals():
                    yield (
                        [f"{block.name}.{name} | {label}" for label in self.model.labels for name in names],
                        marginal,
                    )


@dataclass(frozen=True, eq=False)
class ClassPosterior(ClassModels, Posterior):
    """The posterior, which averages each class's likelihood over its parameters."""

    shares: FamilyPosterior
    parts: Sequence[FamilyPosterior]

    def explained(self, block: Block, part: Belief, inputs: Any) -> Array:
        return block.log_evidences(part, inputs)

    def mode(self) -> Belief:
        return ClassModels(self.model, self.shares.mode(), [part.mode() for part in self.parts])
