"""Where tasks run. An engine gives a `concurrent.futures` executor, and never changes a result."""

import logging
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from typing import NamedTuple

from riskcurve.errors import InputError
from riskcurve.numerics.threads import LENDER
from riskcurve.study.processes import Processes

THREAD_WORK = 100_000  # a lighter task is quicker run on the spot


class Workers(NamedTuple):
    """An engine offers these workers for one run."""

    executor: Executor
    number: int
    least_work: float = 0  # that is worth handing to the executor
    processes: Processes | None = None  # for users' code, where the executor has only threads


class Engine(ABC):
    """An engine decides where the tasks of a study run."""

    @abstractmethod
    def start(self, workers: int | None) -> AbstractContextManager[Workers]:
        """Start so many workers, or one for each core, and stop them when the context ends."""


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Local(Engine):
    """The local engine uses threads, as NumPy frees the interpreter in heavy work, and processes for users' code."""

    @contextmanager
    def start(self, workers: int | None) -> Iterator[Workers]:
        executor: Executor = ThreadPoolExecutor(workers or cores(), initializer=lambda: LENDER.set(executor))
        try:
            with Processes(workers or cores(), at_once=workers is not None) as processes:
                yield Workers(executor, workers or cores(), THREAD_WORK, processes)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Dask(Engine):
    """This engine uses the Dask cluster at `address`, or starts a new one on this machine."""

    address: str | None = None
    patience: float = 30  # seconds to wait while it has no workers

    @contextmanager
    def start(self, workers: int | None) -> Iterator[Workers]:
        try:
            from distributed import Client, LocalCluster
        except ImportError:
            raise InputError("engine=dask needs its extra: pip install 'riskcurve[dask]'.") from None
        from riskcurve.study.cluster import Cluster

        with ExitStack() as stack:
            stack.enter_context(_script_not_rerun())
            cluster = self.address or stack.enter_context(
                LocalCluster(
                    n_workers=workers or cores(),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    protocol="tcp",
                    dashboard_address="127.0.0.1:0",
                    worker_dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False, "allowed_failures": 0},  # Cluster tries tasks again, alone
                    silence_logs=logging.CRITICAL,  # a lost worker is reported as its cell's failure
                )
            )
            try:
                client = stack.enter_context(Client(cluster, timeout=10, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(f"engine.address={self.address} has no scheduler: {error}") from None
            yield Workers(Cluster(client, self.patience), max(sum(client.nthreads().values()), 2))


@contextmanager
def _script_not_rerun() -> Iterator[None]:
    """A spawned process runs the caller's script again, unless that is a module by the name of `__main__`."""
    script = sys.modules["__main__"]
    spec, script.__spec__ = script.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        script.__spec__ = spec
