"""What every estimator provides, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from riskcurve.batches import Batch
from riskcurve.beliefs import Belief, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Truth
from riskcurve.likelihoods.base import Likelihood
from riskcurve.priors.base import Prior
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class Training:
    """A batch of training sets with the model. MAP and Bayes share its posterior."""

    likelihood: Likelihood
    prior: Prior
    statistics: Statistics
    samples: Callable[[], Iterator[Array]] | None = None
    judged: str = ""
    batches: Callable[[], Iterator[Batch]] | None = None
    beliefs: dict[str, Belief] = field(default_factory=dict)

    def belief(self, estimator: "Estimator") -> Belief:
        if estimator.name not in self.beliefs:
            self.beliefs[estimator.name] = estimator.believe(self)
        return self.beliefs[estimator.name]

    @cached_property
    def posterior(self) -> Posterior:
        return self.likelihood.posterior(self.prior, self.statistics)


class Estimator(ABC):
    name: str
    uses_prior: ClassVar[bool] = False
    needs_samples: ClassVar[bool] = False
    reads_rows: ClassVar[bool] = False

    def bind(self, likelihood: Likelihood, observed: bool) -> "Estimator":
        """Check that it suits the model and the data, and return the estimator that is to run."""
        return self

    def diagnostics(self, training: Training, truth: Truth) -> dict[str, Array]:
        """Return more columns for the results, whatever the loss."""
        return training.likelihood.diagnostics(training.belief(self), training.statistics, truth)

    @abstractmethod
    def believe(self, training: Training) -> Belief: ...

    def pseudo_counts(self, alpha: Real) -> Real | None:
        """What it adds to each count under a Dirichlet(alpha) prior, if that is all it does."""
        return None
