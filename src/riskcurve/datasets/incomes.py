"""Lognormal amounts."""

from dataclasses import dataclass
from math import log
from typing import Annotated

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Lognormal
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source
from riskcurve.types import Positive, between


@dataclass(frozen=True)
class Incomes(Dataset):
    """This dataset simulates amounts whose logarithms are normal, with the standard deviation `sigma`."""

    mean: Positive
    sigma: Annotated[float, between(1e-6, 5)]
    outcomes, default_likelihood = (Outcome.POSITIVE, Outcome.DURATION), "lognormal"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a lognormal distribution with mean {self.mean:g} and sigma {self.sigma:g}"
        truth = Lognormal(log(self.mean) - self.sigma**2 / 2, self.sigma)
        return simulate(likelihood, truth, text, sizes=SIZES[1:], replications=1000)
