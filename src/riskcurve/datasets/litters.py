"""Beta-binomial rows of trials."""

from dataclasses import dataclass

from riskcurve.datasets.base import Dataset
from riskcurve.distributions.beta_binomial import BetaBinomial, Trial
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import SIZES, Source
from riskcurve.types import Positive, Probability, Trials


@dataclass(frozen=True)
class Litters(Dataset):
    """This dataset simulates successes in rows that each draw their own chance from a beta distribution."""

    p: Probability
    concentration: Positive
    trials: Trials
    outcomes, default_likelihood = (Outcome.SUCCESSES,), "beta_binomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"litters of {self.trials:,} trials with p = {self.p:g} and concentration {self.concentration:g}"
        trial, rows = Trial(self.p, self.concentration), BetaBinomial(self.trials, self.p, self.concentration)
        return simulate(likelihood, trial, text, ("0", "1"), self.trials, rows=rows, sizes=SIZES[1:], replications=300)
