"""What each kind of prior asks of a likelihood. Priors cannot import the likelihoods, which import them."""

from collections.abc import Sequence
from typing import Protocol

from riskcurve.numerics.transform import Transform
from riskcurve.priors.base import Prior
from riskcurve.statistics import Statistics, Totals
from riskcurve.types import Array, Parameters, Real


class ScalarModel(Protocol):
    """A prior on one number asks this of its likelihood."""

    @property
    def parameters(self) -> Sequence[str]:
        """Return the name of the parameter, as the only item."""

    @property
    def bounds(self) -> tuple[float, float]:
        """Return the ends of the parameter's range."""

    def accepts(self, prior: type[Prior]) -> bool:
        """Return whether this kind of prior can be used with it."""

    def log_kernel(self, parameter: Real, statistics: Totals) -> Array:
        """Return the log-likelihood, up to a term without the parameter."""

    def maximize(self, statistics: Totals) -> Parameters:
        """Return the MLE."""

    def standard_error(self, index: int, parameters: Parameters, statistics: Totals) -> Array:
        """Return the standard error that the Fisher information at `parameters` gives."""


class NumericModel(Protocol):
    """A prior whose posterior is found on a grid asks this of its likelihood."""

    @property
    def parameters(self) -> Sequence[str]:
        """Return the names of the parameters."""

    @property
    def transforms(self) -> Sequence[Transform]:
        """Return, for each parameter, the map from the whole line onto its range."""

    def log_likelihood(self, parameters: Parameters, statistics: Statistics) -> Array:
        """Return the log-likelihood of each training set at these parameters."""

    def rough_estimates(self, statistics: Statistics) -> Parameters:
        """Return parameters from which the search for a maximum can start."""

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log density of its own weak prior, where `size` is the average exposure of a row."""


class HasExponents(Protocol):
    """A likelihood that is conjugate to a beta or a gamma prior is a product of two powers."""

    def exponents(self, statistics: Totals) -> tuple[Array, Array]:
        """Return the successes and the failures, or the events and the exposure."""


class HasKnownNoise(Protocol):
    """A likelihood that is conjugate to a normal prior knows the noise of its measurements."""

    @property
    def sd(self) -> Real:
        """Return the standard deviation of one measurement."""


class HasCategories(Protocol):
    """A likelihood that takes a Dirichlet prior says how many shapes it needs."""

    @property
    def categories(self) -> int:
        """Return the length that a list of shapes must have, or 0 where only one number will do."""


class HasPoolMoments(Protocol):
    """A likelihood of vectors lends the pool's centre and scale to its prior."""

    @property
    def pool_moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance of each column in the pool."""


class HasWeights(Protocol):
    """A likelihood with weights says how strong a normal prior on them is by default."""

    @property
    def default_precision(self) -> float:
        """Return the prior precision of each weight."""


class HasJeffreys(Protocol):
    """A likelihood may know its own Jeffreys' prior."""

    def jeffreys(self) -> Prior | None:
        """Return Jeffreys' prior, or None if it gives none."""


class HasHierarchy(Protocol):
    """A likelihood with groups or inputs knows its own hierarchical prior."""

    def hierarchical_prior(self) -> Prior:
        """Return the prior that learns its strength from each training set."""
