"""The part of a risk's error that no simulation shrinks: which rows were tested, and which the pool held."""

import numpy as np

from riskcurve.data import Truth
from riskcurve.risk.cell import Cell
from riskcurve.risk.scoring import WITH_ERRORS
from riskcurve.risk.summary import BATCHES, Summary
from riskcurve.tables import join_numbers
from riskcurve.types import Array, Record

# A pool of N rows moves the risk about as much as a test set of N rows does: exactly so for a linear fit. This factor
# on that variance, found by simulation, also covers the rows that folds share.
POOL_VARIANCE = 1.25
DOMINANT_SHARE = 0.75  # of the variance; where one row adds more, the rows cannot tell how large the error is


def finite_sample_errors(summary: Summary, cell: Cell) -> Record:
    """Return the errors from the test rows and the pool, of the risk and of its difference from the baseline."""
    truth, pool = cell.source.truth, cell.source.data
    assert truth.test_rows is not None
    losses, delta = summary.moments["case_loss"].mean[0], summary.moments.get("case_delta")
    pool_ratio = 0.0
    if pool is not None and cell.source.pool_is_luck:
        pool_ratio = POOL_VARIANCE * truth.test_rows.sum() / pool.size
    terms = _influences(losses, truth)
    test_se = float(np.linalg.norm(terms))
    delta_se = float(np.linalg.norm(_influences(delta.mean[0], truth))) if delta else np.nan
    pool_se = test_se * np.sqrt(pool_ratio)
    if truth.observed and cell.loss.growth == "bounded":
        # Rows without a mistake do not show that there are none, so one more is allowed for.
        pool_se = np.hypot(pool_se, (np.ptp(losses) or 1) / truth.test_rows.sum())
    elif truth.observed and _dominated(losses, truth):
        pool_se = np.nan
    # Sums with fixed random signs are a sketch, from which the error of the difference of any two rows follows.
    signs = np.random.default_rng(0).choice([-1.0, 1.0], len(terms))
    sketch = np.bincount(np.arange(len(terms)) % BATCHES, signs * terms, BATCHES) * np.sqrt(1 + pool_ratio)
    return {
        "test_se": test_se,
        "delta_test_se": delta_se,
        "pool_se": float(pool_se),
        "delta_pool_se": float(delta_se * np.sqrt(pool_ratio)),
        "test_folds": join_numbers(sketch),
    }


def input_errors(summary: Summary, cell: Cell) -> dict[str, float]:
    """Return what the inputs drawn from a simulated truth add to the `_se` of the other columns."""
    by_case = {name: summary.moments.get(f"case_{name}") for name in WITH_ERRORS}
    return {
        f"{name}_se": float(np.linalg.norm(_influences(moments.mean[0], cell.source.truth)))
        for name, moments in by_case.items()
        if moments
    }


def _influences(values: Array, truth: Truth) -> Array:
    """Return terms whose squares add up to the variance of the mean over the test rows. A cluster is one term."""
    assert truth.test_rows is not None
    terms = truth.weights * (values - (truth.weights * values).sum())
    if truth.clusters is None:
        terms, units = terms / np.sqrt(truth.test_rows), truth.test_rows.sum()
    else:
        terms = np.bincount(truth.clusters, terms)
        units = np.float64(len(terms))
    return terms * np.sqrt(units / (units - 1))


def _dominated(losses: Array, truth: Truth) -> bool:
    """Return whether one row makes most of the variance, and a tenth or more of the risk."""
    assert truth.test_rows is not None
    offsets = losses - truth.weights @ losses
    largest = np.abs(offsets).max()
    most_variance = largest**2 > DOMINANT_SHARE * (truth.test_rows @ offsets**2)
    return bool(most_variance and largest > 0.1 * (truth.test_rows @ np.abs(losses)))
