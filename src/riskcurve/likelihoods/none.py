"""What stands in for the likelihood where a user's own estimators analyse a user's own samples."""

from dataclasses import dataclass, field

from riskcurve.beliefs import Belief, Posterior
from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.priors.none import NoPrior
from riskcurve.statistics import Statistics
from riskcurve.types import Array

NOTHING_TO_FIT = "With no likelihood only your own estimators can run. Use estimator=custom, or name a likelihood."


@dataclass(frozen=True, eq=False)
class NoLikelihood(Likelihood):
    """This stands in for the likelihood where there is no model.

    It only names what is estimated, and says whether a sample is a pair (X, y).
    """

    parameters: tuple[str, ...] = field(default=("estimate",), kw_only=True)  # type: ignore[misc]
    paired: bool = field(default=False, kw_only=True)

    outcome = Outcome.REAL
    priors = (NoPrior,)
    default_prior, weak_prior, default_dataset = "none", "none", "custom"

    def describe(self) -> str:
        return "none"

    @property
    def row_width(self) -> int:
        """Return a guess at the numbers in one row, as a sample may be a whole table."""
        return 8

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        return (rows,)

    def mle(self, statistics: Statistics) -> Belief:
        raise InputError(NOTHING_TO_FIT)

    def posterior(self, prior: Prior, statistics: Statistics) -> Posterior:
        raise InputError(NOTHING_TO_FIT)
