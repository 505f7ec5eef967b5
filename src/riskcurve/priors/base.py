"""What every prior provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters, Real, Shape

LogLikelihood = Callable[[Parameters], Array]


class Prior:
    default_likelihood: ClassVar[str] = "bernoulli"

    def bind(self, likelihood: Any) -> "Prior":
        """Check that it suits the likelihood, and fill in what was left open."""
        return self

    def describe(self) -> str:
        return type(self).__name__

    @property
    def from_pool(self) -> bool:
        """Whether its centre and scale were taken from the data."""
        return False

    @property
    def cost(self) -> int:
        """The work of one posterior, where a conjugate update is 1."""
        return 1


class Law(Prior, ABC):
    """A prior that is a distribution over all the parameters of a family."""

    @abstractmethod
    def update(self, likelihood: Any, statistics: Statistics) -> "Law":
        """The posterior for each training set."""

    @abstractmethod
    def marginal(self, index: int = 0) -> Distribution: ...

    @abstractmethod
    def mode(self) -> Parameters: ...

    @abstractmethod
    def log_density(self, parameters: Parameters) -> Array: ...

    @property
    def proper(self) -> Array:
        return np.ones((), bool)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        return (self.marginal().sample(rng, size),)

    def typical(self) -> Parameters:
        """A point of positive, finite density."""
        return (self.marginal().mean,)

    def log_evidence(self, posterior: Any, log_likelihood: LogLikelihood) -> Array:
        """Bayes' rule solved for the marginal likelihood, which it gives at any one point."""
        point = posterior.typical()
        evidence = log_likelihood(point) + self.log_density(point) - posterior.log_density(point)
        return np.where(self.proper, evidence, np.nan)


def shown(*values: Real | list[Any] | None) -> str:
    """Numbers, or lists of them, as a description shows them."""
    return ", ".join(_shown(np.asarray(value)) for value in values)


def _shown(value: Array) -> str:
    if not value.ndim:
        return f"{float(value):.6g}"
    return f"[{', '.join(map(_shown, value[:12]))}{', ...' if len(value) > 12 else ''}]"
