"""The mode of a logistic model's posterior, apart from how a Newton step is found."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.numerics import newton
from riskcurve.numerics.special import softmax
from riskcurve.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "Array | csr_array"  # dense, with any training sets on a first axis, or sparse


class DiagonalPrior(NamedTuple):
    """The weights are independent normals, alike for every class. Both arrays are (training sets or 1, columns).

    A precision of 0 is a flat prior. The constant, which is the first column, is flat in all the sets or in none.
    """

    precision: Array
    mean: Array


@dataclass(eq=False)
class Evaluation:
    """An evaluation holds what the rows alone say of some weights, so that it serves any strength of the prior."""

    weights: Array
    probs: Array  # (training sets, rows, classes)
    misfit: Array  # the negative log likelihood
    information: Array | None = None  # its Hessian, once that has been needed


@dataclass(frozen=True, eq=False)
class LogisticFit(newton.Objective):
    """A fit finds the posterior's mode.

    Weights are shaped (training sets, columns, free classes). Of two classes the first scores 0, and is not free.
    """

    design: Matrix
    labels: Array
    counts: Array
    classes: int
    prior: DiagonalPrior
    start: Array | None = None  # where the search begins, if not at the prior's mean
    latest: list[Evaluation] = field(default_factory=list)  # at most one, which copies made by `replace` share

    @property
    def tolerance(self) -> float:
        """Return the least promised gain for which Newton's method goes on."""
        return 1e-11

    @abstractmethod
    def product(self, design: Matrix, weights: Array) -> Array:
        """Return the design matrix times the weights."""

    @abstractmethod
    def gap_variances(self, design: Matrix) -> Iterator[Array]:
        """Yield, for each class in turn, the posterior variance of every class's score less its own."""

    @property
    def free(self) -> slice:
        """Return the classes that have weights of their own."""
        return slice(1 if self.classes == 2 else 0, None)

    @cached_property
    def members(self) -> Array:
        """Return how often each row occurs in each class, with the classes on the last axis."""
        return (self.labels[..., None] == np.arange(self.classes)) * self.counts[..., None]

    @cached_property
    def absent(self) -> Array:
        """Return an offset for each class, which is minus infinity where its constant is flat and it has no rows."""
        return np.where(self.members.any(axis=1, keepdims=True) | (self.prior.precision[:, :1, None] > 0), 0, -np.inf)

    @cached_property
    def prior_mean(self) -> Array:
        """Return the prior's mean in the shape of the weights."""
        return self.prior.mean[..., None] + np.zeros_like(self.absent[..., self.free])

    @cached_property
    def solution(self) -> tuple[Array, Array]:
        """Return the mode of each training set, and whether it exists."""
        weights, exists = self.prior_mean, (self.counts.sum(axis=1) > 0) | self.prior.precision.all(axis=1)
        if not exists.any() or (not self.prior.precision.any() and self.plainly_separable()):
            return weights, np.zeros_like(exists)
        weights, step = newton.minimize(self, weights if self.start is None else self.start, self.tolerance)
        if self.prior.precision.any():
            return weights, exists
        # On separable data the likelihood stops rising, but the scores never stop moving.
        moves = np.where(self.counts[..., None] > 0, self.scores(step, self.design), 0)
        moves = np.where(np.isfinite(moves), moves, moves.max(axis=-1, keepdims=True))
        return weights, exists & (np.ptp(moves, axis=-1).max(axis=1) < 0.2)

    def plainly_separable(self) -> bool:
        """Return whether the classes can be seen to be separable without a fit."""
        return False

    def scores(self, weights: Array, design: Matrix) -> Array:
        """Return every class's score for the rows of a design matrix."""
        scores = self.product(design, weights)
        return self._padded(scores) + self.absent

    def chances(self, design: Matrix) -> Array:
        """Return each class's chance at the mode, for the rows of a design matrix."""
        return softmax(self.scores(self.solution[0], design))

    def evaluate(self, weights: Array) -> Evaluation:
        """Return the chances and the misfit of the training rows. The latest are kept, as each is asked for often."""
        if self.latest and (latest := self.latest[0]).weights is weights:
            return latest
        scores = self.scores(weights, self.design)
        scores -= reduce(np.maximum, np.moveaxis(scores, -1, 0))[..., None]  # `max` is slow along a short last axis
        own = np.take_along_axis(scores, self.labels[..., None], axis=-1)[..., 0]
        probs = np.exp(scores, out=scores)
        totals = np.einsum("rnk->rn", probs)
        misfit = np.where(self.counts > 0, self.counts * (np.log(totals) - own), 0).sum(axis=1)
        self.latest[:] = [latest := Evaluation(weights, np.nan_to_num(probs / totals[..., None], copy=False), misfit)]
        return latest

    def value(self, weights: Array) -> Array:
        penalty = np.einsum("rdk,rdk->r", weights - self.prior_mean, self.prior_gradient(weights)) / 2
        return self.evaluate(weights).misfit + penalty

    def prior_gradient(self, weights: Array) -> Array:
        """Return the gradient of the prior's negative log density."""
        return self.prior.precision[..., None] * (weights - self.prior_mean)

    def residuals(self, weights: Array) -> Array:
        """Return each row's observed less its expected count in the free classes."""
        return (self.members - self.counts[..., None] * self.evaluate(weights).probs)[..., self.free]

    def _padded(self, free: Array) -> Array:
        """Return the values of the free classes, on the last axis, with a 0 for a first class that is not free."""
        return np.concatenate([np.zeros_like(free), free], axis=-1) if self.classes == 2 else free
