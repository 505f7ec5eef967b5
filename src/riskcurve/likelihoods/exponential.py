"""Waiting times without memory."""

import numpy as np

from riskcurve.distributions import Distribution, Gamma, Lomax
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics.arrays import stack_columns
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.groups.prior import GammaGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Real


class ExponentialLikelihood(ScalarFamily):
    """Lifetimes end at a constant rate. Its statistics are the number of events, `n`, and the time at risk, `total`."""

    outcome = Outcome.DURATION
    takes_events = True
    parameters = ("rate",)
    bounds = (0.0, np.inf)
    priors = (GammaPrior, HierarchicalPrior)
    default_prior, default_dataset = "gamma", "lifetimes"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Gamma(1.0, parameters[0])

    def log_survival(self, parameters: Parameters, x: Array) -> Array:
        return -parameters[0] * x

    def standard_error(self, index: int, parameters: Parameters, statistics: Totals) -> Array:
        """Return the usual error, but 0 where no event was seen, as for a count of 0."""
        return np.where(parameters[0] == 0, 0, super().standard_error(index, parameters, statistics))

    def confidence_limit(self, statistics: Totals, index: int, u: float) -> Array:
        """Return the usual limit. With no event, the upper one is the rate at which that has the chance 1 - u."""
        without_events = -np.log1p(-u) / statistics.total if u > 0.5 else 0
        unseen = (statistics.n == 0) & (statistics.total > 0)
        return np.where(unseen, without_events, super().confidence_limit(statistics, index, u))

    def compound(self, mixing: Distribution, sizes: Array | None) -> Distribution:
        return Lomax(mixing.shape, mixing.rate) if isinstance(mixing, Gamma) else super().compound(mixing, sizes)

    def from_mean(self, mean: Array) -> Array:
        return 1 / mean

    def information(self, parameter: Real) -> Array:
        return 1 / np.square(parameter)

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        """Return the powers of the rate and of exp(-rate) in the likelihood: the events and the time at risk."""
        return statistics.n, statistics.total

    def group_prior(self) -> GammaGroupPrior:
        return GammaGroupPrior()

    def jeffreys(self) -> GammaPrior:
        return GammaPrior(0.0, 0.0)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stack_columns(-parameters[0])

    def log_partition(self, natural: Array) -> Array:
        return -np.log(-natural[..., 0])
