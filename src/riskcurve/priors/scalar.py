"""Priors on one number. Any density will do: without a conjugate form, the posterior is by quadrature."""

from dataclasses import dataclass, field

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution
from riskcurve.distributions.tabulated import Tabulated
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.transform import Transform
from riskcurve.priors.base import ParameterDistribution
from riskcurve.priors.protocols import ScalarModel
from riskcurve.statistics import Totals, map_arrays, take
from riskcurve.types import Array, Parameters

ANCHOR_LEVELS = np.array([1e-9, 0.01, 0.2, 0.5, 0.8, 0.99, 1 - 1e-9])


class ScalarPrior(ParameterDistribution):
    """A scalar prior is any density of one number, and its posterior is found by quadrature.

    A subclass need only give `marginal`, the distribution of the parameter.
    """

    def update(self, likelihood: ScalarModel, statistics: Totals) -> ParameterDistribution:
        return ScalarPosterior(self.marginal(), likelihood, statistics)

    def mode(self) -> Parameters:
        raise NotImplementedError("Only a posterior has a mode. Update the prior, if only with no data.")

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    @property
    def cost(self) -> int:
        return 100


@dataclass(frozen=True, eq=False)
class ScalarPosterior(ScalarPrior):
    """This posterior is `density`, cut to the parameter's range, times the likelihood of all that has been seen."""

    density: Distribution
    likelihood: ScalarModel
    seen: Totals = field(default_factory=lambda: Totals(np.zeros(()), np.zeros(())))
    text: str = ""

    def describe(self) -> str:
        return self.text

    def update(self, likelihood: ScalarModel, statistics: Totals) -> ParameterDistribution:
        return ScalarPosterior(self.density, likelihood, map_arrays(np.add, self.seen, statistics))

    def marginal(self, index: int = 0) -> Tabulated:
        return self._table

    def mode(self) -> Parameters:
        return (self._table.mode(),)

    def typical(self) -> Parameters:
        return (self._table.median,)

    @cached_property
    def _table(self) -> Tabulated:
        low, high = self.likelihood.bounds
        ends = np.clip([self.density.quantile(0.0), self.density.quantile(1.0)], low, high)
        seen = take(self.seen, (..., None))
        best = self.likelihood.maximize(self.seen)
        error = self.likelihood.standard_error(0, best, self.seen)
        near_data = stack_columns(*(best[0] + step * error for step in (-3, 0, 3)))
        near_prior = np.broadcast_to(self.density.quantile(ANCHOR_LEVELS), (*near_data.shape[:-1], len(ANCHOR_LEVELS)))
        near_data = np.where(np.isfinite(near_data), near_data, near_prior[..., 2:5])
        return Tabulated(
            lambda x: self.density.log_density(x) + self.likelihood.log_kernel(x, seen),
            Transform(*ends),
            np.concatenate([near_prior, near_data], axis=-1),
        )
