"""A stored study run again, and compared with what was stored."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from riskcurve.config import plugins, yaml_files
from riskcurve.config.building import Builder
from riskcurve.config.options import BUILT_IN
from riskcurve.errors import InputError, listed
from riskcurve.store.folder import CONFIG, TOP_TABLES, Folder
from riskcurve.store.journal import Job
from riskcurve.store.migration import FORMAT
from riskcurve.study.combined_tables import collect
from riskcurve.study.engines import Local
from riskcurve.study.scheduler import run_cells
from riskcurve.study.study import Study, stored_cells
from riskcurve.tables import height
from riskcurve.types import Table
from riskcurve.version import __version__

MOST_NAMED = 5


def verify(path: str, trust: bool) -> list[str]:
    """What differs; nothing if the folder holds what its config gives."""
    folder = Folder.open(path)
    stored, cells = folder.tables(), stored_cells(folder.read(CONFIG).decode(errors="replace"), CONFIG)
    unknown = sorted(set(plugins.named_in([cell.config for cell in cells])) - _own_targets())
    written_by = folder.manifest["versions"].get("riskcurve")
    another_version = written_by != __version__ or folder.manifest["format"] != FORMAT
    origin = f"This folder was written by riskcurve {written_by}, in format {folder.manifest['format']}"
    way_out = f"Verify it with riskcurve {written_by}; report and load still open it."
    if another_version and (moved := [name for name in unknown if name.startswith("riskcurve.")]):
        return [f"{origin}, and names classes that have since moved: {listed(moved)}. {way_out}"]
    if trust:
        plugins.allow_imports_from(Path.cwd())
    elif unknown:
        raise InputError(
            f"{CONFIG} would run code from outside riskcurve: {listed(unknown)}. If you trust it, add --trust."
        )
    try:
        study = Study.checked(cells, Builder())
    except InputError as error:
        if another_version:
            raise InputError(f"{error} {origin}. {way_out}") from None
        raise
    with Local().start(None) as workers:
        jobs = [Job(place, False) for place in range(len(cells))]
        fresh = collect(study, {done.job.place: done for done in run_cells(study, jobs, workers)})
    differences = [
        f"The {what} {name} is {now.get(name)}, and was {value}."
        for key, what in (("data_hashes", "hash of the data in"), ("versions", "version of"))
        for now in [study.manifest[key]]
        for name, value in folder.manifest[key].items()
        if now.get(name) != value
    ]
    for name in TOP_TABLES:
        differences += islice(_differences(f"{name}.csv", stored.get(name, {}), fresh.get(name, {})), MOST_NAMED)
    return differences


def _own_targets() -> set[str]:
    options = [yaml_files.parse(file.read_text("utf-8"), file.name) for file in BUILT_IN.glob("*/*.yaml")]
    return set(plugins.named_in(options))


def _differences(name: str, stored: Table, fresh: Table) -> Iterator[str]:
    if height(stored) != height(fresh) or stored.keys() != fresh.keys():
        changed = listed(sorted(stored.keys() ^ fresh.keys())) or "none"
        yield f"{name} has {height(stored):,} rows, and a new run {height(fresh):,}. Columns in one only: {changed}."
        return
    for column, values in stored.items():
        for row, (old, new) in enumerate(zip(values, fresh[column], strict=True)):
            if old != new and not _same_number(old, new):
                which = ", ".join(
                    f"{key} {stored[key][row]}"
                    for key in ("estimator", "n", "parameter", "replication")
                    if key in stored
                )
                yield f"{name}, row {row + 2} ({which}): {column} is {old}, and a new run gives {new}."


def _same_number(old: object, new: object) -> bool:
    """Processors may differ in the last bits."""
    if not isinstance(old, float) or not isinstance(new, float):
        return False
    return (math.isnan(old) and math.isnan(new)) or math.isclose(old, new, rel_tol=1e-13)
