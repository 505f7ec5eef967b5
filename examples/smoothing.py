"""The chances of words, from their counts. Use them with estimator.takes=statistics."""

import numpy as np


def add_k(counts, k=0.5):
    """Every word is counted k more times."""
    return (counts + k) / (counts.sum() + k * len(counts))


def good_turing(counts):
    """Words seen r times share the mass of those seen r + 1 times, where those are many enough to tell."""
    words_with = np.bincount(counts, minlength=counts.max() + 2)
    next_up = words_with[counts + 1]
    mass = np.where(counts > next_up, counts, (counts + 1) * (next_up + 1) / words_with[counts])
    return mass / mass.sum()
