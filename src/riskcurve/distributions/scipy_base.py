"""What the distributions of `scipy.stats` share, whether continuous or discrete."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.normal import Normal
from riskcurve.distributions.power_tail import PowerTail
from riskcurve.types import Array, Real, Shape

if TYPE_CHECKING:
    from scipy.stats.distributions import rv_frozen


@dataclass(frozen=True, eq=False)
class ScipyDistribution(Distribution):
    """This base class wraps a frozen SciPy distribution, and reads from its tails which moments exist."""

    frozen: "rv_frozen"
    text: str

    @property
    @abstractmethod
    def bounds(self) -> tuple[float, float]:
        """Return the least and the greatest possible value."""

    @property
    @abstractmethod
    def tails(self) -> tuple[PowerTail | None, PowerTail | None]:
        """Return the lower and the upper tail, each where it follows a power law."""

    @property
    def heavy_tailed(self) -> bool:
        return any(self.tails)

    @property
    def batch(self) -> Shape:
        return ()

    @cached_property
    def mean(self) -> Array:
        """Return the mean, or NaN where there is none."""
        return np.asarray(self._mean() if self._has_moment(1) else np.nan)

    @cached_property
    def variance(self) -> Array:
        if not self._has_moment(2):
            return np.asarray(np.inf)
        stated = self.frozen.var()
        return np.asarray(stated if 0 <= stated < np.inf else self.expect(lambda x: (x - self.mean) ** 2))

    def cross_entropy(self, other: Distribution) -> Array:
        """Return the cross-entropy.

        It is infinite where the other's log density falls as a power of which this one has no moment.
        """
        if isinstance(other, Normal):  # only the mean and the variance matter
            return Normal(self.mean, np.sqrt(self.variance)).cross_entropy(other)
        value = super().cross_entropy(other)
        for sign, tail in zip((-1, 1), self.tails, strict=True):
            if tail and other is not self:
                order = np.log(other.log_density(sign * 1e90) / other.log_density(sign * 1e60)) / np.log(1e30)
                value = np.where(np.isnan(order) | tail.has_moment(order), value, np.inf)
        return value

    def kl(self, other: Distribution) -> Array:
        return np.maximum(self.cross_entropy(other) - self.entropy(), 0) if self.heavy_tailed else super().kl(other)

    def _mean(self) -> Real:
        stated = self.frozen.mean()
        return stated if np.isfinite(stated) else self.expect(lambda x: x)

    def _has_moment(self, order: int) -> bool:
        return all(tail.has_moment(order) for tail in self.tails if tail)
