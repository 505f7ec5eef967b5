"""Any distribution of `scipy.stats`, by name."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.distributions.base import LEAST_CHANCE, Distribution
from riskcurve.distributions.counts import LONGEST_WINDOW
from riskcurve.distributions.finite import Finite
from riskcurve.distributions.normal import Normal
from riskcurve.distributions.power_tail import PowerTail
from riskcurve.errors import InputError, suggestion
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array, Real, Shape

Arguments = list[float] | dict[str, float]

REMOTE = 1e-16  # 1 - u cannot tell a smaller chance from 0, and many of SciPy's quantiles fail there
DOUBTFUL = 1e-9  # below this chance a quantile is checked against the density
HEAD = 2048  # values of a heavy-tailed count that are summed one by one
FURTHEST_COUNT = 1e9


@dataclass(frozen=True, eq=False)
class Named(Distribution):
    """A frozen SciPy distribution. Whether it has a mean and a variance is read from its tails."""

    frozen: Any
    text: str

    @staticmethod
    def find(group: str, name: str, args: Arguments) -> "Named":
        """Returns the distribution that the keys `name` and `args` of a config group ask for."""
        from scipy import stats  # slow to import, and seldom needed

        kinds = (stats.rv_continuous, stats.rv_discrete)
        families = {key: value for key, value in vars(stats).items() if isinstance(value, kinds)}
        if name not in families:
            raise InputError(f"{group}.name: scipy.stats has no '{name}'. {suggestion(name, families)}")
        family, discrete = families[name], isinstance(families[name], stats.rv_discrete)
        keys = [*(family.shapes or "").replace(",", " ").split(), "loc", *([] if discrete else ["scale"])]
        shown: Sequence[str] = (
            [f"{key}={value:g}" for key, value in args.items()]
            if isinstance(args, dict)
            else [f"{value:g}" for value in args]
        )
        text = f"{name}({', '.join(shown)})"
        try:
            given = dict(args) if isinstance(args, dict) else dict(zip(keys[: len(args)], args, strict=True))
            if discrete:  # SciPy's samplers want integers for whole shapes, and cut off a fractional `loc`
                given = {key: int(value) if value % 1 == 0 else value for key, value in given.items()}
                shift = given.pop("loc", 0)
                found: Named = NamedCounts(family(**given), text, shift)
            else:
                found = NamedDensity(family(**given), text)
            if not np.isnan(found.bounds).any():
                return found
        except (TypeError, ValueError):
            pass
        raise InputError(f"{group}.args={args} does not suit {name}, which takes [{', '.join(keys)}].")

    @property
    @abstractmethod
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest possible value."""

    @property
    @abstractmethod
    def tails(self) -> tuple[PowerTail | None, PowerTail | None]:
        """The lower and the upper tail, each where it follows a power law."""

    @property
    def heavy_tailed(self) -> bool:
        return any(self.tails)

    @property
    def batch(self) -> Shape:
        return ()

    @cached_property
    def mean(self) -> Array:
        """NaN where there is none."""
        return np.asarray(self._mean() if self._has_moment(1) else np.nan)

    @cached_property
    def variance(self) -> Array:
        if not self._has_moment(2):
            return np.asarray(np.inf)
        stated = self.frozen.var()
        return np.asarray(stated if 0 <= stated < np.inf else self.expect(lambda x: (x - self.mean) ** 2))

    def cross_entropy(self, other: Distribution) -> Array:
        """Infinite where the other's log density falls as a power of which this one has no moment."""
        if isinstance(other, Normal):  # only the mean and the variance matter
            return Normal(self.mean, np.sqrt(self.variance)).cross_entropy(other)
        value = super().cross_entropy(other)
        for sign, tail in zip((-1, 1), self.tails, strict=True):
            if tail and other is not self:
                order = np.log(other.log_density(sign * 1e90) / other.log_density(sign * 1e60)) / np.log(1e30)
                value = np.where(np.isnan(order) | tail.has_moment(order), value, np.inf)
        return value

    def kl(self, other: Distribution) -> Array:
        return np.maximum(self.cross_entropy(other) - self.entropy(), 0) if self.heavy_tailed else super().kl(other)

    def _mean(self) -> Real:
        stated = self.frozen.mean()
        return stated if np.isfinite(stated) else self.expect(lambda x: x)

    def _has_moment(self, order: int) -> bool:
        return all(tail.has_moment(order) for tail in self.tails if tail)


class NamedDensity(Named):
    """A continuous distribution of SciPy."""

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
        """Returns SciPy's quantiles; but remote ones from the power tail, or NaN where the density belies them."""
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


@dataclass(frozen=True, eq=False)
class NamedCounts(Named):
    """A discrete distribution of SciPy, moved by `shift`. Its CDF is from a table, as SciPy's may sum without end."""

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
        """Returns every value that can matter, with its chance."""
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
        """Returns the first values, then values 1% apart that stand for their neighbours, then the mean of the rest."""
        first = self.frozen.support()[0]
        points = np.concatenate([np.arange(first, HEAD), np.geomspace(HEAD, FURTHEST_COUNT, 1300).round()])
        widths = np.gradient(points)
        widths[-1] /= 2
        last = np.round(FURTHEST_COUNT * tail.exponent / max(tail.exponent - 1, 0.01))
        return np.append(points, last), np.append(self.frozen.pmf(points) * widths, tail.chance(FURTHEST_COUNT))
