"""Maximum likelihood."""

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Reads, Training
from riskcurve.types import Real


class MaximumLikelihood(Estimator):
    """The MLE believes in the parameters that make the training set most probable."""

    name = "mle"
    reads, runs_users_code = Reads.POLYNOMIAL, False
    fits_groups_apart = True

    def believe(self, training: Training) -> Belief:
        return training.likelihood.mle(training.statistics)

    def pseudo_counts(self, alpha: Real) -> Real:
        return 0.0
