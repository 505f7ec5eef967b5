"""One experiment: every choice made, checked and bound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from riskcurve.caching import cached_property
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.sampling.plausible import plausible_truths
from riskcurve.sampling.source import Source
from riskcurve.sets import Sets
from riskcurve.types import Growth

FEWEST_DRAWS_A_FOLD = 2  # one gives no standard error
FEWEST_DRAWS_A_TRUTH = 200


@dataclass(frozen=True, eq=False)
class Cell:
    """Everything that decides some rows of the results."""

    source: Source
    prior: Prior
    loss: Loss
    estimators: Sequence[Estimator]  # the baseline among them
    baseline: Estimator | None
    sizes: Sequence[int]
    method: str
    replications: int
    seed: int
    first_draw: int = 0  # folds number their training sets on from each other's
    folds: Sequence["Cell"] = ()
    other_truths: Sequence["Cell"] = ()  # those that a file leaves plausible, beside its own

    @classmethod
    def bound(
        cls,
        source: Source,
        prior: Prior,
        loss: Loss,
        estimators: Sequence[Estimator],
        baseline: Estimator | None,
        sizes: Sequence[int],
        method: str,
        replications: int,
        seed: int,
    ) -> "Cell":
        """Bind the prior, the loss and the estimators to the source, and make a cell of each fold and other truth."""
        model = source.likelihood
        loss = loss.bind(model, source.truth)
        problem = Problem(model, loss, source.truth, source.data is not None, seed)
        running = {each.name: each.bind(problem) for each in estimators}
        by_name = {each.name: each for each in running.values()}
        baseline = by_name[running[baseline.name].name] if baseline else None
        cell = cls(source, prior.bind(model), loss, [*by_name.values()], baseline, sizes, method, replications, seed)
        if source.folds:
            return cell._with_folds(prior)
        fewer = min(replications, max(replications // 4, FEWEST_DRAWS_A_TRUTH))
        others = [replace(cell, source=other, replications=fewer) for other in plausible_truths(source)]
        return replace(cell, other_truths=others) if others else cell

    @property
    def scored(self) -> Sequence["Cell"]:
        """The cells whose training sets are scored: the folds or this one, and then the other truths."""
        return [*(self.folds or [self]), *self.other_truths]

    @property
    def keeps_rows(self) -> bool:
        """Whether some estimator reads rows. They are then drawn for all, so that all see the same training sets."""
        return any(each.reads is Reads.ROWS for each in self.estimators)

    def growth_for(self, estimator: Estimator) -> Growth:
        """Return how the estimator's loss may vary with the statistics, which an exact method has to allow for."""
        return self.loss.growth if estimator.reads is Reads.POLYNOMIAL else "other"

    def training(self, sets: Sets) -> Training:
        """The whole pool is fitted once, for its risk, its estimates and its predictions."""
        if self.source.data is not None and sets is self.source.whole:
            return self._whole
        return self._new_training(sets)

    def _with_folds(self, prior: Prior) -> "Cell":
        """The prior is bound anew for each fold, as it may take a scale from the training part."""
        each = max(ceil(self.replications / len(self.source.folds)), FEWEST_DRAWS_A_FOLD)
        folds = [
            replace(self, source=fold, prior=prior.bind(fold.likelihood), replications=each, first_draw=place * each)
            for place, fold in enumerate(self.source.folds)
        ]
        return replace(self, replications=each * len(folds), folds=folds)

    def _new_training(self, sets: Sets) -> Training:
        return Training(self.source.likelihood, self.prior, sets)

    @cached_property
    def _whole(self) -> Training:
        return self._new_training(self.source.whole)
