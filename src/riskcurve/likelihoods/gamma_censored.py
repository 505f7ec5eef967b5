"""The gamma for lifetimes of which some were cut short, which leaves it no sufficient statistic."""

import numpy as np

from riskcurve.distributions import Distribution, Gamma
from riskcurve.distributions.censored import log_survival
from riskcurve.likelihoods.gamma import CONFIDENCE_PRIOR, GammaLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.parametric_beliefs import FamilyPosterior
from riskcurve.likelihoods.solvers.samples import Sample, WeightedRows, align
from riskcurve.numerics.arrays import weigh
from riskcurve.priors.base import Prior
from riskcurve.priors.gamma_numeric import NumericShapeRatePrior
from riskcurve.priors.gamma_shape_rate import GammaShapeRatePrior
from riskcurve.types import Array, Parameters

FAR_TAIL = 0.999


class CensoredGamma(Parametric):
    """The censored gamma stands in for `likelihood=gamma` on a file with events, and takes the same priors."""

    outcome, parameters, priors = GammaLikelihood.outcome, GammaLikelihood.parameters, GammaLikelihood.priors
    ranges = ((0.0, np.inf), (0.0, np.inf))
    smooth_in_logs = takes_events = True

    def describe(self) -> str:
        return "gamma"

    @property
    def cost(self) -> int:
        return 5 * super().cost  # the incomplete gamma function is slow

    def distribution(self, parameters: Parameters, sizes: Array | None = None) -> Distribution:
        return Gamma(*parameters)

    def sum_log_density(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log likelihood from the gamma's usual statistics, which are sufficient for the exact rows."""
        shape = parameters[0]
        n, mean, gap = (align(each, shape) for each in GammaLikelihood().summarize(rows.values, rows.weights))
        return weigh(n, self.distribution(parameters).log_density(mean) - (shape - 1) * gap)

    def log_survival(self, parameters: Parameters, x: Array) -> Array:
        """Return it from the CDF, which is much the quicker, except in the tail where that loses its digits."""
        shape, scaled = np.broadcast_arrays(parameters[0], parameters[1] * x)
        below = Gamma(shape, 1.0).cdf(scaled)
        logs, far = np.asarray(np.log1p(-below)), below > FAR_TAIL
        logs[far] = log_survival(Gamma(shape[far], 1.0), scaled[far])
        return logs

    def rough_estimates(self, statistics: Sample) -> Parameters:
        """Return the exponential's fit. There is no MLE where all ended at one time, which no other outlasted."""
        exact, censored = statistics
        mean, variance = exact.moments(exact.values)
        outlasted = ((censored.weights > 1e-9) & (censored.values > (1 + 1e-9) * mean[..., None])).any(axis=-1)
        shape = np.where((variance > (1e-9 * mean) ** 2) | outlasted, 1.0, np.nan)
        at_risk = sum((rows.weights * rows.values).sum(axis=-1) for rows in statistics)
        return shape, shape * exact.n / at_risk

    def bind_prior(self, prior: Prior) -> Prior:
        return NumericShapeRatePrior(prior) if isinstance(prior, GammaShapeRatePrior) else super().bind_prior(prior)

    def confidence_limit(self, statistics: Sample, index: int, u: float) -> Array:
        return FamilyPosterior(self, NumericShapeRatePrior(CONFIDENCE_PRIOR), statistics).credible_limit(index, u)
