"""What every prior provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters, Real, Shape

LogLikelihood = Callable[[Parameters], Array]


class Prior:
    """A prior states what is believed of a model's parameters before any data, as a config chooses it."""

    default_likelihood: ClassVar[str] = "bernoulli"

    def bind(self, likelihood: Any) -> "Prior":
        """Return the prior, checked against the likelihood and with what was left open filled in.

        Each subclass narrows `likelihood`, here and in `update`, to what it needs in `priors.protocols`.
        """
        return self

    def describe(self) -> str:
        """Return a phrase that names the prior in the report."""
        return type(self).__name__

    @property
    def from_pool(self) -> bool:
        """Return whether its centre and scale were taken from the data."""
        return False

    @property
    def cost(self) -> int:
        """Return the work of one posterior, where a conjugate update is 1."""
        return 1


class ParameterDistribution(Prior, ABC):
    """A distribution over all the parameters of a family serves as a prior and, once updated, as a posterior."""

    @abstractmethod
    def update(self, likelihood: Any, statistics: Statistics) -> "ParameterDistribution":
        """Return the posterior for each training set."""

    @abstractmethod
    def marginal(self, index: int = 0) -> Distribution:
        """Return the distribution of the parameter at `index`."""

    @abstractmethod
    def mode(self) -> Parameters:
        """Return the parameters at which the density is highest."""

    @abstractmethod
    def log_density(self, parameters: Parameters) -> Array:
        """Return the log of the joint density at these parameters."""

    @property
    def proper(self) -> Array:
        """Return whether the density has a finite integral, for each member of the batch."""
        return np.ones((), bool)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        """Draw values of all the parameters together."""
        return (self.marginal().sample(rng, size),)

    def typical(self) -> Parameters:
        """Return a point of positive, finite density."""
        return (self.marginal().mean,)

    def log_evidence(self, posterior: Any, log_likelihood: LogLikelihood) -> Array:
        """Return the log marginal likelihood, which Bayes' rule gives from the densities at any one point."""
        point = posterior.typical()
        evidence = log_likelihood(point) + self.log_density(point) - posterior.log_density(point)
        return np.where(self.proper, evidence, np.nan)


def format_values(*values: Real | Sequence[Real] | None) -> str:
    """Return numbers, or lists of them, as a description shows them."""
    return ", ".join(_format_array(np.asarray(value)) for value in values)


def _format_array(value: Array) -> str:
    if not value.ndim:
        return f"{float(value):.6g}"
    return f"[{', '.join(map(_format_array, value[:12]))}{', ...' if len(value) > 12 else ''}]"
