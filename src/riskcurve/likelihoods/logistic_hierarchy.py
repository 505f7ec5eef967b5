"""A logistic model whose prior learns its strength g: a mixture of posteriors at a few values of g."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit, ndtr

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.distributions import Categorical, Distribution, Mixture
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.logistic_beliefs import LaplacePosterior, Layout, PointWeights, TruePosterior
from riskcurve.likelihoods.regression_hierarchical import SHARE_EXPLAINED, ShareExplained
from riskcurve.likelihoods.solvers.logistic import DiagonalPrior
from riskcurve.likelihoods.solvers.logistic_dense import DenseFit
from riskcurve.likelihoods.solvers.strength import RUNGS, Ladder, RoughFit, interpolate
from riskcurve.numerics.arrays import stack_columns
from riskcurve.numerics.grid import GridPosterior
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.types import Array

GRID_POINTS = 96
SCORES, WEIGHTS = np.polynomial.hermite_e.hermegauss(4)


class CentredDesign(Design):
    """This design centres its indicators and word counts on the pool, as it does its numbers."""

    @cached_property
    def shift(self) -> Array:
        """Return what is subtracted from each column of the plain design."""
        shift = self._mean(super().dense(self.pool))
        shift[: 1 + len(self.centre)] = 0
        return shift

    @property
    def to_terms(self) -> Array:
        """Return the matrix from these weights to the coefficients of `terms`, whose intercept takes in the shift."""
        matrix = super().to_terms
        matrix[0] -= self.shift
        return matrix

    def dense(self, inputs: Features) -> Array:
        """Return the design matrix, shaped (rows, weights)."""
        return super().dense(inputs) - self.shift


@dataclass(frozen=True, eq=False)
class Strengths:
    """The strengths are the values of log g at which each training set is fitted, placed by Laplace's evidence."""

    rows: RoughFit
    prior_at: Callable[[Array], DiagonalPrior]

    @cached_property
    def ladder(self) -> Ladder:
        """Return Laplace's evidence at every strength."""
        return Ladder.climb(self.rows, self.prior_at)

    @cached_property
    def rough(self) -> GridPosterior:
        """Return the posterior of log g under Laplace's evidence."""
        return self.posterior(self.ladder.log_evidence)

    @cached_property
    def nodes(self) -> Array:
        """Return Gauss-Hermite nodes in the normal score of the rough posterior, shaped (training sets, nodes)."""
        return stack_columns(*(self.rough.quantile(level) for level in ndtr(SCORES)))

    @cached_property
    def fits(self) -> list[DenseFit]:
        """Return the fit at each node."""
        return [self.fit_at(node) for node in self.nodes.T]

    def fit_at(self, log_g: Array) -> DenseFit:
        """Return the fit with one strength for each training set."""
        rows, start = self.rows, self.ladder.mode_near(log_g)
        return DenseFit(rows.design, rows.labels, rows.counts, rows.classes, self.prior_at(log_g), start)

    def posterior(self, log_evidence: Callable[[Array], Array]) -> GridPosterior:
        """Return the posterior of log g, where g / (1 + g) is uniform beforehand."""
        low, high = (np.full(len(self.rows.labels), end) for end in (RUNGS[0] - 10, RUNGS[-1]))
        return GridPosterior.placed(lambda t: log_evidence(t) + log_expit(t) + log_expit(-t), low, high, GRID_POINTS)


@dataclass(frozen=True, eq=False)
class LearntMode(PointWeights):
    """The weights are believed to be at their mode, under the most probable log g."""

    log_g: GridPosterior

    def marginals(self) -> Marginals:
        """Yield the weights, and then the strength."""
        yield from super().marginals()
        yield [SHARE_EXPLAINED], ShareExplained(expit(self.log_g.mode)[:, None], self.log_g)


@dataclass(frozen=True, eq=False)
class LearntPosterior(Posterior):
    """The posteriors at the nodes are mixed, each by how far its own evidence is above the one that placed it."""

    layout: Layout
    strengths: Strengths
    true_parts: bool  # otherwise they are Laplace's approximations

    @property
    def defined(self) -> Array:
        """Return True for every training set, as the prior is proper."""
        return np.ones((len(self.strengths.rows.labels), 1), bool)

    @property
    def approximation(self) -> str:
        """Return the approximation that the posteriors at the nodes make, if any."""
        return self._parts[0].approximation

    def mode(self) -> Belief:
        """Return the MAP estimate."""
        return LearntMode(self.layout, self.strengths.fit_at(self._log_g.mode), self._log_g)

    def laplace(self) -> Belief:
        """Return the mixture of the normal approximations at each strength."""
        return replace(self, true_parts=False) if self.true_parts else self

    def log_evidence(self) -> Array:
        """Return the log marginal likelihood of each training set, in nats."""
        return self.strengths.rough.log_evidence + log_sum_exp(np.log(WEIGHTS / WEIGHTS.sum()) + self._corrections)

    def predict(self, inputs: Features | None = None) -> Distribution:
        """Return the chance of each class, averaged over the weights and the strength."""
        chances = [part.predict(inputs).mean for part in self._parts]
        return Categorical(np.einsum("rp,prnk->rnk", self._shares, chances))

    def parameter(self, name: str, inputs: Features | None = None) -> Distribution:
        """Return `w`, the listed contrasts, shaped (training sets, 1, contrasts)."""
        return Mixture(self._shares[:, None, None], [part.parameter(name) for part in self._parts])

    def marginals(self) -> Marginals:
        """Yield the weights, and then the strength."""
        yield list(self.layout.terms), self.parameter("w")
        share = np.vecdot(self._log_g.weights, expit(self._log_g.points))
        yield [SHARE_EXPLAINED], ShareExplained(share[:, None], self._log_g)

    @cached_property
    def _parts(self) -> Sequence[TruePosterior | LaplacePosterior]:
        if not self.true_parts:
            return [LaplacePosterior(self.layout, fit) for fit in self.strengths.fits]
        parts: list[TruePosterior] = []
        for fit in self.strengths.fits:
            parts.append(TruePosterior(self.layout, fit, parts[-1] if parts else None))
        return parts

    @cached_property
    def _corrections(self) -> Array:
        rough = self.strengths.ladder.log_evidence(self.strengths.nodes)
        return stack_columns(*(part.log_evidence() for part in self._parts)) - rough

    @cached_property
    def _shares(self) -> Array:
        return softmax(np.log(WEIGHTS) + self._corrections)

    @cached_property
    def _log_g(self) -> GridPosterior:
        nodes, corrections = self.strengths.nodes[:, None], self._corrections[:, None]
        return self.strengths.posterior(
            lambda t: self.strengths.ladder.log_evidence(t) + interpolate(nodes, corrections, t)
        )
