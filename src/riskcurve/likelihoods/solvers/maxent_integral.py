"""The true posterior of a MaxEnt model, by adaptive importance sampling on lattices.

A lattice is spread over the weights with logistic tails, which suit any log-concave density. It starts on Laplace's
approximation. Each finer one moves to the mean and covariance that the last one found, until two of them agree.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import logit

from riskcurve.caching import cached_property
from riskcurve.likelihoods.solvers.maxent import Dual, MaxEntFit
from riskcurve.numerics import matrices
from riskcurve.numerics.quadrature import lattice_rule
from riskcurve.numerics.special import log_sum_exp
from riskcurve.types import Array

MOST_DIMENSIONS = 12
SIZES = (13, 31, 97, 293, 883, 2657, 7993, 23993, 71993)  # primes
TOLERANCE = 0.02  # between two lattices: of the mean chances, in posterior standard deviations, and of the log evidence
POINTS_PER_DIMENSION = 8  # a chance that rests on fewer is in doubt, even if two lattices agree on it
TINY = 1e-300  # stands in for a chance that underflows
CHUNK = 2**16  # numbers held at once


@dataclass(frozen=True, eq=False)
class Nodes:
    """Weighted points stand for the posteriors of some training sets. The points lie on the last axis."""

    lattice: Array  # (dimensions, points), before it is moved and stretched to each posterior
    weights: Array  # (training sets, dimensions, points)
    probs: Array  # (training sets, outcomes, points)
    shares: Array  # (training sets, points), summing to 1
    log_evidence: Array

    @cached_property
    def mean_probs(self) -> Array:
        """Return the posterior mean of each outcome's chance."""
        return np.vecdot(self.probs, self.shares[:, None])

    def total_variance(self) -> Array:
        """Return the sum of the posterior variances of the chances."""
        return (np.vecdot(self._terms, self.probs) - self.mean_probs**2).sum(axis=1)

    def effective_points(self) -> Array:
        """Return the effective sample size behind the mean chance of each outcome."""
        return self.mean_probs**2 / np.vecdot(self._terms, self._terms)

    def lattice_moments(self) -> tuple[Array, Array]:
        """Return the posterior mean and covariance in the lattice's own units."""
        mean = np.vecdot(self.lattice, self.shares[:, None])
        return mean, (self.lattice * self.shares[:, None]) @ self.lattice.T - matrices.outer(mean)

    @cached_property
    def _terms(self) -> Array:
        return self.probs * self.shares[:, None]


@dataclass(frozen=True, eq=False)
class Integral:
    """An integral holds what the last lattice found of each training set's posterior. `of` fills the arrays in."""

    dual: Dual
    centre: Array  # the mean of the weights
    root: Array  # a square root of their covariance
    probs: Array  # the mean of the chances
    log_evidence: Array
    level: Array  # the last lattice's place in SIZES

    @classmethod
    def of(cls, fit: MaxEntFit) -> "Integral":
        """Return the integral of each training set's posterior, whatever the rest of its batch is.

        A log loss needs the rare outcomes right too. Where even the finest lattice leaves their chances in doubt, each
        is found as a ratio: the evidence with one more such outcome, to the evidence without it.
        """
        whole, doubtful = cls._refined(fit, rare_outcomes=True)
        sets, outcomes = np.nonzero(doubtful)
        if len(sets):
            counts = fit.dual.counts[sets] + (outcomes[:, None] == np.arange(doubtful.shape[1]))
            extended, _ = cls._refined(
                MaxEntFit.of(fit.dual.coordinates, counts, fit.dual.penalty), rare_outcomes=False
            )
            whole.probs[sets, outcomes] = np.exp(extended.log_evidence - whole.log_evidence[sets])
            whole.probs[sets] /= whole.probs[sets].sum(axis=1, keepdims=True)
        return whole

    @classmethod
    def _refined(cls, fit: MaxEntFit, rare_outcomes: bool) -> tuple["Integral", Array]:
        """Return the integrals, refined until they settle, and which chances are still in doubt."""
        count, dimensions = fit.weights.shape
        values, axes = np.linalg.eigh(fit.hessian)
        root = axes / np.sqrt(values)[:, None]
        whole = cls(fit.dual, fit.weights.copy(), root, fit.probs.copy(), np.full(count, np.nan), np.zeros(count, int))
        unsettled, doubtful = np.ones(count, bool), np.zeros(fit.probs.shape, bool)
        for level in range(np.searchsorted(SIZES, 6 * dimensions**2), len(SIZES)):
            whole.level[unsettled] = level
            for rows, nodes in whole.nodes(np.flatnonzero(unsettled), SIZES[level]):
                before = np.log(whole.probs[rows].clip(TINY))
                unsettled[rows] = ~whole._update(rows, nodes)
                after = np.log(whole.probs[rows].clip(TINY))
                doubtful[rows] = np.abs(after - before) > TOLERANCE * (1 - after)
                doubtful[rows] |= nodes.effective_points() < POINTS_PER_DIMENSION * dimensions
            if rare_outcomes:
                unsettled |= doubtful.any(axis=1)
        return whole, doubtful

    def nodes(self, sets: Array, size: int) -> Iterator[tuple[Array, Nodes]]:
        """Yield some of the training sets `sets` at a time, with their posteriors on a lattice of that size."""
        coordinates, penalty = self.dual.coordinates, self.dual.penalty
        step = max(CHUNK // (size * len(coordinates.basis)), 1)
        for first in range(0, len(sets), step):
            points, log_volumes = _logistic_lattice(size, coordinates.dimensions)
            rows = sets[first : first + step]
            weights = self.root[rows] @ points
            weights += self.centre[rows, :, None]
            scores = coordinates.basis @ weights
            scores += coordinates.log_base[:, None]
            scores -= scores.max(axis=1, keepdims=True)
            counts = self.dual.counts[rows, None].astype(float)
            logs = log_volumes + (counts @ scores)[:, 0] - penalty @ weights**2 / 2
            probs = np.exp(scores, out=scores)
            totals = probs.sum(axis=1)
            probs *= 1 / totals[:, None]
            logs -= counts.sum(axis=2) * np.log(totals)
            log_mass = log_sum_exp(logs)
            constant = np.log(penalty / (2 * np.pi)).sum() / 2 + np.linalg.slogdet(self.root[rows])[1]
            yield rows, Nodes(points, weights, probs, np.exp(logs - log_mass[:, None]), log_mass + constant)

    def _update(self, rows: Array, nodes: Nodes) -> Array:
        """Take in a finer lattice, and return whether it agrees with the last one."""
        probs, (shift, covariance) = nodes.mean_probs, nodes.lattice_moments()
        agrees = ((probs - self.probs[rows]) ** 2).sum(axis=1) <= TOLERANCE**2 * np.abs(nodes.total_variance()) + 1e-20
        agrees &= np.abs(nodes.log_evidence - self.log_evidence[rows]) < TOLERANCE
        # In the lattice's own units the covariance is near the identity, which steadies it where few points count.
        doubt = np.vecdot(nodes.shares, nodes.shares)[:, None, None]
        self.centre[rows] += np.vecdot(self.root[rows], shift[:, None])
        self.root[rows] = self.root[rows] @ np.linalg.cholesky(covariance + doubt * np.eye(shift.shape[1]))
        self.probs[rows], self.log_evidence[rows] = probs, nodes.log_evidence
        return agrees


@cache
def _logistic_lattice(size: int, dimensions: int) -> tuple[Array, Array]:
    """Return points with logistic marginals, shaped (dimensions, points), and the log of the volume of each."""
    cube = lattice_rule(size, dimensions)
    scale = 0.55 + 1 / dimensions  # 0.55 gives variance 1; few dimensions can afford to reach further
    return scale * logit(cube), np.log(scale / (cube * (1 - cube))).sum(axis=0) - np.log(size)
