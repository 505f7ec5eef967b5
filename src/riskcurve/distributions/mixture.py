"""Weighted mixtures of distributions of one number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.numerics.arrays import stack_columns, weigh
from riskcurve.numerics.special import log_sum_exp
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    """A mixture is a weighted average of distributions.

    `parts` is a list, or one distribution whose last batch axis runs over the components.
    """

    weights: Array
    parts: Distribution | Sequence[Distribution]

    @property
    def discrete(self) -> bool:
        if isinstance(self.parts, Distribution):
            return self.parts.discrete
        return all(part.discrete for part in self.parts)

    @cached_property
    def mean(self) -> Array:
        return self._average(lambda part, _: part.mean)

    @cached_property
    def variance(self) -> Array:
        return self._average(lambda part, mean: part.variance + (part.mean - mean) ** 2, self.mean)

    def log_density(self, x: Real) -> Array:
        terms = np.log(self.weights) + self._each(lambda part, at: part.log_density(at), x)
        return log_sum_exp(np.where(np.equal(self.weights, 0), -np.inf, terms))

    def cdf(self, x: Real) -> Array:
        return self._average(lambda part, at: part.cdf(at), x)

    def survival(self, x: Real) -> Array:
        return self._average(lambda part, at: part.survival(at), x)

    def _each(self, function: Callable[[Distribution, Array], Array], x: Real) -> Array:
        if isinstance(self.parts, Distribution):
            return function(self.parts, np.asarray(x)[..., None])
        return stack_columns(*(function(part, np.asarray(x)) for part in self.parts))

    def _average(self, function: Callable[[Distribution, Array], Array], x: Real = 0.0) -> Array:
        return weigh(np.asarray(self.weights), self._each(function, x)).sum(axis=-1)
