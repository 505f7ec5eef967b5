"""Trials that share a chance, which is itself drawn from a beta distribution."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln

from riskcurve.distributions.counts import NO_EXTRA_SPREAD, Bernoulli, Counts, on_counts
from riskcurve.numerics.special import log_rising
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class BetaBinomial(Counts):
    """The beta-binomial counts the successes in `trials` that share a chance drawn from Beta(a, b).

    That chance has the mean `p`, and the `concentration` is a + b.
    """

    trials: Real
    p: Real
    concentration: Real

    @property
    def mean(self) -> Array:
        return np.broadcast_arrays(np.multiply(self.trials, self.p), self.concentration)[0]

    @property
    def variance(self) -> Array:
        return self.mean * (1 - self.p) * (1 + (self.trials - 1) / (self.concentration + 1))

    def log_density(self, x: Real) -> Array:
        (a, b), rest = self._shapes, self.trials - x
        ways = gammaln(self.trials + 1) - gammaln(x + 1) - gammaln(rest + 1)
        return on_counts(x, ways + log_rising(a, x) + log_rising(b, rest) - log_rising(a + b, self.trials), self.trials)

    def cdf(self, x: Real) -> Array:
        return self._expect_beside(np.shape(x), lambda count: 1.0 * (count <= x), self.nodes())

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return rng.binomial(np.asarray(self.trials, int), rng.beta(*self._shapes, size))

    def window(self) -> tuple[Array, Array]:
        return np.zeros(self.batch), self.trials + np.zeros(self.batch)

    @property
    def _shapes(self) -> tuple[Array, Array]:
        """Return a and b, kept just inside their range so that the formulas hold on its ends."""
        total = np.clip(self.concentration, 1e-100, NO_EXTRA_SPREAD)
        return np.maximum(self.p * total, 1e-300), np.maximum((1 - self.p) * total, 1e-300)


class Trial(Bernoulli):
    """One trial of a beta-binomial row is a Bernoulli, but the trials of a row are not independent."""

    concentration: Real

    def __init__(self, p: Real, concentration: Real) -> None:
        super().__init__(p)
        object.__setattr__(self, "concentration", concentration)

    def sum_of(self, n: Real) -> None:
        return None
