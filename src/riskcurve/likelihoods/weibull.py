"""Lifetimes whose hazard rises or falls as a power of age."""

import numpy as np

from riskcurve.distributions import Distribution, Weibull
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.samples import Sample
from riskcurve.types import Array, Parameters


class WeibullLikelihood(Parametric):
    """Lifetimes follow a Weibull distribution.

    63% of lifetimes end before `scale`. The hazard rises with age where `shape` is above 1.
    """

    outcome = Outcome.POSITIVE
    parameters = ("scale", "shape")
    ranges = ((0, np.inf), (0, np.inf))
    default_dataset = "bearings"
    smooth_in_logs = takes_events = True

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Weibull(*parameters)

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Match the moments of the logarithms, which are a Gumbel's. Equal rows give a scale, but no shape."""
        mean, variance = statistics.log_moments()
        spread = np.sqrt(6 * variance) / np.pi
        return np.exp(mean + np.euler_gamma * spread), np.where(spread > 0, 1 / spread, np.nan)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log of exp(-1 / (8 shape²)) / (scale² shape).

        The square gives the scale a finite posterior mean. The first factor keeps it proper near a shape of 0.
        """
        scale, shape = parameters
        return -2 * np.log(scale) - np.log(shape) - 1 / (8 * shape**2)
