"""Logistic regression, the conditional MaxEnt model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskcurve.beliefs import Belief, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.classifier import Classifier
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.logistic_beliefs import LaplacePosterior, Layout, PointWeights, TruePosterior
from riskcurve.likelihoods.logistic_hierarchy import CentredDesign, LearntPosterior, Strengths
from riskcurve.likelihoods.regression_hierarchical import SHARE_EXPLAINED
from riskcurve.likelihoods.solvers.logistic import DiagonalPrior, LogisticFit
from riskcurve.likelihoods.solvers.logistic_dense import DenseFit
from riskcurve.likelihoods.solvers.logistic_sparse import SparseFit
from riskcurve.likelihoods.solvers.strength import RoughFit
from riskcurve.priors.base import Prior
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.priors.logistic_weights import LearntWeightsPrior, LogisticWeightsPrior
from riskcurve.types import Array

MOST_DENSE_WEIGHTS = 300  # above this, Newton-CG on sparse inputs and a diagonal Laplace approximation
FEW_CLASSES = 5  # with more, each row's integral has so many dimensions that the true posterior's reach is shorter
MOST_WEIGHTS_OF_MANY_CLASSES = 60


class TrainingRows(NamedTuple):
    """Each training set keeps its rows, as logistic regression has no smaller sufficient statistic."""

    design: Array  # (training sets, n, columns), or a sparse matrix for each training set
    labels: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class LogisticLikelihood(Classifier):
    """The classes' chances are the softmax of scores that are linear in the inputs."""

    contexts: list[str] | None = None

    priors = (GaussianWeightsPrior, LogisticWeightsPrior, HierarchicalPrior)
    default_prior, weak_prior, default_dataset = "logistic_weights", "logistic_weights", "blobs"
    keyed_priors = ("gaussian_weights", "standardized_weights")
    default_precision = 1.0
    has_laplace = True

    def describe(self) -> str:
        return f"logistic regression with {self.weight_count:,} weights"

    @cached_property
    def design(self) -> Design:
        """Return the columns that the inputs become."""
        return Design(self.schema.inputs, self.schema.counts)

    @property
    def free_rows(self) -> int:
        """Return the number of classes that have weights of their own. Of two classes, only the second has."""
        return 1 if self.classes == 2 else self.classes

    @property
    def weight_count(self) -> int:
        """Return the number of weights, over all the classes."""
        return self.design.size * self.free_rows

    @property
    def dense(self) -> bool:
        """Return whether there are few enough weights to hold the whole Hessian."""
        return self.weight_count <= MOST_DENSE_WEIGHTS

    @property
    def true_posterior_in_reach(self) -> bool:
        """Return whether there are few enough weights for expectation propagation."""
        return self.dense if self.classes <= FEW_CLASSES else self.weight_count <= MOST_WEIGHTS_OF_MANY_CLASSES

    @property
    def learns_its_prior(self) -> bool:
        """Return whether its default prior is hierarchical, as it is unless Laplace's approximation stands in."""
        return self.true_posterior_in_reach

    def hierarchical_prior(self) -> Prior:
        """Return the prior that learns its strength, which takes each fit's whole curvature."""
        if not self.dense:
            raise InputError(
                f"prior=hierarchical takes up to {MOST_DENSE_WEIGHTS} logistic weights, and this model has "
                f"{self.weight_count:,}. Use fewer inputs, or sweep prior.precision with prior=logistic_weights."
            )
        return LearntWeightsPrior()

    def may_rule_out(self, prior: Prior) -> bool:
        """Return False under the priors that keep every weight finite, the constants too."""
        return not isinstance(prior, LogisticWeightsPrior | LearntWeightsPrior)

    def range_of(self, parameter: str) -> tuple[float, float]:
        """Return the range of a parameter. Only the share explained is bounded."""
        return (0, 1) if parameter == SHARE_EXPLAINED else super().range_of(parameter)

    @property
    def terms(self) -> Mapping[str, str]:
        """Return what each listed weight multiplies, by the weight's name."""
        return self.layout.terms if self.dense else {}

    @cached_property
    def layout(self) -> Layout:
        """Return how the beliefs read inputs and name their weights."""
        return Layout(self.design, self.labels, self.dense)

    @property
    def cost(self) -> int:
        return 30

    def work_of_a_set(self, pool: Data, cases: int) -> float:
        """Return the work, as timed on 2 to 4 classes. Learning the prior takes some twenty fits."""
        if not self.learns_its_prior:
            return super().work_of_a_set(pool, cases)
        rows = min(len(pool), pool.size / 8)  # the mean of the default sizes that are drawn many times
        return (self.classes - 1) * (16_000 + rows * (120 + 3 * self.weight_count) + 50 * cases)

    @property
    def width(self) -> int:
        return self.weight_count**2 if self.dense else 10**9  # sparse sets are fitted one at a time

    @property
    def row_width(self) -> int:
        return 2 * self.weight_count if self.dense else 1

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> TrainingRows:
        if self.dense:
            design = self.design.dense(data.inputs[rows.ravel()]).reshape(*rows.shape, self.design.size)
        else:
            design = np.empty(1, object)
            (design[0],) = (self.design.sparse(data.inputs[chosen]) for chosen in rows)
        return TrainingRows(design, data.outcomes[rows], np.ones(rows.shape) if weights is None else weights)

    def mle(self, statistics: TrainingRows) -> Belief:
        """Return the weights of highest likelihood, which do not exist where the inputs separate the classes."""
        flat = np.zeros((1, self.design.size))
        return PointWeights(self.layout, self._fit(statistics, DiagonalPrior(flat, flat)))

    def posterior(
        self, prior: GaussianWeightsPrior | LogisticWeightsPrior | LearntWeightsPrior, statistics: TrainingRows
    ) -> Posterior:
        """Return the posterior under a prior of the config."""
        if isinstance(prior, LearntWeightsPrior):
            return self._learn(prior, statistics)
        scales = np.ones(self.design.size) if prior.standardize else self.design.raw_scales
        precision = (prior.precision or self.default_precision) * scales[None] ** 2
        precision[:, 0] = prior.constant_precision
        return self.update(DiagonalPrior(precision, np.zeros_like(precision)), statistics)

    def update(self, prior: DiagonalPrior, statistics: TrainingRows) -> LaplacePosterior | TruePosterior:
        """Return the posterior under any normal prior on the design's weights.

        Nothing is computed until it is asked for.
        """
        fit = self._fit(statistics, prior)
        if isinstance(fit, DenseFit) and self.true_posterior_in_reach:
            return TruePosterior(self.layout, fit)
        return LaplacePosterior(self.layout, fit)

    def log_evidence(self, posterior: LaplacePosterior | TruePosterior | LearntPosterior, data: Data) -> float:
        """Return the log marginal likelihood of the labels, given the inputs."""
        return posterior.log_evidence().item()

    @cached_property
    def _centred(self) -> CentredDesign:
        return CentredDesign(self.schema.inputs, self.schema.counts)

    def _learn(self, prior: LearntWeightsPrior, rows: TrainingRows) -> LearntPosterior:
        design = self._centred
        inputs = len(design.centre) + len(design.level_columns) + bool(len(design.pool.vocabulary))

        def prior_at(log_g: Array) -> DiagonalPrior:
            precision = prior.precisions(log_g, inputs, design.size)
            return DiagonalPrior(precision, np.zeros_like(precision))

        fit = RoughFit(rows.design - design.shift, rows.labels, rows.weights, self.classes, prior_at(np.zeros(1)))
        layout = Layout(design, self.labels, dense=True)
        return LearntPosterior(layout, Strengths(fit, prior_at), self.true_posterior_in_reach)

    def _fit(self, rows: TrainingRows, prior: DiagonalPrior) -> LogisticFit:
        if self.dense:
            return DenseFit(rows.design, rows.labels, rows.weights, self.classes, prior)
        return SparseFit(rows.design[0], rows.labels, rows.weights, self.classes, prior)
