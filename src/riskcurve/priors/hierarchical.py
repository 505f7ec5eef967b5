"""The prior that learns its own strength from each training set."""

from dataclasses import dataclass
from typing import Protocol

from riskcurve.priors.base import Prior


class Learner(Protocol):
    """A likelihood that knows its own hierarchical prior."""

    def hierarchical_prior(self) -> Prior:
        """Return the prior that learns its strength from each training set."""


@dataclass(frozen=True)
class HierarchicalPrior(Prior):
    """A prior that learns its strength from each training set.

    Bayes averages over the strength, and MAP takes the mode of its logarithm.
    """

    default_likelihood = "polynomial"

    def bind(self, likelihood: Learner) -> Prior:
        return likelihood.hierarchical_prior()
