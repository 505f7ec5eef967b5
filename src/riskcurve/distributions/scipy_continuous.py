"""The continuous distributions of `scipy.stats`."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import LEAST_CHANCE
from riskcurve.distributions.power_tail import PowerTail
from riskcurve.distributions.scipy_base import ScipyDistribution
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array, Real, Shape

REMOTE = 1e-16  # 1 - u cannot tell a smaller chance from 0, and many of SciPy's quantiles fail there
DOUBTFUL = 1e-9  # below this chance a quantile is checked against the density


class ScipyContinuous(ScipyDistribution):
    """This wraps a continuous SciPy distribution, and mends its quantiles far out in the tails."""

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.frozen.support()
        return float(low), float(high)

    @cached_property
    def tails(self) -> tuple[PowerTail | None, PowerTail | None]:
        low, centre, high = self.frozen.ppf([0.25, 0.5, 0.75])
        distances = (high - low) * 10.0 ** np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64])

        def measure(side: int, end: float) -> PowerTail | None:
            if np.isfinite(end):
                return None
            return PowerTail.measure(lambda distance: self.log_density(centre + side * distance), distances)

        return measure(-1, self.bounds[0]), measure(1, self.bounds[1])

    def log_density(self, x: Real) -> Array:
        return self.frozen.logpdf(x)

    def cdf(self, x: Real) -> Array:
        return self.frozen.cdf(x)

    def survival(self, x: Real) -> Array:
        return self.frozen.sf(x)

    def quantile(self, u: Real) -> Array:
        return self._far_out(u, self.frozen.ppf, 0)

    def upper_quantile(self, u: Real) -> Array:
        return self._far_out(u, self.frozen.isf, 1)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self.frozen.rvs(size, random_state=rng)

    def nodes(self) -> Rule:
        return self._nodes

    def _far_out(self, u: Real, stated: Callable[[Real], Array], side: int) -> Array:
        """Return SciPy's quantiles; but remote ones from the power tail, or NaN where the density belies them."""
        tail = self.tails[side]
        remote = np.greater(u, 0) & np.less(u, REMOTE if tail else DOUBTFUL)
        if not remote.any():
            return stated(u)
        if tail:
            far = self._centre + (1 if side else -1) * tail.distance(u)
            return np.where(remote, far, stated(np.where(remote, 0.5, u)))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of the failures that are sorted out below
            values = stated(u)
        on_the_end = np.isfinite(values) & np.isclose(values, self.bounds[side])
        return np.where(~remote | on_the_end | (self.log_density(values) > np.log(LEAST_CHANCE)), values, np.nan)

    @cached_property
    def _centre(self) -> float:
        return float(self.frozen.ppf(0.5))

    @cached_property
    def _nodes(self) -> Rule:
        points, weights = super().nodes()
        usable = np.isfinite(self.log_density(points))
        return points[usable], weights[usable] / weights[usable].sum()
