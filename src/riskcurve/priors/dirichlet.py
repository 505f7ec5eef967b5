"""The Dirichlet prior on the probabilities of categories."""

from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions import Dirichlet
from riskcurve.errors import InputError
from riskcurve.priors.base import ParameterDistribution, Prior, format_values
from riskcurve.priors.protocols import HasCategories
from riskcurve.statistics import Tallies
from riskcurve.types import Array, Parameters, Positive


@dataclass(frozen=True, eq=False)
class DirichletPrior(ParameterDistribution):
    """The Dirichlet with the shapes `alpha` is the conjugate prior for the chances of several categories."""

    alpha: Positive | list[Positive] | Array
    class_alpha: Positive = 1.0
    default_likelihood = "categorical"

    def bind(self, likelihood: HasCategories) -> Prior:
        size = likelihood.categories
        if np.ndim(self.alpha) and np.size(self.alpha) != size:
            many = f", or a list of {size} (one for each category)" if size else " for this likelihood"
            raise InputError(f"prior.alpha has {np.size(self.alpha)} values. Give one number{many}.")
        alpha = np.asarray(self.alpha, float)
        return DirichletPrior(np.broadcast_to(alpha, size) if size else alpha, self.class_alpha)

    @cached_property
    def shapes(self) -> Array:
        """Return the shapes `alpha`, as one number where they are the same for every category."""
        alpha = np.asarray(self.alpha, float)
        return np.asarray(alpha[0]) if alpha.ndim == 1 and alpha.min() == alpha.max() else alpha

    def describe(self) -> str:
        return f"Dirichlet(α = {format_values(self.shapes)})"

    def update(self, likelihood: object, statistics: Tallies) -> "DirichletPrior":
        return DirichletPrior(self.shapes + statistics.counts)

    def marginal(self, index: int = 0) -> Dirichlet:
        return Dirichlet(np.asarray(self.alpha))

    def mode(self) -> Parameters:
        excess = np.maximum(self.shapes - 1, 0)
        excess /= excess.sum(axis=-1, keepdims=True)
        return (excess,)

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])
