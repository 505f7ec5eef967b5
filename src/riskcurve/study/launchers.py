"""Cells as the jobs of a Hydra launcher, such as joblib or submitit."""

import pickle
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from riskcurve.config import plugins
from riskcurve.config.building import Builder
from riskcurve.config.composer import Composer
from riskcurve.errors import InputError
from riskcurve.store.journal import Finished, Job
from riskcurve.study.scheduler import run_cells
from riskcurve.study.study import Study

JOBS_AT_ONCE = 500  # results are saved after each batch; Slurm's arrays often end at 1,000
LOGS = ("hydra_logging", "job_logging")
DIED = (
    "Its job died: it crashed, called os._exit, or ran out of memory or time. "
    "Run the cell alone, without the launcher and with workers=1, to debug it."
)


@dataclass(frozen=True)
class _RunCell:
    """A launcher gives nothing back if one job dies, so each job leaves its start and its result in a folder."""

    study: Study
    jobs: Sequence[Job]
    import_path: Sequence[Path]  # the caller's, where the user's modules are
    notes: Path

    def __call__(self, config: Any) -> None:
        for folder in self.import_path:
            plugins.allow_imports_from(folder)
        place = int(config.cell)
        job = self.jobs[place]
        (started := self.notes / f"{job.place}.started").touch()
        try:
            (done,) = run_cells(self.study, [job._replace(place=place)], None)
        except Exception as error:
            done = Finished(job, {}, f"{type(error).__name__}: {error}")
        started.write_bytes(pickle.dumps(done._replace(job=job)))
        started.replace(started.with_suffix(".done"))


@dataclass
class _Batches:
    """The batches launch jobs until each has finished, or is known to die."""

    study: Study
    composer: Composer
    config: DictConfig
    folder: Path
    launched: int = 0

    def run(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        """Yield the result of each job. Of those that were under way when one died, each is tried alone."""
        while jobs:
            notes = Path(mkdtemp(prefix="cells-", dir=self.folder))
            error = self._launch(jobs, notes)
            states = {int(file.stem): file.suffix for file in sorted(notes.iterdir(), reverse=True)}
            if not states:
                raise InputError(f"The launcher started no job: {error} Check the keys of hydra.launcher.")
            for job in jobs:
                if states.get(job.place) == ".done":
                    yield pickle.loads((file := notes / f"{job.place}.done").read_bytes())
                    file.unlink()
            suspects = [job for job in jobs if states.get(job.place) == ".started"]
            for job in suspects:
                yield from [Finished(job, {}, DIED)] if len(suspects) == 1 else self.run([job])
            jobs = [job for job in jobs if job.place not in states]

    def _launch(self, jobs: Sequence[Job], notes: Path) -> str:
        """Run the jobs, and return the launcher's complaint if it has one."""
        cells = [self.study.cells[job.place] for job in jobs]
        part = replace(self.study, cells=cells, builder=Builder(self.study.builder.frames))
        context = HydraContext(self.composer.loader, Callbacks(self.config))
        function = _RunCell(part, jobs, [Path(folder).absolute() for folder in sys.path], notes)
        first, self.launched = self.launched, self.launched + len(jobs)
        try:
            launcher = Plugins.instance().instantiate_launcher(context, function, self.config)
            for outcome in launcher.launch([[f"+cell={i}"] for i in range(len(jobs))], first):
                _ = outcome.return_value  # raises what the job raised
        except Exception as error:  # each launcher has its own for a job that died
            return f"{type(error).__name__}: {error}"[:300]
        return ""


def launch(
    study: Study, jobs: Sequence[Job], composer: Composer, words: Sequence[str], near: Path
) -> Iterator[Finished]:
    """Yield the result of each job. The jobs' own folders are made in `near`, and removed unless one died."""
    folder = Path(mkdtemp(prefix="jobs-", dir=near)).absolute()
    own = [
        word for word in words if word.startswith("hydra") and not word.startswith(("hydra.sweep.dir", "hydra.mode"))
    ]
    place = QuotedString(str(folder), Quote.single).with_quotes()
    # Hydra's own settings would replace the log handlers of the program that called us.
    logs = [f"hydra/{log}=none" for log in LOGS if not any(log in word for word in own)]
    config = composer.with_hydra(
        [
            *(word for word in words if not word.startswith("hydra")),
            *logs,
            *own,
            f"hydra.sweep.dir={place}",
            "hydra.job.chdir=false",
            "hydra.job.name=riskcurve",
        ]
    )
    HydraConfig.instance().set_config(config)
    batches, lost = _Batches(study, composer, config, folder), False
    for first in range(0, len(jobs), JOBS_AT_ONCE):
        for done in batches.run(jobs[first : first + JOBS_AT_ONCE]):
            lost |= done.failure == DIED
            yield done
    if not lost:
        shutil.rmtree(folder, ignore_errors=True)
