"""Cells to tables: tasks go out in bundles, and their results are taken in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future

import numpy as np
from threadpoolctl import threadpool_limits

from riskcurve.store.journal import Finished, Job
from riskcurve.study.engines import Workers
from riskcurve.study.study import Study
from riskcurve.study.tasks import Progress, Task, run_all, tasks

BUNDLE_WORK = 10**6
THREAD_WORK = 100_000  # a lighter task is quicker run on the spot


def run_cells(
    study: Study, jobs: Sequence[Job], workers: Workers | None, advance: Callable[[float], object] = float
) -> Iterator[Finished]:
    places, progress = iter(jobs), Progress()
    # Freeing a block this large makes glibc keep freed memory. Fetching it anew takes a fifth of a run.
    np.empty(30 << 20, np.uint8)
    with threadpool_limits(1):
        for task, done in _in_order(_bundles(_tasks(study, jobs)), workers):
            progress.add(done)
            advance(task.share)
            if task.last:
                yield _finished(next(places), task, progress)
                progress = Progress()


def _finished(job: Job, task: Task, progress: Progress) -> Finished:
    try:
        return Finished(job, {} if progress.failure else progress.finished(task.cell), progress.failure)
    except Exception as error:  # a user's loss may fail on the truth itself
        return Finished(job, {}, f"{type(error).__name__}: {error}")


def _tasks(study: Study, jobs: Sequence[Job]) -> Iterator[Task]:
    for job in jobs:
        with np.errstate(all="ignore"):
            cell = study.builder.cell(study.cells[job.place].config)
        yield from tasks(cell, job.illustrated)


def _bundles(stream: Iterable[Task]) -> Iterator[list[Task]]:
    bundle: list[Task] = []
    work = 0.0
    for task in stream:
        bundle.append(task)
        work += task.work
        if work >= BUNDLE_WORK:
            yield bundle
            bundle, work = [], 0
    if bundle:
        yield bundle


def _worth_handing_over(bundle: list[Task], workers: Workers) -> bool:
    """A user's own function would gain nothing from threads, and may not be safe in them."""
    custom = any(each.runs_users_code for task in bundle for each in task.cell.estimators)
    return not workers.threads or (not custom and max(task.work for task in bundle) >= THREAD_WORK)


def _in_order(bundles: Iterable[list[Task]], workers: Workers | None) -> Iterator[tuple[Task, Progress]]:
    """Only a few bundles are ahead at any time, so memory does not grow with the study."""
    ahead: deque[tuple[list[Task], Future[list[Progress]]]] = deque()
    for bundle in bundles:
        if workers and _worth_handing_over(bundle, workers):
            future = workers.executor.submit(run_all, bundle)
        else:
            future = Future()
            future.set_result(run_all(bundle))
        ahead.append((bundle, future))
        while ahead and (ahead[0][1].done() or (workers and len(ahead) > 4 * workers.number)):
            first, outcome = ahead.popleft()
            yield from zip(first, outcome.result(), strict=True)
    for bundle, future in ahead:
        yield from zip(bundle, future.result(), strict=True)
