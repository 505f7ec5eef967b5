"""Fitting a MaxEnt model by its dual, and the beliefs that the fit gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from riskcurve.beliefs import Belief, Posterior
from riskcurve.caching import cached_property
from riskcurve.distributions import Categorical, Distribution, Normal
from riskcurve.distributions.normal import Symmetric
from riskcurve.likelihoods.family import FamilyBelief
from riskcurve.numerics import matrices, newton
from riskcurve.numerics.quadrature import multinormal_rule
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.types import Array

if TYPE_CHECKING:
    from riskcurve.likelihoods.maxent import MaxEntLikelihood


@dataclass(frozen=True, eq=False)
class Dual(newton.Objective):
    """The negative log posterior, for each observation."""

    model: "MaxEntLikelihood"
    counts: Array
    penalty: Array

    def scores(self, weights: Array) -> Array:
        return np.einsum("...j,kj->...k", weights, self.model.coordinates[0]) + self.model.log_base

    def value(self, weights: Array) -> Array:
        scores = self.scores(weights)
        misfit = (self.counts * (log_sum_exp(scores)[:, None] - scores)).sum(axis=1)
        return (misfit + (self.penalty * weights**2).sum(axis=1) / 2) / self._scale

    def hessian(self, probs: Array) -> Array:
        centred = self.model.coordinates[0] - np.einsum("rk,kj->rj", probs, self.model.coordinates[0])[:, None]
        spread = np.einsum("rki,rkj->rij", centred * probs[..., None], centred)
        return self.counts.sum(axis=1)[:, None, None] * spread + np.diag(self.penalty)

    def step(self, weights: Array) -> tuple[Array, Array]:
        probs = softmax(self.scores(weights))
        residuals = self.counts - self.counts.sum(axis=1, keepdims=True) * probs
        descent = np.einsum("rk,kj->rj", residuals, self.model.coordinates[0]) - self.penalty * weights
        step = newton.solve_damped(self.hessian(probs), descent)
        return step, (step * descent).sum(axis=1) / self._scale

    @property
    def _scale(self) -> Array:
        return np.where(self.counts.any(axis=1), self.counts.sum(axis=1), 1)


@dataclass(frozen=True, eq=False)
class MaxEntBelief(FamilyBelief):
    family: "MaxEntLikelihood"
    counts: Array
    penalty: Array
    weights: Array  # NaN on the boundary, where they are infinite
    probs: Array

    @classmethod
    def fit(cls, model: "MaxEntLikelihood", counts: Array, precision: float) -> "MaxEntBelief":
        basis, to_w = model.coordinates
        dual = Dual(model, counts, precision * (to_w**2).sum(axis=0))
        weights, last = newton.minimize(dual, np.zeros((len(counts), basis.shape[1])), 1e-12)
        probs, moves = softmax(dual.scores(weights)), np.einsum("rj,kj->rk", last, basis)
        # An outcome whose log probability is still falling fast is on its way to exactly 0.
        falling = moves - (probs * moves).sum(axis=1, keepdims=True) < -0.3
        vanishing = falling & (counts == 0) & (not precision)
        probs = np.where(vanishing, 0, probs)
        probs /= np.where(counts.any(axis=1) | bool(precision), probs.sum(axis=1), np.nan)[:, None]
        return cls(model, counts, dual.penalty, np.where(vanishing.any(axis=1)[:, None], np.nan, weights), probs)

    @property
    def defined(self) -> Array:
        return np.isfinite(self.probs[:, :1])

    @cached_property
    def hessian(self) -> Array:
        return newton.damped(Dual(self.family, self.counts, self.penalty).hessian(np.nan_to_num(self.probs)))

    def predict(self, inputs: Any = None) -> Distribution:
        return Categorical(self.probs[:, None])

    def parameter(self, name: str, inputs: Any = None) -> Distribution:
        return self.about(self.probs)

    def about(self, probs: Array) -> Distribution:
        """A normal around `probs`, with the delta method's errors."""
        basis = self.family.coordinates[0]
        return self._normal(probs, self.probs[..., None] * (basis - np.einsum("rk,kj->rj", self.probs, basis)[:, None]))

    def weight_marginal(self) -> tuple[Sequence[str], Distribution]:
        to_w = self.family.coordinates[1]
        return [f"w[{i}]" for i in range(len(to_w))], self._normal(self.weights @ to_w.T, to_w)

    def marginals(self) -> Any:
        return iter([*super().marginals(), self.weight_marginal()])

    def _normal(self, centre: Array, slopes: Array) -> Distribution:
        def complete() -> Distribution:
            spread = np.linalg.solve(self.hessian, matrices.transposed(slopes))
            return Normal(centre[:, None], np.sqrt((matrices.transposed(spread) * slopes).sum(axis=-1))[:, None])

        return Symmetric(centre[:, None], complete)


@dataclass(frozen=True, eq=False)
class MaxEntPosterior(FamilyBelief, Posterior):
    """A normal on the weights, at the mode."""

    top: MaxEntBelief

    @property
    def defined(self) -> Array:
        return self.top.defined

    @property
    def approximation(self) -> str:
        return "laplace"

    def mode(self) -> Belief:
        return self.top

    def predict(self, inputs: Any = None) -> Distribution:
        return Categorical(self._probs[:, None])

    def parameter(self, name: str, inputs: Any = None) -> Distribution:
        return self.top.about(self._probs)

    def marginals(self) -> Any:
        return iter([*super().marginals(), self.top.weight_marginal()])

    @cached_property
    def _probs(self) -> Array:
        top = self.top
        dual, upper = (Dual(top.family, top.counts, top.penalty), matrices.transposed(matrices.cholesky(top.hessian)))
        nodes = zip(*multinormal_rule(top.weights.shape[1]), strict=True)
        return np.asarray(
            sum(share * softmax(dual.scores(top.weights + matrices.solve_upper(upper, z))) for z, share in nodes)
        )
