"""Special functions, in forms that are quick on small arrays and do not cancel."""

import numpy as np
from scipy.special import digamma, gammaln, zeta

from riskcurve.types import Array, Real

LN2 = float(np.log(2))
TIE = 1e-12  # values this close, relatively, are equal


def log_sum_exp(values: Array) -> Array:
    """Return log Σ exp over the last axis. SciPy's checks cost more than the sum on small arrays."""
    top = values.max(axis=-1, keepdims=True)
    top = np.where(np.isfinite(top), top, 0)
    return np.log(np.exp(values - top).sum(axis=-1)) + top[..., 0]


def softmax(values: Array) -> Array:
    """Return the chances whose logarithms are `values`, up to a constant, along the last axis."""
    weights = np.exp(values - values.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def log_rising(start: Real, steps: Real) -> Array:
    """Return log Γ(start + steps) - log Γ(start), without cancellation when `start` is huge."""
    end = np.add(start, steps)
    if not np.any(np.greater(start, 1e4)):
        return gammaln(end) - gammaln(start)
    stirling = (end - 0.5) * np.log1p(np.divide(steps, start)) + steps * (np.log(start) - 1)
    return np.where(np.greater(start, 1e4), stirling - steps / (12 * start * end), gammaln(end) - gammaln(start))


def log_multichoose(kinds: Real, x: Real) -> Array:
    """Return log Γ(kinds + x) - log Γ(kinds) - log x!, the log of the ways to choose x things with repetition."""
    ways = log_rising(kinds, x) - gammaln(x + 1)
    if not np.any(np.greater(x, 1e5)):
        return ways
    swapped = log_rising(x + 1, kinds - 1) - gammaln(kinds)  # in which the two large terms do not cancel
    return np.where(np.greater(x, np.maximum(kinds, 1e5)), swapped, ways)


def log_minus_digamma(x: Real) -> Array:
    """Return log x - ψ(x), from its asymptotic series where the two would cancel."""
    x = np.asarray(x, float)
    return np.where(x > 1e3, 1 / (2 * x) + 1 / (12 * x**2) - 1 / (120 * x**4), np.log(x) - digamma(x))


def trigamma(x: Real) -> Array:
    """Return ψ'(x), the second derivative of log Γ(x)."""
    return zeta(2, x)
