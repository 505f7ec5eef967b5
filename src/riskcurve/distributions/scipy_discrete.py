"""The discrete distributions of `scipy.stats`."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.counts import LONGEST_WINDOW
from riskcurve.distributions.finite import Finite
from riskcurve.distributions.power_tail import PowerTail
from riskcurve.distributions.scipy_base import ScipyDistribution
from riskcurve.errors import InputError
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array, Real, Shape

HEAD = 2048  # values of a heavy-tailed count that are summed one by one
FURTHEST_COUNT = 1e9


@dataclass(frozen=True, eq=False)
class ScipyDiscrete(ScipyDistribution):
    """This wraps a discrete SciPy distribution, moved by `shift`.

    Its CDF is from a table, as SciPy's may sum without end.
    """

    shift: float = 0

    @property
    def discrete(self) -> bool:
        return True

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.frozen.support()
        return float(low + self.shift), float(high + self.shift)

    @cached_property
    def tails(self) -> tuple[PowerTail | None, PowerTail | None]:
        if np.isfinite(self.bounds[1]):
            return None, None
        return None, PowerTail.measure(self.frozen.logpmf, np.geomspace(10, FURTHEST_COUNT, 9).round())

    def log_density(self, x: Real) -> Array:
        return self.frozen.logpmf(np.round(np.subtract(x, self.shift), 6))

    def cdf(self, x: Real) -> Array:
        return self._table.cdf(x)

    def below(self, x: Real) -> Array:
        return self._table.below(x)

    def quantile(self, u: Real) -> Array:
        return self._table.quantile(u)

    def upper_quantile(self, u: Real) -> Array:
        if not (tail := self.tails[1]):
            return super().upper_quantile(u)
        return np.where(np.less(u, 1e-6), np.ceil(tail.distance(u)) + self.shift, super().upper_quantile(u))

    def excess(self, x: Real) -> Array:
        return self._table.excess(x)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self.frozen.rvs(size, random_state=rng) + self.shift

    def sum_of(self, n: Real) -> Distribution | None:
        return None if self.heavy_tailed else self._table.sum_of(n)

    def nodes(self) -> Rule:
        return self._table.nodes()

    def _mean(self) -> Real:
        stated = self.frozen.mean() + self.shift
        return stated if np.isfinite(stated) else self._table.mean

    @cached_property
    def _table(self) -> Finite:
        points, weights = self._thinned(tail) if (tail := self.tails[1]) else self._window()
        return Finite.of(points + self.shift, weights)

    def _window(self) -> Rule:
        """Return every value that can matter, with its chance."""
        (low, high), centre, span = self.frozen.support(), np.round(self.frozen.mean()), 64
        while span < LONGEST_WINDOW:
            points = np.arange(max(centre - span, low), min(centre + span, high) + 1)
            weights = self.frozen.pmf(points)
            beyond = self.frozen.pmf([points[0] - 1, points[-1] + 1]).sum()
            if weights.sum() > 0.999 and span * beyond < 1e-18:
                return points, weights
            span *= 2
        raise InputError(f"{self.text} has too many values to sum over. Choose a narrower distribution.")

    def _thinned(self, tail: PowerTail) -> Rule:
        """Return the first values, then values 1% apart that stand for their neighbours, then the mean of the rest."""
        first = self.frozen.support()[0]
        points = np.concatenate([np.arange(first, HEAD), np.geomspace(HEAD, FURTHEST_COUNT, 1300).round()])
        widths = np.gradient(points)
        widths[-1] /= 2
        last = np.round(FURTHEST_COUNT * tail.exponent / max(tail.exponent - 1, 0.01))
        return np.append(points, last), np.append(self.frozen.pmf(points) * widths, tail.chance(FURTHEST_COUNT))
