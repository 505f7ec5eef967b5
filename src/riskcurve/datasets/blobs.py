"""A Gaussian cloud for each class."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.datasets.classes import Classes
from riskcurve.types import Array, NonNegative, between


@dataclass(frozen=True)
class Blobs(Classes):
    dimensions: Annotated[int, between(1, 200)]
    separation: NonNegative
    default_likelihood = "gaussian_classes"

    def describe(self) -> str:
        return f"{self.classes} unit Gaussians in {self.dimensions} dimensions, {self.separation:g} apart"

    @cached_property
    def centres(self) -> Array:
        """On a circle, or in one dimension on a line, with neighbours `separation` apart."""
        steps = np.arange(self.classes)
        if self.dimensions == 1:
            return self.separation * (steps - steps.mean())[:, None]
        angles, radius = (2 * np.pi * steps / self.classes, self.separation / (2 * np.sin(np.pi / self.classes)))
        return np.pad(radius * np.column_stack([np.cos(angles), np.sin(angles)]), ((0, 0), (0, self.dimensions - 2)))

    def inputs(self, labels: Array, rng: Generator) -> Features:
        numbers = self.centres[labels] + rng.standard_normal((len(labels), self.dimensions))
        return Features.of_numbers(numbers, [f"x{i + 1}" for i in range(self.dimensions)])

    def log_likelihoods(self, inputs: Features) -> Array:
        return inputs.numbers @ self.centres.T - (self.centres**2).sum(axis=1) / 2
