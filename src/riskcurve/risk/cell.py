"""One experiment: every choice made, checked and bound."""

from collections.abc import Sequence
from dataclasses import dataclass

from riskcurve.caching import cached_property
from riskcurve.estimators.base import Estimator, Training
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.sampling.source import Sets, Source


@dataclass(frozen=True, eq=False)
class Cell:
    source: Source
    prior: Prior
    loss: Loss
    estimators: Sequence[Estimator]  # the baseline among them
    baseline: Estimator | None
    sizes: Sequence[int]
    method: str
    replications: int
    seed: int

    def training(self, sets: Sets) -> Training:
        """The whole pool is fitted once, for its risk, its estimates and its predictions."""
        if self.source.data is not None and sets is self.source.whole:
            return self._whole
        return self._new_training(sets)

    def _new_training(self, sets: Sets) -> Training:
        return Training(self.source.likelihood, self.prior, sets.statistics, sets.samples, self.loss.judged)

    @cached_property
    def _whole(self) -> Training:
        return self._new_training(self.source.whole)
