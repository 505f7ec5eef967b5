"""Laplace's approximation of the posterior."""

from riskcurve.beliefs import Belief
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Training
from riskcurve.likelihoods.base import Likelihood


class Laplace(Estimator):
    """It believes in a normal distribution at the posterior's mode, with the curvature there."""

    name = "laplace"
    uses_prior = True

    def bind(self, likelihood: Likelihood, observed: bool) -> Estimator:
        if not likelihood.has_laplace:
            raise InputError("estimator=laplace goes with likelihood=logistic or maxent. Use estimator=bayes.")
        return self

    def believe(self, training: Training) -> Belief:
        return training.posterior.laplace()
