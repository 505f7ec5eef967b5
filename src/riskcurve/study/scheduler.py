"""Cells to tables: tasks go out in bundles, and their results are taken in order."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from riskcurve.risk.cell import Cell
from riskcurve.risk.least_cost import with_least_cost
from riskcurve.store.journal import Finished, Job
from riskcurve.store.unfinished import Unfinished
from riskcurve.study.engines import Workers
from riskcurve.study.ledger import Ledger
from riskcurve.study.stacks import stacks
from riskcurve.study.study import Study, build_cell
from riskcurve.study.tasks import SEARCH_SHARE, Progress, Task, finished_future, run_all, searches, tasks
from riskcurve.targets.target import Target

BUNDLE_WORK = 10**6
MANY_ROWS = 10_000


def no_progress_bar(share: float) -> None:
    """Show nothing of the work done."""


def run_cells(
    study: Study,
    jobs: Sequence[Job],
    workers: Workers | None,
    advance: Callable[[float], object] = no_progress_bar,
    unfinished: Unfinished | None = None,
) -> Iterator[Finished]:
    """Yield the tables of the jobs, in order. Without workers, all is done on the spot.

    Cells carry on from their snapshots in `unfinished`, and leave new ones there.
    """
    by_place, ledger = {job.place: job for job in jobs}, Ledger(unfinished)
    stacked: dict[int, list[int]] = {}  # the places that go with each job under way
    searched = _in_order(_bundles(_searches(study, jobs, ledger)), workers, SEARCH_SHARE * len(jobs))

    def stream() -> Iterator[Task]:
        """A cell's sizes depend on its searches, so its tasks wait for those."""
        illustrated = {job.place for job in jobs if job.illustrated}
        for cell, places in stacks(study.cells, list(by_place), study.builder, partial(_cell, study), illustrated):
            job, stacked[places[0]] = by_place[places[0]], places[1:]
            share, covered = float(len(places)), 0 if places[1:] else ledger.resumed(job.place)
            if _target(study, job, cell):
                from riskcurve.study.plans import with_sizes_found  # kept off the start-up path

                sought = len(cell.estimators)
                advance(SEARCH_SHARE * min(covered / sought, 1))
                for task, done in islice(searched, max(sought - covered, 0)):
                    ledger.add(task, done)
                    advance(task.share)
                cell, share = with_sizes_found(cell, ledger.of(job.place).answers), 1 - SEARCH_SHARE
                covered -= sought
            keeps = study.cells[job.place].config.get("keep_predictions") is not False
            for number, each in enumerate(tasks(cell, job.illustrated)):
                task = each._replace(job=job.place, share=share * each.share, keeps_predictions=keeps)
                if number < covered:
                    ledger.skip(task)
                    advance(task.share)
                else:
                    yield task

    # Freeing a block this large makes glibc keep freed memory. Fetching it anew takes a fifth of a run.
    np.empty(30 << 20, np.uint8)
    with threadpool_limits(1):
        for task, done in _in_order(_bundles(stream()), workers, len(jobs)):
            ledger.add(task, done)
            advance(task.share)
            if task.last:
                yield _finished(by_place[task.job], stacked.pop(task.job), task.cell, ledger.of(task.job))
                ledger.close(task.job)
                if len(task.cell.source.data or ()) >= MANY_ROWS:
                    gc.collect()  # a source's caches refer back to it, and Python does not weigh their arrays


def _finished(job: Job, stacked: Sequence[int], cell: Cell, progress: Progress) -> Finished:
    try:
        tables = {} if progress.failure else progress.finished(cell, job.illustrated)
        return Finished(job, tables, progress.failure, stacked)
    except Exception as error:  # a user's loss may fail on the truth itself
        return Finished(job, {}, f"{type(error).__name__}: {error}", stacked)


def _cell(study: Study, place: int) -> Cell:
    chosen = study.cells[place]
    cell = replace(build_cell(study.builder, chosen.config), has_rival_likelihoods="likelihood" in chosen.swept)
    # The rule of least expected cost is the same beside every threshold, so only the first scores it.
    is_first = chosen.swept.get("loss.confidence") == study.cells[0].swept.get("loss.confidence")
    return with_least_cost(cell) if is_first else cell


def _target(study: Study, job: Job, cell: Cell) -> Target | None:
    config = study.cells[job.place].config
    return study.builder.target(config, cell) if config.get("target") else None


def _searches(study: Study, jobs: Sequence[Job], ledger: Ledger) -> Iterator[Task]:
    for job in jobs:
        cell = _cell(study, job.place)
        if target := _target(study, job, cell):
            missing = islice(searches(cell, target), ledger.resumed(job.place), None)
            yield from (task._replace(job=job.place) for task in missing)


def _bundles(stream: Iterable[Task]) -> Iterator[list[Task]]:
    """Light tasks go together. A heavy one goes alone, and so does users' code, whose pace is unknown."""
    bundle: list[Task] = []
    work = 0.0
    for task in stream:
        if bundle and (task.runs_users_code or task.work >= BUNDLE_WORK):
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
