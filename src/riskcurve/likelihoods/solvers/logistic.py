"""Fitting a logistic model: Newton's method for many small problems at once, Newton-CG for one large one."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.numerics import matrices, newton
from riskcurve.numerics.special import softmax
from riskcurve.types import Array


class DiagonalPrior(NamedTuple):
    """Independent normal weights, alike for every class. Both arrays are shaped (training sets or 1, columns).

    A precision of 0 is a flat prior. The constant, which is the first column, is flat in all the sets or in none.
    """

    precision: Array
    mean: Array


@dataclass(frozen=True, eq=False)
class Fit(newton.Objective):
    """The posterior's mode. Weights are (training sets, columns, free rows); with two classes the first scores 0."""

    design: Any
    labels: Array
    counts: Array
    classes: int
    prior: DiagonalPrior
    start: Array | None = None  # where the search begins, if not at the prior's mean
    last: dict[str, Array] = field(default_factory=dict)  # the latest probabilities, which `step` reuses

    @property
    def tolerance(self) -> float:
        """The least promised gain for which Newton's method goes on."""
        return 1e-11

    @abstractmethod
    def product(self, design: Any, weights: Array) -> Array:
        """Return the design matrix times the weights."""

    @abstractmethod
    def gap_variances(self, design: Any) -> Iterator[Array]:
        """Yield, for each class in turn, the posterior variance of every class's score less its own."""

    @property
    def free(self) -> slice:
        """The classes that have weights of their own."""
        return slice(1 if self.classes == 2 else 0, None)

    @cached_property
    def members(self) -> Array:
        """How often each row occurs in each class, with the classes on the last axis."""
        return (self.labels[..., None] == np.arange(self.classes)) * self.counts[..., None]

    @cached_property
    def absent(self) -> Array:
        """An offset for each class. A flat constant of a class with no rows is minus infinity, on the boundary."""
        return np.where(self.members.any(axis=1, keepdims=True) | (self.prior.precision[:, :1, None] > 0), 0, -np.inf)

    @cached_property
    def prior_mean(self) -> Array:
        """The prior's mean in the shape of the weights."""
        return self.prior.mean[..., None] + np.zeros_like(self.absent[..., self.free])

    @cached_property
    def solution(self) -> tuple[Array, Array]:
        """The weights, and whether they exist."""
        weights, exists = self.prior_mean, (self.counts.sum(axis=1) > 0) | self.prior.precision.all(axis=1)
        if not exists.any() or (not self.prior.precision.any() and self.plainly_separable()):
            return weights, np.zeros_like(exists)
        weights, step = newton.minimize(self, weights if self.start is None else self.start, self.tolerance)
        if self.prior.precision.any():
            return weights, exists
        # On separable data the likelihood stops rising, but the scores never stop moving.
        moves = np.where(self.counts[..., None] > 0, self.scores(step, self.design), 0)
        moves = np.where(np.isfinite(moves), moves, moves.max(axis=-1, keepdims=True))
        return weights, exists & (np.ptp(moves, axis=-1).max(axis=1) < 0.2)

    def plainly_separable(self) -> bool:
        """Return whether the classes can be seen to be separable without a fit."""
        return False

    def scores(self, weights: Array, design: Any) -> Array:
        """Return every class's score for the rows of a design matrix."""
        scores = self.product(design, weights)
        return self._padded(scores) + self.absent

    def chances(self, design: Any) -> Array:
        """Return each class's chance at the mode, for the rows of a design matrix."""
        return softmax(self.scores(self.solution[0], design))

    def value(self, weights: Array) -> Array:
        scores = self.scores(weights, self.design)
        scores -= scores.max(axis=-1, keepdims=True)
        own = np.take_along_axis(scores, self.labels[..., None], axis=-1)[..., 0]
        probs = np.exp(scores, out=scores)
        totals = np.einsum("rnk->rn", probs)
        self.last["probs"] = np.nan_to_num(probs / totals[..., None], copy=False)
        misfit = np.where(self.counts > 0, self.counts * (np.log(totals) - own), 0).sum(axis=1)
        return misfit + np.einsum("rdk,rdk->r", weights - self.prior_mean, self.prior_gradient(weights)) / 2

    def prior_gradient(self, weights: Array) -> Array:
        """Return the gradient of the prior's negative log density."""
        return self.prior.precision[..., None] * (weights - self.prior_mean)

    def residuals(self) -> Array:
        """Return each row's observed less its expected count in the free classes, at the weights last evaluated."""
        return (self.members - self.counts[..., None] * self.last["probs"])[..., self.free]

    def _padded(self, free: Array) -> Array:
        return np.concatenate([np.zeros_like(free), free], axis=-1) if self.classes == 2 else free


class DenseFit(Fit):
    """Many training sets, each with its whole Hessian."""

    def product(self, design: Any, weights: Array) -> Array:
        return design @ weights

    def step(self, weights: Array) -> tuple[Array, Array]:
        """Return the Newton step from the whole Hessian, and its decrement."""
        descent = matrices.transpose(self.design) @ self.residuals() - self.prior_gradient(weights)
        flat = descent.reshape(len(weights), -1)
        step = newton.solve_damped(self._hessian() + self._shift, flat)
        return step.reshape(weights.shape), (step * flat).sum(axis=1)

    @cached_property
    def covariance(self) -> Array:
        """The covariance among the weights whose free columns sum to 0 over the classes, as the fitted ones do."""
        self.value(self.solution[0])
        return np.linalg.inv(newton.add_damping(self._hessian() + self._shift)) - self._shift

    @property
    def laplace_log_evidence(self) -> Array:
        """Laplace's approximation of the log marginal likelihood; NaN under an improper prior."""
        precision = np.where(self.prior.precision > 0, self.prior.precision, np.nan)
        height = self.solution[0].shape[-1] * np.log(precision).sum(axis=1) / 2 - self.value(self.solution[0])
        return height - np.linalg.slogdet(self._hessian())[1] / 2

    def contrasts(self, matrix: Array) -> tuple[Array, Array]:
        """Return the estimate and standard error of each row of `matrix` times the weights; NaN where the data leave it
        open.

        Indicators are redundant beside the constant, so the Hessian is inverted only where it is not singular.
        """
        self.value(self.solution[0])
        hessian = self._hessian()
        scale = np.sqrt(np.where(matrices.diagonal(hessian) > 0, matrices.diagonal(hessian), 1))
        curvatures, axes = np.linalg.eigh(hessian / matrices.outer(scale))
        squares, flat = (matrix / scale[:, None] @ axes) ** 2, curvatures[:, None] < 1e-12
        known = np.where(flat, squares, 0).sum(axis=-1) <= 1e-12 * squares.sum(axis=-1)
        variance = (squares / np.where(flat, np.inf, curvatures[:, None])).sum(axis=-1)
        estimate = np.einsum("rw,tw->rt", self.solution[0].reshape(len(scale), -1), matrix)
        return np.where(known, estimate, np.nan), np.where(known, np.sqrt(variance), np.nan)

    def gap_variances(self, design: Any) -> Iterator[Array]:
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
        """The projection on adding one number to an unpenalised weight of every class, which changes nothing."""
        if self.classes == 2:
            return np.zeros(())
        return np.kron(_diagonal_matrices(self.prior.precision == 0), np.full((self.classes,) * 2, 1 / self.classes))

    def _hessian(self) -> Array:
        probs = self.last["probs"][..., self.free]
        free, size = probs.shape[-1], self.design.shape[-1]
        joint = (self.design[..., None] * probs[:, :, None]).reshape(*probs.shape[:2], size * free)
        counted = matrices.transpose(joint * self.counts[..., None])
        within = np.repeat(counted @ self.design, free, axis=-1) * np.tile(np.eye(free), (size, size))
        return within - counted @ joint + _diagonal_matrices(np.repeat(self.prior.precision, free, axis=1))


class SparseFit(Fit):
    """One training set. Conjugate gradients run in single precision, which Newton's method forgives."""

    @property
    def tolerance(self) -> float:
        """About 1e-7 nats a row remain after the last step. A weak prior leaves flatter directions."""
        return 1e-6 * float(self.counts.sum() * np.clip(self.prior.precision[0, 1:].min(), 0.01, 1))

    def product(self, design: Any, weights: Array) -> Array:
        return (design @ weights[0])[None]

    def plainly_separable(self) -> bool:
        """Return whether a column of counts is never seen with some class."""
        seen = abs(self.design).T @ self.members[0][:, np.isfinite(self.absent[0, 0])] > 0
        counts_only = self.design.min(axis=0).toarray().ravel() >= 0
        return bool((seen.any(axis=1) & ~seen.all(axis=1) & counts_only).any())

    def step(self, weights: Array) -> tuple[Array, Array]:
        """Return the Newton step and its decrement.

        No weight moves by more than 1. Rare columns would overshoot, and shorten the step of all.
        """
        descent = self.design.T @ self.residuals()[0] - self.prior_gradient(weights)[0]
        step = self._solve(descent.astype(np.float32)).astype(float)
        short = step / max(np.abs(step).max(), 1), self._centred(step.clip(-1, 1))
        best = max(short, key=lambda each: np.vdot(each, descent))
        return best[None], np.array([np.vdot(best, descent)])

    def _solve(self, residual: Array) -> Array:
        """Roughly H⁻¹ times it. Nested indicators are so collinear that the whole diagonal overcorrects."""
        probs = self.last["probs"][0][:, self.free].astype(np.float32)
        counted = probs * self.counts[0, :, None].astype(np.float32)
        penalty, rows = self.prior.precision.T.astype(np.float32), self._single
        inverse = self._curvature() ** np.float32(-0.6)
        step, direction = np.zeros_like(residual), self._centred(inverse * residual)
        size = start = np.vdot(residual, direction)
        for _ in range(200):
            if size <= start * 0.1 or not size > 0:
                break
            moves = rows @ direction
            moves -= np.einsum("nk,nk->n", moves, probs)[:, None]
            moves *= counted
            bent = rows.T @ moves
            bent += penalty * direction
            length = size / max(np.vdot(direction, bent), np.float32(1e-30))
            step += length * direction
            residual -= length * bent
            scaled = self._centred(inverse * residual)
            size, before = np.vdot(residual, scaled), size
            direction *= size / before
            direction += scaled
        return step

    def _centred(self, weights: Array) -> Array:
        """Adding one number to the weights of every class changes nothing, and the prior prefers a sum of 0."""
        if self.classes > 2:
            weights -= (weights @ np.full(self.classes, 1 / self.classes, weights.dtype))[:, None]
        return weights

    def gap_variances(self, design: Any) -> Iterator[Array]:
        self.value(self.solution[0])
        own = self._padded(design.power(2) @ (1 / self._curvature()))[None]
        return (own + own[..., k, None] for k in range(self.classes))

    def _curvature(self) -> Array:
        """The Hessian's diagonal."""
        probs = self.last["probs"][0][:, self.free]
        spread = (self.counts[0, :, None] * probs * (1 - probs)).astype(np.float32)
        return self._squares.T @ spread + (self.prior.precision.T + 1e-9).astype(np.float32)

    @cached_property
    def _single(self) -> Any:
        return self.design.astype(np.float32)

    @cached_property
    def _squares(self) -> Any:
        return self._single.power(2)


def _diagonal_matrices(diagonals: Array) -> Array:
    return diagonals[..., None] * np.eye(diagonals.shape[-1])
