"""Every way, that can matter, for n draws to fall into categories."""

from math import lgamma

import numpy as np

from riskcurve.distributions.counts import Binomial
from riskcurve.types import Array


def composition_count(probs: Array, n: int) -> float:
    """An upper bound on the length of `compositions`."""
    size = np.count_nonzero(probs)
    every = lgamma(n + size) - lgamma(n + 1) - lgamma(size)
    if size > 100:
        return float(np.exp(min(every, 700)))
    low, high = Binomial(n, np.sort(probs[probs > 0])[:-1]).window()
    return float(np.exp(min(every, np.log(high - low + 1).sum(), 700)))


def compositions(probs: Array, n: int) -> tuple[Array, Array]:
    """Counts, shaped (ways, categories), and their multinomial chances.

    Each category in turn takes a binomial share of what is left, and the likeliest takes the rest.
    """
    order = np.argsort(probs)[-np.count_nonzero(probs) :]
    counts, weights = np.zeros((1, len(probs)), int), np.ones(1)
    counts[0, order[-1]] = n
    remaining = probs[order][::-1].cumsum()[::-1]
    for category, rest in zip(order[:-1], remaining, strict=False):
        left, back = np.unique(counts[:, order[-1]], return_inverse=True)
        taken, chances = Binomial(left, probs[category] / rest).nodes()
        parent, step = np.nonzero((chances > 0).T[back])
        amounts = taken[step, back[parent]].astype(int)
        counts, weights = counts[parent], weights[parent] * chances[step, back[parent]]
        counts[:, category] = amounts
        counts[:, order[-1]] -= amounts
    if counts[0, order[-1]] < n:
        # One category taking all puts the MLE on the boundary, so it stays however unlikely.
        corner = n * (np.arange(len(probs)) == order[-1])
        return np.vstack([corner, counts]), np.append(probs[order[-1]] ** n, weights)
    return counts, weights
