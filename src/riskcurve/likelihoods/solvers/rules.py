"""Rules for averaging over normal scores in several dimensions, as fine as their spread needs."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import ndtri

from riskcurve.numerics import matrices
from riskcurve.numerics.quadrature import Rule
from riskcurve.types import Array

NARROW, WIDE = 0.25, 6.0  # variances of a score past which a finer rule is needed
HELD = 200_000  # values worked on at once, which then stay in the processor's cache


def graded_rules(covariance: Array) -> Iterator[tuple[Array, Rule, bool]]:
    """Yield blocks of rows, each with a rule that is fine enough for their spread, and whether that spread is wide."""
    size = covariance.shape[-1]
    grades = np.digitize(matrices.diagonal(covariance).max(axis=-1), [NARROW, WIDE])
    for grade, rule in enumerate([_axis_rule(size), kronecker_rule(size, 16 * size), kronecker_rule(size, 64 * size)]):
        for rows in split_rows(np.flatnonzero(grades == grade), (size + 1) * len(rule[1])):
            yield rows, rule, grade == 2


def split_rows(rows: Array, width: int) -> Iterator[Array]:
    """Yield row numbers in blocks that are quick to work on, where each row takes `width` values."""
    step = max(HELD // width, 1)
    return (rows[first : first + step] for first in range(0, len(rows), step))


def _axis_rule(size: int) -> Rule:
    """Return two points on each axis, which are exact for cubics under the standard normal."""
    return np.sqrt(size) * np.vstack([np.eye(size), -np.eye(size)]), np.full(2 * size, 0.5 / size)


@cache
def kronecker_rule(size: int, pairs: int) -> Rule:
    """Return mirrored points of a Kronecker sequence, spread out to reach the tails, and exact for cubics."""
    primes = [k for k in range(2, 400) if all(k % j for j in range(2, k))][: size - 1]
    steps = np.arange(pairs)[:, None] + 0.5
    points = ndtri(np.hstack([steps / (2 * pairs), steps * np.sqrt(primes) % 1]))
    stretch = 1 + 1 / size
    weights = np.exp((1 - stretch**2) * (points**2).sum(axis=1) / 2)
    weights /= weights.sum()
    points = np.linalg.solve(np.linalg.cholesky(points.T * weights @ points), points.T).T
    return np.vstack([points, -points]), np.tile(weights / 2, 2)
