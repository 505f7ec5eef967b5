"""The default priors of logistic regression, which are proper on the constants too."""

from dataclasses import dataclass

import numpy as np

from riskcurve.priors.base import Prior, format_values
from riskcurve.types import Array, Positive

CONSTANT_SD = 2.5
NOISE_VARIANCE = np.pi**2 / 3


@dataclass(frozen=True)
class LogisticWeightsPrior(Prior):
    """This prior makes the weights and the constants of a logistic regression normal.

    Weights are N(0, 1 / precision), and the score at the inputs' centre is N(0, constant_sd²).

    A class that a training set lacks therefore keeps a chance above 0.
    """

    precision: Positive = 1.0
    constant_sd: Positive = CONSTANT_SD
    standardize: bool = True
    default_likelihood = "logistic"

    def describe(self) -> str:
        weights = "normal weights of standardised inputs" if self.standardize else "normal weights"
        precision, sd = format_values(self.precision), format_values(self.constant_sd)
        return f"{weights} with precision {precision}, and constants with sd {sd}"

    @property
    def constant_precision(self) -> float:
        """Return the precision of each class's constant."""
        return self.constant_sd**-2

    @property
    def from_pool(self) -> bool:
        """Return True, as the inputs' centre is always that of the pool."""
        return True


@dataclass(frozen=True)
class LearntWeightsPrior(Prior):
    """In logistic regression, `prior=hierarchical` stands for this prior.

    With d inputs, weights are N(0, g π² / 3d), where π²/3 is the variance of the logistic noise. The share explained,
    g / (1 + g), is uniform, and the score at the inputs' centre is N(0, 2.5²).
    """

    def describe(self) -> str:
        return "normal weights of standardised inputs with a strength learnt from each training set"

    @property
    def from_pool(self) -> bool:
        """Return True, as the inputs' centre and scale are those of the pool."""
        return True

    def precisions(self, log_g: Array, inputs: int, columns: int) -> Array:
        """Return the precision of the constant and of each weight, shaped (strengths, columns)."""
        precision = np.outer(max(inputs, 1) * np.exp(-log_g) / NOISE_VARIANCE, np.ones(columns))
        precision[:, 0] = CONSTANT_SD**-2
        return precision
