"""Documents, with a word distribution for each class."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.datasets.classes import Classes
from riskcurve.distributions import Categorical
from riskcurve.types import Array, between


@dataclass(frozen=True)
class Topics(Classes):
    """This dataset simulates documents of `length` words, whose topic is their class."""

    size: Annotated[int, between(2, 1_000_000)]
    length: Annotated[int, between(1, 10_000)]
    default_likelihood = "naive_bayes"

    @property
    def draws_a_row(self) -> int:
        return self.length

    def describe(self) -> str:
        return f"documents of {self.length:,} words on {self.classes} topics, over a vocabulary of {self.size:,}"

    @cached_property
    def probs(self) -> Array:
        """The words' chances follow Zipf's law, tilted in a fixed way for each topic."""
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
