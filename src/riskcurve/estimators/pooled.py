"""One value for all the groups."""

from riskcurve.beliefs import Belief
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.likelihoods.grouped import Grouped


class Pooled(Estimator):
    """The pooled estimator believes that the groups do not differ, and gives each the MLE from all their rows."""

    name = "pooled"
    reads, runs_users_code = Reads.POLYNOMIAL, False

    def bind(self, problem: Problem) -> Estimator:
        if not isinstance(problem.likelihood, Grouped):
            raise InputError(
                "estimator=pooled needs groups. Add dataset.group, or use dataset=groups or estimator=mle."
            )
        return self

    def believe(self, training: Training) -> Belief:
        model = training.likelihood
        assert isinstance(model, Grouped)
        return model.mle(model.pooled(training.statistics))
