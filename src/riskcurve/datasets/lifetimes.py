"""Exponential waiting times."""

from dataclasses import dataclass

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Gamma
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import Positive


@dataclass(frozen=True)
class Lifetimes(Dataset):
    """This dataset simulates exponential lifetimes with a known rate."""

    rate: Positive
    outcomes, default_likelihood = (Outcome.DURATION, Outcome.POSITIVE), "exponential"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Gamma(1.0, self.rate), f"exponential lifetimes with rate {self.rate:g}")
