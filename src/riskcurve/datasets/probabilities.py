"""Probabilities as users type them."""

import numpy as np

from riskcurve.errors import InputError
from riskcurve.types import Array


def normalize(key: str, probs: list[float]) -> Array:
    """Return probabilities scaled to sum to 1, as they must already but for the rounding of their last typed digit."""
    digits = max((len(f"{p:.15f}".rstrip("0")) - 2 for p in probs), default=0)
    if not probs or abs(sum(probs) - 1) > min(len(probs) * 0.5 * 10.0 ** -max(digits, 2), 0.03) + 1e-12:
        raise InputError(f"{key} must sum to 1, and these sum to {sum(probs):.6g}.")
    return np.divide(probs, sum(probs))
