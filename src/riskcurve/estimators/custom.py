"""A user's own function as an estimator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Features
from riskcurve.errors import InputError
from riskcurve.estimators import arguments
from riskcurve.estimators.answers import FunctionAnswers
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.group_beliefs import GroupCases
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.likelihoods.terms import Terms
from riskcurve.losses.estimation import Interval
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.types import Shape

Takes = Literal["sample", "batch", "statistics"]

MOST_TERMS = 20_000  # X is dense


@dataclass(frozen=True)
class Custom(Estimator):
    """A custom estimator calls a user's function on one training set, on many at once, or on their statistic.

    `bind` sets the fields after `args`. It returns the judged parameter, or a dict of parameters by name or of
    `estimate`, `se`, `lower` and `upper`.
    """

    name: str
    function: Callable[..., object]
    takes: Takes
    args: Mapping[str, object]
    shapes: Mapping[str, Shape] = field(default_factory=dict)  # of the parameters that it may return
    judged: str = ""  # the one that a bare value stands for
    predicts: bool = False  # the loss judges the next outcome
    needs_interval: bool = False

    uses_args = True

    @property
    def reads(self) -> Reads:  # type: ignore[override]
        """Return what `takes` needs. It is never a polynomial, as a function may have steps and kinks anywhere."""
        return Reads.STATISTICS if self.takes == "statistics" else Reads.ROWS

    def bind(self, problem: Problem) -> Estimator:
        """Refuse data that cannot be passed as `takes` asks, and a bare point where an interval is judged."""
        self._check_takes(problem)
        shapes, of = _shapes(problem), problem.loss.judged
        bound = replace(
            self,
            shapes=shapes,
            judged=of if of in shapes else next(iter(shapes)),
            predicts=of == "outcome",
            needs_interval=isinstance(problem.loss, Interval) and of != "outcome",
        )
        if bound.needs_interval:
            bound._check_interval(problem)
        return bound

    def believe(self, training: Training) -> Belief:
        """Return what the function states of each training set. One on which it fails is left out, and counted."""
        from riskcurve.estimators.stated import Stated, StatedGroups, StatedParameters, StatedWeights

        model = training.likelihood
        terms = Terms(model) if model.takes_inputs else None
        answers = self._answers(training, terms)
        if self.needs_interval:
            answers.fail(~answers.states_interval, "it returned no interval")
        else:
            answers.fail(answers.states_doubt & ~answers.given[self.judged], "it returned no estimate")
        if terms and not isinstance(model, NoLikelihood):
            return StatedWeights(answers, terms, training.sets)
        if isinstance(model, Grouped):
            return StatedGroups(answers, model.family, training.sets, self.predicts, model)
        if isinstance(model, Parametric):
            return StatedParameters(answers, model, training.sets, self.predicts)
        return Stated(answers)

    def _answers(self, training: Training, terms: Terms | None) -> FunctionAnswers:
        function = partial(self.function, **self.args) if self.args else self.function
        answers = FunctionAnswers(training.sets.count, self.shapes, self.judged)
        if self.takes == "statistics":
            calls, back = arguments.distinct_statistics(training)
            answers.call_on_each(function, calls)
            answers.rearrange(back)
        elif self.takes == "batch":
            grouped = isinstance(training.likelihood, Grouped)
            stacks = arguments.group_stacks(training) if grouped else arguments.stacks(training.sets, terms)
            answers.call_on_stacks(function, stacks)
        else:
            answers.call_on_each(function, arguments.samples(training, terms))
        answers.check()
        return answers

    def _check_takes(self, problem: Problem) -> None:
        model = problem.likelihood.family if isinstance(problem.likelihood, Grouped) else problem.likelihood
        if self.takes == "statistics":
            if not isinstance(model, ScalarFamily | CategoricalLikelihood):
                raise InputError(
                    "estimator.takes=statistics needs a likelihood whose statistic is one sum or the counts of labels, "
                    "such as bernoulli, poisson, exponential, gaussian_mean or categorical. Use estimator.takes=sample."
                )
        elif model.takes_inputs:
            if not isinstance(model.schema.inputs, Features) or len(Terms(model).names) > MOST_TERMS:
                raise InputError(
                    f"estimator=custom needs inputs that make a table of at most {MOST_TERMS:,} columns. "
                    "Use fewer inputs, or estimator=mle, map or bayes."
                )
        elif not isinstance(model, Parametric):
            if self.takes == "batch":
                raise InputError("Samples without a likelihood cannot be stacked. Use estimator.takes=sample.")
        elif _has_own_sizes(problem):
            raise InputError(
                "These rows have trials or exposures of their own, which a plain sample would leave out. Use "
                "estimator.takes=statistics: f(total, n) then gets all the events, and all the trials or exposure."
            )

    def _check_interval(self, problem: Problem) -> None:
        if problem.loss.judged != self.judged:
            raise InputError(
                f"{self.name} returns weights, which give no interval for the {problem.loss.judged}. "
                "Use loss.of=outcome, or another loss."
            )
        model = problem.likelihood
        training = Training(model, JeffreysPrior(), problem.examples())  # a function never sees the prior
        with np.errstate(all="ignore"):
            answers = self._answers(training, Terms(model) if model.takes_inputs else None)
        if not (answers.failed.any() or answers.states_interval.any()):
            raise InputError(
                f"loss=interval has no interval to judge: {self.name} states none for {self.judged}. Have it return "
                "a dict with estimate and se, or with lower and upper; or use loss=squared."
            )


def _shapes(problem: Problem) -> dict[str, Shape]:
    """Return the shape of each parameter that a function may return, with the default first."""
    model = problem.likelihood
    if model.takes_inputs and not isinstance(model, NoLikelihood):
        return {"w": (len(Terms(model).weights),)}
    if isinstance(model, Grouped):
        return dict.fromkeys(model.parameters, (model.width,))
    if isinstance(model, Parametric):
        return {name: (len(model.labels),) * rank for name, rank in zip(model.parameters, model.ranks, strict=False)}
    return {name: value.mean.shape for name, value in problem.truth.parameters.items()}


def _has_own_sizes(problem: Problem) -> bool:
    """Return whether the rows differ in their trials, exposures or standard errors."""
    cases = problem.truth.inputs
    if (cases.sizes if isinstance(cases, GroupCases) else cases) is not None:
        return True
    sizes = problem.examples().batches[0].table.sizes if problem.observed else None
    return sizes is not None and len(np.unique(sizes)) > 1
