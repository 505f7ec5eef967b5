"""What least squares, ridge and Bayesian linear regression believe of a curve."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Features, Inputs, Truth
from riskcurve.distributions import Distribution, Normal, StudentT
from riskcurve.distributions.lazy_symmetric import LazySymmetric
from riskcurve.numerics import matrices
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.sets import Sets
from riskcurve.types import Array, Real


class Basis(Protocol):
    """A belief asks this of its regression model."""

    @property
    def size(self) -> int:
        """Return the number of weights."""

    @property
    def to_terms(self) -> Array:
        """Return the matrix from the weights to the coefficients that are listed."""

    @property
    def aliased(self) -> Array:
        """Return whether each listed term is one that the inputs can never determine."""

    def basis(self, inputs: Features) -> Array:
        """Return the basis functions at these inputs."""

    def new_level_variance(self, weights: Array, inputs: Features) -> Real:
        """Return the variance that levels unknown to the pool add to a prediction."""


@dataclass(frozen=True, eq=False)
class RegressionBelief(Belief):
    """A regression's belief has weights, by which it reports its errors on the training set and on new points."""

    model: Basis

    @cached_property
    @abstractmethod
    def weights(self) -> Array:
        """Return the weights of the model's basis, shaped (training sets, weights)."""

    @property
    def weight_names(self) -> list[str]:
        """Return the name of each term's weight in the table of estimates."""
        return [f"w[{i}]" for i in range(len(self.model.to_terms))]

    def diagnostics(self, sets: Sets, truth: Truth) -> dict[str, Array]:
        """Return the mean squared errors on the training set and on new points."""
        if truth.inputs is None:
            return {}
        n, upper = sets.statistics.n, sets.statistics.upper
        residuals = np.einsum("rij,rj->ri", upper[..., :-1], self.weights) - upper[..., -1]
        curve = self.parameter("curve", truth.inputs).mean
        return {
            "training_error": (residuals**2).sum(axis=1, keepdims=True) / n,
            "test_error": (curve - truth.outcome.mean) ** 2 + truth.outcome.variance,
        }


@dataclass(frozen=True, eq=False)
class PointCurve(RegressionBelief):
    """A point curve has one value for each weight, with errors from the curvature of whatever was maximised."""

    variance: Real  # of the noise

    def predict(self, inputs: Inputs = None) -> Distribution:
        variance = self.variance + self.model.new_level_variance(self.weights, inputs)
        return Normal(self.weights @ self.model.basis(inputs), np.sqrt(variance))

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        """Return the `curve` at the inputs, or the terms' weights `w`, shaped (training sets, 1, terms)."""
        if name == "w":
            return _with_cases_axis(self._terms())
        basis = self.model.basis(inputs)
        centre = self.weights @ basis
        return LazySymmetric(centre, lambda: self.spread(centre, self._curve_variance(basis, inputs)))

    def marginals(self) -> Marginals:
        yield self.weight_names, self._terms()

    def spread(self, centre: Array, variance: Array) -> Normal | StudentT:
        """Return the distribution of a linear function of the weights."""
        return Normal(centre, np.sqrt(variance))

    def coefficients(self, centre: Array, leverage: Array) -> Normal | StudentT:
        """Return the distribution that the table of estimates shows for the terms."""
        return self.spread(centre, self.variance * leverage)

    @abstractmethod
    def leverage(self, directions: Array) -> Array:
        """Return the variance of the weights along each column of `directions`, for noise of variance 1."""

    def _terms(self) -> Normal | StudentT:
        directions = self.model.to_terms.T
        return self.coefficients(self.weights @ directions, self.leverage(directions))

    def _curve_variance(self, basis: Array, inputs: Features) -> Array:
        return self.variance * self.leverage(basis) + self.model.new_level_variance(self.weights, inputs)


@dataclass(frozen=True, eq=False)
class FactoredCurve(PointCurve):
    """A factored curve is solved from a triangular factor."""

    upper: Array  # R of the QR factorisation of [X y], with any prior's rows

    @cached_property
    def weights(self) -> Array:
        """Return the weights, by back substitution."""
        return matrices.solve_upper(self.upper[:, :-1, :-1], self.upper[:, :-1, -1])

    @cached_property
    def defined(self) -> Array:
        """Return whether each training set's factor has full rank, so that its weights are determined."""
        square = self.upper[:, :-1, :-1]
        lengths = np.sqrt(np.einsum("rij,rij->rj", square, square))
        return (np.abs(matrices.diagonal(square)) > 1e-13 * lengths).all(axis=1, keepdims=True)

    def leverage(self, directions: Array) -> Array:
        """Return the variance of the fit along each direction, in units of the noise variance."""
        inverse = matrices.solve_upper(self.upper[:, None, :-1, :-1], np.eye(self.model.size))
        return ((inverse @ directions) ** 2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class LeastSquares(FactoredCurve):
    """Least squares is the MLE. Its terms have a regression table's t intervals, and an aliased one has no value."""

    n: Array
    dof: Array | None  # of the residuals; None where the noise is known

    @property
    def unbiased_variance(self) -> Real:
        """Return the noise variance, allowing for the weights that were fitted."""
        return self.variance if self.dof is None else self.variance * self.n / self.dof

    def coefficients(self, centre: Array, leverage: Array) -> Normal | StudentT:
        """Return the terms' estimates with their errors: Student's t, or normal where the noise is known."""
        centre = np.where(self.model.aliased, np.nan, centre)
        error = np.sqrt(self.unbiased_variance * leverage)
        return Normal(centre, error) if self.dof is None else StudentT(self.dof, centre, error)


@dataclass(frozen=True, eq=False)
class CurvePosterior(FactoredCurve, Posterior):
    """The weights are normal, or Student's t where the noise is estimated. `variance` is NaN where improper."""

    dof: Array | None = None  # None where the noise is known
    prior: GaussianWeightsPrior = field(kw_only=True)
    n: Array = field(kw_only=True)

    @cached_property
    def defined(self) -> Array:
        return np.isfinite(self.variance + self.n)

    def mode(self) -> Belief:
        """Return the joint mode of the weights and the noise variance."""
        shrink = 1 if self.dof is None else self.dof / (self.dof + 2 + self.model.size)
        return FactoredCurve(self.model, self.variance * shrink, np.where(self.defined[..., None], self.upper, np.nan))

    def spread(self, centre: Array, variance: Array) -> Normal | StudentT:
        """Return a normal about `centre`, or Student's t where the noise is estimated."""
        return super().spread(centre, variance) if self.dof is None else StudentT(self.dof, centre, np.sqrt(variance))

    def predict(self, inputs: Inputs = None) -> Distribution:
        basis = self.model.basis(inputs)
        return self.spread(self.weights @ basis, self.variance + self._curve_variance(basis, inputs))


def _with_cases_axis(terms: Normal | StudentT) -> Normal | StudentT:
    """Return the same distribution, shaped (training sets, 1, terms)."""
    if isinstance(terms, Normal):
        return Normal(*(np.expand_dims(part, 1) for part in (terms.centre, terms.sd)))
    return StudentT(*(np.expand_dims(part, 1) for part in (terms.dof, terms.centre, terms.scale)))
