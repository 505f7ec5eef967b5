"""Simulated groups, each with a true value of its own."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Literal

import numpy as np

from riskcurve.data import Schema
from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Mixture, Normal
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.gaussian_mean import GaussianMeanLikelihood
from riskcurve.likelihoods.grouped import FAMILIES, Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.priors.base import Prior, format_values
from riskcurve.sampling.groups import KnownGroups
from riskcurve.sampling.independent import bind_family
from riskcurve.sampling.source import Source
from riskcurve.types import Positive, Range, Trials, between

CHANCES = (Outcome.BINARY, Outcome.SUCCESSES)
RANGES = {
    Outcome.BINARY: between(0, 1),
    Outcome.SUCCESSES: between(0, 1),
    Outcome.COUNT: between(0, 10**6),
    Outcome.DURATION: Range(lambda rate: rate > 0, "above 0"),
}
GROUPS_DRAWN = 40_000  # over all the training sets of one size, by default


@dataclass(frozen=True)
class Groups(Dataset):
    """This dataset simulates several groups whose true values are known.

    The groups are called A, B and so on, or are numbered where the letters would not do.
    """

    values: list[float]
    sd: Positive | None = None
    trials: Trials = 10
    better: Literal["higher", "lower"] = "higher"

    outcomes, default_likelihood = (*RANGES, Outcome.REAL), "bernoulli"

    @classmethod
    def fits(cls, likelihood: type[Likelihood]) -> bool:
        return issubclass(likelihood, FAMILIES)

    def usual_estimators(self, likelihood: type[Likelihood], chose_all: bool) -> tuple[str, ...]:
        return ("pooled",) if chose_all else ()

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        self._check(likelihood)
        kind, count = likelihood.outcome, len(self.values)
        known_sd = likelihood.sd if isinstance(likelihood, GaussianMeanLikelihood) else None
        sd = self.sd or known_sd or 1.0
        trials = self.trials if kind is Outcome.SUCCESSES else 1
        family = bind_family(likelihood, Schema(Normal(0.0, sd), ("0", "1") if kind in CHANCES else (), trials=trials))
        true_family = replace(family, sd=sd) if isinstance(family, GaussianMeanLikelihood) else family
        values = (np.array(self.values, float), np.full(count, sd**2))[: len(family.parameters)]
        schema = replace(family.schema, outcome=Mixture(np.full(count, 1 / count), true_family.distribution(values)))
        process = self._grouped(true_family, schema)
        spread = f" and sd {sd:g}" if kind is Outcome.REAL else ""
        return KnownGroups(
            likelihood=self._grouped(family, schema),
            process=process,
            truth=process.truth(values),
            text=f"from {count:,} groups with {family.parameters[0]} = {format_values(self.values)}{spread}, "
            "with n in each",
            replications=int(np.clip(GROUPS_DRAWN // count, 200, 10_000)),
        )

    def _grouped(self, family: Parametric, schema: Schema) -> Grouped:
        count = len(self.values)
        names = list(ascii_uppercase[:count]) if count <= len(ascii_uppercase) else [str(i + 1) for i in range(count)]
        return Grouped.of(replace(family, schema=schema), names, lower_is_better=self.better == "lower")

    def _check(self, likelihood: Likelihood) -> None:
        if len(self.values) < 2:
            raise InputError("dataset.values needs the true values of two groups or more, as in [0.10,0.12].")
        allowed = RANGES.get(likelihood.outcome)
        if allowed is None:
            return
        if self.sd is not None:
            raise InputError("dataset.sd is for Gaussian groups. Drop it, or use likelihood=gaussian or gaussian_mean.")
        for value in self.values:
            if not allowed.holds(value):
                raise InputError(
                    f"dataset.values has {value:g}, but each group's {likelihood.parameters[0]} must be "
                    f"{allowed.wording}. For measurements, use likelihood=gaussian or gaussian_mean."
                )
