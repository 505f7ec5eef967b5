"""Cells to tables: tasks go out in bundles, and their results are taken in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from riskcurve.store.journal import Finished, Job
from riskcurve.study.engines import Workers
from riskcurve.study.study import Study, build_cell
from riskcurve.study.tasks import Progress, Task, finished_future, run_all, tasks

BUNDLE_WORK = 10**6


def no_progress_bar(share: float) -> None:
    """Show nothing of the work done."""


def run_cells(
    study: Study, jobs: Sequence[Job], workers: Workers | None, advance: Callable[[float], object] = no_progress_bar
) -> Iterator[Finished]:
    """Yield the tables of each job, in order. Without workers, all is done on the spot."""
    places, progress = iter(jobs), Progress()
    # Freeing a block this large makes glibc keep freed memory. Fetching it anew takes a fifth of a run.
    np.empty(30 << 20, np.uint8)
    with threadpool_limits(1):
        for task, done in _in_order(_bundles(_tasks(study, jobs)), workers, len(jobs)):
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
        chosen = study.cells[job.place]
        cell = replace(build_cell(study.builder, chosen.config), has_rival_likelihoods="likelihood" in chosen.swept)
        yield from (task._replace(job=job.place) for task in tasks(cell, job.illustrated))


def _bundles(stream: Iterable[Task]) -> Iterator[list[Task]]:
    """Light tasks go together. How long users' code takes is unknown, so each of its tasks goes alone."""
    bundle: list[Task] = []
    work = 0.0
    for task in stream:
        if task.runs_users_code and bundle:
            yield bundle
            bundle, work = [], 0
        bundle.append(task)
        work += task.work
        if task.runs_users_code or work >= BUNDLE_WORK:
            yield bundle
            bundle, work = [], 0
    if bundle:
        yield bundle


def _submit(bundle: list[Task], workers: Workers | None, left: float) -> Future[list[Progress]]:
    if workers and workers.processes and bundle[0].runs_users_code:
        return workers.processes.submit(bundle[0], left)
    if workers and max(task.work for task in bundle) >= workers.least_work:
        return workers.executor.submit(run_all, bundle)
    return finished_future(run_all(bundle))


def _results(
    bundle: list[Task], future: Future[list[Progress]], workers: Workers | None
) -> Iterator[tuple[Task, Progress]]:
    if workers and workers.processes and bundle[0].runs_users_code:
        return zip(bundle, workers.processes.result(bundle[0], future), strict=True)
    return zip(bundle, future.result(), strict=True)


def _in_order(bundles: Iterable[list[Task]], workers: Workers | None, left: float) -> Iterator[tuple[Task, Progress]]:
    """Only a few bundles are ahead at any time, so memory does not grow with the study. `left` counts cells."""
    ahead: deque[tuple[list[Task], Future[list[Progress]]]] = deque()
    for bundle in bundles:
        ahead.append((bundle, _submit(bundle, workers, left)))
        left -= sum(task.share for task in bundle)
        while ahead and (ahead[0][1].done() or (workers and len(ahead) > 4 * workers.number)):
            yield from _results(*ahead.popleft(), workers)
    for bundle, future in ahead:
        yield from _results(bundle, future, workers)
