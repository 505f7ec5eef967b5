"""Logistic recalibration of a model's chances (Cox, 1958): logit P(success) = intercept + slope × logit(chance)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from riskcurve.beliefs import Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Features, Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.logistic import LogisticLikelihood, TrainingRows
from riskcurve.likelihoods.logistic_beliefs import LaplacePosterior, TruePosterior
from riskcurve.likelihoods.solvers.logistic import DiagonalPrior
from riskcurve.priors.base import Prior
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.priors.logistic_weights import LogisticWeightsPrior
from riskcurve.priors.recalibration import RecalibrationPrior
from riskcurve.types import Array

CLIP = 1e-6
UNCHANGED = np.array([0.0, 1.0])  # the intercept and the slope that leave a chance as it is
NEEDS_CHANCES = "likelihood=recalibration needs a model's chances. Use dataset=table with dataset.probability=COLUMN."


class LogitDesign(Design):
    """The columns are a constant and the logit of the one input, which has no unit and is not standardised."""

    @cached_property
    def centre(self) -> Array:
        """Return 0, as nothing is subtracted from the logit."""
        return np.zeros(1)

    @cached_property
    def scale(self) -> Array:
        """Return 1, as the logit keeps its scale."""
        return np.ones(1)

    @property
    def terms(self) -> list[str]:
        """Return the names of the two weights."""
        return ["intercept", f"logit({self.pool.number_names[0]})"]

    def dense(self, inputs: Features) -> Array:
        """Return the design matrix, shaped (rows, 2)."""
        return np.hstack([np.ones((len(inputs), 1)), logit(inputs.numbers.clip(CLIP, 1 - CLIP))])


@dataclass(frozen=True, eq=False)
class RecalibrationLikelihood(LogisticLikelihood):
    """The outcome is logistic in the logit of a given chance. Every prior is centred on leaving that as it is."""

    priors = (RecalibrationPrior, GaussianWeightsPrior, LogisticWeightsPrior)  # type: ignore[assignment]
    default_prior, weak_prior, default_dataset = "recalibration", "recalibration", "table"

    def bind(self, schema: Schema) -> Self:
        """Refuse data that are not two classes with one column of chances."""
        if len(schema.labels) != 2 or Design(schema.inputs).size != 2:
            raise InputError(NEEDS_CHANCES)
        if schema.inputs.numbers.shape[1] != 1 or (np.abs(schema.inputs.numbers - 0.5) > 0.5).any():
            raise InputError(NEEDS_CHANCES)
        return super().bind(schema)

    def describe(self) -> str:
        return f"logistic recalibration of {self.schema.inputs.number_names[0]}, centred on leaving it as it is"

    @property
    def learns_its_prior(self) -> bool:
        """Return False, as one slope is too few to learn a strength from."""
        return False

    @cached_property
    def design(self) -> Design:
        """Return the constant and the clipped logit."""
        return LogitDesign(self.schema.inputs, self.schema.counts)

    def posterior(self, prior: Prior, statistics: TrainingRows) -> Posterior:
        """Return the posterior under its own prior, or under any prior of logistic regression."""
        if not isinstance(prior, RecalibrationPrior):
            assert isinstance(prior, GaussianWeightsPrior | LogisticWeightsPrior)
            return super().posterior(prior, statistics)
        precision = np.array([[prior.intercept_sd, prior.slope_sd]], float) ** -2
        return self.update(DiagonalPrior(precision, np.zeros_like(precision)), statistics)

    def update(self, prior: DiagonalPrior, statistics: TrainingRows) -> LaplacePosterior | TruePosterior:
        """Return the posterior under a normal prior on how far the weights are from changing nothing."""
        return super().update(prior._replace(mean=prior.mean + UNCHANGED), statistics)
