"""A linear function of numbers, categories and words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features, Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.regression import Regression
from riskcurve.types import Array, Positive

MOST_WEIGHTS = 1000


@dataclass(frozen=True, eq=False)
class LinearLikelihood(Regression):
    noise_sd: Positive | None = None

    def bind(self, schema: Schema) -> Self:
        if (size := Design(schema.inputs).size) > MOST_WEIGHTS:
            raise InputError(f"These inputs need {size:,} weights, and the limit is {MOST_WEIGHTS:,}. Use fewer.")
        return super().bind(schema)

    def describe(self) -> str:
        return f"linear regression, {super().describe()}"

    @cached_property
    def design(self) -> Design:
        return Design(self.schema.inputs)

    @cached_property
    def to_raw(self) -> Array:
        return self.design.to_raw

    @cached_property
    def redundant(self) -> Array:
        if len(self.schema.inputs) < self.size:
            return np.empty((0, self.size))
        _, values, directions = np.linalg.svd(np.linalg.qr(self.design.dense(self.schema.inputs), mode="r"))
        return directions[values < 1e-12 * values[0]]

    def fill_basis(self, inputs: Features, columns: Array) -> None:
        columns[:] = self.design.dense(inputs).T
