"""Every way, that can matter, for n draws to fall into categories."""

from math import lgamma

import numpy as np

from riskcurve.distributions.base import LEAST_CHANCE
from riskcurve.distributions.counts import Binomial
from riskcurve.types import Array


def composition_count(probs: Array, n: int) -> float:
    """Return an upper bound on the length of `compositions`."""
    size = np.count_nonzero(probs)
    every = lgamma(n + size) - lgamma(n + 1) - lgamma(size)
    if size > 100:
        return float(np.exp(min(every, 700)))
    low, high = Binomial(n, np.sort(probs[probs > 0])[:-1]).window()
    return float(np.exp(min(every, np.log(high - low + 1).sum(), 700)))


def compositions(probs: Array, n: int) -> tuple[Array, Array]:
    """Return the counts, shaped (ways, categories), and their multinomial chances.

    Each category in turn takes a binomial share of what is left, and the likeliest takes the rest.
    """
    order = np.argsort(probs)[-np.count_nonzero(probs) :]
    left, weights, steps = np.full(1, n), np.ones(1), []
    remaining = probs[order][::-1].cumsum()[::-1]
    for category, rest in zip(order[:-1], remaining, strict=False):
        distinct, back = np.unique(left, return_inverse=True)
        taken, chances = Binomial(distinct, probs[category] / rest).nodes()
        parents, step = np.nonzero((chances > 0).T[back])
        amounts = taken[step, back[parents]].astype(int)
        left, weights = left[parents] - amounts, weights[parents] * chances[step, back[parents]]
        steps.append((category, parents, amounts))
    counts, ancestors = np.zeros((len(left), len(probs)), int), np.arange(len(left))
    counts[:, order[-1]] = left
    for category, parents, amounts in reversed(steps):
        counts[:, category], ancestors = amounts[ancestors], parents[ancestors]
    return _with_misses(counts, weights, probs, n)


def _with_misses(counts: Array, weights: Array, probs: Array, n: int) -> tuple[Array, Array]:
    """Add one way for each category that is all but sure to be drawn, which stands for all the ways to miss it.

    A miss puts the MLE on the boundary, where a loss may be infinite, so it stays however unlikely.
    """
    misses = (1 - probs) ** n
    rare = np.flatnonzero((misses < 1e-20) & (probs < 1))
    others = np.where(np.arange(len(probs)) == rare[:, None], 0, probs)
    running = others.cumsum(axis=1)
    ways = np.diff(np.rint(n * running / running[:, -1:]).astype(int), prepend=0)
    chances = np.maximum(misses[rare] - weights @ (counts[:, rare] == 0), LEAST_CHANCE)
    return np.vstack([counts, ways]), np.append(weights, chances)
