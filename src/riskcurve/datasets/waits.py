"""Gamma waiting times."""

from dataclasses import dataclass
from typing import Annotated

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Gamma
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source
from riskcurve.types import Positive, Range


@dataclass(frozen=True)
class Waits(Dataset):
    """This dataset simulates waiting times from a gamma distribution with a known shape and rate."""

    shape: Annotated[
        float, Range(lambda shape: shape >= 0.03, "of 0.03 or more, as smaller ones give waits that underflow")
    ]
    rate: Positive
    outcomes, default_likelihood = (Outcome.POSITIVE, Outcome.DURATION), "gamma"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a gamma distribution with shape {self.shape:g} and rate {self.rate:g}"
        return simulate(likelihood, Gamma(self.shape, self.rate), text, sizes=SIZES[1:], replications=1000)
