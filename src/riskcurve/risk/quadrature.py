"""Adaptive quadrature over the normal score of a statistic. Panels are halved until steps cannot matter."""

from collections.abc import Callable
from functools import cache

import numpy as np

from riskcurve.types import Array

REACH = 14.0  # beyond it lies a chance of 1e-44
TOLERANCE = 1e-11
MOST_PANELS = 3000  # for one size in one round; more means that rounding, not shape, is being chased
ORDER = 16


@cache
def _clenshaw_curtis() -> tuple[Array, Array, Array]:
    """Return points on [0, 1] with both ends, so that no step hides; weights; and the highest Chebyshev terms."""
    points = -np.cos(np.pi * np.arange(ORDER + 1) / ORDER)
    to_series = np.linalg.inv(np.polynomial.chebyshev.chebvander(points, ORDER))
    integrals = np.array([0 if k % 2 else 1 / (1 - k * k) for k in range(ORDER + 1)])
    return (points + 1) / 2, integrals @ to_series, to_series[-3:]


def normal_nodes(integrands: Callable[[Array, Array], Array], count: int) -> tuple[Array, Array, Array]:
    """Return a rule for each of `count` problems: the problem, normal score and weight of each node, in order.

    `integrands(problems, scores)` gives the functions to be resolved, shaped (functions, nodes).
    """
    points, weights, highest = _clenshaw_curtis()
    edges = np.concatenate([[-REACH, -10], np.linspace(-7, 7, 15), [10, REACH]])
    problems = np.repeat(np.arange(count), len(edges) - 1)
    starts, widths = np.tile(edges[:-1], count), np.tile(np.diff(edges), count)
    settled, scale = [], None
    while len(problems):
        scores = starts[:, None] + widths[:, None] * points
        masses = widths[:, None] * np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
        values = integrands(problems.repeat(ORDER + 1), scores.ravel()).reshape(-1, *scores.shape)
        values = np.where(np.isfinite(values), values, 0) * masses
        if scale is None:
            scale = (np.abs(values) * weights).sum(axis=-1).reshape(len(values), count, -1).sum(axis=-1)
        roughness = np.abs((values[..., None, :] * highest).sum(axis=-1)).sum(axis=-1)
        rough = (roughness > TOLERANCE * scale[:, problems] + 1e-300).any(axis=0) & (widths > 1e-11)
        rough &= np.bincount(problems, rough)[problems] < MOST_PANELS
        settled.append((problems[~rough].repeat(ORDER + 1), scores[~rough].ravel(), (masses * weights)[~rough].ravel()))
        problems, widths = problems[rough].repeat(4), widths[rough].repeat(4) / 4
        starts = starts[rough].repeat(4) + widths * np.tile(np.arange(4), rough.sum())
    problem, score, weight = map(np.concatenate, zip(*settled, strict=True))
    order = np.argsort(problem, kind="stable")
    return problem[order], score[order], weight[order]
