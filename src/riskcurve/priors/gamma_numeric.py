"""The usual priors of a gamma's shape and rate, for data that leave their posterior no closed form."""

from dataclasses import dataclass

import numpy as np

from riskcurve.distributions import Distribution, Gamma
from riskcurve.priors.gamma_shape_rate import GammaShapeRatePrior
from riskcurve.priors.numeric import NumericPrior
from riskcurve.types import Array, Parameters


@dataclass(frozen=True, eq=False)
class NumericShapeRatePrior(NumericPrior):
    """This prior is the same as `usual`, but its posterior is found on a grid."""

    usual: GammaShapeRatePrior

    def describe(self) -> str:
        return self.usual.describe()

    def marginal(self, index: int = 0) -> Distribution:
        return self._parts[index]

    def log_density(self, parameters: Parameters) -> Array:
        pairs = list(zip(self._parts, parameters, strict=True))
        if self.proper:
            return np.add(*(part.log_density(value) for part, value in pairs))
        return np.add(*((part.shape - 1) * np.log(value) - part.rate * value for part, value in pairs))

    @property
    def proper(self) -> Array:
        return np.asarray(all(part.shape > 0 and part.rate > 0 for part in self._parts))

    @property
    def _parts(self) -> tuple[Gamma, Gamma]:
        usual = self.usual
        return Gamma(usual.shape_shape, usual.shape_rate), Gamma(usual.rate_shape, usual.rate_rate)
