"""Newton-CG for one large logistic model with sparse inputs."""

from collections.abc import Iterator
from functools import reduce
from operator import iadd
from typing import TYPE_CHECKING

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.likelihoods.solvers.logistic import LogisticFit
from riskcurve.numerics.threads import map_on_idle_threads
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORTH_HALVING = 10**6  # products in one pass over the rows


class SparseFit(LogisticFit):
    """A sparse fit solves one training set. Its conjugate gradients run in single precision, which Newton forgives."""

    design: "csr_array"

    @property
    def tolerance(self) -> float:
        """Return a tolerance that leaves about 1e-7 nats a row. A weak prior has flatter directions, and needs less."""
        return 1e-6 * float(self.counts.sum() * np.clip(self.prior.precision[0, 1:].min(), 0.01, 1))

    def product(self, design: "csr_array", weights: Array) -> Array:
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
        descent = self.design.T @ self.residuals(weights)[0] - self.prior_gradient(weights)[0]
        step = self._solve(weights, descent.astype(np.float32)).astype(float)
        short = step / max(np.abs(step).max(), 1), self._centred(step.clip(-1, 1))
        best = max(short, key=lambda each: np.vdot(each, descent))
        return best[None], np.array([np.vdot(best, descent)])

    def _solve(self, weights: Array, residual: Array) -> Array:
        """Return roughly H⁻¹ times the residual, by preconditioned conjugate gradients.

        Nested indicators are so collinear that the whole diagonal overcorrects, so a power of it is used.
        """
        probs = self.evaluate(weights).probs[0][:, self.free].astype(np.float32)
        counted = probs * self.counts[0, :, None].astype(np.float32)
        penalty = self.prior.precision.T.astype(np.float32)
        inverse = self._curvature(weights) ** np.float32(-0.6)
        step, direction = np.zeros_like(residual), self._centred(inverse * residual)
        size = start = np.vdot(residual, direction)

        def bend(part: "tuple[slice, csr_array]") -> Array:
            """Return what some rows add to the Hessian times the direction."""
            at, rows = part
            moves = rows @ direction
            moves -= np.einsum("nk,nk->n", moves, probs[at])[:, None]
            moves *= counted[at]
            return rows.T @ moves

        for _ in range(200):
            if size <= start * 0.1 or not size > 0:
                break
            bent = reduce(iadd, map_on_idle_threads(bend, self._parts))
            bent += penalty * direction
            length = size / np.maximum(np.vdot(direction, bent), np.float32(1e-30))
            step += length * direction
            residual -= length * bent
            scaled = self._centred(inverse * residual)
            size, before = np.vdot(residual, scaled), size
            direction *= size / before
            direction += scaled
        return step

    def _centred(self, weights: Array) -> Array:
        """Return the weights with a sum of 0 over the classes, which changes no chance and which the prior prefers."""
        if self.classes > 2:
            weights -= (weights @ np.full(self.classes, 1 / self.classes, weights.dtype))[:, None]
        return weights

    def gap_variances(self, design: "csr_array") -> Iterator[Array]:
        own = self._padded(design.power(2) @ (1 / self._curvature(self.solution[0])))[None]
        return (own + own[..., k, None] for k in range(self.classes))

    def _curvature(self, weights: Array) -> Array:
        """Return the Hessian's diagonal."""
        probs = self.evaluate(weights).probs[0][:, self.free]
        spread = (self.counts[0, :, None] * probs * (1 - probs)).astype(np.float32)
        return self._squares.T @ spread + (self.prior.precision.T + 1e-9).astype(np.float32)

    @cached_property
    def _parts(self) -> "list[tuple[slice, csr_array]]":
        """A large design is halved by its size alone, so that the sums are the same for any number of threads."""
        half = self.design.shape[0] // 2
        is_large = self.design.nnz * self.classes >= WORTH_HALVING
        halves = [slice(half), slice(half, None)] if is_large else [slice(None)]
        return [(at, self.design[at].astype(np.float32)) for at in halves]

    @cached_property
    def _squares(self) -> "csr_array":
        return self.design.astype(np.float32).power(2)
