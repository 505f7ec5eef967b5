"""Expectation propagation for a batch of logistic models (Minka, 2001), with all the sites updated at once."""

from typing import NamedTuple

import numpy as np

from riskcurve.likelihoods.solvers.logistic_dense import DenseFit
from riskcurve.likelihoods.solvers.sites import Scores, Sites, class_basis, match_moments
from riskcurve.numerics import matrices
from riskcurve.statistics import take
from riskcurve.types import Array

MOST_SWEEPS = 100
TOLERANCE = 2e-3  # the move of a weight's mean or sd in one sweep, as a share of that sd


class NormalWeights(NamedTuple):
    """Each training set's weights follow a normal distribution, and give scores in the `class_basis`."""

    mean: Array  # (training sets, columns, scores)
    covariance: Array  # of the mean's last two axes, flattened

    def scores(self, design: Array) -> Scores:
        """Return the scores of the rows of a design matrix, with the batch shape (training sets, rows)."""
        sets, columns, size = self.mean.shape
        blocks = self.covariance.reshape(sets, columns, size, columns * size)
        halves = ((design @ blocks[:, :, i]).reshape(sets, design.shape[-2], columns, size) for i in range(size))
        rows = [np.einsum("...aj,...a->...j", half, design) for half in halves]
        return Scores(design @ self.mean, np.stack(rows, axis=-2))


class Problem(NamedTuple):
    """A problem holds the rows and the prior of each training set, in the `class_basis`."""

    design: Array
    labels: Array
    counts: Array
    offsets: Array
    prior: Sites  # of all the weights


class Approximation(NamedTuple):
    """Expectation propagation finds a normal posterior, the evidence and the sites of each training set."""

    posterior: NormalWeights
    log_evidence: Array  # NaN under an improper prior
    sites: Sites


def propagate(fit: DenseFit, start: Sites | None = None) -> Approximation:
    """Return the normal approximation, starting from the sites of a similar problem, or else from Laplace's.

    A row that counts several times is that many equal sites. Each training set is damped and stopped by its own
    progress, so its batch makes no difference.
    """
    problem, sites = pose(fit), start or _laplace_sites(fit)
    final = Sites(*map(np.empty_like, sites))
    posterior, evidence = _combine(problem, sites), np.zeros(len(fit.labels))
    active, step, last = np.arange(len(evidence)), np.ones(len(evidence)), np.zeros_like(_summary(posterior))
    for _ in range(MOST_SWEEPS):
        before = take(posterior, active)
        matched, rows_evidence = _sweep(problem, before, sites)
        evidence[active] = rows_evidence + _log_density_ratio(problem.prior, before)
        sites = Sites(
            *(old + np.einsum("r,r...->r...", step, new - old) for old, new in zip(sites, matched, strict=True))
        )
        after = _combine(problem, sites)
        posterior.mean[active], posterior.covariance[active] = after
        final.precision[active], final.shift[active] = sites
        move = (_summary(after) - _summary(before)) / _summary(after)[:, 1:]
        going = np.abs(move).max(axis=(1, 2)) > TOLERANCE * np.sqrt(step)
        if not going.any():
            break
        overshot = (move * last).sum(axis=(1, 2)) < -0.3 * (last**2).sum(axis=(1, 2))
        step = np.where(overshot, step / 2, np.minimum(1.1 * step, 1))
        active, problem, sites, step, last = take((active, problem, sites, step, move), going)
    return Approximation(posterior, np.where(fit.prior.precision.all(axis=1), evidence, np.nan), final)


def pose(fit: DenseFit) -> Problem:
    """Return the problem whose mode `fit` finds."""
    basis, offsets = class_basis(fit.classes), fit.absent[:, 0]
    sets, size = len(offsets), basis.shape[1]
    diagonal = np.broadcast_to(np.repeat(fit.prior.precision, size, axis=1), (sets, fit.design.shape[-1] * size))
    precision = diagonal[..., None] * np.eye(diagonal.shape[1])
    shift = diagonal * _in_basis(fit, fit.prior_mean).reshape(sets, -1)
    # No row informs the flat constant of a class that is ruled out, and no chance depends on it, so it is pinned.
    centred = basis - basis.mean(axis=0)
    precision[:, :size, :size] += (centred.T * np.isinf(offsets)[:, None]) @ centred
    counts = np.where(np.isfinite(offsets).sum(axis=1, keepdims=True) > 1, fit.counts, 0)
    return Problem(fit.design, fit.labels, counts, offsets, Sites(precision, shift))


def _in_basis(fit: DenseFit, weights: Array) -> Array:
    return weights @ class_basis(fit.classes)[fit.free]


def _laplace_sites(fit: DenseFit) -> Sites:
    """Return the second-order expansion of each row's log likelihood at the mode."""
    basis, probs = class_basis(fit.classes), fit.evaluate(fit.solution[0]).probs
    expected = probs @ basis
    precision = np.tensordot(probs, matrices.outer(basis), 1) - matrices.outer(expected)
    scores = fit.design @ _in_basis(fit, fit.solution[0])
    return Sites(precision, basis[fit.labels] - expected + np.einsum("rnij,rnj->rni", precision, scores))


def _combine(problem: Problem, sites: Sites) -> NormalWeights:
    """Return the product of the prior and the sites."""
    (sets, rows, columns), size = problem.design.shape, sites.shift.shape[-1]
    counted = matrices.transpose(problem.design * problem.counts[..., None])
    halves = (problem.design[..., None] * sites.precision[:, :, None, i] for i in range(size))
    precision = np.stack([counted @ half.reshape(sets, rows, columns * size) for half in halves], axis=2)
    covariance = np.linalg.inv(problem.prior.precision + precision.reshape(problem.prior.precision.shape))
    shift = problem.prior.shift + (counted @ sites.shift).reshape(sets, -1)
    return NormalWeights((covariance @ shift[..., None]).reshape(sets, columns, size), covariance)


def _sweep(problem: Problem, posterior: NormalWeights, sites: Sites) -> tuple[Sites, Array]:
    """Return new sites for the rows that count, and the sum of their terms in the log evidence."""
    used = problem.counts > 0
    marginal, offsets = take(posterior.scores(problem.design), used), problem.offsets[np.nonzero(used)[0]]
    matched, evidence = Sites(*map(np.copy, sites)), np.zeros(used.shape)
    new, evidence[used] = match_moments(problem.labels[used], marginal, take(sites, used), offsets)
    matched.precision[used], matched.shift[used] = new
    return matched, (problem.counts * evidence).sum(axis=1)


def _summary(weights: NormalWeights) -> Array:
    """Return each weight's mean and sd, shaped (training sets, 2, weights)."""
    sd = np.sqrt(matrices.diagonal(weights.covariance))
    return np.stack([weights.mean.reshape(sd.shape), sd], axis=1)


def _log_density_ratio(prior: Sites, posterior: NormalWeights) -> Array:
    """Return the log of the prior's density over the posterior's, at the posterior's mean."""
    precision = matrices.diagonal(prior.precision)
    precision = np.where(precision > 0, precision, np.nan)
    distance = precision * (posterior.mean.reshape(precision.shape) - prior.shift / precision) ** 2
    return ((np.log(precision) - distance).sum(axis=1) + np.linalg.slogdet(posterior.covariance)[1]) / 2
