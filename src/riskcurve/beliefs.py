"""What an estimator yields, and all that a loss may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Protocol

from riskcurve.data import Inputs, Truth
from riskcurve.distributions import Distribution
from riskcurve.sets import Sets
from riskcurve.types import Array


class Estimate(Protocol):
    """An estimate is a value with its intervals. Any `Distribution` is one."""

    @property
    def mean(self) -> Array:
        """Return the value, which is NaN where it does not exist."""

    def quantile(self, u: float) -> Array:
        """Return the end of an interval that leaves the share `u` below it."""


Marginals = Iterator[tuple[Sequence[str], Estimate]]


class Belief(ABC):
    """A belief is what an estimator makes of each training set.

    What it returns has the batch shape (training sets, cases).
    """

    @property
    @abstractmethod
    def defined(self) -> Array:
        """Return whether there is anything to score, for each training set. A part that does not exist is NaN."""

    @property
    def has_estimates(self) -> Array:
        """Return whether any of `marginals` exists, for each training set."""
        return self.defined

    @abstractmethod
    def predict(self, inputs: Inputs = None) -> Distribution:
        """Return the distribution of the next outcome."""

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        """Return what is believed of a parameter: a posterior's marginal, or a normal with a point's standard error."""
        raise KeyError(name)

    def marginals(self) -> Marginals:
        """Return the parameters worth listing: the names of their components, and their estimates."""
        return iter(())

    def diagnostics(self, sets: Sets, truth: Truth) -> dict[str, Array]:
        """Return more columns for the results, whatever the loss."""
        return {}

    @property
    def approximation(self) -> str:
        """Return the name of the approximation that it rests on, which is empty if there is none."""
        return ""

    @property
    def failure(self) -> str:
        """Return the first error that the estimator met, if any."""
        return ""


class Posterior(Belief):
    """A posterior is a distribution over the parameters, and predicts by averaging over them."""

    @abstractmethod
    def mode(self) -> Belief:
        """Return the belief in the most probable parameters, which is the MAP estimate."""

    def laplace(self) -> Belief:
        """Return the normal approximation at the mode, in a model whose likelihood has `has_laplace`."""
        raise NotImplementedError
