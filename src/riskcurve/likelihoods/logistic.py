"""Logistic regression, the conditional MaxEnt model. Bayes is by Laplace's approximation."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.distributions import Categorical, Distribution, Normal
from riskcurve.likelihoods.classifier import Classifier
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.solvers.logistic import DenseFit, Fit, SparseFit
from riskcurve.numerics.special import softmax
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.types import Array

MOST_DENSE_WEIGHTS = 300  # above this, Newton-CG on sparse inputs and a diagonal Laplace approximation


class Rows(NamedTuple):
    """The model has no smaller sufficient statistic than the rows themselves."""

    design: Array  # (training sets, n, columns), or a sparse matrix for each training set
    labels: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class LogisticLikelihood(Classifier):
    contexts: list[str] | None = None

    priors = (GaussianWeightsPrior,)
    default_prior, weak_prior, default_dataset = "gaussian_weights", "standardized_weights", "blobs"
    default_precision = 1.0

    def describe(self) -> str:
        return f"logistic regression with {self.weight_count:,} weights"

    @cached_property
    def design(self) -> Design:
        return Design(self.schema.inputs)

    @property
    def free_rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def weight_count(self) -> int:
        return self.design.size * self.free_rows

    @property
    def dense(self) -> bool:
        return self.weight_count <= MOST_DENSE_WEIGHTS

    @property
    def cost(self) -> int:
        return 30

    @property
    def width(self) -> int:
        return self.weight_count**2 if self.dense else 10**9  # sparse sets are fitted one at a time

    @property
    def row_width(self) -> int:
        return 2 * self.weight_count if self.dense else 1

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Rows:
        if self.dense:
            design = self.design.dense(data.inputs[rows.ravel()]).reshape(*rows.shape, self.design.size)
        else:
            design = np.empty(1, object)
            (design[0],) = (self.design.sparse(data.inputs[chosen]) for chosen in rows)
        return Rows(design, data.outcomes[rows], np.ones(rows.shape) if weights is None else weights)

    def mle(self, statistics: Rows) -> Belief:
        return Weights(self, self._fit(statistics, np.zeros(self.design.size)))

    def posterior(self, prior: Any, statistics: Rows) -> Posterior:
        penalty = prior.precision * (np.ones(self.design.size) if prior.standardize else self.design.raw_scales**2)
        penalty[0] = 0
        return LaplacePosterior(self, self._fit(statistics, penalty))

    def _fit(self, rows: Rows, penalty: Array) -> Fit:
        if self.dense:
            return DenseFit(rows.design, rows.labels, rows.weights, self.classes, penalty)
        return SparseFit(rows.design[0], rows.labels, rows.weights, self.classes, penalty)


@dataclass(frozen=True, eq=False)
class Weights(Belief):
    model: LogisticLikelihood
    fit: Fit

    @property
    def defined(self) -> Array:
        return self.fit.solution[1][:, None]

    def inputs(self, features: Any) -> Any:
        return self.model.design.dense(features) if self.model.dense else self.model.design.sparse(features)

    def predict(self, inputs: Any = None) -> Distribution:
        return Categorical(softmax(self.fit.scores(self.fit.solution[0], self.inputs(inputs))))

    def marginals(self) -> Marginals:
        if not isinstance(self.fit, DenseFit):
            return
        model, to_raw = self.model, np.kron(self.model.design.to_raw, np.eye(self.model.free_rows))
        classes = [f"{label}," for label in model.labels] if model.free_rows > 1 else [""]
        names = [f"w[{label}{i}]" for i in range(model.design.size) for label in classes]
        centre = self.fit.solution[0].reshape(-1, len(to_raw)) @ to_raw.T
        yield names, Normal(centre, np.sqrt(((to_raw @ self.fit.covariance) * to_raw).sum(axis=-1)))


class LaplacePosterior(Weights, Posterior):
    @property
    def approximation(self) -> str:
        return "laplace" if self.model.dense else "laplace_diagonal"

    def mode(self) -> Belief:
        return Weights(self.model, self.fit)

    def predict(self, inputs: Any = None) -> Distribution:
        """Each pair of classes by MacKay's probit approximation: its gap shrinks as its variance grows."""
        design = self.inputs(inputs)
        scores = self.fit.scores(self.fit.solution[0], design)
        probs = np.empty_like(scores)
        for k, variances in enumerate(self.fit.gap_variances(design)):
            gaps = (scores - scores[..., k, None]) / np.sqrt(1 + np.pi / 8 * variances)
            probs[..., k] = np.nan_to_num(1 / np.exp(gaps).sum(axis=-1))
        return Categorical(probs / probs.sum(axis=-1, keepdims=True))
