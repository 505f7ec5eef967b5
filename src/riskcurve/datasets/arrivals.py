"""Poisson counts."""

from dataclasses import dataclass
from typing import Annotated

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Poisson
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import between


@dataclass(frozen=True)
class Arrivals(Dataset):
    """This dataset simulates Poisson counts with a known rate."""

    rate: Annotated[float, between(0, 10**6)]
    outcomes, default_likelihood = (Outcome.COUNT,), "poisson"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Poisson(self.rate), f"Poisson counts with rate {self.rate:g}")
