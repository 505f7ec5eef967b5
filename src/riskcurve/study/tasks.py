"""A cell as tasks that any worker can run, and their results put together in a fixed order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from riskcurve import exhibits
from riskcurve.risk.cell import Cell
from riskcurve.risk.methods import OnlySet, Part, Simulation, Summaries, merged
from riskcurve.risk.plan import plan
from riskcurve.risk.rows import results
from riskcurve.risk.tails import Tail, tails
from riskcurve.types import Tables


@dataclass
class Progress:
    """What is known of a cell so far."""

    summaries: dict[tuple[int, str], tuple[Part, Summaries]] = field(default_factory=dict)
    tails: dict[tuple[str, int], Tail] = field(default_factory=dict)
    tables: Tables = field(default_factory=dict)
    failure: str = ""

    def add(self, other: "Progress") -> None:
        for key, (part, summaries) in other.summaries.items():
            self.summaries[key] = (
                part,
                merged(self.summaries[key][1], summaries) if key in self.summaries else summaries,
            )
        self.tails |= other.tails
        self.tables |= other.tables
        self.failure = self.failure or other.failure

    def finished(self, cell: Cell) -> Tables:
        with np.errstate(all="ignore"):
            return {"results": results(cell, self.summaries.values(), self.tails), **self.tables}


class Task(NamedTuple):
    cell: Cell
    parts: Sequence[Part]
    work: float
    share: float  # of its cell, for the progress bar
    last: bool = False  # it also makes the cell's other tables
    illustrated: bool = False

    def run(self) -> Progress:
        try:
            with np.errstate(all="ignore"):
                return self._run(replace(self.cell))  # a copy, so that what it caches goes with it
        except Exception as error:
            return Progress(failure=f"{type(error).__name__}: {error}"[:500])

    def _run(self, cell: Cell) -> Progress:
        done = Progress()
        for part in self.parts:
            done.summaries[part.sizes[0], part.estimators[0].name] = part, part.run(cell)
            for n in part.sizes if not part.sees_tails and not getattr(part, "first", 0) else ():
                done.tails |= {(name, n): tail for name, tail in tails(cell, part.estimators, n).items()}
        if self.last:
            done.tables = exhibits.tables(cell, self.illustrated)
        return done


def tasks(cell: Cell, illustrated: bool) -> Iterator[Task]:
    with np.errstate(all="ignore"):
        parts = plan(cell)
    for part in parts:
        if isinstance(part, Simulation):
            for block in part.blocks(cell):
                yield Task(cell, [block], block.work(cell), block.count / cell.replications / len(parts))
        elif not isinstance(part, OnlySet):
            yield Task(cell, [part], part.work(cell), 1 / len(parts))
    whole = [part for part in parts if isinstance(part, OnlySet)]  # fitted once, for these and for the tables
    heavy = illustrated or (cell.source.data is not None and cell.source.likelihood.width > 100)
    yield Task(cell, whole, 10**7 * heavy, len(whole) / len(parts), True, illustrated)


def run_all(bundle: Sequence[Task]) -> list[Progress]:
    return [task.run() for task in bundle]
