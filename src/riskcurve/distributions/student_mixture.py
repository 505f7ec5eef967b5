"""Mixtures of Student's t that differ only in centre and scale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions.base import CHUNK, Distribution
from riskcurve.distributions.mixture import Mixture
from riskcurve.distributions.normal import Normal, StudentT
from riskcurve.numerics.roots import find_root
from riskcurve.types import Array, Real

CLOSE_ENOUGH = 1e-6  # the relative error in the tail beyond a quantile


class StudentComponents(NamedTuple):
    """These are the weighted parts of a mixture of Student's t distributions.

    The components lie along the last axis, where `dof` has one entry. Without `dof` they are normal.
    """

    weights: Array
    centres: Array
    scales: Array
    dof: Array | None = None

    def mixed(self) -> Mixture:
        """Return their mixture."""
        if self.dof is None:
            return Mixture(self.weights, Normal(self.centres, self.scales))
        return Mixture(self.weights, StudentT(self.dof, self.centres, self.scales))


@dataclass(frozen=True, eq=False)
class StudentMixture(Distribution):
    """This mixture of Student's t distributions is worked out lazily.

    Its mean is cheap, and its components are worked out only if more is asked for.
    """

    centre: Array
    find_components: Callable[[], StudentComponents]

    @cached_property
    def components(self) -> StudentComponents:
        """Return the weights, centres and scales."""
        return self.find_components()

    @property
    def mean(self) -> Array:
        return self.centre

    @property
    def variance(self) -> Array:
        return self.components.mixed().variance

    def log_density(self, x: Real) -> Array:
        return self.components.mixed().log_density(x)

    def cdf(self, x: Real) -> Array:
        return self.components.mixed().cdf(x)

    def survival(self, x: Real) -> Array:
        return self.components.mixed().survival(x)

    def quantile(self, u: Real) -> Array:
        """Return the quantiles, which are found a few thousand at a time to keep memory small."""
        levels, dof = np.asarray(u, float)[..., None], self.components.dof
        standard = Normal(0.0, 1.0) if dof is None else StudentT(dof, 0.0, 1.0)
        shape = np.broadcast_shapes(np.shape(u), self.batch)
        parts = [levels, standard.quantile(levels), *(part for part in self.components if part is not None)]
        found, step = np.empty(shape), CHUNK // self.components.weights.shape[-1]
        for first in range(0, found.size, step):
            places = np.unravel_index(np.arange(first, min(first + step, found.size)), shape)
            level, score, *some = (np.broadcast_to(part, (*shape, part.shape[-1]))[places] for part in parts)
            found[places] = _quantile(StudentComponents(*some), level[:, 0], score)
        return found


def _quantile(components: StudentComponents, u: Array, score: Array) -> Array:
    """Return the quantile, starting from the one t that has about the mixture's spread.

    `score` is the standard t's quantile.
    """
    weights, centres, scales, dof = components
    mean = np.vecdot(weights, centres)
    offsets = centres - mean[:, None]
    guess = np.sqrt(np.vecdot(weights, scales**2 + offsets**2)) * score[:, 0]
    reach = np.abs(offsets + scales * score - guess[:, None]).max(axis=1)  # it lies among the components' quantiles
    centred = StudentComponents(weights, offsets, scales, dof).mixed()

    def shortfall(x: Array) -> Array:
        gap = centred.cdf(x) - u
        return np.where(np.abs(gap) > CLOSE_ENOUGH * np.minimum(u, 1 - u), gap, 0)

    found = find_root(shortfall, lambda x: np.exp(centred.log_density(x)), guess - reach, guess + reach)
    return mean + found
