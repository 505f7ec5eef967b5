"""Maximum likelihood."""

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Training
from riskcurve.types import Real


class MaximumLikelihood(Estimator):
    name = "mle"

    def believe(self, training: Training) -> Belief:
        return training.likelihood.mle(training.statistics)

    def pseudo_counts(self, alpha: Real) -> Real:
        return 0.0
