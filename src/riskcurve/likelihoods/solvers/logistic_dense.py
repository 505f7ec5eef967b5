"""Newton's method for many small logistic models at once."""

from collections.abc import Iterator

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.likelihoods.solvers.logistic import LogisticFit
from riskcurve.numerics import matrices, newton
from riskcurve.types import Array


class DenseFit(LogisticFit):
    """A dense fit solves many training sets, each with its whole Hessian."""

    design: Array

    def product(self, design: Array, weights: Array) -> Array:
        return design @ weights

    def step(self, weights: Array) -> tuple[Array, Array]:
        """Return the Newton step from the whole Hessian, and its decrement."""
        descent = matrices.transpose(self.design) @ self.residuals(weights) - self.prior_gradient(weights)
        flat = descent.reshape(len(weights), -1)
        step = newton.solve_damped(self._hessian(weights) + self._shift, flat)
        return step.reshape(weights.shape), (step * flat).sum(axis=1)

    @cached_property
    def covariance(self) -> Array:
        """Return the covariance of the weights, where unpenalised ones sum to 0 over the classes, as fitted ones do."""
        return np.linalg.inv(newton.add_damping(self._hessian(self.solution[0]) + self._shift)) - self._shift

    @property
    def laplace_log_evidence(self) -> Array:
        """Return Laplace's approximation of the log marginal likelihood, or NaN under an improper prior."""
        precision = np.where(self.prior.precision > 0, self.prior.precision, np.nan)
        height = self.solution[0].shape[-1] * np.log(precision).sum(axis=1) / 2 - self.value(self.solution[0])
        return height - np.linalg.slogdet(self._hessian(self.solution[0]))[1] / 2

    def contrasts(self, matrix: Array) -> tuple[Array, Array]:
        """Return the estimate and standard error of each row of `matrix` times the weights.

        Both are NaN where the data leave a contrast open. Indicators are redundant beside the constant, so the Hessian
        is inverted only where it is not singular.
        """
        hessian = self._hessian(self.solution[0])
        scale = np.sqrt(np.where(matrices.diagonal(hessian) > 0, matrices.diagonal(hessian), 1))
        curvatures, axes = np.linalg.eigh(hessian / matrices.outer(scale))
        squares, flat = (matrix / scale[:, None] @ axes) ** 2, curvatures[:, None] < 1e-12
        known = np.where(flat, squares, 0).sum(axis=-1) <= 1e-12 * squares.sum(axis=-1)
        variance = (squares / np.where(flat, np.inf, curvatures[:, None])).sum(axis=-1)
        estimate = np.einsum("rw,tw->rt", self.solution[0].reshape(len(scale), -1), matrix)
        return np.where(known, estimate, np.nan), np.where(known, np.sqrt(variance), np.nan)

    def gap_variances(self, design: Array) -> Iterator[Array]:
        size = design.shape[-1]
        free = self.covariance.shape[-1] // size
        blocks = self.covariance.reshape(-1, size, free, size, free).transpose(0, 1, 3, 2, 4)
        among = matrices.outer(design).reshape(len(design), -1) @ blocks.reshape(len(blocks), size**2, -1)
        among = matrices.transpose(
            self._padded(matrices.transpose(self._padded(among.reshape(*among.shape[:2], free, free))))
        )
        own = matrices.diagonal(among)
        return (np.maximum(own + own[..., k, None] - 2 * among[..., k], 0) for k in range(self.classes))

    @cached_property
    def _shift(self) -> Array:
        """Return the projection on adding one number to an unpenalised weight of every class, which changes nothing."""
        if self.classes == 2:
            return np.zeros(())
        return np.kron(_diagonal_matrices(self.prior.precision == 0), np.full((self.classes,) * 2, 1 / self.classes))

    def _hessian(self, weights: Array) -> Array:
        at = self.evaluate(weights)
        if at.information is None:
            at.information = self._information(at.probs[..., self.free])
        return at.information + _diagonal_matrices(np.repeat(self.prior.precision, weights.shape[-1], axis=1))

    def _information(self, probs: Array) -> Array:
        """Return the Hessian of the misfit, from the chances of the free classes."""
        free, size = probs.shape[-1], self.design.shape[-1]
        joint = (self.design[..., None] * probs[:, :, None]).reshape(*probs.shape[:2], size * free)
        counted = matrices.transpose(joint * self.counts[..., None])
        within = np.repeat(counted @ self.design, free, axis=-1) * np.tile(np.eye(free), (size, size))
        return within - counted @ joint


def _diagonal_matrices(diagonals: Array) -> Array:
    return diagonals[..., None] * np.eye(diagonals.shape[-1])
