"""Rolls of a die, one at a time or counted in batches."""

from dataclasses import dataclass, replace

from riskcurve.datasets.base import Dataset
from riskcurve.datasets.probabilities import normalize
from riskcurve.distributions import Categorical
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior, format_values
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import Name, Probability, Trials

WORK = 300_000  # default replications × the cost of one fit


@dataclass(frozen=True)
class Die(Dataset):
    """This dataset simulates rolls of a die whose faces have the chances `probs`."""

    probs: list[Probability]
    labels: list[Name] | None = None
    outcomes, default_likelihood = (Outcome.LABEL,), "categorical"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return self.roll(likelihood, "a die", 1)

    def roll(self, likelihood: Likelihood, what: str, trials: int) -> Source:
        """Return a source whose rows each hold `trials` rolls. The report calls it `what`."""
        probs = normalize("dataset.probs", self.probs)
        labels = [str(label) for label in self.labels or range(1, len(probs) + 1)]
        if len(set(labels)) != len(labels) or len(labels) != len(probs):
            raise InputError(f"dataset.labels needs {len(probs)} different names, one for each of dataset.probs.")
        source = simulate(likelihood, Categorical(probs), f"{what} with chances {format_values(probs)}", labels, trials)
        affordable = max(round(WORK // source.likelihood.cost, -1), 20)
        return replace(source, replications=min(source.replications, affordable))


class JaynesDie(Die):
    """This die is fitted by maximum entropy unless another likelihood is named."""

    default_likelihood = "maxent"


@dataclass(frozen=True)
class Rolls(Die):
    """This dataset simulates rows that each count the faces in `trials` rolls of a die."""

    trials: Trials = 10
    outcomes, default_likelihood = (Outcome.TALLIES,), "multinomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return self.roll(likelihood, f"rows of {self.trials:,} rolls of a die", self.trials)
