"""Cells as the jobs of a Hydra launcher, such as joblib or submitit."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.core.utils import JobStatus
from hydra.types import HydraContext

from riskcurve.config import plugins
from riskcurve.config.building import Builder
from riskcurve.config.composer import Composer
from riskcurve.store.journal import Finished, Job
from riskcurve.study.scheduler import run_cells
from riskcurve.study.study import Study

JOBS_AT_ONCE = 500  # results are saved after each batch; Slurm's arrays often end at 1,000


@dataclass(frozen=True)
class _RunCell:
    study: Study
    jobs: Sequence[Job]
    working_folder: Path

    def __call__(self, config: Any) -> Finished:
        plugins.allow_imports_from(self.working_folder)
        place = int(config.cell)
        (done,) = run_cells(self.study, [self.jobs[place]._replace(place=place)], None)
        return done._replace(job=self.jobs[place])


def launch(
    study: Study, jobs: Sequence[Job], composer: Composer, words: Sequence[str], near: Path
) -> Iterator[Finished]:
    """The jobs' own folders are made in `near`, and removed unless a job was lost."""
    folder = Path(mkdtemp(prefix="jobs-", dir=near)).absolute()
    own = [
        word for word in words if word.startswith("hydra") and not word.startswith(("hydra.sweep.dir", "hydra.mode"))
    ]
    place = QuotedString(str(folder), Quote.single).with_quotes()
    config = composer.with_hydra(
        [
            *(word for word in words if not word.startswith("hydra")),
            *own,
            f"hydra.sweep.dir={place}",
            "hydra.job.chdir=false",
            "hydra.job.name=riskcurve",
        ]
    )
    HydraConfig.instance().set_config(config)
    lost = False
    for first in range(0, len(jobs), JOBS_AT_ONCE):
        batch = jobs[first : first + JOBS_AT_ONCE]
        part = replace(study, cells=[study.cells[job.place] for job in batch], builder=Builder(study.builder.frames))
        context = HydraContext(composer.loader, Callbacks(config))
        launcher = Plugins.instance().instantiate_launcher(context, _RunCell(part, batch, Path.cwd()), config)
        for job, outcome in zip(
            batch, launcher.launch([[f"+cell={i}"] for i in range(len(batch))], first), strict=True
        ):
            lost |= outcome.status != JobStatus.COMPLETED
            yield (
                outcome.return_value
                if outcome.status == JobStatus.COMPLETED
                else Finished(job, {}, str(outcome._return_value))
            )
    if not lost:
        shutil.rmtree(folder, ignore_errors=True)
