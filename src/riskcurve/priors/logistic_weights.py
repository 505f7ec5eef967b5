"""The default prior of logistic regression, which is proper on the constants too."""

from dataclasses import dataclass

from riskcurve.priors.base import Prior, shown
from riskcurve.types import Positive


@dataclass(frozen=True)
class LogisticWeightsPrior(Prior):
    """Weights are N(0, 1 / precision), and the score at the inputs' centre is N(0, constant_sd²).

    A class that a training set lacks therefore keeps a chance above 0.
    """

    precision: Positive = 1.0
    constant_sd: Positive = 2.5
    standardize: bool = True
    default_likelihood = "logistic"

    def describe(self) -> str:
        """Say what it is in a phrase for the report."""
        weights = "normal weights of standardised inputs" if self.standardize else "normal weights"
        return f"{weights} with precision {shown(self.precision)}, and constants with sd {shown(self.constant_sd)}"

    @property
    def constant_precision(self) -> float:
        """The precision of each class's constant."""
        return self.constant_sd**-2

    @property
    def from_pool(self) -> bool:
        """The inputs' centre is always that of the pool."""
        return True
