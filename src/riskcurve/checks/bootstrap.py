"""The parametric bootstrap: files like the user's, drawn from the fitted model and fitted anew, at a bounded cost."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from riskcurve.checks.fitted import Fitted, family_of
from riskcurve.data import Data
from riskcurve.likelihoods.family import Family
from riskcurve.numerics.kaplan_meier import KaplanMeier
from riskcurve.types import Array

ROWS, ROWS_A_GROUP = 200, 20  # of a drawn file, at most
ALL_ROWS, FEWEST_FILES, MOST_FILES = 100_000, 200, 1000
MOST_VALUES, KINDS_OF_ROW = 50, 8  # of a drawn frequency table; the second is for each group
MOST_AVERAGED, AVERAGES = 30, 2000


def null_departures(fit: Fitted, rng: Generator) -> dict[str, Array]:
    """Return draws of each check's statistic, for a file of this size that does follow the fitted model."""
    drawn = _drawn_files(fit, rng)
    departures, ratio = drawn.departures(), fit.data.size * drawn.sets / drawn.data.size
    if ratio == 1:
        return departures
    # A statistic is a mean over rows, so that of a larger file varies as the mean of several small files' does.
    count = min(int(ratio), MOST_AVERAGED)
    picks = rng.integers(drawn.sets, size=(AVERAGES, count))
    return {
        name: draws.mean() / ratio + (draws - draws.mean())[picks].mean(axis=1) * np.sqrt(count / ratio)
        for name, draws in departures.items()
    }


def subsample(data: Data, count: int, rng: Generator) -> Data:
    """Return at most `count` single observations: one from each of so many equal stretches of the rows."""
    places = np.arange(data.size) if data.size <= count else _stratified(data.size, count, rng)
    rows = places if data.counts is None else data.counts.cumsum().searchsorted(places, "right")
    return replace(data[rows], counts=None)


def _stratified(size: int, count: int, rng: Generator) -> Array:
    edges = np.linspace(0, size, count + 1).astype(np.int64)
    return rng.integers(edges[:-1], edges[1:])


def _drawn_files(fit: Fitted, rng: Generator) -> Fitted:
    data = fit.data
    keys = [key for key in (data.sizes, data.groups) if key is not None]
    data = data[np.lexsort(keys)] if keys else data  # so that a few rows stand for all the sizes and groups
    groups = 1 if data.groups is None else len(np.unique(data.groups))
    most = max(ROWS, ROWS_A_GROUP * groups)
    if fit.distribution.discrete and data.size > most:
        kinds = subsample(data, KINDS_OF_ROW * groups if keys else 1, rng)
        distribution = fit.distribution_of(kinds[np.arange(len(kinds))[None]])
        chances = np.exp(distribution.log_density(np.arange(float(MOST_VALUES))[:, None])).T
        enough = ((1 - chances.cumsum(axis=1)) * data.size < 1e-3).all(axis=0)
        if enough.any():
            return _drawn_tables(fit, kinds, chances[:, : enough.argmax() + 1], rng)
    return _drawn_rows(fit, subsample(data, most, rng), rng)


def _files(fit: Fitted, rows: int) -> int:
    """Return how many files to draw: half as many where the MLE has to be searched for."""
    files = min(ALL_ROWS // rows, MOST_FILES)
    return max(files if isinstance(family_of(fit.model), Family) else files // 2, FEWEST_FILES)


def _drawn_rows(fit: Fitted, like: Data, rng: Generator) -> Fitted:
    """Return files with the groups and sizes of `like`, and censored as the user's file is."""
    sets, rows = _files(fit, len(like)), np.arange(len(like))
    outcomes = fit.distribution_of(like[rows[None]]).sample(rng, (sets, len(like))).ravel().astype(float)
    drawn = replace(like[np.tile(rows, sets)], outcomes=outcomes)
    if fit.data.events is not None:
        censoring = KaplanMeier.of(fit.data.outcomes, ~fit.data.events, fit.data.counts)
        limits = np.r_[censoring.times, np.inf][(1 - censoring.survival).searchsorted(rng.random(len(drawn)))]
        drawn = replace(drawn, outcomes=np.minimum(outcomes, limits), events=outcomes <= limits)
    return Fitted(fit.model, drawn, sets)


def _drawn_tables(fit: Fitted, kinds: Data, chances: Array, rng: Generator) -> Fitted:
    """Return files of the full size as frequency tables. Events may be too rare to show in a few hundred rows."""
    sets, rows, values = _files(fit, chances.size), np.arange(len(kinds)), chances.shape[1]
    counts = rng.multinomial(fit.data.size // len(kinds), chances / chances.sum(axis=1)[:, None], (sets, len(kinds)))
    table = kinds[np.tile(rows.repeat(values), sets)]
    outcomes = np.tile(np.arange(values, dtype=float), sets * len(kinds))
    return Fitted(fit.model, replace(table, outcomes=outcomes, counts=counts.ravel().astype(float)), sets)
