"""Importance weights on the normal from expectation propagation, for a posterior that is too skewed for it.

Where few inputs all but separate the classes, the rows are walls and the posterior fills a cone between them.
"""

from typing import NamedTuple

import numpy as np

from riskcurve.likelihoods.solvers.propagation import NormalWeights, Problem
from riskcurve.likelihoods.solvers.rules import WIDE, kronecker_rule, split_rows
from riskcurve.likelihoods.solvers.sites import Sites, class_basis
from riskcurve.numerics import matrices
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.statistics import take
from riskcurve.types import Array

DRAWS = 4096
EFFECTIVE_DRAWS = 30  # needed for each weight; with fewer, the draws add more error than they remove
MOST_WEIGHTS, MOST_ROWS = 16, 2000


class Draws(NamedTuple):
    """Weighted draws stand for one training set's posterior."""

    weights: Array  # (draws, columns, scores)
    shares: Array

    @classmethod
    def of(cls, normal: NormalWeights, index: int, shares: Array) -> "Draws":
        """Return the lattice, spread over the normal of the training set at `index`, with the given shares."""
        points = kronecker_rule(normal.covariance.shape[-1], DRAWS // 2)[0]
        flat = normal.mean[index].ravel() + points @ matrices.cholesky(normal.covariance[index]).T
        return cls(flat.reshape(DRAWS, *normal.mean.shape[1:]), shares)

    def mean_chances(self, design: Array, offsets: Array) -> Array:
        """Return the expected chance of each class, in single precision, which is ample beside the draws' own error."""
        chances, kept = np.empty((len(design), len(offsets))), self.shares > 1e-9
        weights, shares = self._by_class(offsets).compress(kept, -1).astype(np.float32), np.float32(self.shares[kept])
        for rows in split_rows(np.arange(len(design)), weights[:, 0].size):
            odds = design[rows].astype(np.float32) @ weights
            odds -= odds.max(axis=0)
            np.exp(odds.clip(-60, 0, out=odds), out=odds)  # so that no chance underflows to 0
            odds /= odds.sum(axis=0)
            chances[rows] = (odds @ shares).T
        chances[:, np.isinf(offsets)] = 0
        return chances / chances.sum(axis=1, keepdims=True)

    def log_likelihood(self, problem: Problem) -> Array:
        """Return the log likelihood of one training set at each draw."""
        total, weights = np.zeros(len(self.shares)), self._by_class(problem.offsets)
        for rows in split_rows(np.flatnonzero(problem.counts), weights[:, 0].size):
            scores = problem.design[rows] @ weights
            scores -= scores.max(axis=0)
            own = scores[problem.labels[rows], np.arange(len(rows))]
            total += problem.counts[rows] @ (own - np.log(np.exp(scores).sum(axis=0)))
        return total

    def _by_class(self, offsets: Array) -> Array:
        """Return the weights as (classes, columns, draws), with a constant far down for a class that is ruled out."""
        weights = np.tensordot(class_basis(len(offsets)), self.weights.T, 1)
        weights[:, 0] += np.maximum(offsets, -1e30)[:, None]
        return weights


class Correction(NamedTuple):
    """A correction holds one training set's importance weights, which take far less room than its draws."""

    shares: Array
    log_evidence: float  # it means nothing where the prior is improper


def correct_skew(problem: Problem, normal: NormalWeights, index: int) -> Correction | None:
    """Return weights for the draws of the training set at `index`, or None where its normal is the better guide."""
    problem, size = take(problem, index), normal.covariance.shape[-1]
    if size > MOST_WEIGHTS or np.count_nonzero(problem.counts) > MOST_ROWS:
        return None
    spread = take(normal, [index]).scores(problem.design[problem.counts > 0]).covariance
    if matrices.diagonal(spread).max(initial=0) < max(WIDE, size):
        return None
    points, shares = kronecker_rule(size, DRAWS // 2)
    draws = Draws.of(normal, index, shares)
    log_proposal = -(np.vecdot(points, points) + np.linalg.slogdet(normal.covariance[index])[1]) / 2
    log_joint = _log_prior(problem.prior, draws.weights.reshape(DRAWS, -1)) + draws.log_likelihood(problem)
    logs = np.log(shares) + log_joint - log_proposal
    shares = softmax(logs)
    if not 1 / (shares @ shares) >= EFFECTIVE_DRAWS * size:
        return None
    return Correction(shares.astype(np.float32), float(log_sum_exp(logs)))


def _log_prior(prior: Sites, weights: Array) -> Array:
    """Return the log density at each row of weights, without the powers of 2π, which the proposal's cancel."""
    precision = matrices.diagonal(prior.precision)
    proper = precision > 0
    constant = (np.log(precision[proper]) - prior.shift[proper] ** 2 / precision[proper]).sum() / 2
    return ((prior.shift - weights @ prior.precision / 2) * weights).sum(axis=1) + constant
