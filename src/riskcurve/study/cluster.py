"""Tasks on a Dask cluster, whose workers may die, or be missing."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from typing import Any

from distributed import Client, KilledWorker
from distributed import Future as DaskFuture

from riskcurve.errors import InputError
from riskcurve.study.shipping import pack, run_packed
from riskcurve.study.tasks import Progress, Task

GLANCE = 1.0  # seconds between looks at whether the cluster has workers
KILLED = (
    "Each Dask worker that ran this cell died: it crashed, called os._exit, or ran out of memory. "
    "Run the cell alone with engine=local workers=1 to debug it."
)


class Cluster(Executor):
    """A cluster runs bundles of tasks. The user's modules go with them, so workers need no shared disk."""

    def __init__(self, client: Client, patience: float) -> None:
        self._client, self._patience = client, patience
        self._under_way: set[DaskFuture] = set()
        self._killers: set[int] = set()  # the jobs whose tasks end their workers
        self._warned = False

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Hand over a function of one bundle."""
        (bundle,) = args
        return _Pending(self, function, bundle, self._send(function, bundle))

    def result(self, pending: "_Pending") -> list[Progress]:
        """Wait for a bundle. Dask blames all tasks on a worker that dies, so each is then tried alone."""
        if pending.sent is not None:
            with suppress(KilledWorker, CancelledError):
                return self._wait(pending.sent)
            self._client.cancel([sent for sent in self._under_way if not sent.done()])
        return [self._alone(pending.function, task) for task in pending.bundle]

    def _alone(self, function: Callable[..., Any], task: Task) -> Progress:
        with suppress(KilledWorker):
            if sent := self._send(function, [task]):
                return self._wait(sent)[0]
        self._killers.add(task.job)
        return Progress(failure=KILLED)

    def _send(self, function: Callable[..., Any], bundle: Sequence[Task]) -> DaskFuture | None:
        if any(task.job in self._killers for task in bundle):
            return None
        sent = self._client.submit(run_packed, pack(function, bundle), pure=False)
        self._under_way.add(sent)
        return sent

    def _wait(self, sent: DaskFuture) -> list[Progress]:
        self._under_way.discard(sent)
        idle = 0.0
        while True:
            with suppress(TimeoutError):
                return sent.result(GLANCE)
            idle = 0 if self._client.nthreads() else idle + GLANCE
            if idle >= self._patience:
                raise InputError(
                    f"The Dask cluster has had no workers for {idle:g} s. Start some with `dask worker ADDRESS`, "
                    "or wait longer with engine.patience=SECONDS."
                )
            if idle > 2 * GLANCE and not self._warned:
                print(f"The Dask cluster has no workers. Waiting up to {self._patience:g} s for one.", file=sys.stderr)
                self._warned = True


class _Pending(Future[list[Progress]]):
    """This future stands for a bundle whose result the cluster still owes."""

    def __init__(
        self, cluster: Cluster, function: Callable[..., Any], bundle: Sequence[Task], sent: DaskFuture | None
    ) -> None:
        super().__init__()
        self._cluster, self.function, self.bundle, self.sent = cluster, function, bundle, sent

    def done(self) -> bool:
        """Return whether there is no worker to wait for."""
        return self.sent is None or self.sent.done()

    def result(self, timeout: float | None = None) -> list[Progress]:
        """Wait for the result of each task."""
        return self._cluster.result(self)
