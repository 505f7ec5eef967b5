"""Mixtures over a grid of hyperparameters, with a quick search for their quantiles."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri

from riskcurve.distributions.base import Distribution
from riskcurve.distributions.mixture import Mixture
from riskcurve.numerics.arrays import pick, unique_rows
from riskcurve.types import Array, Real


class Support(NamedTuple):
    """A support maps the values that a number can take to the whole line, on which its quantiles are sought."""

    link: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # of the inverse, at the value
    ends: tuple[float, float]  # as far along the line as floats can follow


LINE = Support(np.asarray, np.asarray, np.ones_like, (-1e300, 1e300))
POSITIVE = Support(np.log, np.exp, np.asarray, (-690.0, 690.0))
UNIT = Support(logit, expit, lambda x: x * (1 - x), (-690.0, 36.0))


@dataclass(frozen=True, eq=False)
class GridMixture(Mixture):
    """A grid mixture averages one continuous family over a grid of hyperparameters.

    Its parts overlap, so its quantiles are quick to find.
    """

    parts: Distribution  # a dataclass of arrays
    support: Support = LINE
    _quantiles: dict[float, Array] = field(default_factory=dict, init=False)  # several tables ask for the same ones

    def quantile(self, u: Real) -> Array:
        if np.ndim(u):
            return self._once_each(self._solve, u)
        if (level := float(u)) not in self._quantiles:
            self._quantiles[level] = self._once_each(self._solve, u)
        return self._quantiles[level]

    def cdf(self, x: Real) -> Array:
        def average(weights: Array, parameters: list[Array], at: Array) -> Array:
            return Mixture(weights, type(self.parts)(*parameters)).cdf(at)

        return super().cdf(x) if np.ndim(x) else self._once_each(average, x)

    def _once_each(self, function: Callable[[Array, list[Array], Array], Array], given: Real) -> Array:
        """Apply a function of weights, parameters and the given numbers to each distinct row of them."""
        shape = np.broadcast_shapes(self.batch, np.shape(given))
        columns = np.broadcast_arrays(self.weights, *(getattr(self.parts, each.name) for each in fields(self.parts)))  # type: ignore[arg-type]
        weights, *parameters = (column.reshape(-1, column.shape[-1]) for column in columns)
        rows = np.broadcast_to(np.arange(len(weights)).reshape(self.batch), shape).ravel()
        numbers = np.broadcast_to(given, shape).ravel()
        # Groups with the same counts have the same mixture, which the averages of its parameters identify.
        first, back = unique_rows([numbers, *((weights * each).sum(axis=-1)[rows] for each in parameters)])
        rows = rows[first]
        return function(weights[rows], [each[rows] for each in parameters], numbers[first])[back].reshape(shape)

    def _solve(self, weights: Array, parameters: list[Array], levels: Array) -> Array:
        """Find a quantile of each row by Newton's method on normal scores, starting from its heaviest part's."""
        family, (link, inverse, slope, ends) = type(self.parts), self.support
        start = family(*(pick(each, weights.argmax(axis=-1)) for each in parameters)).quantile(levels)
        at = np.where(np.isnan(weights[:, 0]), np.nan, np.clip(link(start), *ends))
        low, high = np.full(len(at), ends[0]), np.full(len(at), ends[1])
        active = np.flatnonzero(np.isfinite(at))
        for _ in range(60):
            if not len(active):
                break
            some, here = Mixture(weights[active], family(*(each[active] for each in parameters))), at[active]
            x = inverse(here)
            score = ndtri(np.minimum(some.cdf(x), 1))
            miss = score - ndtri(levels[active])
            low[active], high[active] = np.where(miss < 0, here, low[active]), np.where(miss < 0, high[active], here)
            newton = here - miss * np.exp(-(score**2) / 2 - some.log_density(x)) / (np.sqrt(2 * np.pi) * slope(x))
            newton = np.clip(newton, *ends)
            inside = (newton >= low[active]) & (newton <= high[active])
            at[active] = np.where(inside, newton, (low[active] + high[active]) / 2)
            active = active[~(inside & (np.abs(miss) < 3e-3)) & (at[active] != here)]
        return inverse(at)
