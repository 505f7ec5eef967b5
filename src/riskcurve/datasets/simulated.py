"""Simulated data without inputs."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.datasets.base import SIZES, Dataset, Source, sizes_up_to
from riskcurve.datasets.independent import simulate
from riskcurve.distributions import Bernoulli, Categorical, Gamma, MultivariateNormal, Normal, Poisson
from riskcurve.distributions.named import Arguments, Named
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior, shown
from riskcurve.priors.normal_inverse_wishart import covariance_matrix
from riskcurve.types import Array, Name, Positive, Probability, Range, Trials, between

MOST_CATEGORIES = 50_000_000


def normalized(key: str, probs: list[float]) -> Array:
    """Probabilities that sum to 1, give or take the rounding of their last typed digit."""
    digits = max((len(f"{p:.15f}".rstrip("0")) - 2 for p in probs), default=0)
    if not probs or abs(sum(probs) - 1) > min(len(probs) * 0.5 * 10.0 ** -max(digits, 2), 0.03) + 1e-12:
        raise InputError(f"{key} must sum to 1, and these sum to {sum(probs):.6g}.")
    return np.divide(probs, sum(probs))


@dataclass(frozen=True)
class Coin(Dataset):
    p: Probability
    outcomes, default_likelihood = (Outcome.BINARY,), "bernoulli"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Bernoulli(self.p), f"a coin with p = {self.p:g}", ("0", "1"))


@dataclass(frozen=True)
class Batches(Dataset):
    p: Probability
    trials: Trials
    outcomes, default_likelihood = (Outcome.SUCCESSES,), "binomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"batches of {self.trials:,} trials with p = {self.p:g}"
        return simulate(likelihood, Bernoulli(self.p), text, ("0", "1"), self.trials)


@dataclass(frozen=True)
class Die(Dataset):
    probs: list[Probability]
    labels: list[Name] | None = None
    outcomes, default_likelihood = (Outcome.LABEL,), "categorical"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return self.roll(likelihood, "a die", 1)

    def roll(self, likelihood: Likelihood, what: str, trials: int) -> Source:
        probs = normalized("dataset.probs", self.probs)
        labels = [str(label) for label in self.labels or range(1, len(probs) + 1)]
        if len(set(labels)) != len(labels) or len(labels) != len(probs):
            raise InputError(f"dataset.labels needs {len(probs)} different names, one for each of dataset.probs.")
        return simulate(likelihood, Categorical(probs), f"{what} with chances {shown(probs)}", labels, trials)


class JaynesDie(Die):
    default_likelihood = "maxent"


@dataclass(frozen=True)
class Rolls(Die):
    trials: Trials = 10
    outcomes, default_likelihood = (Outcome.TALLIES,), "multinomial"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return self.roll(likelihood, f"rows of {self.trials:,} rolls of a die", self.trials)


@dataclass(frozen=True)
class Zipf(Dataset):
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


@dataclass(frozen=True)
class Arrivals(Dataset):
    rate: Annotated[float, between(0, 10**6)]
    outcomes, default_likelihood = (Outcome.COUNT,), "poisson"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Poisson(self.rate), f"Poisson counts with rate {self.rate:g}")


@dataclass(frozen=True)
class Lifetimes(Dataset):
    rate: Positive
    outcomes, default_likelihood = (Outcome.DURATION, Outcome.POSITIVE), "exponential"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return simulate(likelihood, Gamma(1.0, self.rate), f"exponential lifetimes with rate {self.rate:g}")


@dataclass(frozen=True)
class Waits(Dataset):
    shape: Annotated[
        float, Range(lambda shape: shape >= 0.03, "of 0.03 or more, as smaller ones give waits that underflow")
    ]
    rate: Positive
    outcomes, default_likelihood = (Outcome.POSITIVE, Outcome.DURATION), "gamma"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a gamma distribution with shape {self.shape:g} and rate {self.rate:g}"
        return simulate(likelihood, Gamma(self.shape, self.rate), text, sizes=SIZES[1:], replications=1000)


@dataclass(frozen=True)
class Measurements(Dataset):
    mean: float
    sd: Positive
    outcomes, default_likelihood = (Outcome.REAL,), "gaussian"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        text = f"a normal distribution with mean {self.mean:g} and sd {self.sd:g}"
        return simulate(likelihood, Normal(self.mean, self.sd), text)


@dataclass(frozen=True)
class Vectors(Dataset):
    mean: list[float]
    covariance: list[list[float]]
    outcomes, default_likelihood = (Outcome.VECTOR,), "multivariate_gaussian"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        if not self.mean:
            raise InputError("dataset.mean needs a number for each dimension.")
        covariance = covariance_matrix("dataset.covariance", self.covariance, len(self.mean))
        text = f"a normal distribution with mean {shown(self.mean)} and covariance {shown(covariance)}"
        outcome = MultivariateNormal(np.array(self.mean), covariance)
        return simulate(likelihood, outcome, text, range(len(self.mean)), sizes=SIZES[1:], replications=2000)


@dataclass(frozen=True)
class AnyDistribution(Dataset):
    name: str
    args: Arguments | None = None
    outcomes = (Outcome.REAL, Outcome.BINARY, Outcome.COUNT, Outcome.DURATION, Outcome.POSITIVE)
    default_likelihood = "gaussian"

    @cached_property
    def outcome(self) -> Named:
        return Named.find("dataset", self.name, self.args or [])

    def choose_likelihood(self) -> str:
        if self._yields(Outcome.COUNT):
            return "bernoulli" if self._yields(Outcome.BINARY) else "poisson"
        return self.default_likelihood

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        outcome = self.outcome
        if not self._yields(likelihood.outcome):
            raise InputError(
                f"This likelihood needs each value to be {likelihood.outcome.value}, and {outcome.text} "
                "gives others. Use likelihood=gaussian, or another dataset.name."
            )
        if not np.isfinite(outcome.mean):
            raise InputError(f"{outcome.text} has no mean, so no parameter is closest to it. Choose a lighter tail.")
        note = "The true parameter is that of the model closest to this distribution in KL divergence."
        labels = ("0", "1") if likelihood.outcome is Outcome.BINARY else ()
        return simulate(likelihood, outcome, outcome.text, labels, replications=2000, notes=[note])

    def _yields(self, kind: Outcome) -> bool:
        (low, high), discrete = self.outcome.bounds, self.outcome.discrete
        return {
            Outcome.BINARY: discrete and low >= 0 and high <= 1,
            Outcome.COUNT: discrete and low >= 0,
            Outcome.DURATION: low >= 0,
            Outcome.POSITIVE: low > 0 if discrete else low >= 0,
        }.get(kind, True)
