"""The log-logistic likelihood: lifetimes whose hazard rises, and then falls."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from riskcurve.distributions import Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric


@dataclass(frozen=True, eq=False)
class LogLogistic(Distribution):
    scale: np.ndarray
    shape: np.ndarray

    @property
    def mean(self):
        return self.moment(1)

    @property
    def variance(self):
        return np.where(self.shape > 2, self.moment(2) - self.mean**2, np.inf)

    def moment(self, power):
        return np.where(self.shape > power, self.scale**power / np.sinc(power / self.shape), np.inf)

    def log_density(self, x):
        score = self.shape * np.log(x / self.scale)
        return np.log(self.shape / x) + log_expit(score) + log_expit(-score)

    def cdf(self, x):
        return expit(self.shape * np.log(np.maximum(x, 0) / self.scale))


class LogLogisticLikelihood(Parametric):
    outcome = Outcome.POSITIVE
    parameters = ("median", "shape")
    ranges = ((0, np.inf), (0, np.inf))
    default_dataset = "incomes"
    smooth_in_logs = takes_events = True

    def distribution(self, parameters, sizes=None):
        return LogLogistic(*parameters)

    def rough_estimates(self, statistics):
        mean, variance = statistics.log_moments()
        return np.exp(mean), np.where(variance > 0, np.pi / np.sqrt(3 * variance), np.nan)
