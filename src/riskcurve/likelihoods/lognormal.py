"""Positive measurements whose logarithms are normal."""

import numpy as np

from riskcurve.distributions import Distribution, Lognormal
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.samples import Sample, WeightedRows, align
from riskcurve.numerics.arrays import weigh
from riskcurve.types import Array, Parameters


class LognormalLikelihood(Parametric):
    """Positive measurements have normal logarithms.

    `mean` is that of the measurements, and `sigma` is the standard deviation of their logarithms.
    """

    outcome = Outcome.POSITIVE
    parameters = ("mean", "sigma")
    ranges = ((0, np.inf), (0, np.inf))
    default_dataset = "incomes"
    smooth_in_logs = takes_events = True

    def describe(self) -> str:
        return "lognormal"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        mean, sigma = parameters
        return Lognormal(np.log(mean) - sigma**2 / 2, sigma)

    def sum_log_density(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log likelihood from the mean and the variance of the logarithms, which are sufficient."""
        sigma = parameters[1]
        n, mean_log, variance = (align(each, sigma) for each in (rows.n, *rows.moments(np.log(rows.values))))
        return weigh(n, self.distribution(parameters).log_density(np.exp(mean_log)) - variance / (2 * sigma**2))

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Return the MLE that takes every row as exact. Equal rows give a mean, but no sigma."""
        mu, variance = statistics.log_moments()
        return np.exp(mu + variance / 2), np.where(variance > 0, np.sqrt(variance), np.nan)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log of 1 / (mean² sigma). Under the usual 1 / (mean sigma) the posterior mean is infinite."""
        mean, sigma = parameters
        return -2 * np.log(mean) - np.log(sigma)
