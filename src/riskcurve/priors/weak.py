"""A likelihood's own weak prior, which assumes no unit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from riskcurve.priors.base import Prior
from riskcurve.priors.numeric import NumericPrior
from riskcurve.types import Array, Parameters


class HasWeakPrior(Protocol):
    """A likelihood that gives its own weak prior."""

    def log_weak_prior(self, parameters: Parameters) -> Array: ...


@dataclass(frozen=True)
class WeakPrior(Prior):
    """The default for a likelihood that is solved numerically."""

    def bind(self, likelihood: HasWeakPrior) -> Prior:
        return ImproperPrior(likelihood.log_weak_prior)


@dataclass(frozen=True, eq=False)
class ImproperPrior(NumericPrior):
    """A density that is known only up to a constant."""

    log_kernel: Callable[[Parameters], Array]

    def describe(self) -> str:
        return "weak, with no unit assumed"

    def log_density(self, parameters: Parameters) -> Array:
        return self.log_kernel(parameters)

    @property
    def proper(self) -> Array:
        return np.zeros((), bool)
