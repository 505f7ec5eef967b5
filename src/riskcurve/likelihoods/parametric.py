"""Likelihoods of data without inputs."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from riskcurve.beliefs import Posterior
from riskcurve.data import Data, Inputs
from riskcurve.distributions import Distribution, Mixture, Point
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.parametric_beliefs import FamilyBelief, FamilyPosterior, PointBelief
from riskcurve.likelihoods.solvers.compression import GAUSS_POINTS, compress_values, drop_weightless, merge_equal_rows
from riskcurve.likelihoods.solvers.samples import Sample, WeightedRows
from riskcurve.numerics.maximization import Height, curvature_covariance, find_maximum
from riskcurve.numerics.transform import Transform
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.independent import IndependentPrior
from riskcurve.priors.numeric import needed_log_likelihood, parameters_at, points_at
from riskcurve.priors.weak import ImproperPrior, WeakPrior
from riskcurve.statistics import ContinuousStatistic, Listing, Statistics, take
from riskcurve.types import Array, Parameters, Shape

LARGE_SAMPLE = 1e4  # the size for which a truth's quadrature rule stands
GRID_WORK = 100  # for one row, where scoring one number is 1


class Parametric(Likelihood):
    """A parametric likelihood has a few parameters.

    Its MLE and posterior are found numerically, for all sets at once.
    """

    ranges: ClassVar[tuple[tuple[float, float], ...]] = ()  # of each parameter
    priors: ClassVar[tuple[type[Prior], ...]] = (WeakPrior, IndependentPrior)
    default_prior = weak_prior = "weak"
    may_be_infinite: ClassVar[tuple[str, ...]] = ()  # parameters for which infinity is a boundary like any other
    takes_events: ClassVar[bool] = False  # a row may be right-censored
    smooth_in_logs: ClassVar[bool] = False  # the log density is, so a few Gauss points in log x stand for a sample
    ranks: ClassVar[tuple[int, ...]] = (0, 0, 0)  # of each parameter: number 0, vector 1, matrix 2

    @abstractmethod
    def distribution(self, parameters: Parameters, sizes: Inputs = None) -> Distribution:
        """Return the next outcome. `sizes` are its exposures, in a family that has them."""

    def rough_estimates(self, statistics: Statistics) -> Parameters:
        """Return where the search starts. One that is NaN, or on an end of its range, makes these the MLE itself."""
        middle = np.zeros((*statistics.exact_count.shape, len(self.parameters)))
        return parameters_at(self.transforms, middle)

    def log_weak_prior(self, parameters: Parameters, size: Array) -> Array:
        """Return the log density of `prior=weak`, where `size` is the average exposure of a row.

        By default it is flat in a number, a logarithm or a log odds.
        """
        bounded = ((each, value) for each, value in zip(self.transforms, parameters, strict=True) if each.low > -np.inf)
        return -sum((each.log_jacobian(each.unconstrain(value)) for each, value in bounded), np.zeros(()))

    def log_survival(self, parameters: Parameters, x: Array) -> Array:
        """Return the log of the chance of an outcome above x."""
        return self.distribution(parameters).log_survival(x)

    @property
    def transforms(self) -> list[Transform]:
        """Return, for each parameter, the map from the whole line onto its range."""
        return [Transform(*ends) for ends in self.ranges]

    @property
    def width(self) -> int:
        return 50

    @property
    def cost(self) -> int:
        return 20

    def work_of_a_set(self, pool: Data, cases: int) -> float:
        """Return the work. A numerical solution passes over the compressed rows at every point of a grid."""
        if not self.ranges:
            return super().work_of_a_set(pool, cases)
        return GRID_WORK * (self._count_compressed_rows(pool) + cases / 10)

    def _count_compressed_rows(self, pool: Data) -> int:
        if self.smooth_in_logs:  # known beforehand, which spares a long file the rule
            return min(len(pool), GAUSS_POINTS) * (1 if pool.events is None else 2)
        return self.statistics_of(pool).length

    def statistics(self, data: Data, rows: Array, weights: Array | None = None) -> Statistics:
        sizes = None if data.sizes is None else data.sizes[rows]
        if data.events is None:
            return take(self.summarize(data.outcomes[rows], weights, sizes), (slice(None), None))
        ended, each = data.events[rows], 1.0 if weights is None else weights
        parts = (WeightedRows.of(data.outcomes[rows], each * chosen, sizes) for chosen in (ended, ~ended))
        return take(Sample(*(self.compress(drop_weightless(part)) for part in parts)), (slice(None), None))

    def summarize(self, sample: Array, weights: Array | None = None, sizes: Array | None = None) -> Statistics:
        """Return the statistics of samples whose observations run along their last axis."""
        return Sample(self.compress(WeightedRows.of(sample, weights, sizes)), WeightedRows.of(sample[..., :0]))

    def log_likelihood(self, parameters: Parameters, statistics: Statistics) -> Array:
        """Return the log likelihood at parameters that have the statistics' batch shape, and any axes after it."""
        exact, censored = statistics
        return self.sum_log_density(parameters, exact) + self.sum_log_survival(parameters, censored)

    def sum_log_density(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log likelihood of exact rows. Override it where the sum over the rows simplifies."""
        return rows.total(lambda at, values, sizes: self.row_log_density(at, Data(values, sizes=sizes)), parameters)

    def sum_log_survival(self, parameters: Parameters, rows: WeightedRows) -> Array:
        """Return the log likelihood of right-censored rows."""
        return rows.total(lambda at, values, _: self.log_survival(at, values), parameters)

    @np.errstate(all="ignore")  # a sample on a boundary has no start, and is climbed from NaN
    def maximize(self, statistics: Statistics) -> Parameters:
        """Return the MLE, which is NaN where it does not exist."""
        rough = self.rough_estimates(statistics)
        start = points_at(self.transforms, rough)
        inside = np.asarray((np.abs(start) < 200).all(axis=-1))
        peak = find_maximum(self._height(statistics), np.where(inside[..., None], start, np.nan))
        found = parameters_at(self.transforms, np.where(peak.found[..., None], peak.point, np.nan))
        seen = statistics.exact_count > 0
        return tuple(np.where(seen, np.where(inside, *pair), np.nan) for pair in zip(found, rough, strict=True))

    def closest(self, truth: Distribution) -> Parameters:
        """Return the parameters that are nearest to `truth` in KL divergence."""
        points, weights = truth.nodes()
        return self.maximize(self.summarize(points, LARGE_SAMPLE * weights))

    def standard_error(self, index: int, parameters: Parameters, statistics: Statistics) -> Array:
        """Return that of one parameter, from the observed information at `parameters`."""
        point = points_at(self.transforms, parameters)
        # Near an end of its range a parameter no longer bears on the others.
        covariance = curvature_covariance(self._height(statistics), np.where(np.abs(point) < 200, point, point / 10))
        return np.sqrt(covariance[..., index, index]) * np.exp(self.transforms[index].log_jacobian(point[..., index]))

    def predictive(self, posterior: Any, sizes: Inputs = None) -> Distribution:
        """Return the next outcome, averaged over the `nodes` of a posterior or of a proper prior."""
        parameters, weights = posterior.nodes()
        return Mixture(weights, self.distribution(parameters, None if sizes is None else sizes[..., None]))

    def compress(self, rows: WeightedRows) -> WeightedRows:
        """Return fewer rows that have the same log likelihood."""
        if rows.values.shape[-1] <= GAUSS_POINTS:
            return rows
        return compress_values(rows) if self.smooth_in_logs else merge_equal_rows(rows)

    def _height(self, statistics: Statistics) -> Height:
        return lambda points: needed_log_likelihood(self, parameters_at(self.transforms, points), statistics)

    def jeffreys(self) -> Prior | None:
        """Return Jeffreys' prior for this family, or None if it gives none."""
        return None

    def group_prior(self) -> ParameterDistribution:
        """Return the hierarchical prior over groups of this family, whose statistics are (training sets, groups)."""
        raise InputError(f"prior=hierarchical is not defined for groups of {self.describe()}. Use another prior.")

    def confidence_limit(self, statistics: Statistics, index: int, u: float) -> Array:
        """Return one end of the MLE's interval for a parameter, or NaN where the data give none.

        It is the quantile `u` of the posterior under Jeffreys' prior. That is the exact interval for a Gaussian
        or an exponential, and Jeffreys' interval for a chance or a count. A family without that prior gets Wald's.
        """
        prior = self.jeffreys()
        if prior is None:
            return self.mle(statistics).parameter(self.parameters[index]).quantile(u)
        distribution = prior.bind(self)
        assert isinstance(distribution, ParameterDistribution)
        return FamilyPosterior(self, distribution, statistics).credible_limit(index, u)

    def mode_limit(self, posterior: FamilyPosterior, index: int, u: float) -> Array:
        """Return one end of MAP's interval for a parameter, which by default is the posterior's."""
        return posterior.credible_limit(index, u)

    def draw(self, truth: Distribution, n: int, rng: Generator, shape: Shape) -> Statistics | None:
        """Return the statistics of samples of size n, where they can be drawn without the samples."""
        return None

    def sample_rows(self, truth: Distribution, rng: Generator, shape: Shape) -> Array:
        """Draw whole rows, where `truth` is the distribution of one outcome."""
        return truth.sample(rng, shape)

    def enumerate(self, truth: Distribution, n: int, quadratic: bool) -> Listing | ContinuousStatistic | None:
        """Return the exact distribution of the statistics. `quadratic` says that the loss is squared error."""
        return None

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        """Return the log density of each row, or for a censored one the log of the chance of lasting so long."""
        exact = self.distribution(parameters, data.sizes).log_density(data.outcomes)
        if data.events is None:
            return exact
        return np.where(data.events, exact, self.log_survival(parameters, data.outcomes))

    def range_of(self, parameter: str) -> tuple[float, float]:
        return dict(zip(self.parameters, self.ranges, strict=False)).get(parameter, super().range_of(parameter))

    def components(self, index: int) -> Sequence[str]:
        """Return the names of the entries of the parameter at `index`, such as `probs[red]`."""
        name, labels = self.parameters[index], self.labels
        if self.ranks[index] == 2:
            return [f"{name}[{row},{column}]" for row in labels for column in labels]
        return [f"{name}[{label}]" for label in labels] if self.ranks[index] else [name]

    def true_parameters(self, truth: Distribution) -> dict[str, Point]:
        """Return the parameters closest to `truth`. One that is infinite is left out, as no error could be finite."""
        parts = zip(self.parameters, self.closest(truth), self.ranks, strict=False)
        found = {name: Point(value, rank) for name, value, rank in parts}
        return {name: at for name, at in found.items() if name not in self.may_be_infinite or np.isfinite(at.mean)}

    def mle(self, statistics: Statistics) -> FamilyBelief:
        """Return the MLE. Where it is found numerically, its listed intervals are those of the weak posterior."""
        limit: Callable[[int, float], Array] = partial(self.confidence_limit, statistics)
        if self.default_prior == "weak":
            limit = FamilyPosterior(self, ImproperPrior(self.log_weak_prior), statistics).credible_limit
        return PointBelief(self, self.maximize(statistics), statistics, limit=limit)

    def posterior(self, prior: ParameterDistribution, statistics: Statistics) -> Posterior:
        return FamilyPosterior(self, prior, statistics)

    def log_evidence(self, posterior: FamilyPosterior, data: Data) -> float:
        def log_likelihood(parameters: Parameters) -> Array:
            occurring = data[data.weights > 0]
            return np.asarray((occurring.weights * self.row_log_density(parameters, occurring)).sum())

        return posterior.prior.log_evidence(posterior.distribution, log_likelihood).item()

    def row_distribution(self, parameters: Parameters) -> Distribution:
        """Return the distribution of a whole row, where that is more than one outcome."""
        return self.distribution(parameters)
