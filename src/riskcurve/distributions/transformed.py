"""A normal distribution carried onto a range."""

from dataclasses import dataclass

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.normal import Normal
from riskcurve.numerics.transform import Transform
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class TransformedNormal(Distribution):
    """A transformed normal, such as a lognormal or a logit-normal, is normal on its unconstrained scale."""

    transform: Transform
    normal: Normal

    @cached_property
    def mean(self) -> Array:
        return self.normal.expect(self.transform.constrain)

    @cached_property
    def variance(self) -> Array:
        return self.normal.expect(lambda t: (self.transform.constrain(t) - self.mean) ** 2)

    def log_density(self, x: Real) -> Array:
        position = self.transform.unconstrain(x)
        return self.normal.log_density(position) - self.transform.log_jacobian(position)

    def cdf(self, x: Real) -> Array:
        return self.normal.cdf(self.transform.unconstrain(x))

    def quantile(self, u: Real) -> Array:
        return self.transform.constrain(self.normal.quantile(u))

    def upper_quantile(self, u: Real) -> Array:
        return self.transform.constrain(self.normal.upper_quantile(u))
