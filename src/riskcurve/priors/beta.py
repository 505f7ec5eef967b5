"""The Beta prior, for a likelihood of the form pˢ (1 - p)ᶠ."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv

from riskcurve.distributions import Beta
from riskcurve.errors import InputError
from riskcurve.priors.base import ParameterDistribution, Prior, format_values
from riskcurve.priors.protocols import HasExponents
from riskcurve.statistics import Totals
from riskcurve.types import Array, Parameters, Positive, Real, Share


@dataclass(frozen=True, eq=False)
class BetaPrior(ParameterDistribution):
    """Beta(a, b) is the conjugate prior for a chance of success."""

    a: Real
    b: Real

    def describe(self) -> str:
        return f"Beta({format_values(self.a, self.b)})"

    def update(self, likelihood: HasExponents, statistics: Totals) -> "BetaPrior":
        successes, failures = likelihood.exponents(statistics)
        return BetaPrior(self.a + successes, self.b + failures)

    def marginal(self, index: int = 0) -> Beta:
        return Beta(self.a, self.b)

    def mode(self) -> Parameters:
        up, down = np.maximum(self.a - 1, 0), np.maximum(self.b - 1, 0)
        return (up / (up + down),)

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    @property
    def proper(self) -> Array:
        return np.greater(self.a, 0) & np.greater(self.b, 0)


@dataclass(frozen=True)
class ElicitedBeta(Prior):
    """A config gives a Beta by its shapes, by its mean and sd, or by an interval with equal tails outside it."""

    a: Positive | None = None
    b: Positive | None = None
    mean: Share | None = None
    sd: Positive | None = None
    lower: Share | None = None
    upper: Share | None = None
    mass: Share = 0.95

    def bind(self, likelihood: object) -> Prior:
        ways = [pair for pair in ((self.a, self.b), (self.mean, self.sd), (self.lower, self.upper)) if any(pair)]
        if len(ways) > 1:
            raise InputError(
                "Give a Beta in one way only: prior.a and prior.b, prior.mean and prior.sd, or prior.lower and "
                "prior.upper. A named Beta has its a and b already, so start from prior=beta."
            )
        if self.mean and self.sd:
            return _by_moments(self.mean, self.sd)
        if self.lower and self.upper:
            return _by_interval(self.lower, self.upper, self.mass)
        if self.mean or self.sd or self.lower or self.upper:
            raise InputError("prior.mean goes with prior.sd, and prior.lower with prior.upper. Give both.")
        return BetaPrior(self.a or 1.0, self.b or 1.0)


def _by_moments(mean: float, sd: float) -> BetaPrior:
    strength = mean * (1 - mean) / sd**2 - 1
    if strength <= 0:
        raise InputError(f"With prior.mean={mean:g}, prior.sd must be below {np.sqrt(mean * (1 - mean)):.4g}.")
    return BetaPrior(mean * strength, (1 - mean) * strength)


def _by_interval(lower: float, upper: float, mass: float) -> BetaPrior:
    from scipy.optimize import brentq  # slow to import, and seldom needed

    if lower >= upper:
        raise InputError(f"prior.lower={lower:g} must be below prior.upper={upper:g}.")
    tail = (1 - mass) / 2

    def b_for(a: float) -> float:
        return np.exp(brentq(lambda log_b: betainc(a, np.exp(log_b), lower) - tail, -40, 60, xtol=1e-14))

    def overshoot(log_a: float) -> float:
        return betaincinv(np.exp(log_a), b_for(np.exp(log_a)), 1 - tail) - upper

    try:
        a = np.exp(brentq(overshoot, -7, 22, xtol=1e-14))
    except ValueError:
        raise InputError("No Beta has that prior.mass between prior.lower and prior.upper. Widen them.") from None
    return BetaPrior(a, b_for(a))
