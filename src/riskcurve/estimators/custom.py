"""A user's own function as an estimator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Training
from riskcurve.likelihoods.family import Family, PointBelief
from riskcurve.types import Array

Takes = Literal["sample", "batch", "statistics"]


@dataclass(frozen=True)
class Custom(Estimator):
    """A function of one raw sample. It returns the judged parameter, or a dict of parameters by name.

    Parameters that it does not give take their maximum-likelihood values.
    """

    name: str
    function: Callable[[Array], Any]
    takes: Takes
    args: Mapping[str, Any]
    judged: str = ""

    uses_args = True

    def bind(self, problem: Problem) -> Estimator:
        if problem.truth.inputs is not None:
            raise InputError("estimator=custom takes one plain sample: no inputs or exposure. Use mle, map or bayes.")
        return replace(self, judged=problem.loss.judged)

    def believe(self, training: Training) -> Belief:
        family = training.likelihood
        assert isinstance(family, Family)
        fitted = zip(family.parameters, family.maximize(training.statistics), strict=False)
        values = {name: np.array(value, float) for name, value in fitted}
        judged = self.judged if self.judged in values else family.parameters[0]
        exists, failure = np.ones((len(values[judged]), 1), bool), ""
        for row, sample in enumerate(data.outcomes for data in training.sets):
            try:
                answer = self.function(sample, **self.args)
                for name, value in (answer if isinstance(answer, Mapping) else {judged: answer}).items():
                    values[name][row] = _checked(value, values[name].shape[2:])
            except (Exception, SystemExit) as error:
                exists[row], failure = False, failure or f"{type(error).__name__}: {error}"
        return PointBelief(family, tuple(values.values()), training.statistics, exists, failure[:300])


def _checked(value: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(value, float)
    if array.size != np.prod(shape):
        raise ValueError(f"it returned {array.size} numbers for a parameter of {int(np.prod(shape))}")
    if np.isnan(array).any():
        raise ValueError("it returned NaN")
    return array.reshape(shape)
