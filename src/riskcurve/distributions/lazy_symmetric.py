"""A symmetric distribution whose spread is worked out on demand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class LazySymmetric(Distribution):
    """This distribution is symmetric about `centre`, and works out its costly spread only if that is asked for."""

    centre: Real
    complete: Callable[[], Distribution]

    @cached_property
    def whole(self) -> Distribution:
        """Return the full distribution, which is worked out on first use."""
        return self.complete()

    @property
    def mean(self) -> Array:
        return np.asarray(self.centre)

    @property
    def median(self) -> Array:
        return self.mean

    @property
    def variance(self) -> Array:
        return self.whole.variance

    def log_density(self, x: Real) -> Array:
        return self.whole.log_density(x)

    def cdf(self, x: Real) -> Array:
        return self.whole.cdf(x)

    def quantile(self, u: Real) -> Array:
        return self.whole.quantile(u)
