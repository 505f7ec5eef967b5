"""Exponential families: likelihoods of data without inputs."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from riskcurve.beliefs import Belief, Estimate, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.distributions import Distribution, Normal, Point
from riskcurve.distributions.normal import Symmetric
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.priors.base import Law, Prior
from riskcurve.statistics import Continuum, Listing, Statistics, taken
from riskcurve.types import Array, Parameters, Shape, Table


class Family(Likelihood):
    """p(x | θ) = h(x) exp(η(θ) · T(x) - A(η))."""

    ranks: ClassVar[tuple[int, ...]] = (0, 0)  # of each parameter: number 0, vector 1, matrix 2

    @abstractmethod
    def distribution(self, parameters: Parameters, sizes: Any = None) -> Distribution:
        """The next outcome. `sizes` are its exposures, in a family that has them."""

    @abstractmethod
    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Statistics:
        """The statistics of samples whose observations run along their last axis (ahead of a vector's own)."""

    @abstractmethod
    def maximize(self, statistics: Statistics) -> Parameters:
        """The MLE, which is not finite where it does not exist."""

    @abstractmethod
    def closest(self, truth: Distribution) -> Parameters:
        """The member of the family nearest to `truth` in KL: the one with the same mean statistics."""

    @abstractmethod
    def standard_error(self, index: int, parameters: Parameters, statistics: Statistics) -> Array:
        """Of one parameter, from the Fisher information at `parameters`."""

    @abstractmethod
    def natural_parameters(self, parameters: Parameters) -> Array:
        """η, on a last axis."""

    @abstractmethod
    def sufficient_statistics(self, x: Array) -> Array:
        """T(x), on a last axis."""

    @abstractmethod
    def log_partition(self, natural: Array) -> Array:
        """A(η)."""

    def log_base_measure(self, x: Array) -> Array:
        """log h(x)."""
        return np.zeros(self.sufficient_statistics(x).shape[:-1])

    @property
    def statistic_names(self) -> Sequence[str]:
        return ["x"]

    def jeffreys(self) -> Prior | None:
        return None

    def group_prior(self) -> Law:
        """Return the hierarchical prior over groups of this family, whose statistics are (training sets, groups)."""
        raise InputError(f"prior=hierarchical is not defined for groups of {self.describe()}. Use another prior.")

    def confidence_limit(self, statistics: Statistics, index: int, u: float) -> Array:
        """Return one end of the MLE's interval for a parameter, or NaN where the data give none.

        It is the quantile `u` of the posterior under Jeffreys' prior. That is the exact interval for a Gaussian
        or an exponential, and Jeffreys' interval for a chance or a count. A family without that prior gets Wald's.
        """
        prior = self.jeffreys()
        if prior is None:
            return self.mle(statistics).parameter(self.parameters[index]).quantile(u)
        law = prior.bind(self)
        assert isinstance(law, Law)
        return FamilyPosterior(self, law, statistics).credible_limit(index, u)

    def mode_limit(self, posterior: "FamilyPosterior", index: int, u: float) -> Array:
        """Return one end of MAP's interval for a parameter, which by default is the posterior's."""
        return posterior.credible_limit(index, u)

    def predictive(self, posterior: Any, sizes: Any = None) -> Distribution:
        """The next outcome, averaged over the posterior."""
        return posterior.predictive()

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Statistics | None:
        """The statistics of samples of size n, where they can be drawn without the samples."""
        return None

    def sample_rows(self, truth: Distribution, rng: Generator, shape: Shape) -> Array:
        """Draw whole rows, where `truth` is the distribution of one outcome."""
        return truth.sample(rng, shape)

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing | Continuum | None:
        """The exact distribution of the statistics. `quadratic` says that the loss is squared error."""
        return None

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        return self.distribution(parameters, data.sizes).log_density(data.outcomes)

    def components(self, index: int) -> Sequence[str]:
        name, labels = self.parameters[index], self.labels
        if self.ranks[index] == 2:
            return [f"{name}[{row},{column}]" for row in labels for column in labels]
        return [f"{name}[{label}]" for label in labels] if self.ranks[index] else [name]

    def true_parameters(self, truth: Distribution) -> dict[str, Point]:
        parts = zip(self.parameters, self.closest(truth), self.ranks, strict=False)
        return {name: Point(value, rank) for name, value, rank in parts}

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        sizes = None if data.sizes is None else data.sizes[rows]
        return taken(self.summarize(data.outcomes[rows], weights, sizes), (slice(None), None))

    def mle(self, statistics: Statistics) -> "FamilyBelief":
        limit = partial(self.confidence_limit, statistics)
        return PointBelief(self, self.maximize(statistics), statistics, limit=limit)

    def posterior(self, prior: Law, statistics: Statistics) -> Posterior:
        return FamilyPosterior(self, prior, statistics)

    def log_evidence(self, posterior: "FamilyPosterior", data: Data) -> float:
        def log_likelihood(parameters: Parameters) -> Array:
            occurring = data[data.weights > 0]
            return np.asarray((occurring.weights * self.row_log_density(parameters, occurring)).sum())

        return posterior.prior.log_evidence(posterior.law, log_likelihood).item()

    def exhibits(self, data: Data) -> dict[str, Table]:
        """The MLE's natural parameters, and its mean statistics beside the data's."""
        if self.width > 12 or data.sizes is not None:
            return {}
        best = tuple(np.asarray(value)[0, 0] for value in self.maximize(self.statistics_of(data)))
        if not all(np.isfinite(value).all() for value in best):
            return {}
        observed = data.weights @ self.sufficient_statistics(data.outcomes) / data.weights.sum()
        points, weights = self.row_distribution(best).smooth_nodes()
        return {
            "moments": {
                "statistic": list(self.statistic_names),
                "natural parameter": self.natural_parameters(best).tolist(),
                "mean in the data": observed.tolist(),
                "mean under the MLE": (weights @ self.sufficient_statistics(points)).tolist(),
            }
        }

    def row_distribution(self, parameters: Parameters) -> Distribution:
        """A whole row, where that is more than one outcome."""
        return self.distribution(parameters)


@dataclass(frozen=True, eq=False)
class FamilyBelief(Belief):
    """A belief about the parameters of a family."""

    family: Family

    @property
    def complete(self) -> Array:
        """Whether every parameter exists, for each training set."""
        return self.defined

    def estimate(self, index: int) -> Estimate:
        """Return one parameter as the table of estimates lists it."""
        return self.parameter(self.family.parameters[index])

    def marginals(self) -> Marginals:
        for index in range(len(self.family.parameters)):
            yield self.family.components(index), self.estimate(index)


@dataclass(frozen=True, eq=False)
class PointEstimate:
    """A point whose interval comes from `limit`, widened to hold the point, which may lie on a boundary."""

    mean: Array
    limit: Callable[[float], Array]

    def quantile(self, u: float) -> Array:
        return np.minimum(self.limit(u), self.mean) if u < 0.5 else np.maximum(self.limit(u), self.mean)


@dataclass(frozen=True, eq=False)
class PointBelief(FamilyBelief):
    """One value of each parameter. `parameter` has Wald's interval, and `estimate` the one that `limit` gives."""

    values: Parameters
    statistics: Statistics
    exists: Array | None = None  # by default, where any parameter is finite
    limit: Callable[[int, float], Array] = field(kw_only=True)

    @cached_property
    def defined(self) -> Array:
        return reduce(np.logical_or, self._finite) if self.exists is None else self.exists

    @property
    def complete(self) -> Array:
        return reduce(np.logical_and, self._finite, self.defined)

    @property
    def _finite(self) -> list[Array]:
        """For each parameter. One that does not exist is NaN throughout, so its first component tells."""
        parts = zip(self.values, self.family.ranks, strict=False)
        return [np.isfinite(np.asarray(value)[np.s_[...,] + (0,) * rank]) for value, rank in parts]

    def estimate(self, index: int) -> Estimate:
        value = self.values[index]
        return PointEstimate(np.where(np.isfinite(value), value, np.nan), partial(self.limit, index))

    def predict(self, inputs: Any = None) -> Distribution:
        return self.family.distribution(self.values, inputs)

    def parameter(self, name: str, inputs: Any = None) -> Distribution:
        index = self.family.parameters.index(name)
        value = self.values[index]
        return Symmetric(value, lambda: Normal(value, self.family.standard_error(index, self.values, self.statistics)))


@dataclass(frozen=True, eq=False)
class FamilyPosterior(FamilyBelief, Posterior):
    """The prior updated by each training set. Nothing exists where it is improper."""

    prior: Law
    statistics: Statistics

    @cached_property
    def law(self) -> Law:
        return self.prior.update(self.family, self.statistics)

    @property
    def defined(self) -> Array:
        return self.law.proper

    def mode(self) -> PointBelief:
        limit = partial(self.family.mode_limit, self)
        point = PointBelief(self.family, self.law.mode(), self.statistics, limit=limit)
        return replace(point, exists=self.defined & point.complete)

    def credible_limit(self, index: int, u: float) -> Array:
        """Return the quantile `u` of one parameter, or NaN where the posterior is improper."""
        proper = np.reshape(self.defined, np.shape(self.defined) + (1,) * self.family.ranks[index])
        return np.where(proper, self.law.marginal(index).quantile(u), np.nan)

    def predict(self, inputs: Any = None) -> Distribution:
        return self.family.predictive(self.law, inputs)

    def parameter(self, name: str, inputs: Any = None) -> Distribution:
        return self.law.marginal(self.family.parameters.index(name))
