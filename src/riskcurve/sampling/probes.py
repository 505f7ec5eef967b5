"""The extreme samples of a distribution, and how rare each is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.data import Data, Truth
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.sampling.source import Probes
from riskcurve.sets import Batch, Sets
from riskcurve.types import Array

DEPTHS = (2, 4, 8, 20, 40, 100)  # a pair of probes lies at the tail chances 10^-depth and 10^(-1.5 depth)
SAMPLE_REACH = 1e40  # times the typical size: its fourth power must not overflow
GAPS = (1e-4, 1e-6)
CLOSE = np.log(GAPS[0] / GAPS[1])


class Pair(NamedTuple):
    """A pair holds two extreme samples, of which the second is the rarer."""

    samples: Sequence[Array] | Sequence[list[float]]  # the distinct rows of each
    counts: Sequence[int]  # how often each row occurs
    rarity: float  # the log of how much rarer the second sample is


def extreme_samples(family: Parametric, outcome: Distribution, n: int) -> Probes | None:
    """Return the probes of n independent draws from `outcome`."""
    return as_probes(family, extreme_pairs(family, outcome, n))


def extreme_pairs(family: Parametric, outcome: Distribution, n: int) -> list[Pair]:
    """Return the samples of size n that lie on a boundary, in a cluster, or far out in a tail."""
    if not n:
        return []
    if outcome.discrete:
        ends = [Pair([row[None]] * 2, [n], np.inf) for row in _end_rows(family, outcome)]
        return ends + (_one_far_out(outcome, outcome.upper_quantile, n) if outcome.heavy_tailed else [])
    if outcome.mean.ndim:
        return _clustered(outcome, n)
    outliers = _one_far_out(outcome, outcome.quantile, n) + _one_far_out(outcome, outcome.upper_quantile, n)
    return _clustered(outcome, n) + _all_low(outcome, n) + outliers


def ordinary_pair(outcomes: Sequence[Distribution], n: int, rarity: float) -> Pair:
    """Return an unremarkable sample of size n from each of two truths, at the same quantiles of both."""
    samples = [_corner(each.quantile(0.75), each.quantile(0.95) - each.quantile(0.75)) for each in outcomes]
    others = [int(place < n) for place in range(1, len(samples[0]))]
    return Pair(samples, [n - sum(others), *others], rarity)


def as_probes(family: Parametric, pairs: Sequence[Pair], truth: Truth | None = None) -> Probes | None:
    """Return the pairs as one batch of training sets, with `truth` where each has its own."""
    if not pairs:
        return None
    batches = [
        Batch.end_to_end(Data(np.concatenate(samples)), 2)._replace(counts=np.array([counts] * 2, float))
        for samples, counts, _ in pairs
    ]
    sets = Sets.of_rows(batches, family.statistics, truth)
    return Probes(sets, np.array([pair.rarity for pair in pairs]))


def tail_chances(
    quantile: Callable[[float], Array], typical: float, reach: float, depths: Sequence[int] = DEPTHS
) -> tuple[float, float]:
    """Return the two smallest chances whose quantiles stay within a factor `reach` of the `typical` size.

    The further out a tail is measured, the less a lognormal's looks like a power law. The first depth always serves.
    """
    found = depths[0]
    for depth in depths[1:]:
        if not typical / reach < np.abs(quantile(10 ** (-1.5 * depth))).max() < typical * reach:
            break
        found = depth
    return 10.0**-found, 10 ** (-1.5 * found)


def typical_size(distribution: Distribution) -> float:
    """Return the size of the larger quartile, which is a scale for `distribution` wherever it is centred."""
    return float(np.abs([distribution.quantile(0.25), distribution.quantile(0.75)]).max()) or 1.0


def make_probe(likelihood: Likelihood, data: Data, rows: Array, weights: Array | None = None) -> Probes:
    """Return one training set that can happen, such as one that misses a class, as a probe."""
    batch = Batch(data, rows[None], None if weights is None else weights[None])
    return Probes(Sets.of_rows([batch], likelihood.statistics), np.full(1, np.inf))


def _end_rows(family: Parametric, outcome: Distribution) -> list[Array]:
    """Return the rows whose repetition puts an estimate on its boundary."""
    if isinstance(outcome, Categorical):
        commonest = outcome.probs.argmax()
        if family.outcome is Outcome.TALLIES:
            return [family.schema.trials * (np.arange(family.width) == commonest)]
        return [np.asarray(commonest)]
    ends = (0.0, float(outcome.quantile(1e-300)), float(outcome.quantile(1 - 1e-12)))
    return [
        np.asarray(family.schema.trials * (int(end) if end.is_integer() else end))
        for end in ends
        if outcome.log_density(end) > -np.inf
    ]


def _corner(centre: Array, steps: Array) -> Array:
    """Return `centre`, and a row one step from it along each axis."""
    return centre + np.vstack([np.zeros(centre.size), np.diag(np.ravel(steps))]).reshape(-1, *centre.shape)


def _clustered(outcome: Distribution, n: int) -> list[Pair]:
    """Return samples that all but lie on one point, or for vectors in one plane."""
    centre = outcome.quantile(0.5)
    size, spread = centre.size, outcome.quantile(0.75) - centre
    if n <= size:
        return []
    samples = [_corner(centre, spread * np.append(np.ones(size - 1), gap)) for gap in GAPS]
    return [Pair(samples, [n - size, *[1] * size], (n - size) * CLOSE)]


def _all_low(outcome: Distribution, n: int) -> list[Pair]:
    """Return samples whose every value is very low."""
    chances = tail_chances(outcome.quantile, typical_size(outcome), SAMPLE_REACH)
    samples = [np.array([outcome.quantile(2 * u), outcome.quantile(u)]) for u in chances]
    return [Pair(samples, [n - 1, 1], n * np.log(chances[0] / chances[1]))]


def _one_far_out(outcome: Distribution, quantile: Callable[[float], Array], n: int) -> list[Pair]:
    """Return samples with one value far out in the tail that `quantile` describes."""
    chances = tail_chances(quantile, typical_size(outcome), SAMPLE_REACH)
    if np.abs(quantile(chances[1])) < typical_size(outcome) / SAMPLE_REACH:
        return []  # such values are common, so the loss would vary by chance and not with their rarity
    samples = [np.array([outcome.quantile(0.5), quantile(u)]) for u in chances]
    return [Pair(samples, [n - 1, 1], np.log(chances[0] / chances[1]))]
