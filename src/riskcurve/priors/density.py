"""Any `scipy.stats` density as a prior."""

from dataclasses import dataclass

from riskcurve.distributions.scipy_lookup import Arguments, find_in_scipy
from riskcurve.errors import InputError
from riskcurve.priors.base import Prior
from riskcurve.priors.protocols import ScalarModel
from riskcurve.priors.scalar import ScalarPosterior


@dataclass(frozen=True)
class DensityPrior(Prior):
    """Any density of SciPy, chosen by `name` and `args`, can be the prior on one parameter."""

    name: str | None = None
    args: Arguments | None = None

    def bind(self, likelihood: ScalarModel) -> Prior:
        default: Arguments = [] if self.name else [1, 0, 0.5]
        density = find_in_scipy("prior", self.name or "lognorm", self.args or default)
        if density.discrete:
            raise InputError(f"prior.name={self.name} is not a density. For a list of values, use prior=discrete.")
        (low, high), (first, last) = likelihood.bounds, density.bounds
        span = f"({low:g}, {high:g})"
        if not density.cdf(high) - density.cdf(low) > 0:
            raise InputError(
                f"The prior {density.text} has no mass in {span}, where {likelihood.parameters[0]} lies. "
                "Change prior.name or prior.args."
            )
        cut = f" cut to {span}" if first < low or last > high else ""
        return ScalarPosterior(density, likelihood, text=density.text + cut)
