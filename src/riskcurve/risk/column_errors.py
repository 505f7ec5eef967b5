"""The Monte Carlo errors of the columns beside the risk, as in Morris, White and Crowther (2019)."""

from math import nan

import numpy as np

from riskcurve.risk.moments import Moments
from riskcurve.risk.scoring import WITH_ERRORS
from riskcurve.risk.summary import Summary
from riskcurve.types import Array

ESTIMATED = ("bias", "variance", *WITH_ERRORS)


def simulation_errors(summary: Summary) -> dict[str, Array]:
    """Return the `_se` column of each simulated column."""
    moments = summary.moments
    found = {f"{name}_se": moments[name].standard_error for name in WITH_ERRORS if name in moments}
    if error := moments.get("error"):
        first = np.concatenate(summary.errors)
        offsets = first - error.centre
        found["bias_se"] = error.standard_error if error.centre.ndim == 1 else _norm_error(error, offsets)
        found["variance_se"] = _error_of_mean((offsets**2).sum(axis=1), error)
    return found


def exact_errors(columns: dict[str, Array]) -> dict[str, Array]:
    """Return the same columns for exact rows: 0, or NaN beside a value that does not exist."""
    return {f"{name}_se": np.where(np.isnan(columns[name]), nan, 0.0) for name in ESTIMATED if name in columns}


def settle_model_se(columns: dict[str, Array]) -> None:
    """Replace the mean of the estimator's own variances by its root, whose error is by the delta method."""
    if "model_variance" in columns:
        root, error = np.sqrt(columns.pop("model_variance")), columns.pop("model_variance_se")
        columns["model_se"] = root
        columns["model_se_se"] = np.divide(error, 2 * root, out=error, where=np.isfinite(root) & (root > 0))


def _error_of_mean(first_values: Array, every: Moments) -> Array:
    """Return the error of a mean over all the draws, from the spread of the first ones."""
    spread = first_values.std(ddof=1) if len(first_values) > 1 else nan
    return spread / np.sqrt(every.weight.ravel())


def _norm_error(error: Moments, offsets: Array) -> Array:
    """Noise along a bias moves its norm either way, and noise in any direction lengthens it. Both count."""
    norm, noise = np.linalg.norm(error.centre), (error.standard_error**2).sum()
    along = _error_of_mean((offsets * error.centre).sum(axis=1) / (norm or 1), error)
    return np.hypot(along, np.sqrt(max(norm**2, noise)) - np.sqrt(max(norm**2 - noise, 0)))
