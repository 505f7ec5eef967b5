"""Which values of a family's parameters describe no distribution."""

import numpy as np

from riskcurve.distributions import Categorical, Gamma, MultivariateNormal
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.scalar import ScalarFamily
from riskcurve.numerics import matrices
from riskcurve.types import Array, Parameters

ROUNDING = 1e-6  # in a sum of chances, which may have been held in single precision


def outside_range(family: Parametric, parameters: Parameters) -> Array:
    """Return whether each training set's parameters are impossible, shaped (training sets, 1). NaN is not."""
    arrays = [np.asarray(value) for value in parameters]
    missing = np.any([np.isnan(array).reshape(len(array), -1).any(axis=1) for array in arrays], axis=0)
    return ~(_inside(family, arrays) | missing[:, None])


def _inside(family: Parametric, parameters: list[Array]) -> Array:
    if isinstance(family, ScalarFamily):
        return (family.bounds[0] <= parameters[0]) & (parameters[0] <= family.bounds[1])
    if family.ranges:
        within = [(low <= x) & (x <= high) for x, (low, high) in zip(parameters, family.ranges, strict=True)]
        return np.all(np.broadcast_arrays(*within), axis=0)
    match family.distribution(tuple(parameters)):
        case Categorical(probs=probs):
            return (probs >= 0).all(axis=-1) & (np.abs(probs.sum(axis=-1) - 1) <= ROUNDING)
        case Gamma(shape=shape, rate=rate):
            return np.greater(shape, 0) & np.greater(rate, 0)
        case MultivariateNormal(covariance=covariance):
            symmetric = np.isclose(covariance, matrices.transpose(covariance), atol=0).all(axis=(-2, -1))
            return symmetric & np.isfinite(matrices.cholesky(covariance)[..., -1, -1])
        case other:
            return other.variance >= 0
