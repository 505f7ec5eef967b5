"""Estimates of many means at once. Use them with groups and estimator.takes=batch."""

import numpy as np


def james_stein(samples, sd=1.0):
    """The groups' means, shrunk towards 0 by a factor that they themselves suggest."""
    groups, n = samples.shape[1:]
    means = samples.mean(axis=2)
    return means * (1 - (groups - 2) * sd**2 / n / np.sum(means**2, axis=1, keepdims=True))
