"""The truths for which a pilot file with groups sizes a later test."""

from typing import NamedTuple

import numpy as np

from riskcurve.sampling.file_groups import PosteriorGroups
from riskcurve.sampling.groups import KnownGroups, true_values
from riskcurve.sampling.source import Source
from riskcurve.types import Array, Parameters

TAIL = 0.025
NEAR = 0.005  # the share of the draws on each side of a quantile, whose mean stands for it
DRAWS, NUMBERS_DRAWN = (2000, 100_000), 10**6


class Pilot(NamedTuple):
    """The groups as the file estimates them, and with the best one's lead at each end of its 95% range."""

    estimated: Source
    widest: Source
    narrowest: Source | None  # None where the range holds 0


@np.errstate(all="ignore")
def pilot_truths(source: PosteriorGroups) -> Pilot:
    """Return the pilot's truths. The range of the lead comes from the posterior of the groups."""
    model, typical = source.likelihood, true_values(source.truth)
    fitted = [np.ravel(values) for values in model.family.maximize(source.whole.statistics)]
    # A group without a spread of its own takes the posterior's.
    spreads = [np.where(own > 0, own, usual) for own, usual in zip(fitted[1:], typical[1:], strict=True)]
    estimates, sign = np.where(np.isfinite(fitted[0]), fitted[0], typical[0]), -1 if model.schema.lower_is_better else 1
    count = int(np.clip(NUMBERS_DRAWN // model.width, *DRAWS))
    draws = np.asarray(source.law.sample(np.random.default_rng(0), (count, model.width))[0])
    best = int(np.argmax(sign * estimates))
    leads = np.delete(sign * (draws[:, [best]] - draws), best, axis=1)
    least = np.quantile(leads, TAIL, axis=0)

    def at_quantile(lead: Array, share: float) -> Source:
        near = np.argsort(lead)[int((share - NEAR) * count) : int((share + NEAR) * count)]
        return _known(source, (draws[near].mean(axis=0), *spreads))

    narrowest = at_quantile(leads[:, least.argmin()], TAIL) if least.min() > 0 else None
    return Pilot(_known(source, (estimates, *spreads)), at_quantile(leads.min(axis=1), 1 - TAIL), narrowest)


def _known(source: PosteriorGroups, values: Parameters) -> Source:
    model = source.likelihood
    return KnownGroups(likelihood=model, process=model, truth=model.truth(values), text=source.text)
