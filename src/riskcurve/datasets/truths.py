"""The true values of a simulation: stated in `dataset.truth`, or found from a very large sample."""

from collections.abc import Callable, Mapping

import numpy as np

from riskcurve.distributions import Point
from riskcurve.errors import InputError, suggestion
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.types import Array

Value = float | list[float] | list[list[float]]
StatedTruth = Value | dict[str, Value]

PARTS = 20  # of the large sample; their spread says how closely it gives the truth
SMALL_PART = 1000


def parameter_names(model: Likelihood) -> tuple[str, ...]:
    """Return the parameters that can have a true value, the judged one first."""
    if isinstance(model, NoLikelihood) or not model.takes_inputs:
        return model.parameters
    return ("w",) if model.terms else ()


def stated_values(truth: StatedTruth | None, model: Likelihood) -> dict[str, Point]:
    """Return `dataset.truth` by parameter, checked against the model."""
    if truth is None:
        return {}
    names, points = parameter_names(model), {}
    if not names:
        raise InputError("This likelihood has no weights to judge. Drop dataset.truth, or use logistic or linear.")
    for name, value in (truth if isinstance(truth, dict) else {names[0]: truth}).items():
        if name not in names:
            raise InputError(f"dataset.truth names {name}, which is no parameter here. {suggestion(name, names)}")
        if isinstance(value, list) and len({np.shape(row) for row in value}) != 1:
            raise InputError(f"dataset.truth for {name} is empty, or has rows of different lengths.")
        array = np.array(value, float)
        if array.shape != (shape := _shape(model, name, array)):
            wanted = " by ".join(map(str, shape)) + " numbers" if shape else "one number"
            order = ", the constant first" if name == "w" else ""
            raise InputError(f"dataset.truth for {name} must be {wanted}{order}, not {value}.")
        points[name] = Point(array, array.ndim)
    return points


def estimate_truth(
    estimate: Callable[[int], Mapping[str, Array]], size: int
) -> tuple[dict[str, Point], dict[str, float]]:
    """Return the mean of estimates from several new samples of `size`, and its standard error, by parameter."""
    small, large = ([estimate(n) for _ in range(PARTS)] for n in (SMALL_PART, size))
    points, errors = {}, {}
    for name in large[0]:
        rough, fine = (np.array([each[name] for each in parts]) for parts in (small, large))
        # The spread should fall as the square root of the size, so the fourth root leaves room for chance.
        if not np.isfinite(fine).all() or _spread(fine) > _spread(rough) * (SMALL_PART / size) ** 0.25 > 0:
            raise InputError(f"Even a very large sample does not settle the true {name}. Give it in dataset.truth.")
        points[name] = Point(fine.mean(axis=0), fine.ndim - 1)
        errors[name] = float(fine.std(axis=0, ddof=1).max() / np.sqrt(PARTS))
    return points, errors


def _shape(model: Likelihood, name: str, given: Array) -> tuple[int, ...]:
    if isinstance(model, Parametric):
        return (len(model.labels),) * model.ranks[model.parameters.index(name)]
    return (len(model.terms),) if model.terms else given.shape


def _spread(estimates: Array) -> float:
    """Return the largest interquartile range of a component."""
    return float(np.ptp(np.quantile(estimates, [0.25, 0.75], axis=0), axis=0).max())
