"""The user's own functions in the benchmarks."""

import numpy as np
from scipy.special import stdtrit


def middle(sample):
    return np.median(sample)


def middles(samples):
    return np.median(samples, axis=1)


def measurements(n, rng):
    return rng.normal(1, 2, n)


def student(sample):
    centre, error = sample.mean(), sample.std(ddof=1) / len(sample) ** 0.5
    reach = error * stdtrit(len(sample) - 1, 0.975)
    return {"estimate": centre, "se": error, "lower": centre - reach, "upper": centre + reach}
