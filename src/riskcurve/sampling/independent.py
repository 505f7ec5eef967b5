"""Independent draws from a known distribution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.data import Schema, Truth
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.family import Family
from riskcurve.sampling.probes import extreme_samples
from riskcurve.sampling.source import Probes, Sets, Source, chunks
from riskcurve.statistics import Continuum, Listing, Statistics, joined, taken
from riskcurve.types import Array, Growth, Name


@dataclass(frozen=True, eq=False, kw_only=True)
class Independent(Source):
    likelihood: Family

    def draw(self, n: int, rng: Generator, count: int, raw: bool = False) -> Sets:
        family, outcome, seed = self.likelihood, self.truth.outcome, rng.integers(2**63)
        statistics = self._shortcut(n, rng, count, raw)
        if statistics is not None:
            return Sets(statistics, lambda: samples_given(family, [outcome] * count, statistics, n, seed))

        def batches() -> Iterator[Array]:
            again = default_rng(seed)
            return (outcome.sample(again, (size, n)) for size in chunks(count, n * family.row_width))

        statistics = taken(joined([family.summarize(batch) for batch in batches()]), (slice(None), None))
        return Sets(statistics, lambda: (sample for batch in batches() for sample in batch))

    def rows_drawn(self, n: int, raw: bool = False) -> int:
        return n if self._shortcut(n, default_rng(0), 0, raw) is None else 0

    def exact(self, n: int, growth: Growth) -> Listing | Continuum | None:
        return self.likelihood.enumerate(self.truth.outcome, n, growth == "quadratic")

    def category_draws(self, n: int) -> int | None:
        by_category = isinstance(self.truth.outcome, Categorical) and self.likelihood.categories
        return n * self.likelihood.schema.trials if by_category else None

    def probes(self, n: int) -> Probes | None:
        return extreme_samples(self.likelihood, self.truth.outcome, n)

    def _shortcut(self, n: int, rng: Generator, count: int, raw: bool) -> Statistics | None:
        if raw and not self.likelihood.samples_given_statistics:
            return None
        return self.likelihood.draw(self.truth.outcome, n, rng, (count, 1))


def samples_given(
    family: Family, truths: Sequence[Distribution], statistics: Statistics, n: int, seed: Any
) -> Iterator[Array]:
    """Raw samples that have the statistics which the other estimators see."""
    rng = default_rng(seed)
    return (family.sample_given(truth, taken(statistics, (i, 0)), n, rng) for i, truth in enumerate(truths))


def bound_to(likelihood: Likelihood, schema: Schema) -> Family:
    family = likelihood.bind(schema)
    assert isinstance(family, Family)
    return family


def simulate(
    likelihood: Likelihood, outcome: Distribution, text: str, labels: Sequence[Name] = (), trials: int = 1, **more: Any
) -> Independent:
    family = bound_to(likelihood, Schema(outcome, labels, trials=trials))
    truth = Truth(outcome, family.true_parameters(outcome), has_density=comparable(family, outcome))
    return Independent(likelihood=family, truth=truth, text=f"from {text}", **more)


def comparable(family: Family, outcome: Distribution) -> bool:
    """Whether the truth and the model are both discrete, or both continuous."""
    return family.distribution(tuple(map(np.asarray, family.closest(outcome)))).discrete == outcome.discrete
