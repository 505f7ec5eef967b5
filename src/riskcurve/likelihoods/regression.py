"""Least squares, ridge and Bayesian linear regression, all from the triangular factor of [X y]."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from riskcurve.beliefs import Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Features
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.regression_beliefs import CurvePosterior, LeastSquares
from riskcurve.likelihoods.regression_hierarchical import SHARE_EXPLAINED, HierarchicalPosterior, LearntSlopesPrior
from riskcurve.likelihoods.solvers.ridge import RidgePath
from riskcurve.numerics import matrices
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.types import Array, Real

TIGHT = 0.01  # a fit is tight where the noise is less than this share of the outcomes' variance
LEAST_STRENGTH = 1e-16  # of the standardised prior in an exact fit, where it still has to settle redundant weights


class Factor(NamedTuple):
    """The size and the triangular factor of [X y] are each training set's sufficient statistics."""

    n: Array  # (training sets, 1)
    upper: Array  # R of the QR factorisation of [X y]


class Regression(Likelihood):
    """The outcome is a weighted sum of basis functions, of which the first is the constant, plus Gaussian noise."""

    outcome = Outcome.REAL
    takes_inputs = True
    parameters = ("curve",)
    priors = (GaussianWeightsPrior, HierarchicalPrior)
    default_prior, weak_prior, default_dataset = "gaussian_weights", "standardized_weights", "sine"
    default_precision = 0.005
    noise_sd: float | None

    @abstractmethod
    def fill_basis(self, inputs: Features, columns: Array) -> None:
        """Write the basis functions of each row into `columns`, shaped (weights, rows)."""

    @property
    @abstractmethod
    def to_raw(self) -> Array:
        """Return the matrix from the basis' weights to those of the raw inputs, on which `gaussian_weights` is put."""

    @property
    @abstractmethod
    def term_names(self) -> Sequence[str]:
        """Return the rows of the regression table."""

    @property
    @abstractmethod
    def slope_scales(self) -> Array:
        """Return the divisor of each column but the constant that makes its slope N(0, σ²g) under the hierarchy."""

    @property
    def learns_its_prior(self) -> bool:
        return True

    def hierarchical_prior(self) -> LearntSlopesPrior:
        return LearntSlopesPrior()

    def range_of(self, parameter: str) -> tuple[float, float]:
        return (0, 1) if parameter == SHARE_EXPLAINED else super().range_of(parameter)

    @property
    def to_terms(self) -> Array:
        """Return the matrix from the basis' weights to the coefficients of the terms."""
        return self.to_raw

    @property
    def terms(self) -> Mapping[str, str]:
        return {f"w[{i}]": name for i, name in enumerate(self.term_names)}

    def describe(self) -> str:
        return "noise estimated" if self.noise_sd is None else f"noise sd known to be {self.noise_sd:g}"

    @property
    def size(self) -> int:
        """Return the number of weights."""
        return len(self.to_raw)

    @property
    def width(self) -> int:
        return (self.size + 1) ** 2

    @property
    def row_width(self) -> int:
        return self.size + 1

    @cached_property
    def redundant(self) -> Array:
        """Return the directions of the weights that the inputs can never determine. Least squares leaves them at 0."""
        return np.empty((0, self.size))

    @cached_property
    def aliased(self) -> Array:
        """Return whether each term changes along a redundant direction, so that least squares cannot determine it."""
        rows = self.to_terms / np.abs(self.to_terms).max(axis=1, keepdims=True)
        return np.linalg.norm(rows @ self.redundant.T, axis=1) > 1e-7

    def new_level_variance(self, weights: Array, inputs: Features) -> Real:
        """Return what levels that the pool lacks add to the variance of the curve, for each training set and row."""
        return 0.0

    def basis(self, inputs: Features) -> Array:
        """Return the basis functions of each row, shaped (weights, rows)."""
        columns = np.empty((self.size, len(inputs)))
        self.fill_basis(inputs, columns)
        return columns

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Factor:
        chosen = data[rows.ravel()]
        return self.factorize(chosen.inputs, chosen.outcomes.reshape(rows.shape), weights)

    def factorize(self, inputs: Features, outcomes: Array, weights: Array | None = None) -> Factor:
        """Return the sufficient statistics of each training set.

        `outcomes` is shaped (training sets, n), and `inputs` has their rows in order.
        """
        columns = np.empty((self.size + 1, outcomes.size))
        self.fill_basis(inputs, columns[:-1])
        columns[-1] = outcomes.ravel()
        table = columns.reshape(len(columns), *outcomes.shape).transpose(1, 2, 0)
        n = np.full((len(outcomes), 1), float(outcomes.shape[1]))
        if weights is not None:
            n, table = weights.sum(axis=1, keepdims=True), table * np.sqrt(weights)[..., None]
        return Factor(n, matrices.qr_factor(table, self.gram))

    def gram(self, tables: Array) -> Array:
        """Return the sums of products of each table's columns."""
        return matrices.gram(tables)

    def mle(self, statistics: Factor) -> LeastSquares:
        upper = _with_rows(statistics.upper, np.pad(self.redundant, ((0, 0), (0, 1))))
        n, dof = statistics.n, statistics.n - self.size + len(self.redundant)
        if self.noise_sd:
            return LeastSquares(self, self.noise_sd**2, upper, n, None)
        return LeastSquares(self, np.where(dof > 0, upper[:, -1:, -1] ** 2 / n, np.nan), upper, n, dof)

    def posterior(self, prior: GaussianWeightsPrior | LearntSlopesPrior, statistics: Factor) -> Posterior:
        if isinstance(prior, LearntSlopesPrior):
            return HierarchicalPosterior(self, RidgePath.of_factor(*statistics, self.slope_scales, self.noise_sd))
        rows = self._standardized_rows(prior, statistics) if prior.standardize else self._raw_rows(prior)
        upper = _with_rows(statistics.upper, rows)
        n = statistics.n
        spare = n - (self.size - rows.shape[-2])  # a weight with a flat prior uses up a row
        if self.noise_sd:
            return CurvePosterior(self, np.where(spare >= 0, self.noise_sd**2, np.nan), upper, prior=prior, n=n)
        dof = 2 * prior.shape + spare
        scatter = 2 * prior.scale + upper[:, -1:, -1] ** 2
        scatter[scatter <= (1e-15 * upper[:, :1, -1]) ** 2] = 0  # equal outcomes leave only rounding
        variance = np.where((spare >= 0) & (dof > 0) & ((scatter > 0) | prior.standardize), scatter / dof, np.nan)
        return CurvePosterior(self, variance, upper, dof, prior=prior, n=n)

    def _raw_rows(self, prior: GaussianWeightsPrior) -> Array:
        """Return the prior on the raw weights as made-up rows of [X y]."""
        assert prior.precision
        return np.sqrt(prior.precision) * (self.noise_sd or 1) * np.pad(self.to_raw, ((0, 0), (0, 1)))

    def _standardized_rows(self, prior: GaussianWeightsPrior, statistics: Factor) -> Array:
        """Return made-up rows for each training set, which leave the constant flat and make slopes N(0, v / precision).

        With the noise estimated, v is its variance, but at least a share of the outcomes', or else a tight fit's large
        slopes would be put down to noise. With the noise known, v is the larger of the two variances.
        """
        assert prior.precision
        total = (statistics.upper[:, 1:, -1] ** 2).sum(axis=1, keepdims=True) / np.maximum(statistics.n - 1, 1)
        if self.noise_sd:
            strength = self.noise_sd**2 / np.maximum(total, self.noise_sd**2)
        else:
            noise = self.mle(statistics).unbiased_variance  # NaN with no rows to spare, which show no tightness
            strength = np.fmin(noise / (TIGHT * total), 1)
        precision = prior.precision * np.maximum(strength, LEAST_STRENGTH)
        return np.sqrt(precision)[..., None] * np.eye(self.size, self.size + 1)[1:]

    def log_evidence(self, posterior: CurvePosterior | HierarchicalPosterior, data: Data) -> float:
        if isinstance(posterior, HierarchicalPosterior):
            return posterior.log_evidence.item()
        prior, n, upper = posterior.prior, posterior.n.item(), posterior.upper[0]
        if prior.standardize:
            return np.nan  # the flat constant makes the prior improper
        occam = np.linalg.slogdet(self._raw_rows(prior)[:, :-1])[1] - matrices.log_determinant(upper[:-1, :-1]) / 2
        misfit = upper[-1, -1] ** 2 / 2
        if self.noise_sd:
            return float(occam - misfit / self.noise_sd**2 - n * np.log(2 * np.pi * self.noise_sd**2) / 2)
        if not (prior.shape and prior.scale):
            return np.nan
        shape = prior.shape + n / 2
        noise = prior.shape * np.log(prior.scale) - shape * np.log(prior.scale + misfit)
        return float(occam + noise + gammaln(shape) - gammaln(prior.shape) - n * np.log(2 * np.pi) / 2)


def _with_rows(upper: Array, rows: Array) -> Array:
    """Return the triangular factors with more rows of [X y], which are shared or given for each training set."""
    if not rows.shape[-2]:
        return upper
    whole = np.concatenate([upper, np.broadcast_to(rows, (len(upper), *rows.shape[-2:]))], axis=1)
    return matrices.qr_factor(whole, lambda _: matrices.transpose(upper).copy() @ upper + matrices.gram(rows))
