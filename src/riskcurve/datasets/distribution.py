"""Draws from any distribution of `scipy.stats`."""

from dataclasses import dataclass, replace

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.truths import StatedTruth, stated_values
from riskcurve.distributions.scipy_base import ScipyDistribution
from riskcurve.distributions.scipy_lookup import Arguments, find_in_scipy
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.independent import simulate
from riskcurve.sampling.source import Source


@dataclass(frozen=True)
class AnyDistribution(Dataset):
    """This dataset draws from SciPy's distribution `name`, with its shapes, `loc` and `scale` in `args`."""

    name: str
    args: Arguments | None = None
    truth: StatedTruth | None = None
    outcomes = (Outcome.REAL, Outcome.BINARY, Outcome.COUNT, Outcome.DURATION, Outcome.POSITIVE)
    default_likelihood = "gaussian"

    @cached_property
    def outcome(self) -> ScipyDistribution:
        """Each outcome has this distribution."""
        return find_in_scipy("dataset", self.name, self.args or [])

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
        note = "The true parameter is that of the model closest to this distribution in KL divergence."
        labels = ("0", "1") if likelihood.outcome is Outcome.BINARY else ()
        if self.truth is None:
            self._require_mean()
        notes = [note] if self.truth is None else []
        source = simulate(likelihood, outcome, outcome.text, labels, replications=2000, notes=notes)
        stated = stated_values(self.truth, source.likelihood)
        others = {name: value for name, value in source.truth.parameters.items() if name not in stated}
        return replace(source, truth=replace(source.truth, parameters=stated | others))

    def _require_mean(self) -> None:
        """Refuse a distribution without a mean, by which the true parameters are defined."""
        outcome = self.outcome
        if not np.isfinite(outcome.mean):
            raise InputError(
                f"{outcome.text} has no mean, so no parameter is closest to it. Choose a lighter tail, or name the "
                "value to estimate in dataset.truth and use a loss on that."
            )

    def _yields(self, kind: Outcome) -> bool:
        """Return whether every value of the distribution is of this kind."""
        (low, high), discrete = self.outcome.bounds, self.outcome.discrete
        counts = discrete and low >= 0 and low.is_integer()
        return {
            Outcome.BINARY: counts and high <= 1,
            Outcome.COUNT: counts,
            Outcome.DURATION: low >= 0,
            Outcome.POSITIVE: low > 0 if discrete else low >= 0,
        }.get(kind, True)
