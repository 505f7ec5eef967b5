"""Least squares, ridge and Bayesian linear regression, all from the triangular factor of [X y]."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Features, Truth
from riskcurve.distributions import Distribution, Normal, StudentT
from riskcurve.distributions.normal import Symmetric
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.numerics import matrices
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.types import Array, Real


class Factor(NamedTuple):
    n: Array  # (training sets, 1)
    upper: Array  # R of the QR factorisation of [X y]


class Regression(Likelihood):
    outcome = Outcome.REAL
    takes_inputs = True
    parameters = ("curve",)
    priors = (GaussianWeightsPrior,)
    default_prior, weak_prior, default_dataset = "gaussian_weights", "standardized_weights", "sine"
    default_precision = 0.005
    noise_sd: float | None

    @abstractmethod
    def fill_basis(self, inputs: Features, columns: Array) -> None:
        """Write the basis functions of each row into `columns`, shaped (weights, rows)."""

    @property
    @abstractmethod
    def to_raw(self) -> Array:
        """The matrix from the basis' weights to w."""

    def describe(self) -> str:
        return "noise estimated" if self.noise_sd is None else f"noise sd known to be {self.noise_sd:g}"

    @property
    def size(self) -> int:
        return len(self.to_raw)

    @property
    def width(self) -> int:
        return (self.size + 1) ** 2

    @property
    def row_width(self) -> int:
        return self.size + 1

    @cached_property
    def redundant(self) -> Array:
        """Directions of the weights that the inputs can never determine. Least squares leaves them at 0."""
        return np.empty((0, self.size))

    def basis(self, inputs: Features) -> Array:
        columns = np.empty((self.size, len(inputs)))
        self.fill_basis(inputs, columns)
        return columns

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Factor:
        chosen = data[rows.ravel()]
        return self.factorize(chosen.inputs, chosen.outcomes.reshape(rows.shape), weights)

    def factorize(self, inputs: Features, outcomes: Array, weights: Array | None = None) -> Factor:
        """`outcomes` is shaped (training sets, n), and `inputs` has their rows in order."""
        columns = np.empty((self.size + 1, outcomes.size))
        self.fill_basis(inputs, columns[:-1])
        columns[-1] = outcomes.ravel()
        table = columns.reshape(len(columns), *outcomes.shape).transpose(1, 2, 0)
        n = np.full((len(outcomes), 1), float(outcomes.shape[1]))
        if weights is not None:
            n, table = weights.sum(axis=1, keepdims=True), table * np.sqrt(weights)[..., None]
        return Factor(n, matrices.triangle(table, self.gram))

    def gram(self, tables: Array) -> Array:
        return matrices.gram(tables)

    def mle(self, statistics: Factor) -> Belief:
        upper = _with_rows(statistics.upper, np.pad(self.redundant, ((0, 0), (0, 1))))
        spare = statistics.n > self.size - len(self.redundant)
        variance = np.where(spare, upper[:, -1:, -1] ** 2 / statistics.n, np.nan)
        return Curve(self, upper, variance if self.noise_sd is None else self.noise_sd**2)

    def posterior(self, prior: Any, statistics: Factor) -> Posterior:
        rows = self.prior_rows(prior)
        upper = _with_rows(statistics.upper, rows)
        if self.noise_sd:
            return CurvePosterior(self, upper, self.noise_sd**2, prior=prior, n=statistics.n)
        dof = 2 * prior.shape + statistics.n
        scatter = 2 * prior.scale + upper[:, -1:, -1] ** 2
        variance = np.where((dof > 0) & (scatter > 0), scatter / dof, np.nan)
        return CurvePosterior(self, upper, variance, dof, prior=prior, n=statistics.n)

    def prior_rows(self, prior: Any) -> Array:
        """The prior as made-up rows of [X y]."""
        strength, pool = np.sqrt(prior.precision) * (self.noise_sd or 1), self.schema.outcome
        if not prior.standardize:
            return strength * np.pad(self.to_raw, ((0, 0), (0, 1)))
        rows = np.eye(self.size, self.size + 1)
        rows[0, -1] = pool.mean
        return strength * rows / (np.sqrt(pool.variance) or 1 if self.noise_sd else 1)

    def log_evidence(self, posterior: Any, data: Data) -> float:
        prior, n, upper = posterior.prior, posterior.n.item(), posterior.upper[0]
        occam = np.linalg.slogdet(self.prior_rows(prior)[:, :-1])[1] - matrices.log_determinant(upper[:-1, :-1]) / 2
        misfit = upper[-1, -1] ** 2 / 2
        if self.noise_sd:
            return float(occam - misfit / self.noise_sd**2 - n * np.log(2 * np.pi * self.noise_sd**2) / 2)
        if not (prior.shape and prior.scale):
            return np.nan
        shape = prior.shape + n / 2
        noise = prior.shape * np.log(prior.scale) - shape * np.log(prior.scale + misfit)
        return float(occam + noise + gammaln(shape) - gammaln(prior.shape) - n * np.log(2 * np.pi) / 2)

    def diagnostics(self, belief: Any, statistics: Factor, truth: Truth) -> dict[str, Array]:
        """Mean squared errors, on the training set and on new points."""
        residuals = np.einsum("rij,rj->ri", statistics.upper[..., :-1], belief.weights) - statistics.upper[..., -1]
        curve = belief.parameter("curve", truth.inputs).mean
        return {
            "training_error": (residuals**2).sum(axis=1, keepdims=True) / statistics.n,
            "test_error": (curve - truth.outcome.mean) ** 2 + truth.outcome.variance,
        }


def _with_rows(upper: Array, rows: Array) -> Array:
    if not len(rows):
        return upper
    whole = np.concatenate([upper, np.broadcast_to(rows, (len(upper), *rows.shape))], axis=1)
    return matrices.triangle(whole, lambda _: matrices.transposed(upper).copy() @ upper + rows.T @ rows)


@dataclass(frozen=True, eq=False)
class Curve(Belief):
    """Point weights. Their errors come from the curvature of whatever was maximised."""

    model: Regression
    upper: Array
    variance: Real  # of the noise

    @cached_property
    def weights(self) -> Array:
        return matrices.solve_upper(self.upper[:, :-1, :-1], self.upper[:, :-1, -1])

    @cached_property
    def defined(self) -> Array:
        square = self.upper[:, :-1, :-1]
        lengths = np.sqrt(np.einsum("rij,rij->rj", square, square))
        return (np.abs(matrices.diagonal(square)) > 1e-13 * lengths).all(axis=1, keepdims=True)

    def spread(self, centre: Array, variance: Array) -> Distribution:
        return Normal(centre, np.sqrt(variance))

    def predict(self, inputs: Any = None) -> Distribution:
        return Normal(self.weights @ self.model.basis(inputs), np.sqrt(self.variance))

    def parameter(self, name: str, inputs: Any = None) -> Distribution:
        return self._along(self.model.basis(inputs))

    def marginals(self) -> Marginals:
        yield [f"w[{i}]" for i in range(self.model.size)], self._along(self.model.to_raw.T)

    def leverage(self, directions: Array) -> Array:
        inverse = matrices.solve_upper(self.upper[:, None, :-1, :-1], np.eye(self.model.size))
        return ((inverse @ directions) ** 2).sum(axis=1)

    def _along(self, directions: Array) -> Distribution:
        centre = self.weights @ directions
        return Symmetric(centre, lambda: self.spread(centre, self.variance * self.leverage(directions)))


@dataclass(frozen=True, eq=False)
class CurvePosterior(Curve, Posterior):
    dof: Array | None = None  # None where the noise is known
    prior: Any = None
    n: Any = None

    @cached_property
    def defined(self) -> Array:
        return np.isfinite(self.variance + self.n)

    def mode(self) -> Belief:
        shrink = 1 if self.dof is None else self.dof / (self.dof + 2 + self.model.size)
        return Curve(self.model, np.where(self.defined[..., None], self.upper, np.nan), self.variance * shrink)

    def spread(self, centre: Array, variance: Array) -> Distribution:
        return super().spread(centre, variance) if self.dof is None else StudentT(self.dof, centre, np.sqrt(variance))

    def predict(self, inputs: Any = None) -> Distribution:
        basis = self.model.basis(inputs)
        return self.spread(self.weights @ basis, self.variance * (1 + self.leverage(basis)))
