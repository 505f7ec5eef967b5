"""A long run says near its start how long it will take, also where there is no terminal for a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.config.building import Builder
from riskcurve.study.study import Study, build_cell
from riskcurve.study.tasks import tasks

LOOK_EVERY = 5.0  # seconds
WORTH_SAYING = 60.0  # seconds for the whole run
SAID_AGAIN_AT = 4  # times the last forecast
UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))
ADVICE = "For less, lower replications or sample_sizes, or use a smaller model. Ctrl-C stops it."


@dataclass
class Forecast:
    """A forecast tells the length of a run of some cells from its pace so far."""

    study: Study
    cells: int
    workers: int
    done: float = 0  # in cells
    said: float = 0  # seconds

    def news(self, elapsed: float) -> str:
        """Return what is worth saying after so many seconds, if anything."""
        seconds = elapsed * (self.cells / self.done if self.done else self._rounds)
        if seconds <= max(WORTH_SAYING, SAID_AGAIN_AT * self.said):
            return ""
        self.said = seconds
        if self.done:
            return f"At its pace so far, this run will take about {_duration(seconds)}. {ADVICE}"
        return f"This run will take at least {_duration(seconds)}, as its first part is still under way. {ADVICE}"

    @cached_property
    def _rounds(self) -> float:
        """The run takes so many times as long as its first block.

        Users' code is not safe to call from this thread, and a search for a target comes before any block.
        """
        if self.study.user_code or self.study.cells[0].config.get("target"):
            return 1
        cell = build_cell(Builder(self.study.builder.frames), self.study.cells[0].config)
        work = np.array([task.work for task in tasks(cell, False)])
        return max(self.cells * work.sum() / max(work[: self.workers].max(), 1) / self.workers, 1)


@contextmanager
def forecasting(
    study: Study, cells: int, workers: int, advance: Callable[[float], object]
) -> Iterator[Callable[[float], object]]:
    """Watch the run, and give a function that takes each share of a cell as it is done and passes it on."""
    forecast, start, over = Forecast(study, cells, workers), monotonic(), Event()

    def watch() -> None:
        while not over.wait(LOOK_EVERY):
            if forecast.done < cells - 1e-6 and (news := forecast.news(monotonic() - start)):
                print(news, file=sys.stderr, flush=True)

    def note(share: float) -> None:
        forecast.done += share
        advance(share)

    Thread(target=watch, daemon=True).start()
    try:
        yield note
    finally:
        over.set()


def _duration(seconds: float) -> str:
    name, length = next((unit for unit in UNITS if seconds >= 2 * unit[1]), ("seconds", 1))
    return f"{float(f'{seconds / length:.2g}'):,.0f} {name}"
