"""What stands in for the prior in a study without a model."""

from dataclasses import dataclass

from riskcurve.priors.base import Prior


@dataclass(frozen=True)
class NoPrior(Prior):
    """This stands in for a prior where there is no model. No estimator reads it."""

    default_likelihood = "none"

    def describe(self) -> str:
        return "none"
