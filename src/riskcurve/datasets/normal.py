"""Gaussian measurements."""

from dataclasses import dataclass

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Normal
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import Positive


@dataclass(frozen=True)
class Measurements(Dataset):
    """This dataset simulates normal measurements with a known mean and standard deviation."""

    mean: float
    sd: Positive
    outcomes, default_likelihood = (Outcome.REAL,), "gaussian"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a normal distribution with mean {self.mean:g} and sd {self.sd:g}"
        return simulate(likelihood, Normal(self.mean, self.sd), text)
