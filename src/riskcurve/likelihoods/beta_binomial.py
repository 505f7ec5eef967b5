"""Successes in rows that each have a chance of their own."""

import numpy as np
from numpy.random import Generator

from riskcurve.data import Data
from riskcurve.distributions import BetaBinomial, Distribution
from riskcurve.distributions.beta_binomial import Trial
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.samples import Sample
from riskcurve.types import Array, Parameters, Shape


class BetaBinomialLikelihood(Parametric):
    """Successes in rows of trials that vary more than a binomial's.

    Each row's chance is Beta(a, b), with the mean `p` and the `concentration` a + b.

    As for the binomial, n counts rows, and the next outcome is one more trial unless `sizes` give more.
    """

    outcome = Outcome.SUCCESSES
    parameters = ("p", "concentration")
    ranges = ((0, 1), (0, np.inf))
    may_be_infinite = ("concentration",)  # which is the binomial
    default_dataset = "litters"

    def describe(self) -> str:
        return "beta-binomial"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Trial(*parameters) if sizes is None else BetaBinomial(sizes, *parameters)

    def row_distribution(self, parameters: Parameters) -> Distribution:
        return BetaBinomial(self.schema.trials, *parameters)

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        trials = self.schema.trials if data.sizes is None else data.sizes
        return BetaBinomial(trials, *parameters).log_density(data.outcomes)

    def sample_rows(self, truth: Distribution, rng: Generator, shape: Shape) -> Array:
        return self.row_distribution(self.closest(truth)).sample(rng, shape)

    def closest(self, truth: Distribution) -> Parameters:
        return truth.mean, np.asarray(truth.concentration if isinstance(truth, Trial) else np.inf)

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Match the share of a row's pairs of trials that agree. The MLE is on a boundary if all do, or too few."""
        rows = statistics.exact
        trials = rows.sizes_or(self.schema.trials)
        wins, losses = rows.values, trials - rows.values
        p = rows.sum(wins) / rows.sum(trials)
        agreeing = rows.sum(wins * (wins - 1)) / p + rows.sum(losses * (losses - 1)) / (1 - p)
        correlation = agreeing / rows.sum(trials * (trials - 1)) - 1
        concentration = np.where(correlation > 1e-12, 1 / np.minimum(correlation, 0.9) - 1, np.inf)
        all_or_none = (rows.sum(wins * losses) == 0) & np.isfinite(correlation)
        share_of_rows = rows.sum(wins > 0) / rows.sum(trials > 0)
        return np.where(all_or_none, share_of_rows, p), np.where(all_or_none, 0, concentration)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log density of a prior in which p and 1 / √(1 + concentration) are uniform."""
        return -1.5 * np.log1p(parameters[1])
