"""One experiment: every choice made, checked and bound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import ceil

from numpy.random import default_rng

from riskcurve.caching import cached_property
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Problem, Reads, Training
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.priors.hierarchical import HierarchicalPrior
from riskcurve.sampling.plausible import plausible_truths
from riskcurve.sampling.source import Source
from riskcurve.sets import Sets
from riskcurve.types import Growth

FEWEST_DRAWS_A_FOLD = 2  # one gives no standard error
FEWEST_DRAWS_A_TRUTH = 200
MOST_REPLICATIONS_KEPT = 2_000_000  # rows of replications.csv
INTERVALS_DRAWN = 100
LARGEST_EXAMPLE = 200  # rows


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell holds everything that decides some rows of the results."""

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
    least_cost: "Cell | None" = None  # the same without its confidence threshold
    keep_replications: bool = False
    prior_is_learnt: bool = False  # from each training set, which ties its groups together
    has_rival_likelihoods: bool = False  # a sweep compares this one with others
    more_replications: Mapping[int, int] = field(default_factory=dict)  # by size, where a search took more
    more_priors: Sequence[Prior] = ()  # of the cells of a sweep that are stacked on this one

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
        keep_replications: bool = False,
    ) -> "Cell":
        """Bind the prior, the loss and the estimators to the source, and make a cell of each fold and other truth."""
        model = source.likelihood
        loss = loss.bind(model, source.truth)
        problem = Problem(model, loss, source.truth, source.data is not None, seed, partial(_examples, source, sizes))
        running = {each.name: each.bind(problem) for each in estimators}
        by_name = {each.name: each for each in running.values()}
        baseline = by_name[running[baseline.name].name] if baseline else None
        bound_prior = model.bind_prior(prior)
        cell = cls(source, bound_prior, loss, [*by_name.values()], baseline, sizes, method, replications, seed)
        cell = replace(cell, prior_is_learnt=isinstance(prior, HierarchicalPrior))
        if keep_replications:
            cell = cell._keeping_replications()
        if source.folds:
            return cell._with_folds(prior)
        fewer = min(replications, max(replications // 4, FEWEST_DRAWS_A_TRUTH))
        others = [
            replace(cell, source=other, replications=fewer, method=method, keep_replications=False)
            for other in plausible_truths(source)
        ]
        return replace(cell, other_truths=others) if others else cell

    @property
    def priors(self) -> Sequence[Prior]:
        """Return the cell's own prior and those stacked on it, each of which has its rows in the results."""
        return [self.prior, *self.more_priors]

    @property
    def scored(self) -> Sequence["Cell"]:
        """Return the cells that are scored: the folds or this one, the other truths, and `least_cost`."""
        return [*(self.folds or [self]), *self.other_truths, *(self.least_cost.scored if self.least_cost else ())]

    @property
    def keeps_rows(self) -> bool:
        """Return whether some estimator reads rows. All then get rows, and so the same training sets."""
        return any(each.reads is Reads.ROWS for each in self.estimators)

    @property
    def judges_users_intervals(self) -> bool:
        """Return whether the loss is on intervals, and some of them are a user's own."""
        return self.loss.nominal_coverage is not None and any(each.runs_users_code for each in self.estimators)

    @property
    def recorded(self) -> int:
        """Return the number below which simulated training sets have their estimates kept one by one."""
        if self.keep_replications:
            return self.first_draw + self.replications
        return INTERVALS_DRAWN if self.judges_users_intervals else 0

    def growth_for(self, estimator: Estimator) -> Growth:
        """Return how the estimator's loss may vary with the statistics, which an exact method has to allow for."""
        return self.loss.growth if estimator.reads is Reads.POLYNOMIAL else "other"

    def stacked_with(self, priors: Sequence[Prior]) -> "Cell":
        """Return the cell that is scored under these bound priors too, at each of its truths."""
        return replace(self, more_priors=priors, other_truths=[each.stacked_with(priors) for each in self.other_truths])

    def unstack(self) -> list["Cell"]:
        """Return a cell for each of the priors."""
        return [replace(self, prior=prior, more_priors=()) for prior in self.priors] if self.more_priors else [self]

    def training(self, sets: Sets) -> Training:
        """Return the sets, ready to be fitted. A whole pool is fitted once, for its risk and for all its tables."""
        if self.source.data is not None and sets is self.source.whole:
            return self._whole
        return self._new_training(sets)

    def _keeping_replications(self) -> "Cell":
        if self.method == "exact":
            raise InputError("keep_replications=true simulates, so it cannot go with method=exact. Leave one out.")
        rows = self.replications * len(self.sizes) * len(self.estimators)
        if rows > MOST_REPLICATIONS_KEPT:
            raise InputError(
                f"keep_replications=true would write {rows:,} rows, and the limit is {MOST_REPLICATIONS_KEPT:,}. "
                "Lower replications, or give fewer sample_sizes."
            )
        return replace(self, method="monte_carlo", keep_replications=True)

    def _with_folds(self, prior: Prior) -> "Cell":
        """The prior is bound anew for each fold, as it may take a scale from the training part."""
        each = max(ceil(self.replications / len(self.source.folds)), FEWEST_DRAWS_A_FOLD)
        folds = [
            replace(
                self, source=fold, prior=fold.likelihood.bind_prior(prior), replications=each, first_draw=place * each
            )
            for place, fold in enumerate(self.source.folds)
        ]
        return replace(self, replications=each * len(folds), folds=folds)

    def _new_training(self, sets: Sets) -> Training:
        return Training(self.source.likelihood, self.prior, sets)

    @cached_property
    def _whole(self) -> Training:
        return self._new_training(self.source.whole)


def _examples(source: Source, sizes: Sequence[int]) -> Sets:
    """Draw two training sets with their rows, at one of the study's sizes where any is small."""
    n = max((size for size in sizes if 0 < size <= LARGEST_EXAMPLE), default=min(max(sizes), LARGEST_EXAMPLE))
    return (source.folds[0] if source.folds else source).draw(n, default_rng(0), 2, keep_rows=True)
