"""The Gaussian for groups, of which some may have too few rows to show a variance of their own."""

from dataclasses import dataclass

import numpy as np

from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.priors.normal_inverse_gamma import NormalInverseGammaPrior
from riskcurve.statistics import Spread


@dataclass(frozen=True, eq=False)
class BorrowingJeffreys(NormalInverseGammaPrior):
    """Under this Jeffreys' prior, a group with no spread or under `fewest` rows borrows the others' variance."""

    fewest: int = 2

    def update(self, likelihood: object, statistics: Spread) -> NormalInverseGammaPrior:
        lacking = (statistics.scatter == 0) | (statistics.n < self.fewest)
        freedom, scatter = (
            np.where(lacking, own.sum(axis=-1, keepdims=True) - own, 0)
            for own in (np.maximum(statistics.n - 1, 0), statistics.scatter)
        )
        prior = NormalInverseGammaPrior(self.mean, self.count, self.shape + freedom / 2, self.scale + scatter / 2)
        return prior.update(likelihood, statistics)


class GaussianOfGroups(GaussianLikelihood):
    """This Gaussian has groups on the last axis of its statistics, so that they can share a variance."""

    def describe(self) -> str:
        return GaussianLikelihood().describe()

    def jeffreys(self) -> BorrowingJeffreys:
        usual = super().jeffreys()
        return BorrowingJeffreys(usual.mean, usual.count, usual.shape, usual.scale)
