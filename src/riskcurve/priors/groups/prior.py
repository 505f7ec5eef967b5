"""The hierarchical prior of each family of groups."""

from abc import abstractmethod
from typing import Any, NoReturn, Protocol

import numpy as np

from riskcurve.distributions import Binomial
from riskcurve.errors import InputError
from riskcurve.priors.base import LogLikelihood, ParameterDistribution
from riskcurve.priors.groups.base import Groups
from riskcurve.priors.groups.beta import BetaGroups
from riskcurve.priors.groups.gamma import GammaGroups
from riskcurve.priors.groups.normal import NormalGroups, SharedVarianceGroups
from riskcurve.priors.groups.posterior import PartialPoolingPosterior
from riskcurve.priors.protocols import HasExponents
from riskcurve.statistics import Spread, Statistics, Totals, map_arrays
from riskcurve.types import Array, Parameters


class HasNoise(Protocol):
    """A likelihood of groups' means knows the noise of its measurements once it is bound."""

    @property
    def noise(self) -> float:
        """Return the standard deviation of one measurement."""


class GroupPrior(ParameterDistribution):
    """A group prior covers all the groups at once, and has a shape only when it has seen them."""

    @abstractmethod
    def groups(self, likelihood: Any, statistics: Statistics) -> Groups:
        """Return the model of the groups that have these statistics."""

    def update(self, likelihood: object, statistics: Statistics) -> PartialPoolingPosterior:
        shape = np.broadcast_shapes(*map(np.shape, statistics))
        statistics = map_arrays(lambda part: np.broadcast_to(part, shape).astype(float), statistics)
        return PartialPoolingPosterior(self.groups(likelihood, statistics), statistics)

    @property
    def cost(self) -> int:
        """Return the work for each group, where a conjugate update is 1."""
        return 100

    @property
    def proper(self) -> Array:
        return np.zeros((), bool)

    def log_evidence(self, posterior: PartialPoolingPosterior, log_likelihood: LogLikelihood) -> Array:
        return np.full(len(posterior.proper), np.nan)

    def marginal(self, index: int = 0) -> NoReturn:
        raise InputError("prior=hierarchical takes its shape from the groups' rows. Use another prior here.")

    def mode(self) -> Parameters:
        self.marginal()

    def log_density(self, parameters: Parameters) -> Array:
        self.marginal()


class BetaGroupPrior(GroupPrior):
    """This prior is for the groups' chances, and is the only one of the four that is proper."""

    def describe(self) -> str:
        return "hierarchical (one Beta for all the groups, with its mean and strength learnt)"

    def groups(self, likelihood: HasExponents, statistics: Totals) -> Groups:
        return BetaGroups(*likelihood.exponents(statistics))

    @property
    def proper(self) -> Array:
        return np.ones((), bool)

    def log_evidence(self, posterior: PartialPoolingPosterior, log_likelihood: LogLikelihood) -> Array:
        """Return the evidence of the rows, whose `log_likelihood` takes chances shaped (training sets, groups)."""
        n, total = posterior.statistics
        chances = (total + 1) / (n + 2)
        of_totals = Binomial(n, chances).log_density(total).sum(axis=-1)
        return posterior.log_integral + log_likelihood((chances,)) - of_totals


class GammaGroupPrior(GroupPrior):
    """This prior is for the groups' rates."""

    def describe(self) -> str:
        return "hierarchical (one gamma for all the groups, with its mean and shape learnt)"

    def groups(self, likelihood: HasExponents, statistics: Totals) -> Groups:
        return GammaGroups(*likelihood.exponents(statistics))


class NormalGroupPrior(GroupPrior):
    """This prior is for the groups' means, where the noise is known."""

    def describe(self) -> str:
        return "hierarchical (one normal for all the groups' means, with its centre and spread learnt)"

    def groups(self, likelihood: HasNoise, statistics: Totals) -> Groups:
        n, total = statistics
        return NormalGroups(n, total / np.where(n > 0, n, 1), np.full((len(n), 1), likelihood.noise))


class SharedVarianceGroupPrior(GroupPrior):
    """This prior is for the groups' means and their one variance."""

    def describe(self) -> str:
        return "hierarchical (one normal for all the groups' means, with its centre and spread learnt; one variance)"

    def groups(self, likelihood: object, statistics: Spread) -> Groups:
        n, means, scatters = statistics
        scatter = np.where(n > 0, scatters, 0).sum(axis=-1, keepdims=True)
        spare = np.maximum(n - 1, 0).sum(axis=-1, keepdims=True)
        return SharedVarianceGroups(n, np.where(n > 0, means, 0), np.sqrt(scatter / np.maximum(spare, 1)), scatter)
