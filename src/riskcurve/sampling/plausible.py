"""The truths that a file leaves plausible, beside the one that it stands for.

Each is the file with its rows reweighted by exp(λ t), where t is a standardised statistic of a row. That moves the mean
of t by about λ, and further toward a long tail. For a chance it gives the usual interval on the log odds.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import fdtri

from riskcurve.data import Data
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.numerics.special import softmax
from riskcurve.sampling.file_groups import PosteriorGroups
from riskcurve.sampling.observed import open_merged_population
from riskcurve.sampling.source import Source
from riskcurve.types import Array

CONFIDENCE = 0.95
SCORE_STEP = 1e-4  # relative, for the slope of a row's log likelihood
LARGEST_TILT = 15.0  # of one row's log weight, so that no outcome of the file becomes impossible by rounding


def plausible_truths(source: Source) -> Sequence[Source]:
    """Return sources at the edge of the 95% region. There are none unless a file stands for the truth."""
    if isinstance(source, PosteriorGroups):
        return source.at_spread_limits
    if source.data is None or not source.with_replacement or source.no_verdict or source.folds:
        return ()
    if "plausible" not in source.memo:
        source.memo["plausible"] = [_reweighted(source, source.data, tilt) for tilt in _tilts(source, source.data)]
    return source.memo["plausible"]


def has_many_labels(likelihood: Likelihood) -> bool:
    """Return whether the other truths move the chances of labels. For all other models they move the mean first."""
    return likelihood.outcome in (Outcome.LABEL, Outcome.TALLIES) and len(likelihood.labels) > 2


def steps_along_mean(likelihood: Likelihood) -> tuple[float, ...]:
    """Return how far the first truths move the mean, as shares of the way to the edge of the region.

    A closed form affords the half-way points too.
    """
    if has_many_labels(likelihood):
        return ()
    return (-1, -0.5, 0.5, 1) if isinstance(likelihood, Family) and likelihood.cost == 1 else (-1, 1)


def _tilts(source: Source, data: Data) -> list[Array]:
    """Return each row's change in log weight, for each truth."""
    model, shares = source.likelihood, data.weights / data.weights.sum()
    if has_many_labels(model):
        directions = _orthonormal(_label_statistics(model, data), shares)
        steps = _radius(len(directions), data.size) * np.array([-1, 1])
        return [step * direction for direction in directions for step in steps]
    statistics = _influences(source, data) if data.censored else _number_statistics(model, data)
    first, *others = _orthonormal(statistics, shares) or [np.zeros(len(data))]
    radius = _radius(1, data.size)
    along_mean = [step * radius * first for step in steps_along_mean(model)]
    return along_mean + [step * radius * direction for direction in others for step in (-1, 1)]


def _radius(directions: int, size: int) -> float:
    """Return the distance to the edge of the region, by Hotelling's rule, in standard deviations of one row."""
    return float(np.sqrt(directions * fdtri(directions, max(size - directions, 1), CONFIDENCE) / size))


def _label_statistics(model: Likelihood, data: Data) -> list[Array]:
    """Return how uneven the chances are, and then the chances of the commonest labels."""
    chances = model.schema.outcome.mean
    commonest = np.argsort(-chances, kind="stable")[:2]
    by_label = [np.log(np.where(chances > 0, chances, 1)), *(np.arange(len(chances)) == k for k in commonest)]
    centred = [values - chances @ values for values in by_label]
    return [values[data.outcomes] if data.outcomes.ndim == 1 else data.outcomes @ values for values in centred]


def _number_statistics(model: Likelihood, data: Data) -> list[Array]:
    """Return the mean, and in a model of more parameters the variance."""
    outcomes, sizes, mean = data.outcomes, data.sizes, model.schema.outcome.mean
    if model.outcome is Outcome.VECTOR:
        return [*outcomes.T[:2], ((outcomes - mean) ** 2).sum(axis=1)]
    if model.outcome is Outcome.TALLIES:
        outcomes, sizes = outcomes[:, 1], outcomes.sum(axis=1)
    if sizes is not None:
        return [outcomes - sizes * (data.weights @ outcomes) / (data.weights @ sizes)]
    return [outcomes, (outcomes - mean) ** 2] if len(model.parameters) > 1 else [outcomes]


@np.errstate(all="ignore")
def _influences(source: Source, data: Data) -> list[Array]:
    """Return each censored or ended row's pull on each parameter: its score, over the variance of the scores."""
    model = source.likelihood
    assert isinstance(model, Parametric)
    fitted = np.array([source.truth.parameters[name].mean for name in model.parameters])
    scores = np.array(
        [
            model.row_log_density(tuple(fitted + step), data) - model.row_log_density(tuple(fitted - step), data)
            for step in SCORE_STEP * np.diag(fitted)
        ]
    )
    return list(np.linalg.pinv((scores * data.weights) @ scores.T, 1e-9) @ scores)


def _orthonormal(statistics: list[Array], shares: Array) -> list[Array]:
    """Return Gram and Schmidt's basis under the rows' shares. A statistic that adds nothing is dropped."""
    basis = [np.ones(len(shares))]
    for statistic in statistics:
        rest = statistic - shares @ statistic
        size = np.sqrt(shares @ rest**2)
        for earlier in basis:
            rest = rest - (shares @ (rest * earlier)) * earlier
        if (left := np.sqrt(shares @ rest**2)) > 1e-6 * size:
            basis.append(rest / left)
    return basis[1:]


def _reweighted(source: Source, data: Data, tilt: Array) -> Source:
    counts = data.size * softmax(np.log(data.weights) + tilt.clip(-LARGEST_TILT, LARGEST_TILT))
    other = open_merged_population(source.likelihood, replace(data, counts=counts), source.likelihood.labels, "")
    return replace(other, likelihood=source.likelihood, data=None)
