"""The extreme samples of a distribution, and how rare each is."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskcurve.data import Data
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.sampling.source import Probes, Sets
from riskcurve.statistics import joined, taken
from riskcurve.types import Array

TAILS = (1e-20, 1e-30)
GAPS = (1e-4, 1e-6)
FAR, CLOSE = np.log(TAILS[0] / TAILS[1]), np.log(GAPS[0] / GAPS[1])


def extreme_samples(family: Family, outcome: Distribution, n: int) -> Probes | None:
    if not n:
        return None
    if isinstance(outcome, Categorical) or outcome.discrete:
        pairs = [([[row]] * 2, [n], np.inf) for row in _end_rows(family, outcome)]
    else:
        pairs = _clustered(outcome, n) + ([] if outcome.mean.ndim else _far_out(outcome, n))
    if not pairs:
        return None
    statistics = [family.summarize(np.array(samples), np.array([counts] * 2, float)) for samples, counts, _ in pairs]

    def raw() -> Iterator[Array]:
        return (np.repeat(sample, counts, axis=0) for samples, counts, _ in pairs for sample in samples)

    return Probes(Sets(taken(joined(statistics), (slice(None), None)), raw), np.array([pair[2] for pair in pairs]))


def lopsided(likelihood: Likelihood, data: Data, rows: Array, weights: Array | None = None) -> Probes:
    """One training set that can happen, such as one that misses a class."""
    statistics = likelihood.statistics(data, rows[None], None if weights is None else weights[None])
    return Probes(Sets(statistics), np.full(1, np.inf))


def _end_rows(family: Family, outcome: Distribution) -> list[Any]:
    """Rows whose repetition puts an estimate on its boundary."""
    if isinstance(outcome, Categorical):
        commonest = outcome.probs.argmax()
        if family.outcome is Outcome.TALLIES:
            return [family.schema.trials * (np.arange(family.width) == commonest)]
        return [commonest]
    ends = (0.0, float(outcome.quantile(1e-300)), float(outcome.quantile(1 - 1e-12)))
    return [
        family.schema.trials * (int(end) if end.is_integer() else end)
        for end in ends
        if outcome.log_density(end) > -np.inf
    ]


def _clustered(outcome: Distribution, n: int) -> list[Any]:
    """Samples that all but lie on one point, or for vectors in one plane."""
    centre = outcome.quantile(0.5)
    size, spread = centre.size, outcome.quantile(0.75) - centre
    if n <= size:
        return []
    steps = [np.vstack([np.zeros(size), np.diag(spread * np.append(np.ones(size - 1), gap))]) for gap in GAPS]
    samples = [centre + step.reshape(-1, *centre.shape) for step in steps]
    return [(samples, [n - size, *[1] * size], (n - size) * CLOSE)]


def _far_out(outcome: Distribution, n: int) -> list[Any]:
    """Every value low; and one value very low, or very high."""
    middle = outcome.quantile(0.5)
    return [
        ([[outcome.quantile(2 * u), outcome.quantile(u)] for u in TAILS], [n - 1, 1], n * FAR),
        ([[middle, outcome.quantile(u)] for u in TAILS], [n - 1, 1], FAR),
        ([[middle, outcome.upper_quantile(u)] for u in TAILS], [n - 1, 1], FAR),
    ]
