"""Firth's logistic regression, and a generator to try it on."""

import numpy as np
from scipy.special import expit


def doses(n, rng, slope):
    """Evenly spread doses, and whether each had an effect."""
    dose = np.linspace(-2, 2, n)
    return dose[:, None], (rng.random(n) < expit(slope * dose)).astype(int)


def firth(X, y):
    """Fisher scoring, in which each row gains half its leverage as a success and half as a failure."""
    rows = np.insert(X, 0, 1, axis=1)
    w = np.zeros(rows.shape[1])
    for _ in range(200):
        p = expit(rows @ w)
        inverse = np.linalg.inv(rows.T @ (rows * (p * (1 - p))[:, None]))
        leverage = p * (1 - p) * (rows @ inverse * rows).sum(axis=1)
        step = inverse @ rows.T @ (y - p + leverage * (0.5 - p))
        w += step
        if np.abs(step).max() < 1e-6:
            return w
    raise ArithmeticError("the fit did not settle")
