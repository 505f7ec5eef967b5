"""Gaussian vectors."""

from dataclasses import dataclass

import numpy as np

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import MultivariateNormal
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior, format_values
from riskcurve.priors.normal_inverse_wishart import parse_covariance
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source


@dataclass(frozen=True)
class Vectors(Dataset):
    """This dataset simulates normal vectors with a known mean and covariance."""

    mean: list[float]
    covariance: list[list[float]]
    outcomes, default_likelihood = (Outcome.VECTOR,), "multivariate_gaussian"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        if not self.mean:
            raise InputError("dataset.mean needs a number for each dimension.")
        covariance = parse_covariance("dataset.covariance", self.covariance, len(self.mean))
        text = f"a normal distribution with mean {format_values(self.mean)} and covariance {format_values(covariance)}"
        outcome = MultivariateNormal(np.array(self.mean), covariance)
        return simulate(likelihood, outcome, text, range(len(self.mean)), sizes=SIZES[1:], replications=2000)
