"""Waiting times without memory."""

from typing import Any

import numpy as np

from riskcurve.distributions import Distribution, Gamma, Lomax
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics.special import stacked
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.groups.prior import GammaGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Real


class ExponentialLikelihood(ScalarFamily):
    outcome = Outcome.DURATION
    parameters = ("rate",)
    bounds = (0.0, np.inf)
    priors = (GammaPrior, HierarchicalPrior)
    default_prior, default_dataset = "gamma", "lifetimes"

    def distribution(self, parameters: Parameters, sizes: Any = None) -> Distribution:
        return Gamma(1.0, parameters[0])

    def compound(self, law: Distribution, sizes: Any) -> Distribution:
        return Lomax(law.shape, law.rate) if isinstance(law, Gamma) else super().compound(law, sizes)

    def from_mean(self, mean: Array) -> Array:
        return 1 / mean

    def information(self, parameter: Real) -> Array:
        return 1 / np.square(parameter)

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        return statistics.n, statistics.total

    def group_prior(self) -> GammaGroupPrior:
        return GammaGroupPrior()

    def jeffreys(self) -> GammaPrior:
        return GammaPrior(0.0, 0.0)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stacked(-parameters[0])

    def log_partition(self, natural: Array) -> Array:
        return -np.log(-natural[..., 0])
