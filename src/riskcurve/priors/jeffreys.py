"""Jeffreys' prior: proportional to the root of the Fisher information, and so free of units."""

from dataclasses import dataclass

from riskcurve.errors import InputError
from riskcurve.priors.base import Prior
from riskcurve.priors.protocols import HasJeffreys

JEFFREYS = "Jeffreys'"
BY_NAME = f"{JEFFREYS}, here "


@dataclass(frozen=True)
class JeffreysPrior(Prior):
    """Jeffreys' prior is replaced, when it is bound, by the form that it takes for the likelihood."""

    def bind(self, likelihood: HasJeffreys) -> Prior:
        prior = likelihood.jeffreys()
        if prior is None:
            raise InputError(f"{type(likelihood).__name__} does not define jeffreys(). Name another prior.")
        return prior.bind(likelihood)


def name_as_jeffreys(description: str) -> str:
    """Return the description of the form that Jeffreys' prior takes for a likelihood, led by its name."""
    return description if description.startswith(JEFFREYS) else BY_NAME + description
