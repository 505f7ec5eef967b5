"""Words whose chances fall as a power of their rank."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source, sizes_up_to
from riskcurve.types import between

MOST_CATEGORIES = 50_000_000


@dataclass(frozen=True)
class Zipf(Dataset):
    """This dataset simulates words from a vocabulary of `size`, whose chances fall as a power of their rank."""

    size: Annotated[int, between(1, MOST_CATEGORIES)]
    exponent: Annotated[float, between(0, 20)]
    outcomes, default_likelihood = (Outcome.LABEL,), "categorical"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        probs = np.arange(1.0, self.size + 1) ** -self.exponent
        probs /= probs.sum()
        return simulate(
            likelihood,
            Categorical(probs),
            f"Zipf's law over {self.size:,} words with exponent {self.exponent:g}",
            range(1, self.size + 1),
            sizes=sizes_up_to(100 * self.size, 10, 9),
            replications=int(np.clip(10**6 // self.size, 20, 1000)),
        )
