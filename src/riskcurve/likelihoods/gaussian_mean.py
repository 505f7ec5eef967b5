"""A Gaussian whose sd is known."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from riskcurve.data import Schema
from riskcurve.distributions import Distribution, Normal
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics.arrays import stack_columns
from riskcurve.priors.groups.prior import NormalGroupPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.priors.normal import NormalPrior
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Positive, Real


@dataclass(frozen=True, eq=False)
class GaussianMeanLikelihood(ScalarFamily):
    """Outcomes follow a normal distribution with an unknown mean and the known standard deviation `sd`."""

    sd: Positive | None = None  # None: that of the truth or the training pool

    outcome = Outcome.REAL
    parameters = ("mean",)
    bounds = (-np.inf, np.inf)
    priors = (NormalPrior, HierarchicalPrior)
    default_prior, default_dataset = "normal", "normal"

    def bind(self, schema: Schema) -> Self:
        sd = self.sd or float(np.sqrt(schema.outcome.variance))
        if not 0 < sd < np.inf:
            raise InputError("The data have no finite, positive sd to take as known. Set likelihood.sd.")
        return replace(self, sd=sd, schema=schema)

    def describe(self) -> str:
        return f"Gaussian with its sd known to be {self.sd:.6g}"

    @property
    def noise(self) -> float:
        """Return the known standard deviation, which is given or is filled in by `bind`."""
        assert self.sd, "bind the likelihood, or give its sd"
        return self.sd

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Normal:
        return Normal(parameters[0], self.noise if sizes is None else self.noise / np.sqrt(sizes))

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Totals:
        """Return the totals, in which a row of size k counts as the mean of k observations."""
        return super().summarize(sample if sizes is None else sample * sizes, weights, sizes)

    def compound(self, mixing: Distribution, sizes: Array | None) -> Distribution:
        if isinstance(mixing, Normal):
            return Normal(mixing.centre, np.hypot(mixing.sd, self.distribution((0.0,), sizes).sd))
        return super().compound(mixing, sizes)

    def from_mean(self, mean: Array) -> Array:
        return mean

    def information(self, parameter: Real) -> Array:
        return np.asarray(self.noise**-2)

    def log_kernel(self, parameter: Real, statistics: Totals) -> Array:
        # Centred on the sample's mean, as the natural form cancels badly far from 0.
        gap = parameter - statistics.total / np.where(statistics.n > 0, statistics.n, 1)
        return -statistics.n * gap**2 / (2 * self.noise**2)

    def group_prior(self) -> NormalGroupPrior:
        return NormalGroupPrior()

    def jeffreys(self) -> NormalPrior:
        return NormalPrior(0.0, np.inf)

    def natural_parameters(self, parameters: Parameters) -> Array:
        return stack_columns(parameters[0] / self.noise**2)

    def log_partition(self, natural: Array) -> Array:
        return (natural[..., 0] * self.noise) ** 2 / 2

    def log_base_measure(self, x: Array) -> Array:
        return Normal(0.0, self.noise).log_density(x)
