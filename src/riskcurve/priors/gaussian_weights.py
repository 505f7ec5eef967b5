"""A normal prior on the weights of a regression, a logistic model or a MaxEnt model."""

from dataclasses import dataclass, replace

from riskcurve.priors.base import Prior, format_values
from riskcurve.priors.protocols import HasWeights
from riskcurve.types import NonNegative, Positive


@dataclass(frozen=True)
class GaussianWeightsPrior(Prior):
    """Under this prior w ~ N(0, I / precision), where a precision of None is the likelihood's own default.

    With the noise estimated, w ~ N(0, noise variance × I / precision) and the noise variance is
    InvGamma(shape, scale). With `standardize`, w are the weights of the standardised inputs.
    """

    precision: Positive | None = None
    shape: NonNegative = 0.0
    scale: NonNegative = 0.0
    standardize: bool = False
    default_likelihood = "polynomial"
    constant_precision = 0.0  # in a logistic model, whose constants it leaves flat

    def bind(self, likelihood: HasWeights) -> Prior:
        return replace(self, precision=self.precision or likelihood.default_precision)

    def describe(self) -> str:
        text = f"normal weights with precision {format_values(self.precision)}"
        return f"{text}, standardised" if self.standardize else text

    @property
    def from_pool(self) -> bool:
        return self.standardize
