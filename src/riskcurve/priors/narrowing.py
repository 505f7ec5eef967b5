"""Priors for the number inputs of a class, scaled by the pool but never much wider than the class itself.

The pool's variance includes the distances between the classes, so as a prior's scale it would swamp a tight
class. It is therefore cut to an upper confidence limit for the class's own variance, though never below the
square of the column's resolution. The prior's count falls with it, which keeps the prior on the class's mean as
wide as the pool. Batches are (training sets, classes).
"""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri

from riskcurve.numerics import matrices
from riskcurve.priors.normal_inverse_gamma import NormalInverseGammaPrior
from riskcurve.priors.normal_inverse_wishart import NormalInverseWishart
from riskcurve.statistics import Spread
from riskcurve.types import Array, Real

CONFIDENCE = 0.999
ROUNDING = 1e-12  # an eigenvalue this far below the largest is 0


def column_prior(mean: float, variance: float, resolution: float, seen: Spread) -> NormalInverseGammaPrior:
    """Return the weak prior of one column, whose `mean` and `variance` in the pool are given."""
    share = _plausible_share(seen.scatter / variance, seen.n - 1, resolution**2 / variance)
    return NormalInverseGammaPrior(mean, 0.1 * share, 1.0, share * variance / 2)


def narrow(prior: NormalInverseWishart, resolutions: Array, seen: Spread) -> NormalInverseWishart:
    """Return the prior with its diagonal scale cut along each column, then along each principal axis of the class."""
    variances, n = matrices.diagonal(prior.scale), seen.n[..., None]
    by_column = _plausible_share(matrices.diagonal(seen.scatter) / variances, n - 1, resolutions**2 / variances)
    units = matrices.outer(np.sqrt(by_column * variances))
    scatters, axes = np.linalg.eigh(seen.scatter / units)
    scatters = np.where(scatters > ROUNDING * scatters[..., -1:], scatters, 0)
    least = np.einsum("...ik,...i->...k", axes**2, resolutions**2 / (by_column * variances))
    by_axis = _plausible_share(scatters, n - len(variances), least)
    scale = units * np.einsum("...ik,...k,...jk->...ij", axes, by_axis, axes)
    return replace(prior, count=prior.count * by_column.min(axis=-1) * by_axis.min(axis=-1), scale=scale)


def _plausible_share(scatter: Array, dof: Array, least: Real) -> Array:
    """Return the upper confidence limit of a variance, between `least` and 1. Values that all tie set no limit."""
    distinct, back = np.unique(np.maximum(dof, 1), return_inverse=True)  # each quantile is a root search
    limit = scatter / chdtri(distinct, CONFIDENCE)[back].reshape(dof.shape)
    return np.where((dof >= 1) & (scatter > 0), np.minimum(np.maximum(limit, least), 1), 1)
