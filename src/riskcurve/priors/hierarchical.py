"""The prior that learns its own strength from each training set."""

from dataclasses import dataclass

from riskcurve.priors.base import Prior
from riskcurve.priors.protocols import HasHierarchy


@dataclass(frozen=True)
class HierarchicalPrior(Prior):
    """A hierarchical prior learns its strength from each training set.

    Bayes averages over the strength, and MAP takes the mode of its logarithm.
    """

    default_likelihood = "polynomial"

    def bind(self, likelihood: HasHierarchy) -> Prior:
        return likelihood.hierarchical_prior()
