"""Normal data with outliers, and two robust centres. Use those with estimator.takes=batch."""

import numpy as np


def contaminated(n, rng, share):
    """Standard normal values, of which a share have ten times the spread."""
    return rng.normal(0, np.where(rng.random(n) < share, 10, 1))


def median(samples):
    return np.median(samples, axis=1)


def huber(samples, k=1.345):
    """The centre that is the mean of the values once they are clipped to k robust sds about it."""
    centre = np.median(samples, axis=1, keepdims=True)
    reach = k * 1.4826 * np.median(np.abs(samples - centre), axis=1, keepdims=True)
    for _ in range(20):
        centre = samples.clip(centre - reach, centre + reach).mean(axis=1, keepdims=True)
    return centre
