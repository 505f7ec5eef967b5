"""A proper prior for any likelihood that is solved numerically."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from riskcurve.distributions import Distribution, Normal
from riskcurve.distributions.transformed import TransformedNormal
from riskcurve.errors import InputError
from riskcurve.priors.base import Prior, format_values
from riskcurve.priors.numeric import NumericPrior
from riskcurve.priors.protocols import NumericModel
from riskcurve.types import Array, Parameters, Positive, Shape

NODES = 15  # for each parameter, in a prediction from the prior alone


@dataclass(frozen=True)
class IndependentPrior(Prior):
    """This prior puts a normal on each parameter, once its range is transformed to the whole line."""

    median: list[float] | None = None
    sd: Positive | list[Positive] = 0.5
    default_likelihood = "weibull"

    def bind(self, likelihood: NumericModel) -> Prior:
        names, transforms = likelihood.parameters, likelihood.transforms
        medians = [float(each.constrain(np.zeros(()))) for each in transforms] if self.median is None else self.median
        sds = self.sd if isinstance(self.sd, list) else [self.sd] * len(names)
        for key, values in (("median", medians), ("sd", sds)):
            if len(values) != len(names):
                raise InputError(f"prior.{key} needs one number for each of {', '.join(names)}, not {values}.")
        parts = []
        for name, transform, median, sd in zip(names, transforms, medians, sds, strict=True):
            if not transform.low < median < transform.high:
                ends = f"{transform.low:g} and {transform.high:g}"
                raise InputError(f"prior.median for {name} must be strictly between {ends}, not {median:g}.")
            parts.append(TransformedNormal(transform, Normal(transform.unconstrain(median), sd)))
        return BoundIndependentPrior(parts)


@dataclass(frozen=True, eq=False)
class BoundIndependentPrior(NumericPrior):
    """The parameters are independent, and each has a transformed normal distribution."""

    parts: Sequence[TransformedNormal]

    def describe(self) -> str:
        sds = [part.normal.sd for part in self.parts]
        return f"independent, with medians {format_values(list(self.typical()))} and spreads {format_values(sds)}"

    def log_density(self, parameters: Parameters) -> Array:
        return sum((part.log_density(x) for part, x in zip(self.parts, parameters, strict=True)), np.zeros(()))

    def marginal(self, index: int = 0) -> Distribution:
        return self.parts[index]

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        return tuple(part.sample(rng, size) for part in self.parts)

    def typical(self) -> Parameters:
        return tuple(part.median for part in self.parts)

    def nodes(self) -> tuple[Parameters, Array]:
        """Return parameters at evenly spaced quantiles, and their equal weights."""
        grid = np.meshgrid(*(part.quantile((np.arange(NODES) + 0.5) / NODES) for part in self.parts))
        return tuple(values.ravel() for values in grid), np.full(grid[0].size, 1 / grid[0].size)
