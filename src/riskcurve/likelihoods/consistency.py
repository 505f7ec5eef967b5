"""A check that a family's density, natural form, statistic, MLE and conjugate update describe one model."""

from collections.abc import Iterator, Sequence

import numpy as np

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.statistics import take
from riskcurve.types import Array, Parameters

SAMPLES, ROWS = 6, 60
WIDEST = 1000  # numbers in a statistic; a wider family is slow to try, and so few rows would show nothing
TOLERANCE = 1e-4  # nats
COPIES = 100  # of a sample, to which one of another is added

NOT_SUFFICIENT = (
    "its statistic disagrees with its density: the likelihood that `distribution` gives does not follow from the sum "
    "of the observations. A ScalarFamily needs that sum to be sufficient. Check `natural_parameters` and "
    "`log_partition`; for any other statistic, subclass Family"
)
NOT_THE_SUM = (
    "its statistic is not the sum of the observations, which is what a ScalarFamily draws. Subclass Family instead"
)
NOT_NATURAL = (
    "its natural form disagrees with its density: `natural_parameters`, `sufficient_statistics` and "
    "`log_partition` do not give the density of `distribution`. Correct one of them"
)
NOT_THE_MAXIMUM = (
    "its MLE disagrees with its density: under `distribution`, other values make a sample more probable. "
    "Check `summarize` and `maximize`, or in a ScalarFamily `from_mean`"
)
NOT_CONJUGATE = (
    "its conjugate update disagrees with its density: the posterior is not the prior times the likelihood that "
    "`distribution` gives. Check `exponents` and `priors`"
)


@np.errstate(all="ignore")
def check_consistency(likelihood: Likelihood, prior: Prior) -> None:
    """Refuse a bound family whose parts disagree on a few samples from itself. Other likelihoods pass."""
    if isinstance(likelihood, Family) and likelihood.outcome is not Outcome.WORD and likelihood.width <= WIDEST:
        for fault in _faults(likelihood, prior):
            raise InputError(f"{type(likelihood).__name__} cannot be used, as {fault}. See docs/extending.md.")


def _faults(family: Family, prior: Prior) -> Iterator[str]:
    """Yield what is wrong. Each sample is tried at the MLEs of all of them, which are sure to be valid parameters."""
    centre = family.closest(family.schema.outcome)
    if not _finite(centre):
        return
    rows = family.sample_rows(family.distribution(centre), np.random.default_rng(0), (SAMPLES, ROWS))
    fits = [(data, best) for data in map(Data, rows) if _finite(best := _mle(family, data))]
    points = [best for _, best in fits]
    for data, best in fits:
        exact = np.array([_log_likelihood(family, point, data) for point in points])
        if isinstance(family, ScalarFamily):
            yield from _faults_of_sum(family, data, points, exact)
        if _differ(exact, [_natural_form(family, point, data) for point in points]):
            yield NOT_NATURAL
        near = [_mle(family, _nudged(data, other)) for other, _ in fits]
        highest = _log_likelihood(family, best, data)
        if any(_log_likelihood(family, point, data) > highest + TOLERANCE for point in near):
            yield NOT_THE_MAXIMUM
        if isinstance(family, ScalarFamily) and isinstance(prior, family.priors):
            distribution = prior.bind(family)
            assert isinstance(distribution, ParameterDistribution)
            posterior = distribution.update(family, family.statistics_of(data))
            if _differ(exact, [posterior.log_density(point) - distribution.log_density(point) for point in points]):
                yield NOT_CONJUGATE


def _faults_of_sum(family: ScalarFamily, data: Data, points: Sequence[Parameters], exact: Array) -> Iterator[str]:
    statistics = take(family.statistics_of(data), (0, 0))
    if _differ(exact, [family.log_kernel(point[0], statistics) for point in points]):
        yield NOT_SUFFICIENT
    if type(family).draw is ScalarFamily.draw and not np.isclose(statistics.total, data.outcomes.sum()):
        yield NOT_THE_SUM


def _mle(family: Family, data: Data) -> Parameters:
    return tuple(np.asarray(value)[0, 0] for value in family.maximize(family.statistics_of(data)))


def _nudged(data: Data, other: Data) -> Data:
    """Return data whose MLE is a short step from that of `data`, and still within the family."""
    return Data(np.concatenate([data.outcomes, other.outcomes]), counts=np.repeat([COPIES, 1], ROWS))


def _finite(parameters: Parameters) -> bool:
    return all(np.isfinite(value).all() for value in parameters)


def _log_likelihood(family: Family, parameters: Parameters, data: Data) -> float:
    return float(family.row_distribution(parameters).log_density(data.outcomes).sum())


def _natural_form(family: Family, parameters: Parameters, data: Data) -> Array:
    natural = family.natural_parameters(parameters)
    return (family.sufficient_statistics(data.outcomes) @ natural - family.log_partition(natural)).sum()


def _differ(exact: Array, claimed: Sequence[Array]) -> bool:
    """Return whether two log-likelihoods differ by more than a constant, where both are finite."""
    values = np.ravel(claimed)
    finite = np.isfinite(values - exact)
    if not finite.any():
        return False
    return bool(np.ptp((values - exact)[finite]) > TOLERANCE + 1e-9 * np.abs(values[finite]).max())
