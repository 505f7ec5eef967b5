"""What one row says about its scores: the class chances under normal scores, and the row's normal site.

A row has one score fewer than there are classes. Rows are on the first axis of every array.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from riskcurve.likelihoods.solvers.rules import graded_rules, split_rows
from riskcurve.numerics import matrices
from riskcurve.types import Array

# The logistic function is this mixture of normal CDFs, to 3e-9 (Monahan and Stefanski, 1992).
PROBIT_SHARES, PROBIT_SLOPES = np.array(
    [
        [0.003246343272134, 1.365340806296348],
        [0.051517477033972, 1.059523971016916],
        [0.195077912673858, 0.830791313765644],
        [0.315569823632818, 0.650732166639391],
        [0.274149576158423, 0.508135425366489],
        [0.131076880695470, 0.396313345166341],
        [0.027912418727972, 0.308904252267995],
        [0.001449567805354, 0.238212616409306],
    ]
).T[..., None]


class Scores(NamedTuple):
    """Each row's scores follow a normal distribution."""

    mean: Array
    covariance: Array


class Sites(NamedTuple):
    """A site is the function exp(shift · f - f · precision f / 2) of a row's scores f, in place of its likelihood."""

    precision: Array
    shift: Array


@cache
def class_basis(classes: int) -> Array:
    """Return the matrix from a row's scores to the classes': the log odds for two, and Helmert's contrasts for more."""
    if classes == 2:
        return np.array([[0.0], [1.0]])
    basis = np.triu(np.ones((classes, classes - 1))) - np.eye(classes, classes - 1, -1) * np.arange(1, classes)
    return basis / np.linalg.norm(basis, axis=0)


def mean_chances(scores: Scores, offsets: Array) -> Array:
    """Return the expected chance of each class. An offset of minus infinity rules its class out."""
    chances = np.empty(offsets.shape)
    if offsets.shape[1] == 2:
        mean, variance = scores.mean[:, 0], scores.covariance[:, 0, 0]
        for rows in split_rows(np.arange(len(mean)), len(PROBIT_SLOPES)):
            lesser = np.exp(_log_mean_logistic(-np.abs(mean[rows]), variance[rows])[0])
            pair = np.column_stack([lesser, 1 - lesser])
            chances[rows] = np.where(mean[rows, None] > 0, pair, pair[:, ::-1])
        return np.where(offsets.any(axis=1, keepdims=True), offsets == 0, chances)
    for rows, (points, weights), _ in graded_rules(scores.covariance):
        odds = _class_scores(scores.mean[rows], np.linalg.cholesky(scores.covariance[rows]), offsets[rows], points)
        np.exp(odds, out=odds)
        chances[rows] = np.vecdot(odds, weights / odds.sum(axis=0)).T
    return chances


def match_moments(labels: Array, marginal: Scores, sites: Sites, offsets: Array) -> tuple[Sites, Array]:
    """Return the sites that give each row's cavity the moments that its likelihood does, and each row's log evidence.

    The cavity is the marginal without the row's own site. The evidence is that of the likelihood under the cavity,
    less that of the old site scaled to 1 at the marginal's mean.
    """
    match = _match_logistic if offsets.shape[1] == 2 else _match_softmax
    return match(labels, marginal, sites, offsets)


def _match_logistic(labels: Array, marginal: Scores, sites: Sites, offsets: Array) -> tuple[Sites, Array]:
    precision, shift, evidence = np.empty((3, len(labels)))
    for rows in split_rows(np.arange(len(labels)), len(PROBIT_SLOPES)):
        mean, own, sign = marginal.mean[rows, 0], sites.precision[rows, 0, 0], 2.0 * labels[rows] - 1
        kept = np.maximum(1 - marginal.covariance[rows, 0, 0] * own, 1e-12)
        variance, gradient = marginal.covariance[rows, 0, 0] / kept, sites.shift[rows, 0] - own * mean
        mean = mean - variance * gradient
        log_chance, slope, curvature = _log_mean_logistic(sign * mean, variance)
        precision[rows] = curvature / np.maximum(1 - curvature * variance, 1e-12)
        shift[rows] = sign * slope + precision[rows] * (mean + variance * sign * slope)
        evidence[rows] = log_chance + (variance * gradient**2 - np.log(kept)) / 2
    return Sites(precision[:, None, None], shift[:, None]), evidence


def _log_mean_logistic(mean: Array, variance: Array) -> tuple[Array, Array, Array]:
    """Return log E σ(f) for a normal f, its derivative in the mean, and its second derivative negated."""
    # σ(f) = exp(f) σ(-f) moves the far tail to where the mixture's error is small beside the answer.
    far = mean < -variance / 2
    slopes = 1 / np.sqrt(PROBIT_SLOPES**-2 + variance)
    z = slopes * np.where(far, -mean - variance, mean)
    logs = log_ndtr(z)
    top = np.maximum(logs[0], logs[-1])
    total = (PROBIT_SHARES * np.exp(logs - top)).sum(axis=0)
    densities = PROBIT_SHARES * slopes * np.exp(-z * z / 2 - top) / (np.sqrt(2 * np.pi) * total)
    slope = densities.sum(axis=0)
    curvature = np.maximum(slope**2 + (densities * z * slopes).sum(axis=0), 0)
    return top + np.log(total) + np.where(far, mean + variance / 2, 0), np.where(far, 1 - slope, slope), curvature


def _match_softmax(labels: Array, marginal: Scores, sites: Sites, offsets: Array) -> tuple[Sites, Array]:
    """Return the sites, found in the cavity's standard units with the rule's points moved to the marginal's mean."""
    basis, identity = class_basis(offsets.shape[1]), np.eye(offsets.shape[1] - 1)
    matched, evidence = Sites(*map(np.empty_like, sites)), np.empty(len(labels))
    kept = identity * (1 + 1e-10) - marginal.covariance @ sites.precision
    cavity = np.linalg.solve(kept, marginal.covariance)
    gradient = sites.shift - np.einsum("nij,nj->ni", sites.precision, marginal.mean)
    for rows, (points, weights), wide in graded_rules(cavity):
        root = matrices.cholesky(cavity[rows])
        moved = np.einsum("nji,nj->ni", root, gradient[rows])
        scores = _class_scores(marginal.mean[rows], root, offsets[rows], points)
        tilt = scores[labels[rows], np.arange(len(rows))] - np.einsum("ni,iq->nq", moved, points.T.copy())
        top, odds = tilt.max(axis=1), np.exp(scores, out=scores)
        normalizers = odds.sum(axis=0)
        shares = weights * np.exp(tilt - top[:, None]) / normalizers
        total = shares.sum(axis=1)
        shares /= total[:, None]
        if wide:
            mean, covariance = _moments(points.T, shares)
            mean += moved
        else:  # Stein's identity gives the small change in the moments without cancellation.
            chances, spread = _moments((odds / normalizers).swapaxes(0, 1), shares)
            loadings = basis @ root
            mean = loadings[np.arange(len(rows)), labels[rows]] - np.einsum("nk,nki->ni", chances, loadings)
            change = 2 * spread + matrices.outer(chances) - chances[..., None] * np.eye(len(basis))
            covariance = identity + matrices.transpose(loadings) @ change @ loadings
        # A log-concave likelihood never widens the cavity, though the rule's error can.
        variances, axes = np.linalg.eigh(covariance)
        back = np.linalg.inv(matrices.transpose(root))
        axes = back @ axes
        precision = axes * (1 / variances.clip(0.05, 1) - 1)[:, None] @ matrices.transpose(axes)
        centre = marginal.mean[rows] + np.einsum("nij,nj->ni", root, mean - moved)
        matched.precision[rows] = precision
        matched.shift[rows] = np.einsum("nij,nj->ni", back, mean) + np.einsum("nij,nj->ni", precision, centre)
        evidence[rows] = top + np.log(total)
    return matched, evidence - np.linalg.slogdet(kept)[1] / 2


def _moments(values: Array, shares: Array) -> tuple[Array, Array]:
    """Return the weighted mean and covariance of points that lie on the last axis."""
    weighted = values * shares[:, None]
    mean = weighted.sum(axis=-1)
    return mean, weighted @ matrices.transpose(values) - matrices.outer(mean)


def _class_scores(mean: Array, root: Array, offsets: Array, points: Array) -> Array:
    """Return each class's score less the highest, at each point of a rule, shaped (classes, rows, points)."""
    basis = class_basis(offsets.shape[1])
    scores = np.einsum("ki,nij->knj", basis, root) @ points.T
    scores += (np.einsum("ki,ni->kn", basis, mean) + offsets.T)[..., None]
    scores -= scores.max(axis=0)
    return scores
