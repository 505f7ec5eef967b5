"""Simulated classes: Gaussian blobs, and documents on topics."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.data import Data, Features, Schema, Truth
from riskcurve.datasets.base import Dataset, Probes, Sets, Source, chunks
from riskcurve.datasets.probes import lopsided
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.numerics.special import softmax
from riskcurve.priors.base import Prior
from riskcurve.statistics import joined
from riskcurve.types import Array, NonNegative, between

CASES = 2000


@dataclass(frozen=True)
class Classes(Dataset):
    """Equally likely classes. Beliefs are scored against the true p(y given x) at a fixed sample of inputs."""

    classes: Annotated[int, between(2, 100)]
    outcomes, has_inputs = (Outcome.LABEL,), (True,)

    @abstractmethod
    def inputs(self, labels: Array, rng: Generator) -> Features: ...

    @abstractmethod
    def log_likelihoods(self, inputs: Features) -> Array: ...

    @abstractmethod
    def describe(self) -> str: ...

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        inputs = self.inputs(np.arange(CASES) % self.classes, default_rng(seed))
        shares, labels = (np.full(self.classes, 1 / self.classes), [f"class{k + 1}" for k in range(self.classes)])
        outcome = Categorical(softmax(self.log_likelihoods(inputs)))
        model = likelihood.bind(Schema(Categorical(shares), labels, inputs))
        return ClassDraws(
            likelihood=model,
            truth=Truth(outcome, inputs=inputs, weights=np.full(CASES, 1 / CASES), test_rows=np.ones(CASES)),
            text=f"from {self.describe()}, and scored at {CASES:,} fixed inputs",
            sizes=(5, 10, 20, 50, 100, 200, 500),
            replications=100 if model.width < 10**6 else 10,
            dataset=self,
        )


@dataclass(frozen=True)
class Blobs(Classes):
    dimensions: Annotated[int, between(1, 200)]
    separation: NonNegative
    default_likelihood = "gaussian_classes"

    def describe(self) -> str:
        return f"{self.classes} unit Gaussians in {self.dimensions} dimensions, {self.separation:g} apart"

    @cached_property
    def centres(self) -> Array:
        """On a circle, or in one dimension on a line, with neighbours `separation` apart."""
        steps = np.arange(self.classes)
        if self.dimensions == 1:
            return self.separation * (steps - steps.mean())[:, None]
        angles, radius = (2 * np.pi * steps / self.classes, self.separation / (2 * np.sin(np.pi / self.classes)))
        return np.pad(radius * np.column_stack([np.cos(angles), np.sin(angles)]), ((0, 0), (0, self.dimensions - 2)))

    def inputs(self, labels: Array, rng: Generator) -> Features:
        numbers = self.centres[labels] + rng.standard_normal((len(labels), self.dimensions))
        return Features.of_numbers(numbers, [f"x{i + 1}" for i in range(self.dimensions)])

    def log_likelihoods(self, inputs: Features) -> Array:
        return inputs.numbers @ self.centres.T - (self.centres**2).sum(axis=1) / 2


@dataclass(frozen=True)
class Topics(Classes):
    size: Annotated[int, between(2, 1_000_000)]
    length: Annotated[int, between(1, 10_000)]
    default_likelihood = "naive_bayes"

    def describe(self) -> str:
        return f"documents of {self.length:,} words on {self.classes} topics, over a vocabulary of {self.size:,}"

    @cached_property
    def probs(self) -> Array:
        """Zipf's law, tilted in a fixed way for each topic."""
        weights = default_rng(0).lognormal(0, 0.4, (self.classes, self.size)) / np.arange(1, self.size + 1)
        return weights / weights.sum(axis=1, keepdims=True)

    def inputs(self, labels: Array, rng: Generator) -> Features:
        from scipy import sparse  # kept off the start-up path

        drawn = np.empty((len(labels), self.length), np.int32)
        for k, probs in enumerate(self.probs):
            drawn[labels == k] = Categorical(probs).sample(rng, (np.sum(labels == k), self.length))
        ends = self.length * np.arange(len(labels) + 1)
        words = sparse.csr_array((np.ones(drawn.size), drawn.ravel(), ends), (len(labels), self.size))
        words.sum_duplicates()
        return Features.of_words(words, range(1, self.size + 1))

    def log_likelihoods(self, inputs: Features) -> Array:
        return inputs.words @ np.log(self.probs).T


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassDraws(Source):
    dataset: Classes

    def draw(self, n: int, rng: Generator, count: int, raw: bool = False) -> Sets:
        batches = chunks(count, n * max(self.likelihood.row_width, getattr(self.dataset, "length", 1)))
        parts = [self.likelihood.statistics(self.example(some * n, rng), _grid(some, n)) for some in batches]
        return Sets(joined(parts))

    def example(self, n: int, rng: Generator) -> Data:
        labels = rng.integers(self.dataset.classes, size=n)
        return Data(labels, self.dataset.inputs(labels, rng))

    def probes(self, n: int) -> Probes | None:
        labels = np.zeros(min(n, 1000), int)
        data = Data(labels, self.dataset.inputs(labels, default_rng(0)))
        return lopsided(self.likelihood, data, np.arange(len(labels))) if n else None


def _grid(sets: int, n: int) -> Array:
    return np.arange(sets * n).reshape(sets, n)
