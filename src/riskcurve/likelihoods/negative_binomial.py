"""Counts that vary more than a Poisson's, each row with an exposure of its own or of 1."""

import numpy as np

from riskcurve.distributions import NegativeBinomial
from riskcurve.distributions.counts import NO_EXTRA_SPREAD
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.solvers.compression import compress_sizes
from riskcurve.likelihoods.solvers.samples import Sample, WeightedRows
from riskcurve.numerics.special import log_multichoose
from riskcurve.types import Array, Parameters

MOST_EXPOSURES = 500  # in a sample whose every row is kept


class NegativeBinomialLikelihood(Parametric):
    """Counts vary more than a Poisson's.

    `mean` is for one unit of exposure. A row that expects m has the variance m + m² / shape.
    """

    outcome = Outcome.COUNT
    parameters = ("mean", "shape")
    ranges = ((0, np.inf), (0, np.inf))
    may_be_infinite = ("shape",)  # which is the Poisson
    default_dataset = "visits"

    def describe(self) -> str:
        return "negative binomial"

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> NegativeBinomial:
        mean, shape = parameters[0], np.clip(parameters[1], 1e-100, NO_EXTRA_SPREAD)
        return NegativeBinomial(shape, shape / (mean if sizes is None else mean * sizes))

    def sum_log_density(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log likelihood in two sums, of which the one with the gamma functions needs only the shape.

        The other is linear in the counts, so rows without exposures enter it as one row that has their mean.
        """
        shape = self.distribution(parameters).shape
        ways = rows.total(lambda at, counts, _: log_multichoose(at[0], counts), (shape,))
        if not rows.sizes.shape[-1]:
            rows = WeightedRows.of((rows.sum(rows.values) / rows.n)[..., None], rows.n[..., None])
        return ways + rows.total(lambda at, counts, sizes: self.distribution(at, sizes).log_kernel(counts), parameters)

    def compress(self, rows: WeightedRows) -> WeightedRows:
        return compress_sizes(rows) if rows.sizes.shape[-1] > MOST_EXPOSURES else super().compress(rows)

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Return the moments' fit, or the Poisson, which is the MLE where its score for 1 / shape is not positive."""
        rows = statistics.exact
        exposures = rows.sizes_or(1)
        mean = rows.sum(rows.values) / rows.sum(exposures)
        expected = mean[..., None] * exposures
        shape = rows.sum(expected**2) / rows.sum((rows.values - expected) ** 2 - rows.values)
        return mean, np.where((shape > 0) & (shape < 1e8 * rows.sum(expected)), shape, np.inf)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log density of a prior in which 1 / √(1 + shape) is uniform, but for a factor.

        That factor is Jeffreys' prior for the count of an average row, with a tail light enough for a posterior mean.
        """
        count, shape = parameters[0] * size, parameters[1]
        return -np.log(count) / 2 - 1.5 * np.log1p(count / shape) - 1.5 * np.log1p(shape)
