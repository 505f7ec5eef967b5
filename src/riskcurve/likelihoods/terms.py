"""Inputs on their own scale, as the columns of a regression table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.design import Design
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms are what a model's weights multiply. The constant is the first, and has no column."""

    model: Likelihood

    @cached_property
    def names(self) -> Sequence[str]:
        """Return the name of each term."""
        from riskcurve.likelihoods.polynomial import PolynomialLikelihood  # kept off the start-up path

        return self.model.term_names if isinstance(self.model, PolynomialLikelihood) else self._design.terms

    @cached_property
    def weights(self) -> dict[str, str]:
        """Return the term of each weight, by the weight's name. Each class but the first has a weight for each term."""
        from riskcurve.likelihoods.logistic_beliefs import Layout  # kept off the start-up path

        if self.model.labels:
            return Layout(self._design, self.model.labels, dense=True).terms
        return {f"w[{i}]": name for i, name in enumerate(self.names)}

    def columns(self, inputs: Features) -> Array:
        """Return numbers, indicators without each first level, and word counts; for a polynomial, the powers."""
        from riskcurve.likelihoods.polynomial import PolynomialLikelihood  # kept off the start-up path

        if isinstance(self.model, PolynomialLikelihood):
            return inputs.numbers ** np.arange(1, len(self.names))
        matrix = self._design.dense(inputs)
        matrix[:, 1 : 1 + inputs.numbers.shape[1]] = inputs.numbers
        return np.delete(matrix, [0, *(columns.start for columns in self._design.level_columns)], axis=1)

    @cached_property
    def _design(self) -> Design:
        return Design(self.model.schema.inputs)
