"""Estimators turn training sets into beliefs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from riskcurve.beliefs import Belief, Posterior
from riskcurve.caching import cached_property
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.family import Family, PointBelief
from riskcurve.priors.base import Prior
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Training:
    """A batch of training sets with the model. MAP and Bayes share its posterior."""

    likelihood: Likelihood
    prior: Prior
    statistics: Statistics
    samples: Callable[[], Iterator[Array]] | None = None
    judged: str = ""
    beliefs: dict[str, Belief] = field(default_factory=dict)

    def belief(self, estimator: "Estimator") -> Belief:
        if estimator.name not in self.beliefs:
            self.beliefs[estimator.name] = estimator.believe(self)
        return self.beliefs[estimator.name]

    @cached_property
    def posterior(self) -> Posterior:
        return self.likelihood.posterior(self.prior, self.statistics)


class Estimator(ABC):
    name: str
    uses_prior: ClassVar[bool] = False
    needs_samples: ClassVar[bool] = False

    @abstractmethod
    def believe(self, training: Training) -> Belief: ...

    def pseudo_counts(self, alpha: Real) -> Real | None:
        """What it adds to each count under a Dirichlet(alpha) prior, if that is all it does."""
        return None


class MaximumLikelihood(Estimator):
    name = "mle"

    def believe(self, training: Training) -> Belief:
        return training.likelihood.mle(training.statistics)

    def pseudo_counts(self, alpha: Real) -> Real:
        return 0.0


class MaximumPosterior(Estimator):
    name = "map"
    uses_prior = True

    def believe(self, training: Training) -> Belief:
        return training.posterior.mode()

    def pseudo_counts(self, alpha: Real) -> Real | None:
        return alpha - 1 if np.min(alpha) >= 1 else None


class Bayes(Estimator):
    name = "bayes"
    uses_prior = True

    def believe(self, training: Training) -> Belief:
        return training.posterior

    def pseudo_counts(self, alpha: Real) -> Real:
        return alpha


@dataclass(frozen=True)
class Custom(Estimator):
    """A function of one raw sample. It returns the judged parameter, or a dict of parameters by name.

    Parameters that it does not give take their maximum-likelihood values.
    """

    name: str
    function: Callable[[Array], Any]
    needs_samples = True

    def believe(self, training: Training) -> Belief:
        family = training.likelihood
        assert isinstance(family, Family) and training.samples
        fitted = zip(family.parameters, family.maximize(training.statistics), strict=False)
        values = {name: np.array(value, float) for name, value in fitted}
        judged = training.judged if training.judged in values else family.parameters[0]
        exists, failure = np.ones((len(values[judged]), 1), bool), ""
        for row, sample in enumerate(training.samples()):
            try:
                answer = self.function(sample)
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
