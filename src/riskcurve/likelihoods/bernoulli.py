"""Successes and failures, one trial a row."""

from typing import Any

import numpy as np
from scipy.special import gammaln, logit, xlog1py, xlogy

from riskcurve.distributions import Bernoulli, Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics.arrays import stack_columns
from riskcurve.priors.beta import BetaPrior, ElicitedBeta
from riskcurve.priors.groups.prior import BetaGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Real


class BernoulliLikelihood(ScalarFamily):
    """Each outcome is a success with the chance `p`, and otherwise a failure."""

    outcome = Outcome.BINARY
    parameters = ("p",)
    bounds = (0.0, 1.0)
    priors = (ElicitedBeta, BetaPrior, HierarchicalPrior)
    default_prior, weak_prior, default_dataset = "beta_2_3", "beta", "coin"

    def distribution(self, parameters: Parameters, sizes: Any = None) -> Distribution:
        return Bernoulli(parameters[0])

    def compound(self, mixing: Distribution, sizes: Any) -> Distribution:
        return Bernoulli(mixing.mean)

    def from_mean(self, mean: Array) -> Array:
        return mean

    def information(self, parameter: Real) -> Array:
        return np.divide(1, parameter * (1 - parameter))

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        """Return the powers of p and of 1 - p in the likelihood: the successes and the failures."""
        return statistics.total, statistics.n - statistics.total

    def log_kernel(self, parameter: Real, statistics: Totals) -> Array:
        successes, failures = self.exponents(statistics)
        return xlogy(successes, parameter) + xlog1py(failures, -parameter)

    def group_prior(self) -> BetaGroupPrior:
        return BetaGroupPrior()

    def jeffreys(self) -> BetaPrior:
        return BetaPrior(0.5, 0.5)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stack_columns(logit(parameters[0]))

    def log_partition(self, natural: Array) -> Array:
        return self.trials * np.logaddexp(0, natural[..., 0])

    def log_base_measure(self, x: Array) -> Array:
        return gammaln(self.trials + 1) - gammaln(x + 1) - gammaln(self.trials - x + 1)
