"""The whole posterior."""

from riskcurve.beliefs import Belief
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.estimators.laplace import Laplace
from riskcurve.types import Real


class Bayes(Estimator):
    """The Bayes estimator believes in the posterior, and predicts by averaging over it."""

    name = "bayes"
    reads, runs_users_code = Reads.POLYNOMIAL, False
    fits_groups_apart = True
    uses_prior = True

    def bind(self, problem: Problem) -> Estimator:
        return self if problem.likelihood.true_posterior_in_reach else Laplace()

    def believe(self, training: Training) -> Belief:
        return training.posterior

    def pseudo_counts(self, alpha: Real) -> Real:
        return alpha
