"""A likelihood's own weak prior, which assumes no unit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.numeric import NumericPosterior, NumericPrior
from riskcurve.priors.protocols import NumericModel
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters


@dataclass(frozen=True)
class WeakPrior(Prior):
    """The weak prior is the default for a likelihood that is solved numerically."""

    default_likelihood = "weibull"

    def bind(self, likelihood: NumericModel) -> Prior:
        return ImproperPrior(likelihood.log_weak_prior)


@dataclass(frozen=True, eq=False)
class ImproperPrior(NumericPrior):
    """An improper prior has a density that is known only up to a constant."""

    log_kernel: Callable[[Parameters, Array], Array]
    size: Array = field(default_factory=lambda: np.ones(()))  # the average exposure in each training set

    def describe(self) -> str:
        return "weak, with no unit assumed"

    def log_density(self, parameters: Parameters) -> Array:
        more_axes = (1,) * (np.ndim(parameters[0]) - self.size.ndim)
        return self.log_kernel(parameters, self.size.reshape(self.size.shape + more_axes))

    def update(self, likelihood: NumericModel, statistics: Statistics) -> ParameterDistribution:
        return NumericPosterior(replace(self, size=np.asarray(statistics.mean_size)), likelihood, statistics)

    @property
    def proper(self) -> Array:
        return np.zeros((), bool)
