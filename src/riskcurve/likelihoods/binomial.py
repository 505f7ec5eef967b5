"""Successes among the several trials of each row."""

from numpy.random import Generator

from riskcurve.data import Data
from riskcurve.distributions import Binomial, Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.bernoulli import BernoulliLikelihood
from riskcurve.types import Array, Parameters, Shape


class BinomialLikelihood(BernoulliLikelihood):
    """Each row counts the successes in several trials. n counts rows, and the next outcome is one more trial."""

    outcome = Outcome.SUCCESSES
    default_dataset = "batches"

    @property
    def trials(self) -> int:
        return self.schema.trials

    def sample_rows(self, truth: Distribution, rng: Generator, shape: Shape) -> Array:
        return Binomial(self.trials, truth.mean).sample(rng, shape)

    def row_distribution(self, parameters: Parameters) -> Distribution:
        return Binomial(self.trials, parameters[0])

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        return Binomial(self.trials if data.sizes is None else data.sizes, parameters[0]).log_density(data.outcomes)
