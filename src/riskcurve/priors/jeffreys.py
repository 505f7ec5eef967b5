"""Jeffreys' prior: proportional to the root of the Fisher information, and so free of units."""

from dataclasses import dataclass
from typing import Any

from riskcurve.errors import InputError
from riskcurve.priors.base import Prior


@dataclass(frozen=True)
class JeffreysPrior(Prior):
    """Jeffreys' prior, which binding replaces with the form that it takes for the likelihood."""

    def bind(self, likelihood: Any) -> Prior:
        prior = likelihood.jeffreys()
        if prior is None:
            raise InputError(f"{type(likelihood).__name__} does not define jeffreys(). Name another prior.")
        return prior.bind(likelihood)
