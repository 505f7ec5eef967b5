"""What every estimator provides, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from riskcurve.beliefs import Belief, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Truth
from riskcurve.likelihoods.base import Likelihood
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.sets import Sets
from riskcurve.statistics import Statistics
from riskcurve.types import Real


class Reads(Enum):
    """An estimator declares what it reads of a training set.

    The less it needs, the faster or the more exact is its risk.
    """

    ROWS = "the observations themselves"
    STATISTICS = "the sufficient statistics, through any function"
    POLYNOMIAL = "the sufficient statistics of a Gaussian model through a polynomial of low degree, as the MLE does"


@dataclass(frozen=True)
class Problem:
    """An estimator checks itself against the problem before any work. It is not to learn from the truth."""

    likelihood: Likelihood
    loss: Loss
    truth: Truth
    observed: bool  # the data are a file's
    seed: int
    examples: Callable[[], Sets]  # draws a few training sets with their rows, on which to try a user's code


@dataclass(frozen=True, eq=False)
class Training:
    """An estimator is given a block of training sets with the model. MAP and Bayes share its posterior."""

    likelihood: Likelihood
    prior: Prior
    sets: Sets
    beliefs: dict[str, Belief] = field(default_factory=dict)

    @property
    def statistics(self) -> Statistics:
        """Return the sufficient statistics of the sets."""
        return self.sets.statistics

    @cached_property
    def posterior(self) -> Posterior:
        """Return the posterior for each of the sets."""
        return self.likelihood.posterior(self.prior, self.statistics)

    def belief(self, estimator: "Estimator") -> Belief:
        """Return what the estimator believes, which is worked out once."""
        if estimator.name not in self.beliefs:
            self.beliefs[estimator.name] = estimator.believe(self)
        return self.beliefs[estimator.name]


class Estimator(ABC):
    """An estimator turns training sets into beliefs. By default it gets their rows, and no shortcut is taken."""

    name: str  # its key in the config
    uses_prior: bool = False
    uses_args: bool = False  # it is given `estimator.args`
    reads: Reads = Reads.ROWS
    fits_groups_apart: bool = False  # its belief about a group rests on that group alone, unless the prior is learnt
    runs_users_code: bool = True  # which may be slow, and unsafe in threads

    def __init_subclass__(cls) -> None:
        """A shortcut holds for one `believe`, so a class that has its own inherits none."""
        if "believe" in vars(cls):
            shortcuts = {"reads", "runs_users_code", "fits_groups_apart", "pseudo_counts", "bind"}
            for shortcut in shortcuts - vars(cls).keys():
                setattr(cls, shortcut, vars(Estimator)[shortcut])

    @abstractmethod
    def believe(self, training: Training) -> Belief:
        """Return one belief for each training set."""

    def bind(self, problem: Problem) -> "Estimator":
        """Return the estimator that is to run, and refuse a problem that it does not suit."""
        return self

    def default_replications(self, proposed: int) -> int:
        """Return the training sets to draw where the user gives no number, and the dataset proposes these."""
        return proposed

    def pseudo_counts(self, alpha: Real) -> Real | None:
        """Return what it adds to each count under a Dirichlet(alpha) prior, if that is all it does."""
        return None
