"""A normal prior for a MaxEnt model that does not depend on the units or the origins of its features."""

from dataclasses import dataclass
from typing import ClassVar

from riskcurve.priors.base import Prior, format_values
from riskcurve.types import Positive


@dataclass(frozen=True)
class StandardizedFeaturesPrior(Prior):
    """This normal prior for MaxEnt does not depend on the features' units.

    It is N(0, I / precision) on the weights of features made uncorrelated, with variance 1 over the possible outcomes.
    """

    precision: Positive
    standardize: ClassVar[bool] = True
    default_likelihood = "maxent"

    def describe(self) -> str:
        return f"normal weights of standardised features, with precision {format_values(self.precision)}"
