"""Laplace's approximation of the posterior."""

from riskcurve.beliefs import Belief
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Reads, Training


class Laplace(Estimator):
    """Laplace's approximation believes in a normal distribution at the posterior's mode, with the curvature there."""

    name = "laplace"
    uses_prior = True
    reads, runs_users_code = Reads.STATISTICS, False

    def bind(self, problem: Problem) -> Estimator:
        if not problem.likelihood.has_laplace:
            raise InputError("estimator=laplace goes with likelihood=logistic or maxent. Use estimator=bayes.")
        return self

    def believe(self, training: Training) -> Belief:
        return training.posterior.laplace()
