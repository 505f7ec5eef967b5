"""How much more the rows of each group vary than a one-parameter model allows."""

import numpy as np

from riskcurve.checks.fitted import Model, family_of
from riskcurve.checks.robust import sample_mean
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.statistics import Statistics, Totals
from riskcurve.types import Array

PRIOR_FREEDOM = 4  # the degrees of freedom with which all the groups' dispersion weighs on each one's


def dispersions(model: Model, data: Data, statistics: Statistics) -> Array:
    """Return, for each group, how many times the variance of its mean exceeds what a one-parameter model says."""
    family, mean = family_of(model), sample_mean(model, data)
    fit = family.maximize(statistics)
    error = mean.error / mean.estimate**2 if model.outcome is Outcome.DURATION else mean.error
    own = (error / family.standard_error(0, fit, statistics)[0]) ** 2
    freedom = np.where(np.isfinite(own), mean.n - 1, 0)
    sums = freedom * np.nan_to_num(own, posinf=0)
    lent = min(PRIOR_FREEDOM, freedom.sum())
    moderated = (sums + lent * sums.sum() / freedom.sum()) / (freedom + lent)
    student = (freedom + lent) / np.maximum(freedom + lent - 2, 1)  # the dispersion is itself an estimate
    return np.where(moderated > 0, moderated * student, 1)


def with_observed_spread(model: Model, data: Data, statistics: Totals) -> Totals:
    """Return the totals of as many observations as the groups' rows are worth: Wedderburn's quasi-likelihood."""
    dispersion = dispersions(model, data, statistics)
    return Totals(statistics.n / dispersion, statistics.total / dispersion)
