"""The default prior for recalibrating a model's chances."""

from dataclasses import dataclass

from riskcurve.priors.base import Prior, format_values
from riskcurve.types import Positive


@dataclass(frozen=True)
class RecalibrationPrior(Prior):
    """This prior is for the line that recalibrates given chances.

    The intercept is N(0, intercept_sd²) and the slope N(1, slope_sd²), so its mode leaves the chances alone.
    """

    intercept_sd: Positive = 1.0
    slope_sd: Positive = 0.5
    default_likelihood = "recalibration"

    def describe(self) -> str:
        intercept_sd, slope_sd = format_values(self.intercept_sd), format_values(self.slope_sd)
        return f"N(0, {intercept_sd}²) on the intercept and N(1, {slope_sd}²) on the slope"
