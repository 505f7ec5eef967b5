"""Maximum entropy on a finite support: p(x) ∝ h(x) exp(w · T(x))."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from riskcurve.beliefs import Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Data, Schema
from riskcurve.distributions import Distribution
from riskcurve.errors import InputError
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.maxent_beliefs import MaxEntPoint, MaxEntPosterior
from riskcurve.likelihoods.solvers.maxent import Coordinates, MaxEntFit
from riskcurve.likelihoods.solvers.maxent_integral import MOST_DIMENSIONS
from riskcurve.numerics.special import log_sum_exp
from riskcurve.priors.base import Prior
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.priors.standardized_features import StandardizedFeaturesPrior
from riskcurve.statistics import Tallies
from riskcurve.types import Array, Parameters, Positive, Table

FEW_OUTCOMES = 10
NAMED_FEATURES = {"log_x": np.log, "sqrt_x": np.sqrt, "abs_x": np.abs}


@dataclass(frozen=True, eq=False)
class MaxEntLikelihood(CategoricalLikelihood):
    """The log chances of the outcomes are linear in a few features of the outcome."""

    features: list[str | list[float]] | dict[str, list[float]]
    base: list[Positive] | None = None

    priors = (GaussianWeightsPrior, StandardizedFeaturesPrior)
    has_laplace = True
    default_prior, weak_prior = "gaussian_weights", "standardized_features"
    keyed_priors = ("gaussian_weights", "gaussian_weights")
    default_dataset = "jaynes_die"
    default_precision = 1.0

    def bind(self, schema: Schema) -> Self:
        bound = super().bind(schema)
        if self.base and len(self.base) != bound.width:
            raise InputError(f"likelihood.base needs {bound.width} weights, one for each outcome.")
        if not bound.coordinates.dimensions:
            raise InputError("likelihood.features needs a feature that varies over the outcomes, such as [x].")
        return bound

    def describe(self) -> str:
        return f"maximum entropy with the features {', '.join(self.statistic_names)}"

    @cached_property
    def cost(self) -> int:
        """The posterior's lattices grow about threefold with each feature past two, and with many outcomes."""
        dimensions = self.coordinates.dimensions
        if dimensions < 2 or not self.true_posterior_in_reach:
            return 30
        return 30 * 3 ** (min(dimensions, 7) - 2) * max(self.width // FEW_OUTCOMES, 1)

    @property
    def categories(self) -> int:
        return 0

    @cached_property
    def table(self) -> Array:
        """Return the features T(x), shaped (outcomes, features)."""
        given = self.features.values() if isinstance(self.features, dict) else self.features
        columns = [self._named(item) if isinstance(item, str) else np.array(item) for item in given]
        if not columns or any(len(column) != self.width for column in columns):
            raise InputError(f"Each of likelihood.features needs {self.width} values, one for each outcome.")
        return np.stack(columns, axis=1)

    @cached_property
    def log_base(self) -> Array:
        """Return the log chance of each outcome when all the weights are 0."""
        return np.log(np.divide(self.base, sum(self.base))) if self.base else np.full(self.width, -np.log(self.width))

    @cached_property
    def coordinates(self) -> Coordinates:
        """Return the model in the orthonormal features that it is fitted in."""
        return Coordinates.of(self.table, self.log_base)

    @property
    def true_posterior_in_reach(self) -> bool:
        return self.coordinates.dimensions <= MOST_DIMENSIONS

    def mle(self, statistics: Tallies) -> MaxEntPoint:
        return MaxEntPoint(self, MaxEntFit.of(self.coordinates, statistics.counts[:, 0]))

    def posterior(self, prior: Prior, statistics: Tallies) -> Posterior:
        assert isinstance(prior, GaussianWeightsPrior | StandardizedFeaturesPrior) and prior.precision
        # An orthonormal feature has variance 1 / width over the outcomes.
        lengths = 1 / self.width if prior.standardize else (self.coordinates.to_w**2).sum(axis=0)
        return MaxEntPosterior(self, MaxEntFit.of(self.coordinates, statistics.counts[:, 0], prior.precision * lengths))

    def maximize(self, statistics: Tallies) -> Parameters:
        counts = statistics.counts
        return (MaxEntFit.of(self.coordinates, counts.reshape(-1, self.width)).probs.reshape(counts.shape),)

    def closest(self, truth: Distribution) -> Parameters:
        return self.maximize(Tallies(truth.mean))

    def log_evidence(self, posterior: Posterior, data: Data) -> float:
        """Return the integral of the likelihood over the prior, by Laplace's method where that stands in for Bayes."""
        assert isinstance(posterior, MaxEntPosterior)
        if self.true_posterior_in_reach:
            return posterior.integral.log_evidence.item()
        return posterior.fit.laplace_log_evidence.item()

    @property
    def statistic_names(self) -> Sequence[str]:
        return [item if isinstance(item, str) else f"T{i + 1}" for i, item in enumerate(self.features)]

    def natural_parameters(self, parameters: Parameters) -> Array:
        return (np.log(parameters[0]) - self.log_base) @ self.coordinates.basis @ self.coordinates.to_w.T

    def sufficient_statistics(self, x: Array) -> Array:
        return self.table[np.asarray(x, int)]

    def log_partition(self, natural: Array) -> Array:
        return log_sum_exp(natural @ self.table.T + self.log_base)

    def log_base_measure(self, x: Array) -> Array:
        return self.log_base[np.asarray(x, int)]

    def exhibits(self, data: Data) -> dict[str, Table]:
        """Return the solutions of the entropy problem and of the likelihood problem, which are each other's duals."""
        counts = self.statistics_of(data).counts[0, 0]
        shares, probs = counts / counts.sum(), self.maximize(Tallies(counts))[0] + np.zeros(1)
        live = probs > 0
        log_ratio = np.log(probs[live]) - self.log_base[live]
        # δL/δp(x) = -log(p / h) - 1 + w · T(x) + μ, with the multipliers fitted on the support.
        terms = np.column_stack([self.table[live], np.ones(live.sum())])
        derivative = terms @ np.linalg.lstsq(terms, log_ratio + 1)[0] - log_ratio - 1
        facts = {
            "Greatest entropy, relative to h, that meets the constraints (nats)": -probs[live] @ log_ratio,
            "Least mean of −log(p / h) over the data (nats)": -shares[live] @ log_ratio,
            "Largest functional derivative of the Lagrangian": np.abs(derivative).max(),
        }
        return {
            **super().exhibits(data),
            "duality": {"quantity": list(facts), "value": list(map(float, facts.values()))},
        }

    def _named(self, name: str) -> Array:
        power = re.fullmatch(r"x(\d?)", name)
        if not power and name not in NAMED_FEATURES:
            raise InputError(
                f"likelihood.features: unknown feature '{name}'. Use x, x2 to x9, "
                f"{', '.join(NAMED_FEATURES)}, or a list with a value for each outcome."
            )
        try:
            x = np.array(self.labels, float)
        except ValueError:
            raise InputError(f"The feature {name} needs numeric outcomes. Give a list of its values.") from None
        values = x ** int(power[1] or 1) if power else NAMED_FEATURES[name](x)
        if not np.isfinite(values).all():
            raise InputError(f"The feature {name} is not finite at x = {x[~np.isfinite(values)][0]:g}. Drop it.")
        return values
