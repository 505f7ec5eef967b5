"""The gamma prior, for a likelihood of the form rateᵉᵛᵉⁿᵗˢ exp(-rate × exposure)."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions import Gamma
from riskcurve.priors.base import ParameterDistribution, format_values
from riskcurve.priors.protocols import HasExponents
from riskcurve.statistics import Totals
from riskcurve.types import Array, NonNegative, Parameters


@dataclass(frozen=True, eq=False)
class GammaPrior(ParameterDistribution):
    """Gamma(shape, rate) is the conjugate prior for the rate of counts or of exponential lifetimes."""

    shape: NonNegative | Array
    rate: NonNegative | Array
    default_likelihood = "poisson"

    def describe(self) -> str:
        return f"Gamma(shape {format_values(self.shape)}, rate {format_values(self.rate)})"

    def update(self, likelihood: HasExponents, statistics: Totals) -> "GammaPrior":
        events, exposure = likelihood.exponents(statistics)
        return GammaPrior(self.shape + events, self.rate + exposure)

    def marginal(self, index: int = 0) -> Gamma:
        return Gamma(self.shape, self.rate)

    def mode(self) -> Parameters:
        return (np.maximum(self.shape - 1, 0) / self.rate,)

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    @property
    def proper(self) -> Array:
        return np.greater(self.shape, 0) & np.greater(self.rate, 0)
