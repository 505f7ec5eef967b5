"""Fitting a MaxEnt model by its dual."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from riskcurve.caching import cached_property
from riskcurve.numerics import newton
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A MaxEnt model is fitted in orthonormal features, whose weights are independent wherever those of w are alike."""

    basis: Array  # (outcomes, dimensions)
    to_w: Array  # from these weights to the shortest w that gives the same distribution
    log_base: Array

    @classmethod
    def of(cls, table: Array, log_base: Array) -> "Coordinates":
        """Return the coordinates of features shaped (outcomes, features), whatever their units."""
        units = np.where(table.any(axis=0), np.abs(table).max(axis=0), 1)
        left, values, right = np.linalg.svd((table - table.mean(axis=0)) / units, len(table) < len(units))
        rank = (values > 1e-14 * len(table)).sum()
        to_w = right[:rank].T / values[:rank] / units[:, None]
        idle = np.linalg.qr(right[rank:].T / units[:, None])[0]  # directions of w that change nothing
        to_w -= idle @ (idle.T @ to_w)
        rotation = np.linalg.svd(to_w, full_matrices=False)[2].T
        return cls(left[:, :rank] @ rotation, to_w @ rotation, log_base)

    @property
    def dimensions(self) -> int:
        """Return the number of features that do not follow from the others."""
        return self.basis.shape[1]

    def scores(self, weights: Array) -> Array:
        """Return the log chance of each outcome, up to a constant, on the last axis."""
        return np.einsum("...j,kj->...k", weights, self.basis) + self.log_base

    def centred(self, probs: Array) -> Array:
        """Return the features less their means under each row of `probs`."""
        return self.basis - np.einsum("rk,kj->rj", probs, self.basis)[:, None]


@dataclass(frozen=True, eq=False)
class Dual(newton.Objective):
    """MaxEnt's dual objective is the negative log posterior, divided by the number of observations."""

    coordinates: Coordinates
    counts: Array  # (training sets, outcomes)
    penalty: Array  # the prior's precision of each weight

    def value(self, weights: Array) -> Array:
        scores = self.coordinates.scores(weights)
        misfit = (self.counts * (log_sum_exp(scores)[:, None] - scores)).sum(axis=1)
        return (misfit + (self.penalty * weights**2).sum(axis=1) / 2) / self._scale

    def hessian(self, probs: Array) -> Array:
        """Return the curvature for all the observations together, where the chances are `probs`."""
        centred = self.coordinates.centred(probs)
        spread = (centred * probs[..., None]).mT @ centred
        return self.counts.sum(axis=1)[:, None, None] * spread + np.diag(self.penalty)

    def step(self, weights: Array) -> tuple[Array, Array]:
        probs = softmax(self.coordinates.scores(weights))
        residuals = self.counts - self.counts.sum(axis=1, keepdims=True) * probs
        descent = np.einsum("rk,kj->rj", residuals, self.coordinates.basis) - self.penalty * weights
        step = newton.solve_damped(self.hessian(probs), descent)
        return step, (step * descent).sum(axis=1) / self._scale

    @property
    def _scale(self) -> Array:
        return np.where(self.counts.any(axis=1), self.counts.sum(axis=1), 1)


@dataclass(frozen=True, eq=False)
class MaxEntFit:
    """A fit is the minimum of the dual for each training set: the MLE, or with a penalty the posterior's mode."""

    dual: Dual
    weights: Array  # NaN on the boundary, where they are infinite
    probs: Array

    @classmethod
    def of(cls, coordinates: Coordinates, counts: Array, penalty: Real = 0.0) -> "MaxEntFit":
        """Return the fit to each row of `counts`, by Newton's method."""
        dual, has_prior = Dual(coordinates, counts, np.full(coordinates.dimensions, penalty)), bool(np.any(penalty))
        weights, last = newton.minimize(dual, np.zeros((len(counts), coordinates.dimensions)), 1e-12)
        probs, moves = softmax(coordinates.scores(weights)), np.einsum("rj,kj->rk", last, coordinates.basis)
        # An outcome whose log probability is still falling fast is on its way to exactly 0.
        falling = moves - (probs * moves).sum(axis=1, keepdims=True) < -0.3
        vanishing = falling & (counts == 0) & (not has_prior)
        probs = np.where(vanishing, 0, probs)
        probs /= np.where(counts.any(axis=1) | has_prior, probs.sum(axis=1), np.nan)[:, None]
        return cls(dual, np.where(vanishing.any(axis=1)[:, None], np.nan, weights), probs)

    @cached_property
    def hessian(self) -> Array:
        """Return the curvature at the minimum."""
        return newton.add_damping(self.dual.hessian(np.nan_to_num(self.probs)))

    @property
    def laplace_log_evidence(self) -> Array:
        """Return Laplace's approximation to the log marginal likelihood."""
        occam = np.log(self.dual.penalty).sum() - np.linalg.slogdet(self.hessian)[1]
        return xlogy(self.dual.counts, self.probs).sum(axis=1) + (occam - self.weights**2 @ self.dual.penalty) / 2
