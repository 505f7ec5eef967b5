"""Counts of events, each row with an exposure of its own or of 1."""

import numpy as np
from scipy.special import gammaln, xlogy

from riskcurve.distributions import Distribution, Gamma, NegativeBinomial, Poisson
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics.arrays import stack_columns
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.groups.prior import GammaGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Real


class PoissonLikelihood(ScalarFamily):
    """Outcomes count independent events that occur at one `rate`."""

    outcome = Outcome.COUNT
    parameters = ("rate",)
    bounds = (0.0, np.inf)
    priors = (GammaPrior, HierarchicalPrior)
    default_prior, default_dataset = "gamma", "arrivals"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Poisson(parameters[0] if sizes is None else parameters[0] * sizes)

    def compound(self, mixing: Distribution, sizes: Array | None) -> Distribution:
        if isinstance(mixing, Gamma):
            return NegativeBinomial(mixing.shape, mixing.rate if sizes is None else mixing.rate / sizes)
        return super().compound(mixing, sizes)

    def from_mean(self, mean: Array) -> Array:
        return mean

    def information(self, parameter: Real) -> Array:
        return np.divide(1, parameter)

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        """Return the powers of the rate and of exp(-rate) in the likelihood: the events and the exposure."""
        return statistics.total, statistics.n

    def log_kernel(self, parameter: Real, statistics: Totals) -> Array:
        return xlogy(statistics.total, parameter) - statistics.n * parameter

    def group_prior(self) -> GammaGroupPrior:
        return GammaGroupPrior()

    def jeffreys(self) -> GammaPrior:
        return GammaPrior(0.5, 0.0)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stack_columns(np.log(parameters[0]))

    def log_partition(self, natural: Array) -> Array:
        return np.exp(natural[..., 0])

    def log_base_measure(self, x: Array) -> Array:
        return -gammaln(x + 1)
