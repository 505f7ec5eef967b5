"""The truths that a file leaves plausible, beside the one that it stands for.

Each is the file with its rows reweighted by exp(λ t), where t is a standardised statistic of a row. That moves the mean
of t by about λ, and further toward a long tail. For a chance it gives the usual interval on the log odds.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import fdtri

from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.numerics.special import softmax
from riskcurve.sampling.observed import population
from riskcurve.sampling.source import Source
from riskcurve.types import Array

CONFIDENCE = 0.95
MOST_DIRECTIONS = 3
LARGEST_TILT = 15.0  # of one row's log weight, so that no outcome of the file becomes impossible by rounding


def plausible_truths(source: Source) -> Sequence[Source]:
    """Return sources at the edge of the 95% region. There are none unless a file stands for the truth."""
    if source.data is None or not source.with_replacement or source.no_verdict or source.folds:
        return ()
    if "plausible" not in source.memo:
        source.memo["plausible"] = [_reweighted(source, source.data, tilt) for tilt in _tilts(source, source.data)]
    return source.memo["plausible"]


def _tilts(source: Source, data: Data) -> list[Array]:
    """Each row's change in log weight, for each truth. Along a single direction, the half-way points are taken too."""
    assert isinstance(source.likelihood, Family)
    directions = _orthonormal(_statistics(source.likelihood, data), data.weights / data.weights.sum())
    count = len(directions)
    radius = np.sqrt(count * fdtri(count, max(data.size - count, 1), CONFIDENCE) / data.size)
    steps = (-1, -0.5, 0.5, 1) if count == 1 else (-1, 1)
    return [step * radius * direction for direction in directions for step in steps]


def _statistics(family: Family, data: Data) -> list[Array]:
    """The statistics of a row on which a ranking depends most."""
    outcomes, typical = data.outcomes, family.schema.outcome.mean
    if family.outcome in (Outcome.LABEL, Outcome.TALLIES):
        # How uneven the chances are, and then the chances of the commonest labels.
        commonest = np.argsort(-typical, kind="stable")[:2]
        by_label = [np.log(np.where(typical > 0, typical, 1)), *(np.arange(len(typical)) == k for k in commonest)]
        centred = [values - typical @ values for values in by_label]
        return [values[outcomes] if outcomes.ndim == 1 else outcomes @ values for values in centred]
    if family.outcome is Outcome.VECTOR:
        return [((outcomes - typical) ** 2).sum(axis=1), *outcomes.T[:2]]
    if data.sizes is not None:
        return [outcomes - data.sizes * (data.weights @ outcomes) / (data.weights @ data.sizes)]
    return [outcomes, (outcomes - typical) ** 2][: len(family.parameters)]


def _orthonormal(statistics: list[Array], shares: Array) -> list[Array]:
    """Gram and Schmidt's, under the rows' shares. A statistic that adds nothing to those before it is dropped."""
    basis = [np.ones(len(shares))]
    for statistic in statistics:
        rest = statistic - shares @ statistic
        size = np.sqrt(shares @ rest**2)
        for earlier in basis:
            rest = rest - (shares @ (rest * earlier)) * earlier
        if (left := np.sqrt(shares @ rest**2)) > 1e-6 * size:
            basis.append(rest / left)
    return basis[1 : 1 + MOST_DIRECTIONS]


def _reweighted(source: Source, data: Data, tilt: Array) -> Source:
    counts = data.size * softmax(np.log(data.weights) + tilt.clip(-LARGEST_TILT, LARGEST_TILT))
    other = population(source.likelihood, replace(data, counts=counts), source.likelihood.labels, "")
    return replace(other, likelihood=source.likelihood, data=None)
