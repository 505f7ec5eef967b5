"""What MAP and Bayes believe of a curve when the prior learns its strength g from each training set."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Features
from riskcurve.distributions import Distribution
from riskcurve.distributions.student_mixture import StudentComponents, StudentMixture
from riskcurve.likelihoods.regression_beliefs import PointCurve, RegressionBelief
from riskcurve.likelihoods.solvers.ridge import RidgePath
from riskcurve.likelihoods.solvers.rules import split_rows
from riskcurve.numerics.grid import GridPosterior
from riskcurve.numerics.quadrature import gauss_rule
from riskcurve.priors.base import Prior
from riskcurve.types import Array, Real

SHARE_EXPLAINED = "share_explained"
GRID_POINTS = 40
FINE_GRID_POINTS = 400  # for the quantiles of the strength itself
COMPONENTS = 8  # of a predictive mixture


@dataclass(frozen=True)
class LearntSlopesPrior(Prior):
    """In a regression, `prior=hierarchical` stands for this prior."""

    def describe(self) -> str:
        return "normal standardised slopes of a learnt strength"


@dataclass(frozen=True, eq=False)
class ShareExplained:
    """The share explained, g / (1 + g), has the posterior's intervals. Equal outcomes have no variance to explain."""

    value: Array
    strength: GridPosterior
    exists: Array | bool = True

    @property
    def mean(self) -> Array:
        """Return the estimate."""
        return np.where(self.exists, self.value, np.nan)

    def quantile(self, u: float) -> Array:
        """Return the posterior's quantile."""
        return np.where(self.exists, expit(self.strength.quantile(u))[:, None], np.nan)


@dataclass(frozen=True, eq=False)
class HierarchicalPosterior(RegressionBelief, Posterior):
    """The hierarchical posterior is a mixture over g of ridge posteriors."""

    path: RidgePath

    @cached_property
    def strength(self) -> GridPosterior:
        """Return the posterior of log g."""
        return self.path.strength(GRID_POINTS)

    @property
    def defined(self) -> Array:
        return self.path.defined

    @property
    def log_evidence(self) -> Array:
        """Return the log evidence, up to a constant that all models of the same outcomes and kind of noise share."""
        return self.strength.log_evidence + self.path.log_constant()

    @cached_property
    def weights(self) -> Array:
        variances = self.strength.weights[:, None] @ self.path.variances(np.exp(self.strength.points))
        return self.path.weights(variances)

    def mode(self) -> Belief:
        """Return the joint mode of the weights and the noise variance, at the marginal mode of log g."""
        g, dof = np.exp(self.strength.mode)[:, None], self.path.dof
        shrink = 1 if dof is None else dof / (dof + 2 + self.model.size)
        return Ridge(self.model, self.path.noise_variance(g) * shrink, self.path, g)

    def predict(self, inputs: Features | None = None) -> Distribution:
        return self._curve(inputs, noise=1)

    def parameter(self, name: str, inputs: Features | None = None) -> Distribution:
        """Return the `curve` at the inputs, or the terms' weights `w`, shaped (training sets, 1, terms)."""
        return self._along(self.model.to_terms.T[:, None]) if name == "w" else self._curve(inputs, noise=0)

    def marginals(self) -> Marginals:
        yield self.weight_names, self._along(self.model.to_terms.T)
        if self.model.size > 1:
            fine = self.path.strength(FINE_GRID_POINTS)
            mean = np.vecdot(fine.weights, expit(fine.points))[:, None]
            yield [SHARE_EXPLAINED], ShareExplained(mean, fine, self.path.varies)

    @cached_property
    def _few_strengths(self) -> tuple[Array, Array]:
        """Return values of g and their weights: a Gauss rule in g / (g + its typical value), in which all is smooth."""
        grid = self.strength
        typical = np.vecdot(grid.weights, grid.points)[:, None]
        nodes, weights = gauss_rule(expit(grid.points - typical), grid.weights, COMPONENTS)
        return np.exp(typical + logit(nodes)), weights

    def _curve(self, inputs: Features | None, noise: float) -> Distribution:
        assert inputs is not None
        return self._along(self.model.basis(inputs), noise, self.model.new_level_variance(self.weights, inputs))

    def _along(self, directions: Array, noise: float = 0, more_variance: Real = 0.0) -> Distribution:
        """Return linear functions of the weights, which lie on the first axis, plus `noise` times the noise."""
        columns, shape = directions.reshape(len(directions), -1), (-1, *directions.shape[1:])

        def components() -> StudentComponents:
            g, weights = self._few_strengths
            centres, spreads = self._moments(g, columns)
            spreads += noise
            spreads *= self.path.noise_variance(g)[:, None]
            spreads += np.expand_dims(more_variance, -1)
            centres, scales = (part.reshape(*shape, COMPONENTS) for part in (centres, np.sqrt(spreads, out=spreads)))
            cases, dof = tuple(range(1, directions.ndim)), self.path.dof
            return StudentComponents(
                np.expand_dims(weights, cases), centres, scales, None if dof is None else np.expand_dims(dof, cases)
            )

        return StudentMixture((self.weights @ columns).reshape(shape), components)

    def _moments(self, g: Array, directions: Array) -> tuple[Array, Array]:
        """Return the means, and the variances over σ², shaped (training sets, directions, strengths)."""
        path = self.path
        variances = path.variances(g)
        slopes = path.slopes(variances)
        centres, leverages = np.empty((2, len(g), directions.shape[1], g.shape[1]))
        for sets in split_rows(np.arange(len(g)), max(directions.size, 1)):
            coordinates = path.coordinates(directions, sets).mT
            centres[sets], leverages[sets] = coordinates @ slopes[sets].mT, coordinates**2 @ variances[sets].mT
        centres += (path.means[:, -1:] * directions[0])[..., None]
        leverages += (directions[0] ** 2 / path.n)[..., None]
        return centres, leverages


@dataclass(frozen=True, eq=False)
class Ridge(PointCurve):
    """Ridge regression fits each training set at its own strength."""

    path: RidgePath
    g: Array  # (training sets, 1)

    @property
    def defined(self) -> Array:
        """Return whether each training set has a fit."""
        return self.path.defined

    @cached_property
    def weights(self) -> Array:
        """Return the weights at each training set's strength."""
        return self.path.weights(self.path.variances(self.g))

    def leverage(self, directions: Array) -> Array:
        """Return the variance of the fit along each direction, in units of the noise variance."""
        slopes = self.path.variances(self.g) @ self.path.coordinates(directions) ** 2
        return slopes[:, 0] + directions[0] ** 2 / self.path.n

    def marginals(self) -> Marginals:
        """Yield the parameters of the fit, and then the share explained if there is any slope."""
        yield from super().marginals()
        if self.model.size > 1:
            fine = self.path.strength(FINE_GRID_POINTS)
            yield [SHARE_EXPLAINED], ShareExplained(self.g / (1 + self.g), fine, self.path.varies)
