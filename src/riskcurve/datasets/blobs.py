"""A Gaussian cloud for each class."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Features, Truth
from riskcurve.datasets.classes import Classes
from riskcurve.distributions import Categorical
from riskcurve.numerics.quadrature import Rule, uniform_rule
from riskcurve.numerics.special import softmax
from riskcurve.types import Array, NonNegative, between

REACH = 9.0  # standard deviations
PLANE_POINTS = 60_000


@dataclass(frozen=True)
class Blobs(Classes):
    """This dataset simulates classes that are unit Gaussians about centres `separation` apart."""

    dimensions: Annotated[int, between(1, 200)]
    separation: NonNegative
    default_likelihood = "gaussian_classes"

    def describe(self) -> str:
        return f"{self.classes} unit Gaussians in {self.dimensions} dimensions, {self.separation:g} apart"

    @cached_property
    def centres(self) -> Array:
        """The centres lie on a circle, or in one dimension on a line, with neighbours `separation` apart."""
        steps = np.arange(self.classes)
        if self.dimensions == 1:
            return self.separation * (steps - steps.mean())[:, None]
        angles, radius = 2 * np.pi * steps / self.classes, self.separation / (2 * np.sin(np.pi / self.classes))
        return np.pad(radius * np.column_stack([np.cos(angles), np.sin(angles)]), ((0, 0), (0, self.dimensions - 2)))

    def inputs(self, labels: Array, rng: Generator) -> Features:
        numbers = self.centres[labels] + rng.standard_normal((len(labels), self.dimensions))
        return Features.of_numbers(numbers, [f"x{i + 1}" for i in range(self.dimensions)])

    def log_likelihoods(self, inputs: Features) -> Array:
        return inputs.numbers @ self.centres.T - (self.centres**2).sum(axis=1) / 2

    def finer_truth(self) -> Truth:
        """Return a rule over the line or the plane of the centres, since no other direction bears on the class."""
        on_a_line = self.classes == 2 or self.dimensions == 1
        centres = self.centres[:, :1] if on_a_line else self.centres[:, :2]
        offsets, weights = _line_rule(self.separation / 2) if on_a_line else _plane_rule(PLANE_POINTS // self.classes)
        points = (centres[:, None] + offsets).reshape(-1, centres.shape[1])
        outcome = Categorical(softmax(points @ centres.T - (centres**2).sum(axis=1) / 2))
        return Truth(outcome, weights=np.tile(weights / self.classes, self.classes))


def _line_rule(boundary: float) -> Rule:
    """Return Gauss panels for a standard normal, with an edge at each boundary between the classes."""
    edges = np.unique(np.append(np.linspace(-REACH, REACH, 801), np.clip([-boundary, boundary], -REACH, REACH)))
    points, weights = uniform_rule(4)
    z = (edges[:-1, None] + np.diff(edges)[:, None] * points).ravel()
    masses = (np.diff(edges)[:, None] * weights).ravel() * np.exp(-(z**2) / 2)
    return z[:, None], masses / masses.sum()


def _plane_rule(count: int) -> Rule:
    """Return equally likely points of a standard normal in two dimensions, on a sunflower's spiral."""
    steps = np.arange(count) + 0.5
    radii, angles = np.sqrt(-2 * np.log(steps / count)), np.pi * (3 - np.sqrt(5)) * steps
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), np.full(count, 1 / count)
