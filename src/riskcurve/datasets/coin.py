"""Tosses of a coin."""

from dataclasses import dataclass

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Bernoulli
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import Probability


@dataclass(frozen=True)
class Coin(Dataset):
    """This dataset simulates tosses of a coin that shows 1 with the chance `p`."""

    p: Probability
    outcomes, default_likelihood = (Outcome.BINARY,), "bernoulli"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Bernoulli(self.p), f"a coin with p = {self.p:g}", ("0", "1"))
