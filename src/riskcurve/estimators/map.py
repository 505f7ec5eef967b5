"""The mode of the posterior."""

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Reads, Training
from riskcurve.types import Real


class MaximumPosterior(Estimator):
    """The MAP estimator believes in the mode of the posterior."""

    name = "map"
    reads, runs_users_code = Reads.POLYNOMIAL, False
    fits_groups_apart = True
    uses_prior = True

    def believe(self, training: Training) -> Belief:
        return training.posterior.mode()

    def pseudo_counts(self, alpha: Real) -> Real | None:
        return alpha - 1 if np.min(alpha) >= 1 else None
