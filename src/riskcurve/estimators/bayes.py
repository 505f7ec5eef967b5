"""The whole posterior."""

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Training
from riskcurve.types import Real


class Bayes(Estimator):
    name = "bayes"
    uses_prior = True

    def believe(self, training: Training) -> Belief:
        return training.posterior

    def pseudo_counts(self, alpha: Real) -> Real:
        return alpha
