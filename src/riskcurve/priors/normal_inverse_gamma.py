"""The conjugate prior of a Gaussian: variance ~ InvGamma(shape, scale), mean ~ N(mean, variance / count)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution, InverseGamma, Normal, StudentT
from riskcurve.priors.base import ParameterDistribution, format_values
from riskcurve.statistics import Spread
from riskcurve.types import Array, NonNegative, Parameters, Real, Shape


@dataclass(frozen=True, eq=False)
class NormalInverseGammaPrior(ParameterDistribution):
    """The normal-inverse-gamma is the conjugate prior for a Gaussian.

    Under it, variance ~ InvGamma(shape, scale) and mean ~ N(mean, variance / count).
    """

    mean: Real
    count: NonNegative | Array
    shape: NonNegative | Array
    scale: NonNegative | Array
    default_likelihood = "gaussian"

    def describe(self) -> str:
        if np.less(self.shape, 0):
            return "Jeffreys' (∝ 1 / variance)"
        values = {"mean": self.mean, "count": self.count, "shape": self.shape, "scale": self.scale}
        parts = (f"{key} {format_values(value)}" for key, value in values.items())
        return f"normal-inverse-gamma({', '.join(parts)})"

    def update(self, likelihood: object, statistics: Spread) -> "NormalInverseGammaPrior":
        n, gap = statistics.n, statistics.mean - self.mean
        share = np.where(n > 0, n / (self.count + n), 0)
        scale = self.scale + (statistics.scatter + self.count * share * gap**2) / 2
        return NormalInverseGammaPrior(self.mean + share * gap, self.count + n, self.shape + n / 2, scale)

    def marginal(self, index: int = 0) -> Distribution:
        return InverseGamma(self.shape, self.scale) if index else self._student(0)

    def predictive(self) -> Distribution:
        """Return the distribution of the next outcome, which is Student's t."""
        return self._student(1)

    def mode(self) -> Parameters:
        return self.mean, self.scale / (self.shape + 1.5)

    def typical(self) -> Parameters:
        return self.mode()

    def log_density(self, parameters: Parameters) -> Array:
        mean, variance = parameters
        return self.marginal(1).log_density(variance) + self._mean_given(variance).log_density(mean)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        variance = self.marginal(1).sample(rng, size)
        return self._mean_given(variance).sample(rng, size), variance

    @property
    def proper(self) -> Array:
        return np.greater(self.count, 0) & np.greater(self.shape, 0) & np.greater(self.scale, 0)

    def _mean_given(self, variance: Real) -> Normal:
        return Normal(self.mean, np.sqrt(np.divide(variance, self.count)))

    def _student(self, noise: int) -> StudentT:
        variance = np.divide(self.scale, self.shape) * (noise + np.divide(1, self.count))
        return StudentT(2 * self.shape, self.mean, np.sqrt(variance))
