"""Counts of each label among the several draws of each row."""

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, xlogy

from riskcurve.data import Data
from riskcurve.distributions import Distribution
from riskcurve.distributions.compositions import composition_count, compositions
from riskcurve.distributions.point_cloud import PointCloud
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.statistics import Tallies
from riskcurve.types import Array, Parameters, Shape, Table


class MultinomialLikelihood(CategoricalLikelihood):
    """Each row counts the labels in several draws. n counts rows, and the next outcome is one more draw."""

    outcome = Outcome.TALLIES
    default_dataset = "rolls"

    @property
    def trials(self) -> int:
        return self.schema.trials

    @property
    def row_width(self) -> int:
        return self.width

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Tallies:
        return Tallies((np.asarray(sample) if weights is None else sample * weights[..., None]).sum(axis=-2))

    def sample_rows(self, truth: Distribution, rng: Generator, shape: Shape) -> Array:
        return rng.multinomial(self.trials, truth.mean, shape)

    def row_distribution(self, parameters: Parameters) -> Distribution:
        return PointCloud(*compositions(np.asarray(parameters[0]), self.trials))

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        return self.log_base_measure(data.outcomes) + xlogy(data.outcomes, parameters[0]).sum(axis=-1)

    def sufficient_statistics(self, x: Array) -> Array:
        return np.asarray(x, float)

    def log_base_measure(self, x: Array) -> Array:
        return gammaln(x.sum(axis=-1) + 1) - gammaln(x + 1).sum(axis=-1)

    def exhibits(self, data: Data) -> dict[str, Table]:
        alike = (data.outcomes.sum(axis=-1) == self.trials).all()
        return (
            super().exhibits(data)
            if alike and composition_count(np.ones(self.width) / self.width, self.trials) < 1e5
            else {}
        )
