"""A normal distribution carried onto a range."""

from dataclasses import dataclass

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.normal import Normal
from riskcurve.distributions.tabulated import Stretch
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Stretched(Distribution):
    """A number whose position under `stretch` is normal, such as a lognormal or a logit-normal."""

    stretch: Stretch
    normal: Normal

    @cached_property
    def mean(self) -> Array:
        return self.normal.expect(self.stretch.value)

    @cached_property
    def variance(self) -> Array:
        return self.normal.expect(lambda t: (self.stretch.value(t) - self.mean) ** 2)

    def log_density(self, x: Real) -> Array:
        position = self.stretch.position(x)
        return self.normal.log_density(position) - self.stretch.log_slope(position)

    def cdf(self, x: Real) -> Array:
        return self.normal.cdf(self.stretch.position(x))

    def quantile(self, u: Real) -> Array:
        return self.stretch.value(self.normal.quantile(u))

    def upper_quantile(self, u: Real) -> Array:
        return self.stretch.value(self.normal.upper_quantile(u))
