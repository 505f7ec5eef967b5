"""The whole posterior."""

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Training
from riskcurve.estimators.laplace import Laplace
from riskcurve.likelihoods.base import Likelihood
from riskcurve.types import Real


class Bayes(Estimator):
    name = "bayes"
    uses_prior = True

    def bind(self, likelihood: Likelihood, observed: bool) -> Estimator:
        return self if likelihood.true_posterior_in_reach else Laplace()

    def believe(self, training: Training) -> Belief:
        return training.posterior

    def pseudo_counts(self, alpha: Real) -> Real:
        return alpha
