"""Lifetimes whose hazard rises or falls as a power of age."""

import numpy as np

from riskcurve.distributions import Distribution, Weibull
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.samples import Sample, WeightedRows, align
from riskcurve.numerics.arrays import weigh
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

    def sum_log_density(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log survival plus the log hazard, which is linear in log x."""
        scale, shape = parameters
        mean_log = align(rows.sum(np.log(rows.values)) / rows.n, scale)
        log_hazard = shape * (mean_log - np.log(scale)) + (np.log(shape) - mean_log)
        return weigh(align(rows.n, scale), log_hazard) + self.sum_log_survival(parameters, rows)

    def sum_log_survival(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return -Σ (x / scale) ^ shape. In units of the longest lifetime, the sum depends on the shape alone."""
        scale, shape = parameters
        logs = np.where(rows.weights > 0, np.log(rows.values), -np.inf)
        longest = logs.max(axis=-1, initial=np.log(np.finfo(float).tiny))
        relative = rows._replace(values=logs - longest[..., None])
        powers = relative.total(lambda at, log_x, _: np.exp(at[0] * log_x), (shape,))
        return -weigh(powers, np.exp(shape * (align(longest, scale) - np.log(scale))))

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Return the fit to the moments of the logarithms, which are a Gumbel's.

        Equal rows give a scale, but no shape.
        """
        mean, variance = statistics.log_moments()
        spread = np.sqrt(6 * variance) / np.pi
        return np.exp(mean + np.euler_gamma * spread), np.where(spread > 0, 1 / spread, np.nan)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log of exp(-1 / (8 shape²)) / (scale² shape).

        The square gives the scale a finite posterior mean. The first factor keeps it proper near a shape of 0.
        """
        scale, shape = parameters
        return -2 * np.log(scale) - np.log(shape) - 1 / (8 * shape**2)
