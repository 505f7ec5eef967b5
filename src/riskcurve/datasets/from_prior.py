"""A new truth from the prior for each training set, which makes the risk a Bayes risk."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.random import Generator

from riskcurve.caching import cached_property
from riskcurve.data import Data, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Normal, Point
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.gamma import GammaLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.priors.base import ParameterDistribution, Prior
from riskcurve.priors.independent import IndependentPrior
from riskcurve.sampling.independent import bind_family
from riskcurve.sampling.probes import Pair, as_probes, extreme_pairs, ordinary_pair, tail_chances, typical_size
from riskcurve.sampling.source import Probes, Source
from riskcurve.sets import Batch, Sets
from riskcurve.types import Array, Parameters, Trials, between

DEFAULT_SIZES = {Outcome.BINARY: 2, Outcome.SUCCESSES: 2, Outcome.LABEL: 6, Outcome.TALLIES: 6, Outcome.VECTOR: 2}
TRUTH_REACH = 1e10  # times the typical size: beyond it, rounding would pass for an estimate's error
SLOWEST_GROWTH = 0.2  # of a parameter with its rarity, on log scales; below it, even its square has a variance
TRUTH_DEPTHS = (1, 2, 4, 8)  # a prior that is solved by quadrature is not resolved further out


@dataclass(frozen=True)
class FromPrior(Dataset):
    """This dataset draws a new truth from the prior for each training set, so that the risk is the Bayes risk."""

    size: Annotated[int, between(1, 100_000)] | None = None  # categories or dimensions; None: the prior's
    trials: Trials = 10
    outcomes = tuple(kind for kind in Outcome if kind is not Outcome.WORD)
    default_likelihood = "bernoulli"
    uses_prior = True

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        family = bind_family(likelihood, self._schema(likelihood.outcome, prior))
        distribution = prior.bind(family)
        if not isinstance(distribution, ParameterDistribution) or not distribution.proper or distribution.from_pool:
            example = ", such as prior=independent" if family.accepts(IndependentPrior) else ""
            raise InputError(
                f"dataset=from_prior cannot draw a truth from this prior, {distribution.describe()}: it must be "
                f"a proper distribution of the parameters. Name a proper prior{example}, or another dataset."
            )
        family = replace(family, schema=replace(family.schema, outcome=family.predictive(distribution)))
        return PriorDraws(
            likelihood=family,
            truth=_truth(family, distribution.typical()),
            distribution=distribution,
            text=f"each from its own truth, itself drawn from the prior {distribution.describe()}",
            replications=10_000 if family.cost * distribution.cost == 1 else 1000,
        )

    def _schema(self, kind: Outcome, prior: Prior) -> Schema:
        lists = (value for value in vars(prior).values() if isinstance(value, list))
        size = DEFAULT_SIZES.get(kind, 0)
        if kind in (Outcome.LABEL, Outcome.TALLIES, Outcome.VECTOR):
            size = self.size or next(map(len, lists), size)
        first = 1 if kind in (Outcome.LABEL, Outcome.TALLIES) else 0  # as on a die
        return Schema(
            Normal(np.zeros(size), np.ones(size)) if kind is Outcome.VECTOR else Normal(0.0, 1.0),
            [str(label + first) for label in range(size)],
            trials=self.trials if kind in (Outcome.SUCCESSES, Outcome.TALLIES) else 1,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class PriorDraws(Source):
    """This source draws each training set from a truth of its own, which is drawn from the prior.

    `truth` is a typical one, which stands in where no training set is at hand.
    """

    likelihood: Parametric
    distribution: ParameterDistribution

    def sample(self, n: int, rng: Generator) -> Data:
        return next(iter(self.draw(n, rng, 1, keep_rows=True)))

    def draw(self, n: int, rng: Generator, count: int, keep_rows: bool = False) -> Sets:
        family, truth = self.likelihood, _truth(self.likelihood, self.distribution.sample(rng, (count, 1)))
        rng.integers(2**63)  # every source draws a seed at this point, and a result repeats only if that stays so
        statistics = None if keep_rows else family.draw(truth.outcome, n, rng, (count, 1))
        if statistics is not None:
            return Sets.of_statistics(statistics, truth)
        rows = family.sample_rows(truth.outcome, rng, (n, count, 1)).swapaxes(0, 1)
        table = Data(rows.reshape(count * n, *rows.shape[3:]))
        return Sets.of_rows([Batch.end_to_end(table, count)], family.statistics, truth)

    def rows_drawn(self, n: int, keep_rows: bool = False) -> int:
        direct = self.likelihood.draw(self.truth.outcome, n, np.random.default_rng(0), (0, 1)) is not None
        return 0 if direct and not keep_rows else n

    def probes(self, n: int) -> Probes | None:
        """Return extreme samples from a typical truth, and samples from the extreme truths."""
        family = self.likelihood
        pairs = extreme_pairs(family, self.truth.outcome, n)
        truths = [self.distribution.typical()] * (2 * len(pairs))
        if isinstance(family, GammaLikelihood) and n:
            # At any n the prior allows a shape below 1 / n, under which the sample's mean is often near 0.
            shape = 0.9 / n
            pairs.append(Pair([[2e-40, 1e-40], [2e-100, 1e-100]], [n - 1, 1], n * shape * np.log(1e60)))
            truths += [self._typical_but(0, np.asarray(shape))] * 2
        for both, rarity in self._extreme_truths:
            pairs.append(ordinary_pair([family.distribution(each) for each in both], n, rarity))
            truths += both
        parameters = tuple(np.array(values, float)[:, None] for values in zip(*truths, strict=True))
        return as_probes(family, pairs, _truth(family, parameters)) if pairs else None

    @cached_property
    def _extreme_truths(self) -> list[tuple[list[Parameters], float]]:
        """Each pair of truths has one parameter far out in a heavy tail, and says how much rarer the second is."""
        if self.likelihood.outcome in (Outcome.BINARY, Outcome.SUCCESSES, Outcome.LABEL, Outcome.TALLIES):
            return []  # chances are bounded
        found = []
        for index in range(len(self.likelihood.parameters)):
            marginal = self.distribution.marginal(index)
            size = max(typical_size(marginal), np.abs(self.distribution.typical()[index]).max())
            for quantile in (marginal.quantile, marginal.upper_quantile):
                chances = tail_chances(quantile, size, TRUTH_REACH, TRUTH_DEPTHS)
                values, rarity = [quantile(u) for u in chances], np.log(chances[0] / chances[1])
                growth = np.log(np.abs(values[1]).max() / np.abs(values[0]).max()) / rarity
                if abs(growth) > SLOWEST_GROWTH and not marginal.discrete:
                    found.append(([self._typical_but(index, value) for value in values], rarity))
        return found

    def _typical_but(self, index: int, value: Array) -> Parameters:
        """Return the typical truth with one parameter replaced."""
        if self.likelihood.ranks[index] == 2:  # the quantiles of all the entries need not make a covariance
            value = np.diag(np.diag(value))
        typical = self.distribution.typical()
        return (*typical[:index], value, *typical[index + 1 :])


def _truth(family: Parametric, parameters: Parameters) -> Truth:
    parts = zip(family.parameters, parameters, family.ranks, strict=False)
    return Truth(family.distribution(parameters), {name: Point(value, rank) for name, value, rank in parts})
