"""A cell as tasks that any worker can run, and their results put together in a fixed order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from riskcurve import exhibits, tables
from riskcurve.estimators.base import Estimator
from riskcurve.exhibits.predictions import tabulate_predictions
from riskcurve.risk.cell import Cell
from riskcurve.risk.evaluation import score_parts
from riskcurve.risk.least_cost import tabulate_least_cost
from riskcurve.risk.methods import OnlySet, Part, ShortLists, Simulation
from riskcurve.risk.other_truths import tabulate_other_truths
from riskcurve.risk.plan import plan
from riskcurve.risk.replications import tabulate_replications
from riskcurve.risk.rows import Scoring, tabulate_risks
from riskcurve.study.seeding import SeededCell, Stream, seeded
from riskcurve.targets.target import SearchResult, Target
from riskcurve.types import Table, Tables

HEAVY_WORK = 10**7
ROW_WORK = 10
SEARCH_SHARE = 0.5  # of the work on a cell with a target


@dataclass
class Progress:
    """A cell's progress holds the results of its tasks so far."""

    scorings: defaultdict[int, Scoring] = field(default_factory=lambda: defaultdict(Scoring))  # as in `Cell.scored`
    tables: Tables = field(default_factory=dict)
    failure: str = ""
    answers: list[SearchResult] = field(default_factory=list)  # of the searches for a target

    def add(self, other: "Progress") -> None:
        """Take in the result of the next task."""
        for place, scoring in other.scorings.items():
            self.scorings[place].add(scoring)
        for name, table in other.tables.items():
            tables.append_rows(self.tables.setdefault(name, {}), table)
        self.answers += other.answers
        self.failure = self.failure or other.failure

    def finished(self, cell: Cell, illustrated: bool) -> Tables:
        """Return all the tables of the cell."""
        scorings, own = [self.scorings[place] for place in range(len(cell.scored))], len(cell.folds) or 1
        twins = own + len(cell.other_truths)
        with np.errstate(all="ignore"):
            found = {"results": tabulate_risks(cell, scorings[:own]), **self.tables}
            found |= tabulate_other_truths(cell, scorings[own:twins]) | tabulate_least_cost(cell, scorings[twins:])
        found |= tabulate_replications(cell, scorings[:own])
        if illustrated:
            from riskcurve.exhibits.matches import tabulate_matches  # kept off the start-up path

            found |= tabulate_matches(cell, found["results"])
        if cell.folds and "predictions" in found:
            found["predictions"] = _in_file_order(found["predictions"], cell)
        return found


def _in_file_order(predictions: Table, cell: Cell) -> Table:
    places = {estimator.name: place for place, estimator in enumerate(cell.estimators)}
    order = np.lexsort((predictions["row"], [places[name] for name in predictions["estimator"]]))
    return tables.take_rows(predictions, order.tolist())


class Task(NamedTuple):
    """A task scores some parts of a cell, of a fold or of another truth, or searches for one estimator's size."""

    cell: Cell
    place: int  # in `Cell.scored`
    parts: Sequence[Part]
    work: float
    share: float  # of the whole cell, for the progress bar
    predicts: bool = False  # it also makes a fold's predictions
    last: bool = False  # it also makes the cell's other tables
    illustrated: bool = False
    keeps_predictions: bool = True
    job: int = 0  # the place of its cell in the study
    sought: tuple[Target, Estimator] | None = None

    @property
    def runs_users_code(self) -> bool:
        """A task may call a user's estimator or generator, which may be slow, and unsafe in threads."""
        return self.cell.source.runs_users_code or any(each.runs_users_code for each in self.cell.estimators)

    def run(self) -> Progress:
        """Do the work. An error becomes the cell's failure, so that the other cells go on."""
        try:
            with np.errstate(all="ignore"):
                if not self.runs_users_code:
                    return self._run(replace(self.cell))  # a copy, so that what it caches goes with it
                key = self._random_key()
                with seeded(Stream.DATA, *key):
                    return self._run(SeededCell.of(self.cell, key))
        except MemoryError:
            return Progress(failure="The computer ran out of memory. Try workers=1, or smaller sample_sizes.")
        except (Exception, SystemExit) as error:
            return Progress(failure=f"{type(error).__name__}: {error}"[:500])

    def _random_key(self) -> tuple[int, ...]:
        blocks = [number for part in self.parts if isinstance(part, Simulation) for number in (*part.sizes, part.first)]
        return self.cell.seed, self.cell.first_draw, *blocks

    def _run(self, cell: Cell) -> Progress:
        done = Progress()
        if self.parts:
            done.scorings[self.place] = score_parts(cell, self.parts)
        if self.sought:
            from riskcurve.study.plans import plan_tables  # kept off the start-up path
            from riskcurve.targets.search import search

            target, estimator = self.sought
            done.answers = [search(cell, target, estimator)]
            done.tables = plan_tables(cell, target, estimator.name, done.answers[0])
        if (self.predicts or self.last) and self.keeps_predictions:
            done.tables = tabulate_predictions(cell)
        if self.last:
            done.tables |= exhibits.tabulate(cell, self.illustrated)
        return done


def tasks(cell: Cell, illustrated: bool) -> Iterator[Task]:
    """Yield the tasks of a cell. A whole pool is fitted once, in one task, for its risk and for the tables.

    The last task also takes the cell's own short lists, so that a light cell is a single task.
    """
    last_parts, last_share = list[Part](), 0.0
    for place, scored in enumerate(cell.scored):
        with np.errstate(all="ignore"):
            parts = plan(scored)
        share, together = 1 / len(parts) / len(cell.scored), list[Part]()
        for part in parts:
            if isinstance(part, Simulation):
                more = scored.more_replications.get(part.sizes[0])
                drawn = replace(scored, replications=more) if more else scored
                for block in part.blocks(drawn):
                    yield Task(drawn, place, [block], block.work(drawn), share * block.count / drawn.replications)
            elif isinstance(part, OnlySet) or (isinstance(part, ShortLists) and scored is cell):
                together.append(part)
            else:
                yield Task(scored, place, [part], part.work(scored), share)
        if scored is cell:
            last_parts, last_share = together, share * len(together)
        elif (is_fold := place < len(cell.folds)) or together:
            yield Task(scored, place, together, _fitting_work(scored), share * len(together), predicts=is_fold)
    work = HEAVY_WORK if illustrated else _fitting_work(cell)
    work += sum(part.work(cell) for part in last_parts if isinstance(part, ShortLists))
    yield Task(cell, 0, last_parts, work, last_share, last=True, illustrated=illustrated)


def searches(cell: Cell, target: Target) -> Iterator[Task]:
    """Yield a task for each estimator, which finds the size at which it meets the target."""
    for estimator in cell.estimators:
        yield Task(cell, 0, [], HEAVY_WORK, SEARCH_SHARE / len(cell.estimators), sought=(target, estimator))


def _fitting_work(cell: Cell) -> float:
    """Rows count too, as a bundle of many cells with large files would hold all their data at once."""
    if cell.source.data is None:
        return 0
    return HEAVY_WORK if cell.source.likelihood.width > 100 else ROW_WORK * len(cell.source.data)


def finished_future(done: list[Progress]) -> Future[list[Progress]]:
    """Return results that are already there, in the form in which workers give theirs."""
    future: Future[list[Progress]] = Future()
    future.set_result(done)
    return future


def run_all(bundle: Sequence[Task]) -> list[Progress]:
    """Run the tasks, one after another."""
    return [task.run() for task in bundle]
