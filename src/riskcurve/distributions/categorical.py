"""Distributions over unordered labels."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions.base import Distribution
from riskcurve.numerics.arrays import pick, weigh
from riskcurve.numerics.quadrature import Rule
from riskcurve.numerics.special import LN2
from riskcurve.types import Array, Real, Shape


@dataclass(frozen=True, eq=False)
class Categorical(Distribution):
    """A categorical distribution gives a chance to each of a finite set of labels.

    Outcomes are indices into the last axis of `probs`. Moments are those of the one-hot vector.
    """

    probs: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "probs", np.asarray(self.probs, float))

    @property
    def discrete(self) -> bool:
        return True

    @property
    def batch(self) -> Shape:
        return self.probs.shape[:-1]

    @property
    def mean(self) -> Array:
        return self.probs

    @property
    def variance(self) -> Array:
        return self.probs * (1 - self.probs)

    def log_density(self, x: Real) -> Array:
        return np.log(pick(self.probs, np.asarray(x, int)))

    def cdf(self, x: Real) -> Array:
        return (self.probs * (np.arange(self.probs.shape[-1]) <= np.asarray(x)[..., None])).sum(axis=-1)

    def quantile(self, u: Real) -> Array:
        running = self.probs.cumsum(axis=-1)[..., :-1]
        if not self.batch:
            return np.searchsorted(running, u)
        return (running < np.asarray(u)[..., None]).sum(axis=-1)

    def nodes(self) -> Rule:
        return self._leading(np.arange(self.probs.shape[-1])), np.moveaxis(self.probs, -1, 0)

    def average(self, values: Array) -> Array:
        """Return the expectation of one value for each label."""
        return weigh(self.probs, values).sum(axis=-1)

    def cross_entropy(self, other: Distribution) -> Array:
        return -self.average(np.log2(other.mean))

    def kl(self, other: Distribution) -> Array:
        return kl_terms(self.probs, other.mean).sum(axis=-1)

    def _squared_hellinger(self, other: Distribution) -> Array:
        return ((np.sqrt(self.probs) - np.sqrt(other.mean)) ** 2).sum(axis=-1) / 2


def kl_terms(p: Array, q: Array) -> Array:
    """Return p log(p / q) - p + q, in bits. The terms add up to KL and none is negative, so nothing cancels."""
    ratio = q / np.where(p > 0, p, 1)
    return np.where(p > 0, p * (ratio - 1 - np.log(ratio)), q) / LN2


@dataclass(frozen=True, eq=False)
class Label(Distribution):
    """A label is a categorical distribution that is sure of its outcome, and needs no one-hot vector."""

    index: Array
    size: int

    @property
    def discrete(self) -> bool:
        return True

    @property
    def batch(self) -> Shape:
        return self.index.shape

    @property
    def mean(self) -> Array:
        return (self.index[..., None] == np.arange(self.size)).astype(float)

    @property
    def variance(self) -> Array:
        return np.zeros((*self.batch, 1))

    def log_density(self, x: Real) -> Array:
        return np.where(self.index == x, 0, -np.inf)

    def cdf(self, x: Real) -> Array:
        return (self.index <= x).astype(float)

    def nodes(self) -> Rule:
        return self.index[None], np.ones((1, *self.batch))

    def average(self, values: Array) -> Array:
        """Return the value that belongs to the label, of one for each label."""
        return pick(values, self.index)
