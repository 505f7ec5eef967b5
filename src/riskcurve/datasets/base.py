"""What every dataset provides."""

from abc import ABC, abstractmethod
from typing import ClassVar

from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.priors.base import Prior
from riskcurve.sampling.source import Source


class Dataset(ABC):
    """A dataset says where training sets come from. Its positional fields are config keys."""

    outcomes: ClassVar[tuple[Outcome, ...]]  # those of the likelihoods that it can feed
    has_inputs: ClassVar[tuple[bool, ...]] = (False,)
    default_likelihood: ClassVar[str]
    observed: ClassVar[bool] = False
    reads_likelihood: ClassVar[bool] = False  # whether the data, and not their kind, choose the default
    uses_prior: ClassVar[bool] = False

    @classmethod
    def fits(cls, likelihood: type[Likelihood]) -> bool:
        """Return whether the dataset can feed this likelihood."""
        modelled = not issubclass(likelihood, NoLikelihood)
        return modelled and likelihood.outcome in cls.outcomes and likelihood.takes_inputs in cls.has_inputs

    def choose_likelihood(self) -> str:
        """Return the option of `likelihood` for a command that names none."""
        return self.default_likelihood

    def usual_estimators(self, likelihood: type[Likelihood], chose_all: bool) -> tuple[str, ...]:
        """Return the options of `estimator` that join those chosen. `chose_all` says that the choice is `all`."""
        return ("no_inputs",) if chose_all and self.observed and likelihood.takes_inputs else ()

    def usual_baseline(self) -> str | None:
        """Return the baseline for a command that names none, where that is not the MLE."""
        return None

    @abstractmethod
    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        """Return the source of training sets for this model, with the truth that they are scored on."""
