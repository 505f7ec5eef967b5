"""Intervals for rows that come in clusters, which every model takes for independent."""

import numpy as np
from scipy.special import stdtrit

from riskcurve.risk.cell import Cell
from riskcurve.sets import Batch, Sets
from riskcurve.types import Array, Table

MOST_REFITS = 50  # more clusters are left out in so many lots


def widen_for_clusters(estimates: Table, cell: Cell) -> Table:
    """Return the estimates with each interval at least as wide as the jackknife over the clusters gives."""
    clusters = cell.source.clusters
    if clusters is None or not estimates["estimate"] or not clusters.any():
        return estimates
    lots = np.random.default_rng(cell.seed).permutation(clusters.max() + 1)[clusters] % MOST_REFITS
    refits = np.ma.masked_invalid([_refitted(cell, lots != lot) for lot in np.unique(lots)])
    count = refits.count(axis=0)
    reach = (stdtrit(count - 1, 0.975) * np.sqrt((count - 1) * refits.var(axis=0))).filled(0)
    estimate, lower, upper = (np.array(estimates[column]) for column in ("estimate", "lower", "upper"))
    lower, upper = np.minimum(lower, estimate - reach), np.maximum(upper, estimate + reach)
    least, most = np.array([cell.source.likelihood.range_of(name) for name in estimates["parameter"]]).T
    return estimates | {"lower": np.maximum(lower, least).tolist(), "upper": np.minimum(upper, most).tolist()}


def _refitted(cell: Cell, kept: Array) -> Array:
    """Return every estimate, in the table's order, from the kept rows alone."""
    assert cell.source.data is not None
    batch = Batch.whole(cell.source.data[np.flatnonzero(kept)])
    training = cell.training(Sets.of_rows([batch], cell.source.likelihood.statistics))
    beliefs = [training.belief(estimator) for estimator in cell.estimators]
    values = [
        np.where(np.all(belief.has_estimates), marginal.mean, np.nan).ravel() + np.zeros(len(names))
        for belief in beliefs
        for names, marginal in belief.marginals()
    ]
    return np.concatenate(values)
