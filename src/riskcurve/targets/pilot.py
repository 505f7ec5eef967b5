"""The truths for which a pilot file with groups sizes a later study."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.distributions import Distribution, Point
from riskcurve.likelihoods.base import Likelihood
from riskcurve.priors.base import ParameterDistribution
from riskcurve.sampling.file_groups import PosteriorGroups
from riskcurve.sampling.groups import KnownGroups, true_values
from riskcurve.sampling.source import Source
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters, Shape

TAIL = 0.025
NEAR = 0.005  # the share of the draws on each side of a quantile, whose mean stands for it
DRAWS, NUMBERS_DRAWN = (2000, 100_000), 10**6


class Pilot(NamedTuple):
    """A pilot gives the groups as estimated, and with the best one's lead at each end of its 95% range."""

    estimated: Source
    widest: Source
    narrowest: Source | None  # None where the range holds 0


@np.errstate(all="ignore")
def pilot_truths(source: PosteriorGroups) -> Pilot:
    """Return the truths for a pick among the groups. The range of the lead comes from their posterior."""
    model, typical = source.likelihood, true_values(source.truth)
    fitted = [np.ravel(values) for values in model.family.maximize(source.whole.statistics)]
    # A group without a spread of its own takes the posterior's.
    spreads = [np.where(own > 0, own, usual) for own, usual in zip(fitted[1:], typical[1:], strict=True)]
    estimates, sign = np.where(np.isfinite(fitted[0]), fitted[0], typical[0]), -1 if model.schema.lower_is_better else 1
    draws, best = _draws(source)[0], int(np.argmax(sign * estimates))
    leads = np.delete(sign * (draws[:, [best]] - draws), best, axis=1)
    least = np.quantile(leads, TAIL, axis=0)

    def at_quantile(lead: Array, share: float) -> Source:
        return _known(source, (draws[_near(lead, share)].mean(axis=0), *spreads))

    narrowest = at_quantile(leads[:, least.argmin()], TAIL) if least.min() > 0 else None
    return Pilot(_known(source, (estimates, *spreads)), at_quantile(leads.min(axis=1), 1 - TAIL), narrowest)


def noise_limits(source: PosteriorGroups) -> list[Source]:
    """Return the groups with the mean variance of their outcomes at each end of its 95% range."""
    draws = _draws(source)
    noise = np.broadcast_to(source.likelihood.family.distribution(tuple(draws)).variance, draws[0].shape).mean(axis=1)
    ends = (_near(noise, share) for share in (TAIL, 1 - TAIL))
    return [_known(source, tuple(values[near].mean(axis=0) for values in draws)) for near in ends]


def _draws(source: PosteriorGroups) -> list[Array]:
    """Return each parameter's draws from the posterior, shaped (draws, groups)."""
    groups = source.likelihood.width
    shape = int(np.clip(NUMBERS_DRAWN // groups, *DRAWS)), groups
    return [np.broadcast_to(values, shape) for values in source.distribution.sample(default_rng(0), shape)]


def _near(values: Array, share: float) -> Array:
    """Return the places of the values that lie nearest to a quantile."""
    return np.argsort(values, kind="stable")[int((share - NEAR) * len(values)) : int((share + NEAR) * len(values))]


def _known(source: PosteriorGroups, values: Parameters) -> Source:
    """Return the groups with these true values. Rows with a size of their own keep it, and are then simulated."""
    model, cases = source.likelihood, source.truth.inputs
    if source.data.sizes is None:
        return KnownGroups(likelihood=model, process=model, truth=model.truth(values), text=source.text)
    truth = model.truth(values, None if cases is None else cases.sizes)
    return replace(source, distribution=_Certain(values), truth=truth, as_in_file=None)


@dataclass(frozen=True, eq=False)
class _Certain(ParameterDistribution):
    """This distribution has all its mass on one value of each parameter."""

    values: Parameters

    def update(self, likelihood: Likelihood, statistics: Statistics) -> ParameterDistribution:
        return self

    def marginal(self, index: int = 0) -> Distribution:
        return Point(self.values[index])

    def mode(self) -> Parameters:
        return self.values

    def log_density(self, parameters: Parameters) -> Array:
        return np.where(np.equal(np.array(parameters), np.array(self.values)).all(axis=0), 0.0, -np.inf)

    def sample(self, rng: Generator, size: Shape) -> Parameters:
        return tuple(np.broadcast_to(value, size) for value in self.values)
