"""A few points that stand for many."""

import numpy as np

from riskcurve.types import Array


def gauss_rule(points: Array, weights: Array, size: int) -> tuple[Array, Array]:
    """Return `size` points and weights with the first 2 × size moments of each row's weighted points.

    Lanczos's recurrence gives the Jacobi matrix, whose eigenvalues are the points (Golub and Welsch, 1969).
    """
    jacobi = np.zeros((len(points), size + 1, size + 1))
    previous, current = np.zeros_like(points), np.sqrt(weights)
    for k in range(size):
        jacobi[:, k, k] = np.vecdot(points * current, current)
        following = (points - jacobi[:, k, k, None]) * current - jacobi[:, k, k - 1, None] * previous
        jacobi[:, k + 1, k] = np.linalg.norm(following, axis=1)
        previous, current = current, following / jacobi[:, k + 1, k, None]
    nodes, vectors = np.linalg.eigh(jacobi[:, :-1, :-1])
    return nodes, vectors[:, 0] ** 2
