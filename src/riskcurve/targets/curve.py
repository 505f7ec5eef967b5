"""One estimator's curve, worked out only at the sizes that a search asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, isfinite

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.estimators.base import Estimator
from riskcurve.risk.cell import FEWEST_DRAWS_A_FOLD, Cell
from riskcurve.risk.evaluation import compute_risks_of
from riskcurve.risk.methods import work_per_set
from riskcurve.risk.plan import exact_work
from riskcurve.sampling.source import Source
from riskcurve.tables import from_rows
from riskcurve.targets.target import Target, shortfall
from riskcurve.types import Record, Table

LARGEST = 10**9
ALWAYS_IN_REACH = 20_000
MOST_WORK_A_SET = 10**6  # which ends the search where every row must be drawn
USERS_WORK_A_ROW = 4
MOST_WORK_A_SIZE = 5 * 10**7
FEWEST_DRAWS = 24
GLANCE = 1 / 16  # the share of the replications for a size that only has to bracket the answer
MOST_UNDEFINED = 0.05  # a column is a mean over the training sets that give an estimate, so nearly all must give one
ROUNDING = 1e-9
SEEDS_APART = 2**32


def pool_limit(source: Source) -> int | None:
    """Return the size past which a file says nothing, as its rows would have to be used twice. Else return None."""
    return source.pool_size if source.folds or not source.with_replacement else None


class SearchCurve:
    """A search curve keeps the rows of the results that a search has seen so far, each with its `replications`."""

    def __init__(self, cell: Cell, target: Target, estimator: Estimator) -> None:
        self.study = cell
        method = "auto" if cell.method == "exact" else cell.method  # the answer may lie beyond the exact sizes
        self.cell = replace(
            cell, estimators=[estimator], method=method, baseline=None, other_truths=(), keep_replications=False
        )
        self.estimator, self.wanted = estimator, target.values
        self.rows: list[Record] = []
        self._first: dict[int, Record] = {}

    @cached_property
    def largest(self) -> int:
        """Return the size at which the search gives up."""
        if limit := pool_limit(self.cell.source):
            return limit
        sizes = (step * 10**power for power in range(4, 10) for step in (1, 2, 5))
        affordable = [n for n in sizes if n <= LARGEST and self.work(n) - self.work(1) <= MOST_WORK_A_SET]
        return max(*affordable, ALWAYS_IN_REACH, *self.cell.sizes)

    def exact_work(self, n: int) -> float | None:
        """Return the work of the exact row at n, or None if it is simulated."""
        return exact_work((self.cell.folds or [self.cell])[0], self.estimator, n)

    def work(self, n: int) -> int:
        """Return the work of simulating one training set of size n."""
        one_by_one = self.cell.keeps_rows and self.estimator.runs_users_code
        return work_per_set(self.cell, n) + (USERS_WORK_A_ROW * n if one_by_one else 0)

    def replications(self, n: int, share: float = 1.0) -> int:
        """Return a share of the study's replications, or of as many as are affordable at n."""
        return max(ceil(share * min(self.cell.replications, MOST_WORK_A_SIZE / self.work(n))), FEWEST_DRAWS)

    def at(self, sizes: Iterable[int]) -> list[Record]:
        """Return a row for each size. One that is new is exact, or else simulated with few replications."""
        sizes = list(sizes)
        if new := sorted(set(sizes) - self._first.keys()):
            self._first |= {row["n"]: row for row in self.draw(new, self.replications(new[-1], GLANCE))}
        return [self._first[n] for n in sizes]

    def draw(self, sizes: Sequence[int], replications: int) -> list[Record]:
        """Return rows from training sets that neither the study nor an earlier call has used."""
        seed = self.cell.seed + SEEDS_APART * (len(self.rows) + 1)
        rows = self._evaluate(replace(self.cell, seed=seed), sizes, replications)
        self.rows += rows
        return rows

    def as_in_study(self, n: int, replications: int) -> Record:
        """Return the row that the study itself gets at n with so many replications."""
        return self._evaluate(replace(self.study, keep_replications=False), [n], replications)[0]

    def far_off(self) -> Record:
        """Return a quick simulation at the largest size, which shows where the curve is heading."""
        cell = replace(self.cell, method="monte_carlo")
        return self._evaluate(cell, [self.largest], self.replications(self.largest, GLANCE))[0]

    def is_usable(self, row: Record) -> bool:
        """Return whether the row has a finite value for each column of the target."""
        return row["p_undefined"] <= MOST_UNDEFINED and all(isfinite(row[column]) for column in self.wanted)

    def missed(self, row: Record, errors: float = 0.0) -> list[str]:
        """Return the columns in which the row misses the target by more than so many standard errors."""
        if row["p_undefined"] > MOST_UNDEFINED:
            return list(self.wanted)
        return [column for column in self.wanted if not self._excess(row, column, errors) <= 0]

    def asymptote(self, row: Record, column: str) -> float:
        """Return the value toward which a column falls: the floor of a risk, which may be NaN, and else 0."""
        return row["floor"] if column == "risk" else 0.0

    def tried(self) -> Table:
        """Return the target's columns with their errors, at each size from the row with the most replications."""
        best = {row["n"]: row for row in sorted(self.rows, key=lambda row: (row["n"], row["replications"]))}
        kept = ["n", *(name for column in self.wanted for name in (column, f"{column}_se"))]
        return from_rows([{name: row[name] for name in kept} for row in best.values()])

    def _excess(self, row: Record, column: str, errors: float) -> float:
        wanted, base, error = self.wanted[column], self.asymptote(row, column), row[f"{column}_se"]
        slack = ROUNDING * abs(wanted - base if isfinite(base) else wanted)
        return float(shortfall(column, row[column], wanted) - slack - (errors * error if isfinite(error) else 0))

    @np.errstate(all="ignore")
    def _evaluate(self, cell: Cell, sizes: Sequence[int], replications: int) -> list[Record]:
        each = max(ceil(replications / len(cell.folds or [cell])), FEWEST_DRAWS_A_FOLD)
        cell = replace(cell, sizes=sizes, replications=each * len(cell.folds or [cell]))
        folds = [
            replace(cell, source=fold.source, prior=fold.prior, replications=each, first_draw=place * each, folds=())
            for place, fold in enumerate(cell.folds)
        ]
        table = compute_risks_of(replace(cell, folds=folds), self.estimator)
        table["replications"] = [replications] * len(sizes)
        return [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]
