"""Users' code in worker processes, which are started only once the pace of the work shows that they pay."""

import gc
import signal
import sys
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, suppress
from io import BytesIO, TextIOWrapper
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING

from riskcurve.caching import cached_property
from riskcurve.study.tasks import Progress, Task, finished_future

if TYPE_CHECKING:
    from riskcurve.study.shipping import Depot

LEAST_TIMED = 0.1  # seconds of work from which the pace is judged
WORTH_STARTING = 1.5  # seconds of work left
LONG_RUN = 30  # seconds of work left; below that, this process saves one worker's start by doing its part
START_UP = 0.5  # seconds that a worker takes to start
COLLECT_AFTER = 150_000  # new objects; Python's 700 would search the libraries' objects over and over
IDLE_LIMIT = 60  # seconds after which a worker leaves, so that none outlives a killed run for long
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONFAULTHANDLER": ""}
KILLED = (
    "Your code ended the process that ran it: it crashed, called os._exit, or ran out of memory. "
    "Run it with workers=1 to debug it."
)


class Processes(ExitStack):
    """These processes are the workers of one run. They end with it, so none holds the code of an earlier run."""

    def __init__(self, number: int, at_once: bool) -> None:
        super().__init__()
        self._number, self._at_once = number, at_once and number > 1
        self._joins_in = False  # this process is one of the workers
        self._pools: dict[int, Executor] = {}  # by their number of workers
        self._started: Future[None] | None = None
        self._under_way: set[Future[list[Progress]]] = set()
        self._seconds = self._share = 0.0  # of the work done on the spot
        self._killers: set[int] = set()  # the jobs whose code has ended a worker

    @property
    def _others(self) -> int:
        return self._number - 1 if self._joins_in else self._number

    def submit(self, task: Task, left: float) -> Future[list[Progress]]:
        """Run the task on the spot or hand it over. `left` is the work still to do, in cells."""
        if task.job in self._killers:
            return finished_future([Progress(failure=KILLED)])
        # What cannot be pickled, such as an open connection, has to stay here.
        if self._hands_over(task, left) and (packed := self._packed(task)):
            return self._send(packed, self._others)
        start, done = perf_counter(), task.run()
        self._seconds += perf_counter() - start
        self._share += task.share
        return finished_future([done])

    def result(self, task: Task, future: Future[list[Progress]]) -> list[Progress]:
        """Wait for a task. A worker's death loses all tasks under way, so each is tried alone to find the cause."""
        with suppress(BrokenExecutor):
            return future.result() or [task.run()]
        self._at_once = True
        if task.job not in self._killers:
            with suppress(BrokenExecutor):
                return self._send(self._depot.pack(task), 1).result() or [task.run()]
        self._killers.add(task.job)
        return [Progress(failure=KILLED)]

    def _hands_over(self, task: Task, left: float) -> bool:
        if self._at_once:
            return True
        pace = self._seconds / self._share if self._share and self._seconds >= LEAST_TIMED else 0
        if self._started is None:
            if self._number == 1 or pace * left < WORTH_STARTING or not (packed := self._packed(task)):
                return False
            self._joins_in = pace * left < LONG_RUN
            self._started = self._pool(self._others).submit(_warm_up, packed)
        if self._joins_in and self._are_busy(task, left):
            return False
        # This process works on while they start, unless the task would then keep them waiting.
        return self._started.done() or pace * task.share > START_UP

    def _are_busy(self, task: Task, left: float) -> bool:
        """Return whether each worker has a task, and but for the end of the run also its next."""
        each = 2 if left > 2 * self._number * task.share else 1
        return sum(not future.done() for future in self._under_way) >= each * self._others

    def _packed(self, task: Task) -> bytes | None:
        with suppress(Exception):
            return self._depot.pack(task)
        return None

    def _send(self, packed: bytes, number: int) -> Future[list[Progress]]:
        # Tasks that wait beyond loky's own queue would make it print a traceback when Ctrl-C ends the workers.
        if len(self._under_way) >= 2 * number:
            self._under_way = wait(self._under_way, return_when=FIRST_COMPLETED).not_done
        try:
            future = self._pool(number).submit(_run, packed)
        except BrokenExecutor:
            del self._pools[number]
            future = self._pool(number).submit(_run, packed)
        self._under_way.add(future)
        return future

    def _pool(self, number: int) -> Executor:
        from joblib.externals.loky import ProcessPoolExecutor  # kept off the start-up path

        if number not in self._pools:
            pool = ProcessPoolExecutor(number, timeout=IDLE_LIMIT, initializer=_prepare, env=ENVIRONMENT)
            self.callback(pool.shutdown, kill_workers=True)
            self._pools[number] = pool
        return self._pools[number]

    @cached_property
    def _depot(self) -> "Depot":
        from riskcurve.study.shipping import Depot  # kept off the start-up path

        return Depot(self.enter_context(TemporaryDirectory(prefix="riskcurve-")))


def _prepare() -> None:
    gc.set_threshold(COLLECT_AFTER)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C, and ends the workers
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)


def _warm_up(packed: bytes) -> None:
    from riskcurve.study.shipping import Unpacker  # kept off the start-up path

    Unpacker(BytesIO(packed)).load()


def _run(packed: bytes) -> list[Progress]:
    """Return the task's result; nothing if it cannot be unpacked here, and so must run where it came from."""
    from riskcurve.study.shipping import Unpacker  # kept off the start-up path

    try:
        task: Task = Unpacker(BytesIO(packed)).load()
    except Exception:
        return []
    return [task.run()]
