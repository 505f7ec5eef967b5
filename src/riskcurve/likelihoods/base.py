"""What every likelihood provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, ClassVar, Self

import numpy as np

from riskcurve.beliefs import Belief, Posterior
from riskcurve.data import Data, Schema
from riskcurve.errors import InputError
from riskcurve.priors.base import Prior
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Name, Table


class Outcome(Enum):
    """An outcome is one of these kinds, by which datasets are matched to likelihoods."""

    BINARY = "0 or 1"
    SUCCESSES = "a count of successes"
    LABEL = "a label"
    TALLIES = "a count for each category"
    COUNT = "a whole number of 0 or more"
    DURATION = "a number of 0 or more"
    POSITIVE = "a number above 0"
    REAL = "a number"
    VECTOR = "several numbers"
    WORD = "an intended word"


@dataclass(frozen=True, eq=False)
class Likelihood(ABC):
    """A likelihood models how data arise, and turns training sets into statistics and those into beliefs.

    Positional fields are config keys. `schema` is set by `bind`.
    """

    schema: Schema = field(default=None, kw_only=True, repr=False)  # type: ignore[assignment]

    outcome: ClassVar[Outcome]
    takes_inputs: ClassVar[bool] = False
    has_laplace: ClassVar[bool] = False  # its posterior offers Laplace's approximation too
    skips_missing_inputs: ClassVar[bool] = False  # it can leave out an input that a row lacks
    parameters: ClassVar[tuple[str, ...]] = ()  # those that a loss can judge, the default first
    priors: ClassVar[tuple[type[Prior], ...]]
    default_prior: ClassVar[str]
    weak_prior: ClassVar[str] = "jeffreys"  # the default with observed data
    keyed_priors: ClassVar[tuple[str, str] | None] = None  # those two, for a command that sets one of their keys
    default_dataset: ClassVar[str]

    @classmethod
    def accepts(cls, prior: type[Prior]) -> bool:
        """Return whether this kind of prior can be used with it."""
        return issubclass(prior, cls.priors)

    def bind(self, schema: Schema) -> Self:
        """Return this likelihood, checked against the data and with what was left open filled in."""
        return replace(self, schema=schema)

    def describe(self) -> str:
        """Return a phrase that names the model in the report."""
        return type(self).__name__.removesuffix("Likelihood")

    @property
    def notes(self) -> list[str]:
        """Return what the report should say of how the model was set up."""
        return []

    @property
    def labels(self) -> Sequence[Name]:
        """Return the names of the outcome's categories or components. There are none until it is bound."""
        return self.schema.labels if self.schema else ()

    @property
    def terms(self) -> Mapping[str, str]:
        """Return what each listed weight multiplies, by the weight's name: `intercept`, an input, or `sex=male`."""
        return {}

    @property
    def learns_its_prior(self) -> bool:
        """Return whether `prior=hierarchical` is its default on the file that it is bound to."""
        return False

    def bind_prior(self, prior: Prior) -> Prior:
        """Return the prior, checked against this model and with what was left open filled in."""
        return prior.bind(self)

    def hierarchical_prior(self) -> Prior:
        """Return the prior that learns its strength from each training set."""
        raise InputError(
            "prior=hierarchical learns from groups or from inputs. Add dataset.group, or use another prior."
        )

    def may_rule_out(self, prior: Prior) -> bool:
        """Return whether a posterior under this bound prior, or its mode, may give some outcome no chance."""
        return True

    def range_of(self, parameter: str) -> tuple[float, float]:
        """Return the least and the greatest value of a parameter, as the table of estimates names it."""
        return -np.inf, np.inf

    @property
    def true_posterior_in_reach(self) -> bool:
        """Return whether `posterior` is the true one. Where it is not, `laplace` stands in for Bayes."""
        return True

    @property
    def categories(self) -> int:
        """Return the length that a list of Dirichlet shapes must have; 0 where only one number will do."""
        return 0

    @property
    def cost(self) -> int:
        """Return the work of one fit for each number in its statistics, where a closed form is 1."""
        return 1

    def work_of_a_set(self, pool: Data, cases: int) -> float:
        """Return the work of fitting and scoring a typical training set of a pool, where scoring one number is 1."""
        return cases * max(len(self.labels), 1) + self.cost * len(pool) if self.takes_inputs else cases

    @property
    def width(self) -> int:
        """Return the numbers in one training set's statistics."""
        return 1

    @property
    def row_width(self) -> int:
        """Return the numbers held for each row while statistics are computed."""
        return 1

    @abstractmethod
    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        """Return the statistics of the training sets whose rows of `data` are `rows`, shaped (training sets, n)."""

    @abstractmethod
    def mle(self, statistics: Statistics) -> Belief:
        """Return the belief in each training set's maximum-likelihood estimate."""

    @abstractmethod
    def posterior(self, prior: Any, statistics: Statistics) -> Posterior:
        """Return the posterior of each training set under this prior, which is of a kind in `priors`."""

    def statistics_of(self, data: Data) -> Statistics:
        """Return the statistics of all the data, as one training set."""
        return self.statistics(data, np.arange(len(data))[None], None if data.counts is None else data.counts[None])

    def log_evidence(self, posterior: Any, data: Data) -> float:
        """Return the log marginal likelihood of the data, given their posterior; NaN where there is none."""
        return np.nan

    def exhibits(self, data: Data) -> dict[str, Table]:
        """Return tables that show what this model makes of the data."""
        return {}
