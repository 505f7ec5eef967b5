"""Weibull lifetimes."""

from dataclasses import dataclass
from typing import Annotated

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Weibull
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source
from riskcurve.types import Positive, between


@dataclass(frozen=True)
class Bearings(Dataset):
    """This dataset simulates times to failure, whose hazard is a power of age."""

    scale: Positive
    shape: Annotated[float, between(0.2, 10**6)]
    outcomes, default_likelihood = (Outcome.POSITIVE, Outcome.DURATION), "weibull"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a Weibull distribution with scale {self.scale:g} and shape {self.shape:g}"
        truth = Weibull(self.scale, self.shape)
        return simulate(likelihood, truth, text, sizes=SIZES[1:], replications=1000)
