"""Independent draws from a known distribution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.data import Data, Schema, Truth
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.sampling.probes import extreme_samples
from riskcurve.sampling.source import Details, Probes, Source
from riskcurve.sets import Batch, Sets, chunk_sizes
from riskcurve.statistics import ContinuousStatistic, Listing
from riskcurve.types import Growth, Name


@dataclass(frozen=True, eq=False, kw_only=True)
class Independent(Source):
    """Each observation is drawn by itself from the true distribution."""

    likelihood: Parametric
    rows: Distribution | None = None  # of a whole row, where its trials are not independent

    def sample(self, n: int, rng: Generator) -> Data:
        if self.rows is not None:
            return Data(self.rows.sample(rng, (n,)))
        return Data(self.likelihood.sample_rows(self.truth.outcome, rng, (n,)))

    def batches(self, n: int, rng: Generator, count: int) -> Iterator[Batch]:
        for size in chunk_sizes(count, n * self.likelihood.row_width):
            yield Batch.end_to_end(self.sample(size * n, rng), size)

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        seed = rng.integers(2**63)
        statistics = None if keep_rows else self.likelihood.draw(self.truth.outcome, n, rng, (count, 1))
        if statistics is None:
            return super().draw(n, default_rng(seed), count, keep_rows)
        return Sets.of_statistics(statistics)

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        return n if keep_rows or self.likelihood.draw(self.truth.outcome, n, default_rng(0), (0, 1)) is None else 0

    def exact(self, n: int, growth: Growth) -> Listing | ContinuousStatistic | None:
        return self.likelihood.enumerate(self.truth.outcome, n, growth == "quadratic")

    def category_draws(self, n: int) -> int | None:
        by_category = isinstance(self.truth.outcome, Categorical) and self.likelihood.categories
        return n * self.likelihood.schema.trials if by_category else None

    def probes(self, n: int) -> Probes | None:
        return extreme_samples(self.likelihood, self.truth.outcome, n)


def bind_family(likelihood: Likelihood, schema: Schema) -> Parametric:
    """Return a likelihood without inputs, bound to the data that the schema describes."""
    family = likelihood.bind(schema)
    assert isinstance(family, Parametric)
    return family


def simulate(
    likelihood: Likelihood,
    outcome: Distribution,
    text: str,
    labels: Sequence[Name] = (),
    trials: int = 1,
    rows: Distribution | None = None,
    **details: Unpack[Details],
) -> Independent:
    """Return a source that draws from `outcome`, which `text` names."""
    family = bind_family(likelihood, Schema(outcome, labels, trials=trials))
    truth = Truth(outcome, family.true_parameters(outcome), has_density=_are_on_one_scale(family, outcome))
    return Independent(likelihood=family, truth=truth, text=f"from {text}", rows=rows, **details)


def _are_on_one_scale(family: Parametric, outcome: Distribution) -> bool:
    """Return whether the truth and the model are both discrete, or both continuous."""
    return family.distribution(tuple(map(np.asarray, family.closest(outcome)))).discrete == outcome.discrete
