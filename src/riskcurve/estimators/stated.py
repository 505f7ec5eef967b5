"""What a user's function believes: only what it states, and the predictions that follow from that."""

from dataclasses import dataclass

import numpy as np

from riskcurve.beliefs import Belief, Marginals
from riskcurve.caching import cached_property
from riskcurve.data import Features, Inputs, Truth
from riskcurve.distributions import Distribution, Normal
from riskcurve.estimators.answers import DOUBT, FunctionAnswers
from riskcurve.estimators.arguments import stacks
from riskcurve.likelihoods.classifier import ClassChances
from riskcurve.likelihoods.group_beliefs import GroupCases, predicted_at
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.ranges import outside_range
from riskcurve.likelihoods.regression import Regression
from riskcurve.likelihoods.terms import Terms
from riskcurve.sets import Sets
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class StatedValue(Distribution):
    """A stated value is an estimate with the interval that a function gave, whatever the level.

    An end that is not stated is the normal one.
    """

    estimate: Array
    se: Real = np.nan
    lower: Real = np.nan
    upper: Real = np.nan

    @property
    def mean(self) -> Array:
        return self.estimate

    @property
    def median(self) -> Array:
        return self.estimate

    @property
    def variance(self) -> Array:
        return np.square(self.se) + np.zeros(self.estimate.shape)

    def log_density(self, x: Real) -> Array:
        return Normal(self.estimate, self.se).log_density(x)

    def cdf(self, x: Real) -> Array:
        return Normal(self.estimate, self.se).cdf(x)

    def quantile(self, u: Real) -> Array:
        stated = np.where(np.less(u, 0.5), self.lower, self.upper)
        end = np.where(np.isnan(stated), Normal(self.estimate, self.se).quantile(u), stated)
        return np.where(np.equal(u, 0.5), self.estimate, end)


@dataclass(frozen=True, eq=False)
class Stated(Belief):
    """This belief holds a function's points and intervals. Without a model, they predict nothing."""

    answers: FunctionAnswers

    @property
    def defined(self) -> Array:
        return ~self.answers.failed[:, None]

    @property
    def failure(self) -> str:
        return self.answers.failure

    def predict(self, inputs: Inputs = None) -> Distribution:
        raise NotImplementedError("An estimate without a likelihood predicts nothing.")

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        """Return the stated value. Only the judged parameter can have an interval."""
        doubt = [self._column(key) for key in DOUBT] if name == self.answers.judged else []
        return StatedValue(self.point(name), *doubt)

    def point(self, name: str) -> Array:
        """Return one parameter's estimates, shaped (training sets, cases, components)."""
        return self._column(name)

    def _column(self, name: str) -> Array:
        return self.answers.values[name][:, None]


@dataclass(frozen=True, eq=False)
class StatedParameters(Stated):
    """A function states the parameters of a family.

    Those of which it says nothing take their maximum-likelihood values.
    """

    family: Parametric
    sets: Sets
    predicts: bool  # the loss judges its predictions, which a value outside the range does not give

    @property
    def defined(self) -> Array:
        return self.has_estimates & ~self._outside if self.predicts else self.has_estimates

    @property
    def has_estimates(self) -> Array:
        return super().defined

    @property
    def failure(self) -> str:
        if self.answers.failure or not (self.predicts and self._outside.any()):
            return self.answers.failure
        names = " or ".join(name for name in self.family.parameters if self.answers.given[name].any())
        rule = " (chances are at least 0, and sum to 1)" if self.family.categories else ""
        return f"it returned a value outside the range of {names}{rule}, which predicts nothing"

    def point(self, name: str) -> Array:
        stated, spoken_of = super().point(name), self.answers.given[name] | self.answers.failed
        if name == self.answers.judged:
            spoken_of = spoken_of | self.answers.states_doubt
        if spoken_of.all():
            return stated
        fitted = self.family.maximize(self.sets.statistics)[self.family.parameters.index(name)]
        return np.where(_aligned(spoken_of, stated), stated, fitted)

    def predict(self, inputs: Inputs = None) -> Distribution:
        return self.family.distribution(self._usable, inputs)

    def marginals(self) -> Marginals:
        for index, name in enumerate(self.family.parameters):
            yield self.family.components(index), self.parameter(name)

    @cached_property
    def _points(self) -> tuple[Array, ...]:
        return tuple(map(self.point, self.family.parameters))

    @cached_property
    def _outside(self) -> Array:
        return np.asarray(outside_range(self.family, self._points).any(axis=1, keepdims=True))

    @property
    def _usable(self) -> tuple[Array, ...]:
        return tuple(np.where(_aligned(self._outside, value), np.nan, value) for value in self._points)


@dataclass(frozen=True, eq=False)
class StatedGroups(StatedParameters):
    """A function states the parameters of a family in each group."""

    model: Grouped

    def predict(self, inputs: GroupCases | None = None) -> Distribution:
        return predicted_at(self.family, self._usable, inputs)

    def marginals(self) -> Marginals:
        for index, name in enumerate(self.family.parameters):
            yield self.model.components(index), self.parameter(name)

    def _column(self, name: str) -> Array:
        return self.answers.values[name]


@dataclass(frozen=True, eq=False)
class StatedWeights(Stated):
    """A function states the weights of a linear score, the constant first.

    With classes, each one's score is against the first's.
    """

    terms: Terms
    sets: Sets

    def predict(self, inputs: Inputs = None) -> Distribution:
        """Return the classes' chances, or normal noise about the curve: the known noise, or else the residuals'."""
        model, scores = self.terms.model, self._scores(inputs)
        if isinstance(model, Regression):
            return Normal(scores[..., 0], model.noise_sd or np.sqrt(self._training_error))
        return ClassChances.from_scores(np.pad(scores, ((0, 0), (0, 0), (1, 0))))

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        """Return `w`, or the `curve` at the inputs, which has no interval."""
        return super().parameter(name) if name == "w" else StatedValue(self._scores(inputs)[..., 0])

    def marginals(self) -> Marginals:
        yield list(self.terms.weights), self.parameter("w")

    def diagnostics(self, sets: Sets, truth: Truth) -> dict[str, Array]:
        """Return a regression's mean squared errors on the training set and on new points."""
        if truth.inputs is None or not isinstance(self.terms.model, Regression):
            return {}
        gaps = self._scores(truth.inputs)[..., 0] - truth.outcome.mean
        return {"training_error": self._training_error, "test_error": gaps**2 + truth.outcome.variance}

    def _scores(self, inputs: Features) -> Array:
        """Return the linear scores, shaped (training sets, cases, classes but the first)."""
        weights = self.answers.values["w"]
        weights = weights.reshape(len(weights), -1, len(self.terms.names)).swapaxes(1, 2)
        return weights[:, :1] + self.terms.columns(inputs) @ weights[:, 1:]

    @cached_property
    def _training_error(self) -> Array:
        errors, first = [], 0
        for columns, outcomes in stacks(self.sets, self.terms):
            weights = self.answers.values["w"][first : (first := first + len(outcomes))]
            residuals = outcomes - weights[:, :1] - np.einsum("rnt,rt->rn", columns, weights[:, 1:])
            errors.append((residuals**2).sum(axis=1, keepdims=True) / outcomes.shape[1])
        return np.concatenate(errors)


def _aligned(flags: Array, values: Array) -> Array:
    """Return one flag for each training set, with as many axes as `values`."""
    return flags.reshape(-1, *(1,) * (values.ndim - 1))
