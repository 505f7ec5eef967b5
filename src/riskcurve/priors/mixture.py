"""A weighted mixture of priors on one number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution, Mixture
from riskcurve.errors import InputError
from riskcurve.numerics.arrays import pick, stack_columns
from riskcurve.numerics.special import log_sum_exp, softmax
from riskcurve.numerics.transform import Transform
from riskcurve.priors.base import LogLikelihood, ParameterDistribution, Prior
from riskcurve.priors.beta import BetaPrior
from riskcurve.priors.discrete import normalize_weights
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.normal import NormalPrior
from riskcurve.priors.protocols import ScalarModel
from riskcurve.statistics import Totals
from riskcurve.types import Array, NonNegative, Parameters, Shape


@dataclass(frozen=True)
class MixturePrior(Prior):
    """A config gives a mixture prior as a weighted average of the priors in `components`."""

    components: list[Prior] | None = None
    weights: list[NonNegative] | None = None

    def bind(self, likelihood: ScalarModel) -> Prior:
        parts = []
        for component in self.components or _two_humps(*likelihood.bounds):
            part = component.bind(likelihood) if likelihood.accepts(type(component)) else None
            if not isinstance(part, ParameterDistribution) or not part.proper or part.marginal().discrete:
                raise InputError(
                    f"prior.components: each must be a proper density for {likelihood.parameters[0]}, and "
                    f"{type(component).__name__} is not. Example: [{{prior: density, name: lognorm, args: [1]}}]."
                )
            parts.append(part)
        return BoundMixturePrior(
            normalize_weights(self.weights, len(parts), "components"), parts, Transform(*likelihood.bounds)
        )


def _two_humps(low: float, high: float) -> list[Prior]:
    if np.isfinite(high):
        return [BetaPrior(3, 9), BetaPrior(9, 3)]
    return [GammaPrior(4, 4), GammaPrior(16, 4)] if np.isfinite(low) else [NormalPrior(-2, 1), NormalPrior(2, 1)]


@dataclass(frozen=True, eq=False)
class BoundMixturePrior(ParameterDistribution):
    """The data update each part of a mixture, and reweight it by its evidence."""

    weights: Array
    parts: Sequence[ParameterDistribution]
    transform: Transform

    def describe(self) -> str:
        pairs = zip(self.weights, self.parts, strict=True)
        return " + ".join(f"{weight:.3g} × {part.describe()}" for weight, part in pairs)

    def update(self, likelihood: ScalarModel, statistics: Totals) -> ParameterDistribution:
        parts = [part.update(likelihood, statistics) for part in self.parts]
        joint = self._log_joint(parts, lambda point: likelihood.log_kernel(point[0], statistics))
        return BoundMixturePrior(softmax(joint), parts, self.transform)

    def log_evidence(self, posterior: "BoundMixturePrior", log_likelihood: LogLikelihood) -> Array:
        return log_sum_exp(self._log_joint(posterior.parts, log_likelihood))

    def marginal(self, index: int = 0) -> Distribution:
        return Mixture(self.weights, [part.marginal() for part in self.parts])

    def log_density(self, parameters: Parameters) -> Array:
        return self.marginal().log_density(parameters[0])

    def mode(self) -> Parameters:
        marginal = self.marginal()
        levels = (0.02, 0.16, 0.5, 0.84, 0.98)
        places = [[self.transform.unconstrain(part.marginal().quantile(u)) for u in levels] for part in self.parts]
        width = stack_columns(*(place[3] - place[1] for place in places)).min(axis=-1) / 2
        grid = np.sort(stack_columns(*(t for place in places for t in place)), axis=-1)

        def height(x: Array) -> Array:
            return np.moveaxis(marginal.log_density(np.moveaxis(x, -1, 0)), 0, -1)

        return (self.transform.find_mode(height, grid + 1e-9 * np.arange(grid.shape[-1]), width),)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        draws = stack_columns(*(part.sample(rng, size)[0] for part in self.parts))
        return (pick(draws, rng.choice(len(self.parts), size, p=self.weights)),)

    @property
    def cost(self) -> int:
        return 20 + sum(part.cost for part in self.parts)

    def _log_joint(self, posteriors: Sequence[ParameterDistribution], log_likelihood: LogLikelihood) -> Array:
        pairs = zip(self.parts, posteriors, strict=True)
        return np.log(self.weights) + stack_columns(*(part.log_evidence(post, log_likelihood) for part, post in pairs))
