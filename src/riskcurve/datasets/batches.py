"""Successes in batches of trials."""

from dataclasses import dataclass

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Bernoulli
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source
from riskcurve.types import Probability, Trials


@dataclass(frozen=True)
class Batches(Dataset):
    """This dataset simulates rows that each count the successes in `trials` trials with the chance `p`."""

    p: Probability
    trials: Trials
    outcomes, default_likelihood = (Outcome.SUCCESSES,), "binomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"batches of {self.trials:,} trials with p = {self.p:g}"
        return simulate(likelihood, Bernoulli(self.p), text, ("0", "1"), self.trials)
