"""A linear function of numbers, categories and words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features, Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.regression import Regression
from riskcurve.types import Array, Positive, Real

MOST_WEIGHTS = 1000
MOST_NAMED = 8  # aliased terms in a note


@dataclass(frozen=True, eq=False)
class LinearLikelihood(Regression):
    """Each number, level and word has a weight. They are listed as the contrasts of a regression table."""

    noise_sd: Positive | None = None

    def bind(self, schema: Schema) -> Self:
        if (size := Design(schema.inputs).size) > MOST_WEIGHTS:
            raise InputError(f"These inputs need {size:,} weights, and the limit is {MOST_WEIGHTS:,}. Use fewer.")
        return super().bind(schema)

    def describe(self) -> str:
        return f"linear regression, {super().describe()}"

    @property
    def notes(self) -> list[str]:
        names = [name for name, aliased in zip(self.term_names, self.aliased, strict=True) if aliased]
        if not names:
            return []
        listed = ", ".join(names[:MOST_NAMED]) + (" and others" if len(names) > MOST_NAMED else "")
        return [
            f"The MLE has no value for {listed}, as an input is constant or follows from the others. "
            "Only the prior settles those terms under MAP and Bayes. Predictions are not affected."
        ]

    @cached_property
    def design(self) -> Design:
        """Return the columns that the inputs become."""
        return Design(self.schema.inputs, self.schema.counts)

    @cached_property
    def to_raw(self) -> Array:
        return self.design.to_raw

    @property
    def term_names(self) -> Sequence[str]:
        return self.design.terms

    @cached_property
    def to_terms(self) -> Array:
        return self.design.to_terms

    @cached_property
    def slope_scales(self) -> Array:
        return np.full(self.size - 1, np.sqrt(self.design.input_count))

    @cached_property
    def redundant(self) -> Array:
        if len(self.schema.inputs) < len(self.to_terms):
            return np.empty((0, self.size))
        _, values, directions = np.linalg.svd(np.linalg.qr(self.design.dense(self.schema.inputs), mode="r"))
        return directions[(values >= 1e-12 * values[0]).sum() :]

    def new_level_variance(self, weights: Array, inputs: Features) -> Real:
        """Return the variance of one more draw from the known levels, whose average is itself in doubt."""
        variance: Real = 0.0
        for new, columns in zip((inputs.levels < 0).T, self.design.level_columns, strict=True):
            count = columns.stop - columns.start
            if new.any() and count > 1:
                variance = variance + new * weights[:, columns].var(axis=1, ddof=1, keepdims=True) * (1 + 1 / count)
        return variance

    def fill_basis(self, inputs: Features, columns: Array) -> None:
        columns[:] = self.design.dense(inputs).T
