"""Labels, one draw a row."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from riskcurve.data import Inputs
from riskcurve.distributions import Categorical, Dirichlet, Distribution
from riskcurve.distributions.compositions import composition_count, compositions
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.parametric_beliefs import FamilyPosterior
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.special import log_sum_exp
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.statistics import Listing, Tallies
from riskcurve.types import Array, Parameters, Shape


class CategoricalLikelihood(Family):
    """Each outcome is one of several labels, with the chances `probs`."""

    outcome = Outcome.LABEL
    parameters: ClassVar[tuple[str, ...]] = ("probs",)
    ranks = (1, 1)
    priors: ClassVar[tuple[type[Prior], ...]] = (DirichletPrior, JeffreysPrior)
    default_prior, weak_prior, default_dataset = "dirichlet", "dirichlet_flat", "die"

    def describe(self) -> str:
        return f"{super().describe().lower()} over {self.width:,} categories"

    @property
    def trials(self) -> int:
        """Return the number of draws in one row."""
        return 1

    @property
    def width(self) -> int:
        return len(self.labels)

    @property
    def categories(self) -> int:
        return self.width

    def distribution(self, parameters: Parameters, sizes: Inputs = None) -> Distribution:
        return Categorical(np.asarray(parameters[0]))

    def predictive(self, posterior: ParameterDistribution, sizes: Inputs = None) -> Distribution:
        return self.distribution((posterior.marginal().mean,), sizes)

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Tallies:
        return Tallies(tally(np.asarray(sample, int), self.width, weights))

    def maximize(self, statistics: Tallies) -> Parameters:
        return (statistics.counts / statistics.counts.sum(axis=-1, keepdims=True),)

    def closest(self, truth: Distribution) -> Parameters:
        return (truth.mean,)

    def standard_error(self, index: int, parameters: Parameters, statistics: Tallies) -> Array:
        return np.sqrt(parameters[0] * (1 - parameters[0]) / statistics.counts.sum(axis=-1, keepdims=True))

    def confidence_limit(self, statistics: Tallies, index: int, u: float) -> Array:
        """Return Jeffreys' limit for each label against all the others, which their number does not sway."""
        others = statistics.counts.sum(axis=-1, keepdims=True) - statistics.counts
        return Dirichlet(stack_columns(statistics.counts, others) + 0.5).quantile(u)[..., 0]

    def mode_limit(self, posterior: FamilyPosterior, index: int, u: float) -> Array:
        """Return the limit for MAP's smoothed counts. With many labels, the posterior's own lie far from the mode."""
        assert isinstance(posterior.distribution, DirichletPrior)
        return self.confidence_limit(Tallies(np.maximum(posterior.distribution.shapes - 1, 0)), index, u)

    def jeffreys(self) -> Prior:
        return DirichletPrior(0.5)

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Tallies:
        if 3 * n * self.trials < self.width and not truth.batch:
            return Tallies(tally(truth.sample(rng, (*shape, n * self.trials)), self.width, None))
        return Tallies(rng.multinomial(n * self.trials, truth.mean, shape))

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing:
        def build() -> tuple[Tallies, Array]:
            counts, weights = compositions(truth.mean, n * self.trials)
            return Tallies(counts[:, None]), weights

        return Listing(composition_count(truth.mean, n * self.trials), build)

    @property
    def statistic_names(self) -> Sequence[str]:
        return [f"count of {label}" for label in self.labels]

    def natural_parameters(self, parameters: Parameters) -> Array:
        return np.log(parameters[0])

    def sufficient_statistics(self, x: Array) -> Array:
        return np.eye(self.width)[np.asarray(x, int)]

    def log_partition(self, natural: Array) -> Array:
        return self.trials * log_sum_exp(natural)


def tally(indices: Array, size: int, weights: Array | None) -> Array:
    """Return how often each of `size` indices occurs along the last axis."""
    batch = indices.shape[:-1]
    sets = int(np.prod(batch))
    flat = (indices + size * np.arange(sets).reshape(*batch, 1)).ravel()
    spread = None if weights is None else np.broadcast_to(weights, indices.shape).ravel()
    return np.bincount(flat, spread, sets * size).reshape(*batch, size)
