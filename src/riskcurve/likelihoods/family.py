"""Exponential families, whose natural form gives closed forms and exact risks."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from riskcurve.data import Data
from riskcurve.distributions import Distribution
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.priors.base import Prior
from riskcurve.statistics import Statistics, take
from riskcurve.types import Array, Parameters, Table


class Family(Parametric):
    """An exponential family, p(x | θ) = h(x) exp(η(θ) · T(x) - A(η)).

    It replaces each numerical solution with its own.
    """

    priors: ClassVar[tuple[type[Prior], ...]] = ()
    weak_prior = "jeffreys"

    @property
    def width(self) -> int:
        return 1

    @property
    def cost(self) -> int:
        return 1

    def predictive(self, posterior: Any, sizes: Any = None) -> Distribution:
        return posterior.predictive()

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        """Return each training set's sufficient statistics.

        A lifetime's size is its number of events, which is 0 where it was cut short.
        """
        sizes = data.sizes if data.events is None else data.events
        summary = self.summarize(data.outcomes[rows], weights, None if sizes is None else sizes[rows])
        return take(summary, (slice(None), None))

    @abstractmethod
    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Statistics:
        """Return the statistics of samples whose observations run along their last axis (ahead of a vector's own)."""

    @abstractmethod
    def maximize(self, statistics: Statistics) -> Parameters:
        """Return the MLE, which is not finite where it does not exist."""

    @abstractmethod
    def closest(self, truth: Distribution) -> Parameters:
        """Return the member of the family nearest to `truth` in KL: the one with the same mean statistics."""

    @abstractmethod
    def standard_error(self, index: int, parameters: Parameters, statistics: Statistics) -> Array:
        """Return the standard error of one parameter, from the Fisher information at `parameters`."""

    @abstractmethod
    def natural_parameters(self, parameters: Parameters) -> Array:
        """Return the natural parameters η, on a last axis."""

    @abstractmethod
    def sufficient_statistics(self, x: Array) -> Array:
        """Return the sufficient statistics T(x), on a last axis."""

    @abstractmethod
    def log_partition(self, natural: Array) -> Array:
        """Return the log partition function A(η)."""

    def log_base_measure(self, x: Array) -> Array:
        """Return the log base measure, log h(x)."""
        return np.zeros(self.sufficient_statistics(x).shape[:-1])

    @property
    def statistic_names(self) -> Sequence[str]:
        """The name of each component of T(x)."""
        return ["x"]

    def exhibits(self, data: Data) -> dict[str, Table]:
        """Return the MLE's natural parameters, and its mean statistics beside the data's."""
        if self.width > 12 or data.sizes is not None or data.censored:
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
