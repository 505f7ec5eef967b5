"""Simulated classes, whose inputs have a known distribution in each class."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.data import Data, Features, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.numerics.special import softmax
from riskcurve.priors.base import Prior
from riskcurve.sampling.probes import make_probe
from riskcurve.sampling.source import Probes, Source
from riskcurve.sets import Batch, chunk_sizes
from riskcurve.types import Array, between

CASES = 2000


@dataclass(frozen=True)
class Classes(Dataset):
    """These classes are equally likely. Beliefs are scored against the true p(y given x) at fixed inputs."""

    classes: Annotated[int, between(2, 100)]
    outcomes, has_inputs = (Outcome.LABEL,), (True,)

    @abstractmethod
    def inputs(self, labels: Array, rng: Generator) -> Features:
        """Return random inputs for rows that have these labels."""

    @abstractmethod
    def log_likelihoods(self, inputs: Features) -> Array:
        """Return the true log-likelihood of each row's inputs in each class."""

    @abstractmethod
    def describe(self) -> str:
        """Return a phrase that names the classes in the report."""

    @property
    def draws_a_row(self) -> int:
        """One row takes this many random numbers, where that is more than the model holds of it."""
        return 1

    def finer_truth(self) -> Truth | None:
        """Return a quadrature rule over the inputs, where there is one."""
        return None

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        inputs = self.inputs(np.arange(CASES) % self.classes, default_rng(seed))
        shares, labels = np.full(self.classes, 1 / self.classes), [f"class{k + 1}" for k in range(self.classes)]
        outcome = Categorical(softmax(self.log_likelihoods(inputs)))
        model = likelihood.bind(Schema(Categorical(shares), labels, inputs))
        return ClassDraws(
            likelihood=model,
            truth=Truth(outcome, inputs=inputs, weights=np.full(CASES, 1 / CASES), test_rows=np.ones(CASES)),
            text=f"from {self.describe()}, and scored at {CASES:,} fixed inputs",
            sizes=(5, 10, 20, 50, 100, 200, 500),
            replications=100 if model.width < 10**6 else 10,
            finer_truth=self.finer_truth(),
            dataset=self,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassDraws(Source):
    """This source draws each training row's class, and then its inputs."""

    dataset: Classes

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        for size in chunk_sizes(count, n * max(self.likelihood.row_width, self.dataset.draws_a_row)):
            yield Batch.end_to_end(self.sample(size * n, rng), size)

    def sample(self, n: int, rng: Generator) -> Data:
        labels = rng.integers(self.dataset.classes, size=n)
        return Data(labels, self.dataset.inputs(labels, rng))

    def probes(self, n: int) -> Probes | None:
        labels = np.zeros(min(n, 1000), int)
        data = Data(labels, self.dataset.inputs(labels, default_rng(0)))
        return make_probe(self.likelihood, data, np.arange(len(labels))) if n else None
