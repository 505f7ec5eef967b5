"""A polynomial in one input."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from riskcurve.caching import cached_property
from riskcurve.data import Features, Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.regression import Regression
from riskcurve.numerics import matrices
from riskcurve.types import Array, Positive, between


@dataclass(frozen=True, eq=False)
class PolynomialLikelihood(Regression):
    """The outcome is a polynomial in one input, plus Gaussian noise.

    It is fitted in Chebyshev polynomials, as monomials lose most of their digits by degree 9.
    """

    degree: Annotated[int, between(0, 20)]
    noise_sd: Positive | None = None

    def bind(self, schema: Schema) -> Self:
        if schema.inputs.numbers.shape[1] != 1 or schema.inputs.level_names or schema.inputs.vocabulary:
            raise InputError("A polynomial takes one number column in dataset.inputs. For more, use likelihood=linear.")
        return super().bind(schema)

    def describe(self) -> str:
        return f"polynomial of degree {self.degree}, {super().describe()}"

    @property
    def term_names(self) -> Sequence[str]:
        (name,) = self.schema.inputs.number_names
        return ["intercept", name, *(f"{name}^{power}" for power in range(2, self.size))][: self.size]

    @cached_property
    def span(self) -> tuple[float, float]:
        """Return the least and the greatest input in the pool, moved apart if they are equal."""
        low, high = self.schema.inputs.numbers.min(), self.schema.inputs.numbers.max()
        return (low, high) if high > low else (low - 1, high + 1)

    @cached_property
    def to_raw(self) -> Array:
        terms = (Chebyshev.basis(k, self.span).convert(kind=Polynomial).coef for k in range(self.degree + 1))
        return np.column_stack([np.pad(term, (0, self.degree + 1 - len(term))) for term in terms])

    @cached_property
    def slope_scales(self) -> Array:
        """Return the scales of the Chebyshev polynomials, as those of the powers would depend on the origin."""
        columns = self.basis(self.schema.inputs)[1:].T.round(9)  # on two values of x, some vary only by rounding
        design = Design(Features.of_numbers(columns, self.term_names[1:]), self.schema.counts)
        return design.scale * np.sqrt(design.input_count)

    def fill_basis(self, inputs: Features, columns: Array) -> None:
        low, high = self.span
        twice = (inputs.numbers[:, 0] - (low + high) / 2) * (4 / (high - low))
        columns[0] = 1
        columns[1:2] = twice / 2
        for k in range(2, self.size):
            np.multiply(twice, columns[k - 1], out=columns[k])
            columns[k] -= columns[k - 2]

    def gram(self, tables: Array) -> Array:
        """Return the sums of products. Only those with the last two polynomials and with y are summed over the rows."""
        if not self.degree:
            return super().gram(tables)
        columns = matrices.transpose(tables)
        summed = np.vecdot(columns[:, :, None], columns[:, None, -3:])
        products = np.empty((len(tables), self.size + 1, self.size + 1))
        among = summed[:, :-1, :-1].reshape(len(tables), -1) @ self._from_last_two
        products[:, :-1, :-1] = among.reshape(-1, self.size, self.size)
        products[:, -1] = products[:, :, -1] = summed[..., -1]
        return products

    @cached_property
    def _from_last_two(self) -> Array:
        """Return the map to all products from those with the last two polynomials, by 2 Ti Tj = T(i + j) + T|i - j|."""
        i, j = np.indices((self.size, self.size))
        terms = np.eye(2 * self.size - 1)
        pairs = terms[i + j] + terms[abs(i - j)]
        return (pairs.reshape(-1, len(terms)) @ np.linalg.pinv(pairs[:, -2:].reshape(-1, len(terms)))).T
