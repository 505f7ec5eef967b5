"""A request carried out: run what is missing, keep each cell as it finishes, and store the whole."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import gettempdir

from riskcurve.config.checking import instantiate
from riskcurve.config.options import PATH_KEYS
from riskcurve.paths import expand_user
from riskcurve.result import Result
from riskcurve.store.claim import claim_folder
from riskcurve.store.folder import CONFIG, Folder
from riskcurve.store.journal import Finished, Job, save
from riskcurve.study.combined_tables import collect
from riskcurve.study.engines import Engine
from riskcurve.study.forecast import forecasting
from riskcurve.study.illustration import MOST_ILLUSTRATED, with_recommended_illustrated
from riskcurve.study.kept_predictions import without_costly_predictions
from riskcurve.study.request import Request
from riskcurve.study.scheduler import no_progress_bar, run_cells
from riskcurve.study.seeding import Stream, seeded
from riskcurve.study.study import Study
from riskcurve.types import Tables


def conduct(request: Request, always_write: bool) -> Result:
    """Run the study that was asked for, and write it if it has an `out` or `always_write` is set."""
    with seeded(Stream.SETUP):  # choosing a likelihood may already try a user's generator
        settings, launched = request.settings, request.launcher != "basic"
        engine: Engine = instantiate("engine", settings.engine, Engine)
        study = without_costly_predictions(request.study())
    jobs = [Job(place, settings.report and place < MOST_ILLUSTRATED) for place in range(len(study.cells))]
    with ExitStack() as stack, ExitStack() as running:
        workers = running.enter_context(engine.start(settings.workers))
        folder = None
        if settings.out or always_write:
            inputs = _inputs(request, study)
            folder = stack.enter_context(claim_folder(settings.out, study.manifest, settings.overwrite, inputs))

        def run(missing: Sequence[Job]) -> Iterator[Finished]:
            if launched:
                from riskcurve.study.launchers import launch

                near = folder.path if folder else Path(gettempdir())
                return launch(study, missing, request.composer, request.hydra_words, near)
            bar = running.enter_context(_progress_bar(len(missing)))
            advance = running.enter_context(forecasting(study, len(missing), workers.number, bar))
            return run_cells(study, missing, workers, advance, folder.unfinished if folder else None)

        if folder is None:
            return Result(_tables(study, list(run(jobs))), study.manifest)
        result = _into(folder, study, jobs, run)
        running.close()  # the folder stays held for the report
        if settings.report:
            result.write_report()
    return result


def _inputs(request: Request, study: Study) -> set[Path]:
    """Return the data files of the study, and the places that its main config may have come from."""
    data = {cell.config["dataset"].get(key) for cell in study.cells for key in PATH_KEYS}
    name = f"{request.flags.config_name.removesuffix('.yaml')}.yaml"
    paths = [Path(path) for path in data if isinstance(path, str)]
    return {expand_user(path) for path in [*paths, *(Path(folder, name) for folder in request.flags.config_dir)]}


def _into(folder: Folder, study: Study, jobs: list[Job], run: Callable[[list[Job]], Iterator[Finished]]) -> Result:
    folder.publish({CONFIG: [study.stored_config.encode(errors="replace")]})
    if folder.is_finished(jobs[0].illustrated):
        return Result(folder.tables(), folder.manifest, folder)
    finished, missing = list[Finished](), {job.place: job for job in jobs}
    for done in folder.saved_cells():
        if missing.get(done.job.place) == done.job and missing.keys() >= set(done.stacked):
            finished.append(done)
            for place in done.places:
                del missing[place]
    with folder.journal() as journal:
        for done in run(list(missing.values())):
            finished.append(folder.unfinished.without_long_tables(done, study.cells[done.job.place].swept))
            if not done.failure:
                save(journal, finished[-1])
    tables = folder.store(_tables(study, finished), finished, jobs[0].illustrated)
    return Result(tables, folder.manifest, folder)


def _tables(study: Study, finished: Sequence[Finished]) -> Tables:
    return with_recommended_illustrated(collect(study, finished), study, finished)


@contextmanager
def _progress_bar(cells: int) -> Iterator[Callable[[float], object]]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield no_progress_bar
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% {bar} {elapsed} gone, {remaining} left"
    with tqdm(total=cells + 1e-6, delay=1, leave=False, bar_format=layout) as bar:
        yield bar.update
