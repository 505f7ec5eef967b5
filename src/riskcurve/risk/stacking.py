"""Many priors scored in one batch, as the cells of a sweep over a conjugate prior's numbers are."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from riskcurve.priors.base import Prior
from riskcurve.priors.beta import BetaPrior
from riskcurve.priors.gamma import GammaPrior

STACKABLE = (BetaPrior, GammaPrior)  # a posterior is of the same class, so their numbers may be arrays


def can_stack(prior: Prior) -> bool:
    """Return whether a bound prior can be scored with others of its class. A subclass gets no such shortcut."""
    return type(prior) in STACKABLE


def stack_priors(priors: Sequence[Prior], sets: int) -> Prior:
    """Return a batch of priors, shaped (priors × sets, 1), in which each of these stands for so many sets in a row."""
    first = priors[0]
    if len(priors) == 1:
        return first
    assert isinstance(first, STACKABLE)
    numbers = (np.array([vars(prior)[each.name] for prior in priors], float) for each in fields(first))
    return type(first)(*(values.repeat(sets)[:, None] for values in numbers))
