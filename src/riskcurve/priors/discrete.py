"""A prior on a list of values."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions import Finite
from riskcurve.errors import InputError
from riskcurve.numerics.special import TIE, log_sum_exp, softmax
from riskcurve.priors.base import ParameterDistribution, Prior, format_values
from riskcurve.priors.protocols import ScalarModel
from riskcurve.statistics import Totals, take
from riskcurve.types import Array, NonNegative, Parameters


@dataclass(frozen=True)
class DiscretePrior(Prior):
    """Under this prior the parameter is one of a few `values`, equally likely unless `weights` are given."""

    values: list[float]
    weights: list[NonNegative] | None = None

    def bind(self, likelihood: ScalarModel) -> Prior:
        low, high = likelihood.bounds
        if not self.values or not all(low <= value <= high for value in self.values):
            raise InputError(f"prior.values must list values of {likelihood.parameters[0]} in [{low:g}, {high:g}].")
        distribution = Finite.of(np.array(self.values), normalize_weights(self.weights, len(self.values), "values"))
        return BoundDiscretePrior(distribution.values, np.log(distribution.weights))


def normalize_weights(weights: list[float] | None, size: int, of: str) -> Array:
    """Return `prior.weights` scaled to sum to 1, or equal shares if there are none."""
    given = np.ones(size) if weights is None else np.array(weights)
    if len(given) != size or not given.sum():
        raise InputError(f"prior.weights needs one weight for each of the {size} {of}, not all 0; or use null.")
    return given / given.sum()


@dataclass(frozen=True, eq=False)
class BoundDiscretePrior(ParameterDistribution):
    """One parameter takes one of a few values, whose weights the data update."""

    values: Array
    log_weights: Array

    def describe(self) -> str:
        return f"the values {format_values(self.values)} with weights {format_values(softmax(self.log_weights))}"

    def update(self, likelihood: ScalarModel, statistics: Totals) -> ParameterDistribution:
        joint = self.log_weights + likelihood.log_kernel(self.values, take(statistics, (..., None)))
        return BoundDiscretePrior(self.values, joint - log_sum_exp(joint)[..., None])

    def marginal(self, index: int = 0) -> Finite:
        return Finite(self.values, np.exp(self.log_weights))

    def mode(self) -> Parameters:
        """Return the most probable value, or the middle one of those that tie."""
        best = self.log_weights >= self.log_weights.max(axis=-1, keepdims=True) - TIE
        return (Finite(self.values, best / best.sum(axis=-1, keepdims=True)).median,)

    def typical(self) -> Parameters:
        return self.mode()

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    @property
    def proper(self) -> Array:
        return np.asarray(~np.isnan(self.log_weights).any(axis=-1))

    @property
    def cost(self) -> int:
        return 1 + len(self.values) // 4
