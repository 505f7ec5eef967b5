"""Any distribution of `scipy.stats`, by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.distributions.counts import LONGEST_WINDOW
from riskcurve.errors import InputError, suggestion
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array, Real, Shape

Arguments = list[float] | dict[str, float]


@dataclass(frozen=True, eq=False)
class Named(Distribution):
    frozen: Any
    text: str

    @classmethod
    def find(cls, group: str, name: str, args: Arguments) -> "Named":
        from scipy import stats  # slow to import, and seldom needed

        kinds = (stats.rv_continuous, stats.rv_discrete)
        families = {key: value for key, value in vars(stats).items() if isinstance(value, kinds)}
        if name not in families:
            raise InputError(f"{group}.name: scipy.stats has no '{name}'. {suggestion(name, families)}")
        family = families[name]
        try:
            frozen = family(**args) if isinstance(args, dict) else family(*args)
            valid = not np.isnan(frozen.support()).any()
        except TypeError:
            valid = False
        if not valid:
            tail = "loc" if hasattr(family, "pmf") else "loc, scale"
            wanted = f"{family.shapes}, {tail}" if family.shapes else tail
            raise InputError(f"{group}.args={args} does not suit {name}, which takes [{wanted}].")
        shown: Sequence[str] = (
            [f"{key}={value:g}" for key, value in args.items()]
            if isinstance(args, dict)
            else [f"{value:g}" for value in args]
        )
        return cls(frozen, f"{name}({', '.join(shown)})")

    @property
    def discrete(self) -> bool:
        return hasattr(self.frozen.dist, "pmf")

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.frozen.support()
        return float(low), float(high)

    @cached_property
    def mean(self) -> Array:
        return np.asarray(self.frozen.mean())

    @cached_property
    def variance(self) -> Array:
        return np.asarray(self.frozen.var())

    def log_density(self, x: Real) -> Array:
        return self.frozen.logpmf(x) if self.discrete else self.frozen.logpdf(x)

    def cdf(self, x: Real) -> Array:
        return self.frozen.cdf(x)

    def survival(self, x: Real) -> Array:
        return self.frozen.sf(x)

    def quantile(self, u: Real) -> Array:
        return self.frozen.ppf(u)

    def upper_quantile(self, u: Real) -> Array:
        return self.frozen.isf(u)

    def sample(self, rng: Generator, size: Shape | int) -> Array:
        return self.frozen.rvs(size, random_state=rng)

    def nodes(self) -> Rule:
        return self._nodes

    @cached_property
    def _nodes(self) -> Rule:
        if not self.discrete:
            points, weights = super().nodes()
            usable = np.isfinite(self.log_density(points))
            return points[usable], weights[usable] / weights[usable].sum()
        low, span = float(self.quantile(1e-15)), 64
        while self.survival(low + span) > 1e-14:
            span *= 2
            if span > LONGEST_WINDOW:
                raise InputError(f"{self.text} has too long a tail to sum over. Choose a lighter one.")
        points = np.arange(low, min(low + span, self.bounds[1]) + 1)
        weights = self.frozen.pmf(points)
        return points, weights / weights.sum()
