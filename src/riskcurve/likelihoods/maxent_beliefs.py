"""What a MaxEnt fit believes: a point, the true posterior, or Laplace's approximation to it."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from riskcurve.beliefs import Belief, Estimate, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Inputs
from riskcurve.distributions import Categorical, Distribution, Normal
from riskcurve.distributions.lazy_symmetric import LazySymmetric
from riskcurve.likelihoods.parametric_beliefs import FamilyBelief, PointEstimate
from riskcurve.likelihoods.solvers.maxent import MaxEntFit
from riskcurve.likelihoods.solvers.maxent_integral import SIZES, Integral, Nodes
from riskcurve.numerics import matrices
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.quadrature import multinormal_rule
from riskcurve.numerics.special import softmax
from riskcurve.types import Array, Real


@dataclass(frozen=True, eq=False)
class MaxEntBelief(FamilyBelief):
    """A MaxEnt belief is about the chances and the weights, and starts from a fit."""

    fit: MaxEntFit

    @property
    @abstractmethod
    def probs(self) -> Array:
        """Return the chances of the next outcome, shaped (training sets, outcomes)."""

    @property
    def defined(self) -> Array:
        return np.isfinite(self.fit.probs[:, :1])

    @property
    def weight_names(self) -> list[str]:
        """Return the names of the components of w."""
        return [f"w[{i}]" for i in range(len(self.fit.dual.coordinates.to_w))]

    def predict(self, inputs: Inputs = None) -> Distribution:
        return Categorical(self.probs[:, None])


class MaxEntPoint(MaxEntBelief):
    """The fit itself is believed, with the delta method's errors."""

    @property
    def probs(self) -> Array:
        return self.fit.probs

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        return self._normal(self.probs, self.fit.probs[..., None] * self.fit.dual.coordinates.centred(self.fit.probs))

    def estimate(self, index: int) -> Estimate:
        """Return the chances with Wald's intervals on the logit scale, which stay between 0 and 1."""
        wald = self.parameter("probs")
        p = wald.mean
        return PointEstimate(p, lambda u: expit(logit(p) + (wald.quantile(u) - p) / (p * (1 - p))))

    def marginals(self) -> Marginals:
        yield from super().marginals()
        to_w = self.fit.dual.coordinates.to_w
        yield self.weight_names, self._normal(self.fit.weights @ to_w.T, to_w)

    def _normal(self, centre: Array, slopes: Array) -> Distribution:
        def complete() -> Distribution:
            spread = np.linalg.solve(self.fit.hessian, matrices.transpose(slopes))
            return Normal(centre[:, None], np.sqrt((matrices.transpose(spread) * slopes).sum(axis=-1))[:, None])

        return LazySymmetric(centre[:, None], complete)


class MaxEntLaplace(MaxEntPoint):
    """Laplace's approximation averages the chances over a normal on the weights, at the mode."""

    @property
    def approximation(self) -> str:
        return "laplace"

    @cached_property
    def probs(self) -> Array:
        fit, coordinates = self.fit, self.fit.dual.coordinates
        upper = matrices.transpose(matrices.cholesky(fit.hessian))
        nodes = zip(*multinormal_rule(coordinates.dimensions), strict=True)
        return np.asarray(
            sum(share * softmax(coordinates.scores(fit.weights + matrices.solve_upper(upper, z))) for z, share in nodes)
        )


class MaxEntPosterior(MaxEntBelief, Posterior):
    """The true posterior is integrated only once something more than its mode is asked for."""

    @cached_property
    def integral(self) -> Integral:
        """Return the posterior's means and its evidence."""
        return Integral.of(self.fit)

    @property
    def probs(self) -> Array:
        return self.integral.probs

    def mode(self) -> Belief:
        return MaxEntPoint(self.family, self.fit)

    def laplace(self) -> Belief:
        return MaxEntLaplace(self.family, self.fit)

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        finer = np.minimum(self.integral.level + 1, len(SIZES) - 1)  # quantiles take more points than means
        return ComponentPosterior(self.integral, lambda nodes: nodes.probs, finer, self.probs)

    def marginals(self) -> Marginals:
        finest, to_w = np.full(len(self.probs), len(SIZES) - 1), self.fit.dual.coordinates.to_w
        yield (
            self.family.components(0),
            ComponentPosterior(self.integral, lambda nodes: nodes.probs, finest, self.probs),
        )
        mean = self.integral.centre @ to_w.T
        yield self.weight_names, ComponentPosterior(self.integral, lambda nodes: to_w @ nodes.weights, finest, mean)


@dataclass(frozen=True, eq=False)
class ComponentPosterior(Distribution):
    """A vector function of the weights has this posterior. The CDF and the quantiles are those of each component."""

    integral: Integral
    function: Callable[[Nodes], Array]  # to values shaped (training sets, components, points)
    levels: Array  # the lattice to use for each training set
    centre: Array  # the mean, shaped (training sets, components)

    @property
    def mean(self) -> Array:
        return self.centre[:, None]

    @property
    def variance(self) -> Array:
        return self._summarize(lambda values, shares, mean: np.vecdot((values - mean) ** 2, shares), self.mean)

    def log_density(self, x: Real) -> Array:
        raise NotImplementedError("WeightedRows points have no density.")

    def cdf(self, x: Real) -> Array:
        return self._summarize(lambda values, shares, at: np.vecdot(values <= at, shares), x)

    def quantile(self, u: Real) -> Array:
        return self._summarize(_weighted_quantile, u)

    def _summarize(self, summary: Callable[[Array, Array, Array], Array], argument: Real) -> Array:
        found, arguments = np.empty(self.centre.shape), np.broadcast_to(argument, self.mean.shape)[:, 0, :, None]
        for level in np.unique(self.levels):
            for rows, nodes in self.integral.nodes(np.flatnonzero(self.levels == level), SIZES[level]):
                found[rows] = summary(self.function(nodes), nodes.shares[:, None], arguments[rows])
        return found[:, None]


def _weighted_quantile(values: Array, shares: Array, level: Array) -> Array:
    """Return the quantile along the last axis, interpolated with each value at the middle of its share."""
    order = values.argsort(axis=-1)
    shares = np.take_along_axis(shares, order, axis=-1)
    ranks = shares.cumsum(axis=-1) - shares / 2
    above = (ranks < level).sum(axis=-1).clip(1, order.shape[-1] - 1)
    low, high = pick(values, pick(order, above - 1)), pick(values, pick(order, above))
    start, end = pick(ranks, above - 1), pick(ranks, above)
    return low + (high - low) * np.clip((level[..., 0] - start) / (end - start), 0, 1)
