"""Noisy points of sin 2πx on [0, 1]."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.random import Generator

from riskcurve.data import Data, Features, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Mixture, Normal, Point
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.regression import Factor, Regression
from riskcurve.numerics.quadrature import uniform_rule
from riskcurve.priors.base import Prior
from riskcurve.sampling.probes import CLOSE, GAPS
from riskcurve.sampling.source import Probes, Source
from riskcurve.sets import Sets, chunk_sizes
from riskcurve.statistics import Listing, concatenate, take
from riskcurve.types import Array, Growth, Positive

# sin t / t as a polynomial in t², highest power first, for t from -π to π.
SERIES = (
    Chebyshev.interpolate(lambda u: np.sinc(np.sqrt(u) / np.pi), 9, (0, np.pi**2)).convert(kind=Polynomial).coef[::-1]
)


def _inputs(x: Array) -> Features:
    return Features.of_numbers(x.reshape(-1, 1), ["x"])


def _curve(x: Array) -> Array:
    """Return sin 2πx on [0, 1], to 1e-14. np.sin takes five times as long, which would be half of a run."""
    t = np.pi - 2 * np.pi * x
    square = t * t
    total = SERIES[0] * square
    for coefficient in SERIES[1:-1]:
        total += coefficient
        total *= square
    total += SERIES[-1]
    total *= t
    return total


@dataclass(frozen=True)
class Sine(Dataset):
    """This dataset simulates points on the curve sin 2πx with normal noise, at random or evenly spaced x in [0, 1]."""

    noise_sd: Positive
    design: Literal["random", "grid"]
    outcomes, has_inputs, default_likelihood = (Outcome.REAL,), (True,), "polynomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        x, weights = uniform_rule(48)
        outcome = Normal(_curve(x), self.noise_sd)
        model = likelihood.bind(Schema(Mixture(weights, outcome), inputs=_inputs(np.linspace(0, 1, 101))))
        assert isinstance(model, Regression)
        where = "uniformly at random" if self.design == "random" else "on an even grid"
        return SinePoints(
            likelihood=model,
            truth=Truth(outcome, {"curve": Point(_curve(x))}, _inputs(x), weights),
            text=f"from sin 2πx plus normal noise of sd {self.noise_sd:g}, with x {where} in [0, 1]",
            sizes=(5, 10, 15, 20, 30, 50, 100, 300, 1000),
            replications=2000,
            sd=self.noise_sd,
            grid=self.design == "grid",
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class SinePoints(Source):
    """This source draws noisy points on the sine curve.

    Noise is the same in any rotated frame, so it is added to the triangular factor, not to n points.
    """

    likelihood: Regression
    sd: float
    grid: bool

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        if keep_rows:
            return super().draw(n, rng, count, keep_rows)
        size = self.likelihood.size
        if self.grid:
            factor = self._on_grid(n, count)
        else:
            factor = concatenate(
                [self._noiseless(rng.random((some, n))) for some in chunk_sizes(count, n * (size + 1))]
            )
        scatter = 2 * rng.standard_gamma(max(n - size - 1, 0) / 2, count)
        return Sets.of_statistics(self._noisy(factor, n, rng.standard_normal((count, size + 1)), scatter))

    def exact(self, n: int, growth: Growth) -> Listing | None:
        """Return two points on each axis of the noise, which on a grid are exact for a loss that is quadratic in it."""
        if not (self.grid and (growth == "quadratic" or (growth == "logarithmic" and self.likelihood.noise_sd))):
            return None
        axes = self.likelihood.size + 1
        points = np.sqrt(axes) * np.vstack([np.eye(axes), -np.eye(axes)])
        factor = self._noisy(self._on_grid(n, 2 * axes), n, points, np.full(2 * axes, max(n - axes, 0)))
        return Listing(2 * axes, lambda: (factor, np.full(2 * axes, 0.5 / axes)))

    def probes(self, n: int) -> Probes | None:
        """Return points so close together that the last weight is barely determined, and an all but perfect fit."""
        size = self.likelihood.size
        if n < size:
            return None
        factor = self._noisy(self._on_grid(n, 4), n, np.full((4, size + 1), 0.7), np.zeros(4))
        factor.upper[:2, -2, -2] *= GAPS
        factor.upper[2:, -1, -1] *= GAPS
        rarity = CLOSE * np.array([0 if self.grid or size == 1 else (n - 1) / (size - 1), n - size])
        return (
            Probes(Sets.of_statistics(take(factor, np.repeat(rarity > 0, 2))), rarity[rarity > 0])
            if rarity.any()
            else None
        )

    def sample(self, n: int, rng: Generator) -> Data:
        x = np.linspace(0, 1, n) if self.grid else rng.random(n)
        return Data(_curve(x) + self.sd * rng.standard_normal(n), _inputs(x))

    def _noiseless(self, x: Array) -> Factor:
        return self.likelihood.factorize(_inputs(x), _curve(x))

    def _on_grid(self, n: int, count: int) -> Factor:
        return take(self._noiseless(np.linspace(0, 1, n)[None]), np.zeros(count, int))

    def _noisy(self, factor: Factor, n: int, normals: Array, scatter: Array) -> Factor:
        factor.upper[:, :n, -1] += self.sd * normals[:, :n]
        factor.upper[:, -1, -1] = np.sqrt(factor.upper[:, -1, -1] ** 2 + self.sd**2 * scatter)
        return factor
