"""The normal prior on a Gaussian's mean."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions import Normal
from riskcurve.priors.base import ParameterDistribution, format_values
from riskcurve.priors.protocols import HasKnownNoise
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Positive, Real


@dataclass(frozen=True, eq=False)
class NormalPrior(ParameterDistribution):
    """The normal is the conjugate prior for the mean of measurements whose noise is known."""

    mean: Real
    sd: Positive | Array
    default_likelihood = "gaussian_mean"

    def describe(self) -> str:
        return f"Normal(mean {format_values(self.mean)}, sd {format_values(self.sd)})" if self.proper else "flat"

    def update(self, likelihood: HasKnownNoise, statistics: Totals) -> "NormalPrior":
        precision = 1 / np.square(self.sd) + statistics.n / likelihood.sd**2
        pull = (statistics.total - statistics.n * self.mean) / likelihood.sd**2
        return NormalPrior(self.mean + np.where(statistics.n > 0, pull / precision, 0), precision**-0.5)

    def marginal(self, index: int = 0) -> Normal:
        return Normal(self.mean, self.sd)

    def mode(self) -> Parameters:
        return (self.mean,)

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    @property
    def proper(self) -> Array:
        return np.isfinite(self.sd)
