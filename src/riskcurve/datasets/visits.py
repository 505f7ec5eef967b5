"""Negative binomial counts."""

from dataclasses import dataclass
from typing import Annotated

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import NegativeBinomial
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source
from riskcurve.types import between


@dataclass(frozen=True)
class Visits(Dataset):
    """This dataset simulates counts with the variance mean + mean² / shape."""

    mean: Annotated[float, between(1e-6, 10**4)]
    shape: Annotated[float, between(0.05, 10**9)]
    outcomes, default_likelihood = (Outcome.COUNT,), "negative_binomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"negative binomial counts with mean {self.mean:g} and shape {self.shape:g}"
        truth = NegativeBinomial(self.shape, self.shape / self.mean)
        return simulate(likelihood, truth, text, sizes=SIZES[1:], replications=300)
