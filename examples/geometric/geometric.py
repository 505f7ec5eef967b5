"""The geometric likelihood: the failures before a first success, whose chance is p."""

from typing import Any

import numpy as np

from riskcurve.distributions import Distribution, NegativeBinomial
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.priors.beta import BetaPrior, ElicitedBeta
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Real


class GeometricLikelihood(ScalarFamily):
    outcome = Outcome.COUNT
    parameters = ("p",)
    bounds = (0.0, 1.0)
    priors = (ElicitedBeta, BetaPrior)  # the conjugate ones; mixture, discrete and density fit too
    default_prior, default_dataset = "beta_2_3", "failures"

    def distribution(self, parameters: Parameters, sizes: Any = None) -> Distribution:
        return NegativeBinomial(1, np.divide(parameters[0], 1 - parameters[0]))

    def from_mean(self, mean: Array) -> Array:
        return 1 / (1 + mean)

    def information(self, parameter: Real) -> Array:
        return np.divide(1, parameter**2 * (1 - parameter))

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        """Of p and of 1 - p in the likelihood, which a Beta prior adds to its own."""
        return statistics.n, statistics.total

    def jeffreys(self) -> BetaPrior:
        return BetaPrior(0.0, 0.5)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return np.log1p(-np.asarray(parameters[0]))[..., None]

    def log_partition(self, natural: Array) -> Array:
        return -np.log(-np.expm1(natural[..., 0]))
