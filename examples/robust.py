"""An estimator of your own takes one sample and returns the parameter."""

import numpy as np


def trimmed_mean(sample: np.ndarray) -> float:
    cut = len(sample) // 5
    return float(np.sort(sample)[cut : len(sample) - cut].mean())
