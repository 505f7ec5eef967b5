"""The likelihoods that some rows could have, in the order of their fit."""

from dataclasses import replace

import numpy as np
from numpy.random import default_rng

from riskcurve.data import Data, Schema
from riskcurve.distributions import Finite
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.beta_binomial import BetaBinomialLikelihood
from riskcurve.likelihoods.binomial import BinomialLikelihood
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.likelihoods.gamma import GammaLikelihood
from riskcurve.likelihoods.gamma_censored import CensoredGamma
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.lognormal import LognormalLikelihood
from riskcurve.likelihoods.negative_binomial import NegativeBinomialLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.likelihoods.weibull import WeibullLikelihood
from riskcurve.types import Array, Parameters

SUCCESSES: dict[str, Parametric] = {"binomial": BinomialLikelihood(), "beta_binomial": BetaBinomialLikelihood()}
COUNTS: dict[str, Parametric] = {"poisson": PoissonLikelihood(), "negative_binomial": NegativeBinomialLikelihood()}
LIFETIMES: dict[str, Parametric] = {
    "exponential": ExponentialLikelihood(),
    "gamma": GammaLikelihood(),
    "lognormal": LognormalLikelihood(),
    "weibull": WeibullLikelihood(),
}
NUMBERS = (Outcome.COUNT, Outcome.DURATION, Outcome.POSITIVE, Outcome.REAL)
MOST_FITTED = 20_000  # rows
STRONG_LEAD = 10  # in BIC (Kass and Raftery, 1995)


@np.errstate(all="ignore")
def best_fitting(data: Data, kind: Outcome, or_codes: bool = False) -> list[str]:
    """Return the options of `likelihood` that these rows could have, the lowest BIC first.

    `kind` is how the rows were read. Counts are taken for measurements, or the reverse, only on a strong lead.
    `or_codes` lets whole numbers be labels too. Groups are ignored, and labels and vectors have no candidates.
    """
    families = possible_families(data, kind)
    if not families:
        return []
    rounded, some = COUNTS.keys() <= families.keys() and data.sizes is None, thinned(data, MOST_FITTED)
    scores = {name: _bic(family, some, rounded) for name, family in families.items()}
    if rounded:
        scores |= {name: scores[name] + STRONG_LEAD for name in scores if (name in COUNTS) != (kind is Outcome.COUNT)}
    if or_codes:
        scores["categorical"] = _bic_of_codes(some)
    return sorted(scores, key=scores.__getitem__)


def possible_families(data: Data, kind: Outcome) -> dict[str, Parametric]:
    """Return the families that allow every row, by the name of their option."""
    if kind is Outcome.SUCCESSES:
        return SUCCESSES
    if kind not in NUMBERS:
        return {}
    if data.sizes is not None:
        return COUNTS if kind is Outcome.COUNT else {}
    values = data.outcomes[data.weights > 0]
    lowest, whole = values.min(), not np.any(values % 1)
    # Among whole numbers a 0 is a count of nothing, and not a very short time.
    takes_zero = lowest == 0 and (not whole or kind is Outcome.DURATION)
    lifetimes = LIFETIMES if lowest > 0 else {"exponential": LIFETIMES["exponential"]} if takes_zero else {}
    if data.events is not None:
        return {name: CensoredGamma() if name == "gamma" else family for name, family in lifetimes.items()}
    return (COUNTS if whole and lowest >= 0 else {}) | {"gaussian": GaussianLikelihood()} | lifetimes


def thinned(data: Data, most: int) -> Data:
    """Return the rows that occur or, if they are more than `most`, that many observations drawn at random."""
    if np.count_nonzero(data.weights) <= most:
        return data[np.flatnonzero(data.weights)]
    return shuffled(data, most)


def shuffled(data: Data, most: int, seed: int = 0) -> Data:
    """Return single observations in a random order: all of them, or `most` if there are more."""
    places = default_rng(seed).choice(data.size, min(data.size, most), replace=False)
    return replace(data, counts=None)[np.searchsorted(data.weights.cumsum(), places, "right")]


def _bic(family: Parametric, data: Data, rounded: bool) -> float:
    """Return Schwarz's criterion, which is infinite where the family has no MLE."""
    family = family.bind(Schema(Finite.of(data.outcomes, data.counts)))
    best = tuple(np.asarray(value)[0, 0] for value in family.maximize(family.statistics_of(data)))
    log_likelihood = data.weights @ _log_chances(family, best, data, rounded)
    score = float(len(best) * np.log(data.size) - 2 * log_likelihood)
    return score if np.isfinite(score) else np.inf


def _log_chances(family: Parametric, parameters: Parameters, data: Data, rounded: bool) -> Array:
    """Return the log likelihood of each row. A measurement that is `rounded` has the chance of its unit interval."""
    logs = family.row_log_density(parameters, data)
    if not rounded or family.outcome is Outcome.COUNT:
        return logs
    fitted, x = family.distribution(parameters), data.outcomes
    below, above = fitted.cdf(x + 0.5) - fitted.cdf(x - 0.5), fitted.survival(x - 0.5) - fitted.survival(x + 0.5)
    chances = np.where(x < fitted.median, below, above)
    return np.where(chances > 1e-12, np.log(chances), logs)  # a smaller difference is mostly rounding error


def _bic_of_codes(data: Data) -> float:
    """Return the criterion of a chance for each value, which also pays for naming those values within their range."""
    values, places = np.unique(data.outcomes, return_inverse=True)
    counts, span = np.bincount(places, data.weights), np.ptp(values) + 1
    naming = np.log((span - np.arange(len(values))) / np.arange(1, len(values) + 1)).sum()
    return float((len(counts) - 1) * np.log(data.size) + 2 * (naming - counts @ np.log(counts / counts.sum())))
