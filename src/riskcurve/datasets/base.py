"""What every dataset provides."""

from abc import ABC, abstractmethod
from typing import ClassVar

from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.source import Source


class Dataset(ABC):
    outcomes: ClassVar[tuple[Outcome, ...]]  # those of the likelihoods that it can feed
    has_inputs: ClassVar[tuple[bool, ...]] = (False,)
    default_likelihood: ClassVar[str]
    observed: ClassVar[bool] = False
    reads_likelihood: ClassVar[bool] = False  # whether the data, and not their kind, choose the default
    uses_prior: ClassVar[bool] = False

    @classmethod
    def fits(cls, likelihood: type[Likelihood]) -> bool:
        return likelihood.outcome in cls.outcomes and likelihood.takes_inputs in cls.has_inputs

    def choose_likelihood(self) -> str:
        return self.default_likelihood

    @abstractmethod
    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source: ...
