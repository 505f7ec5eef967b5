"""The cells under way, and their snapshots, from which a killed run carries on."""

from collections import defaultdict
from contextlib import suppress
from time import monotonic

from riskcurve.risk.moments import Moments
from riskcurve.risk.rows import Scoring
from riskcurve.risk.summary import Summary
from riskcurve.risk.tails import Tail
from riskcurve.store import snapshots
from riskcurve.store.unfinished import Unfinished
from riskcurve.study.tasks import Progress, Task
from riskcurve.tables import height
from riskcurve.targets.target import SearchResult

SECONDS_BETWEEN = 1.0
SAVING_SHARE = 0.02  # of the time at most, where snapshots are large
SECONDS_A_VALUE, SECONDS_A_NUMBER = 3e-7, 6e-8  # to save one of a table, and one of an array
SAVED_CLASSES = (Summary, Moments, Tail, SearchResult)


class Ledger:
    """A ledger holds the progress of the cells under way. With a folder, it saves that about once a second."""

    def __init__(self, unfinished: Unfinished | None) -> None:
        self._unfinished, self._due = unfinished, monotonic() + SECONDS_BETWEEN
        self._files = unfinished.snapshots() if unfinished else {}
        self._saved = set(self._files)
        self._covered: dict[int, int] = {}  # the tasks in each snapshot that was read
        self._cells = defaultdict[int, Progress](Progress)
        self._taken = defaultdict[int, int](int)  # the tasks whose results are in

    def of(self, place: int) -> Progress:
        """Return what is known of a cell."""
        return self._cells[place]

    def resumed(self, place: int) -> int:
        """Return how many of a cell's tasks an earlier run has done, and take in their results."""
        if file := self._files.pop(place, None):
            with suppress(ValueError, TypeError, KeyError, EOFError):  # after a damaged snapshot the cell starts anew
                taken, scorings, tables, answers = snapshots.decode(file.read_bytes(), SAVED_CLASSES)
                restored = defaultdict(Scoring, {at: Scoring(*scoring) for at, scoring in scorings.items()})
                self._cells[place], self._taken[place] = Progress(restored, tables, answers=answers), taken
                self._covered[place] = taken
        return self._covered.get(place, 0)

    def skip(self, task: Task) -> None:
        """Pass over a task that the snapshot covers. Its parts hold code, so they were not saved."""
        for part in task.parts:
            known, key = self._cells[task.job].scorings[task.place].parts, (part.sizes[0], part.estimators[0].name)
            known[key] = part, known[key][1]

    def add(self, task: Task, done: Progress) -> None:
        """Take in the result of a cell's next task."""
        progress = self._cells[task.job]
        progress.add(done)
        self._taken[task.job] += 1
        is_worth_saving = not (task.last or progress.failure or task.cell.more_priors)  # a stack is soon done
        overdue = (start := monotonic()) - self._due
        if self._unfinished and is_worth_saving and overdue >= 0 and overdue >= _wait_for(progress):
            self._unfinished.save_snapshot(task.job, _snapshot(self._taken[task.job], progress))
            self._saved.add(task.job)
            self._due = start + max(SECONDS_BETWEEN, (monotonic() - start) / SAVING_SHARE)

    def close(self, place: int) -> None:
        """Forget a cell whose tables have been handed over."""
        del self._cells[place], self._taken[place]
        if self._unfinished and place in self._saved:
            self._unfinished.drop_snapshot(place)


def _wait_for(progress: Progress) -> float:
    """Return the seconds of work that make it worth saving the predictions and the test rows' losses so far."""
    values = sum(len(table) * height(table) for table in progress.tables.values())
    parts = (summaries for scoring in progress.scorings.values() for _, summaries in scoring.parts.values())
    numbers = sum(each.centre.size for part in parts for summary in part.values() for each in summary.moments.values())
    return (values * SECONDS_A_VALUE + numbers * SECONDS_A_NUMBER) / SAVING_SHARE


def _snapshot(taken: int, progress: Progress) -> bytes:
    scorings = {
        at: ({key: (None, summaries) for key, (_, summaries) in scoring.parts.items()}, scoring.tails)
        for at, scoring in progress.scorings.items()
    }
    return snapshots.encode((taken, scorings, progress.tables, progress.answers), SAVED_CLASSES)
