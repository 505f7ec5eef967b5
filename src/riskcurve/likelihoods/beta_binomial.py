"""Successes in rows that each have a chance of their own."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from riskcurve.data import Data
from riskcurve.distributions import BetaBinomial, Distribution
from riskcurve.distributions.beta_binomial import Trial
from riskcurve.distributions.counts import NO_EXTRA_SPREAD
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.compression import merge_equal_rows
from riskcurve.likelihoods.solvers.samples import WeightedRows
from riskcurve.numerics.special import log_multichoose
from riskcurve.types import Array, Parameters, Real, Shape


class Margins(NamedTuple):
    """The margins count each number of successes, of failures and of trials. Together they are sufficient."""

    successes: WeightedRows
    failures: WeightedRows
    trials: WeightedRows
    unlike_pairs: Array  # of trials in one row, of which one succeeded and one failed

    @property
    def exact_count(self) -> Array:
        """Return the number of rows."""
        return self.trials.n

    @property
    def length(self) -> int:
        """Return the number of distinct counts in the longest margin."""
        return max(margin.values.shape[-1] for margin in self[:3])

    @property
    def mean_size(self) -> Array:
        """Return the average exposure of a row, which is 1, as these rows have none."""
        return np.ones(self.unlike_pairs.shape)


class BetaBinomialLikelihood(Parametric):
    """The successes in rows of trials vary more than a binomial's.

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

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Margins:
        trials = np.broadcast_to(self.schema.trials if sizes is None else sizes, sample.shape)
        wins, losses, both = (WeightedRows.of(counts, weights) for counts in (sample, trials - sample, trials))
        unlike_pairs = wins.sum(wins.values * losses.values)
        return Margins(merge_equal_rows(wins), merge_equal_rows(losses), merge_equal_rows(both), unlike_pairs)

    def log_likelihood(self, parameters: Parameters, statistics: Margins) -> Array:
        """Return the log likelihood, which is one sum of gamma functions over each margin."""
        p, concentration = parameters[0], np.clip(parameters[1], 1e-100, NO_EXTRA_SPREAD)
        a, b = (np.maximum(share * concentration, 1e-300) for share in (p, 1 - p))
        successes, failures, trials, _ = statistics
        return _log_multisets(a, successes) + _log_multisets(b, failures) - _log_multisets(concentration, trials)

    def rough_estimates(self, statistics: Margins) -> Parameters:
        """Return the fit to the share of pairs of trials that agree. The MLE is on a boundary if all do, or too few."""
        successes, failures, trials, unlike_pairs = statistics
        p = successes.sum(successes.values) / trials.sum(trials.values)
        agreeing = _pairs(successes) / p + _pairs(failures) / (1 - p)
        correlation = agreeing / _pairs(trials) - 1
        concentration = np.where(correlation > 1e-12, 1 / np.minimum(correlation, 0.9) - 1, np.inf)
        all_or_none = (unlike_pairs == 0) & np.isfinite(correlation)
        share_of_rows = successes.sum(successes.values > 0) / trials.sum(trials.values > 0)
        return np.where(all_or_none, share_of_rows, p), np.where(all_or_none, 0, concentration)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log density of a prior in which p and 1 / √(1 + concentration) are uniform."""
        return -1.5 * np.log1p(parameters[1])


def _log_multisets(start: Real, margin: WeightedRows) -> Array:
    """Return the sum of `log_multichoose` over the counts of a margin."""
    return margin.total(lambda at, counts, _: log_multichoose(at[0], counts), (start,))


def _pairs(margin: WeightedRows) -> Array:
    """Return the number of ordered pairs within the rows."""
    return margin.sum(margin.values * (margin.values - 1))
