"""A stored study run again, and compared with what was stored."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from riskcurve.config import plugins, yaml_files
from riskcurve.config.building import Builder
from riskcurve.config.options import BUILT_IN
from riskcurve.errors import InputError, list_names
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

NAMING_A_ROW = ("estimator", "n", "parameter", "replication", "group", "check")
MOST_NAMED = 5
# Processors round differently. A value may move by these shares of itself, of its standard error, and of its scale.
OF_VALUE, OF_ERROR, OF_SCALE = 1e-10, 1e-8, 1e-12


def verify(path: str, trust: bool, say: Callable[[str], object] = print) -> list[str]:
    """Return what differs beyond rounding. Other versions of riskcurve or its libraries are only said."""
    folder = Folder.open(path)
    stored, cells = folder.tables(), stored_cells(folder.read(CONFIG).decode(errors="replace"), CONFIG)
    unknown = sorted(set(plugins.code_named_in([cell.config for cell in cells])) - _own_targets())
    written_by = folder.manifest["versions"].get("riskcurve")
    another_version = written_by != __version__ or folder.manifest["format"] != FORMAT
    origin = f"This folder was written by riskcurve {written_by}, in format {folder.manifest['format']}"
    way_out = f"Verify it with riskcurve {written_by}; report and load still open it."
    if another_version and (moved := [name for name in unknown if name.startswith("riskcurve.")]):
        return [f"{origin}, and names classes that have since moved: {list_names(moved)}. {way_out}"]
    if trust:
        plugins.allow_imports_from(Path.cwd())
    elif unknown:
        raise InputError(
            f"{CONFIG} would run code from outside riskcurve: {list_names(unknown)}. If you trust it, add --trust."
        )
    try:
        study = Study.checked(cells, Builder())
    except InputError as error:
        if another_version:
            raise InputError(f"{error} {origin}. {way_out}") from None
        raise
    with Local().start(None) as workers:
        jobs = [Job(place, False) for place in range(len(cells))]
        fresh = collect(study, run_cells(study, jobs, workers))
    differences = list(_changed("hash of the data in", folder.manifest["data_hashes"], study.manifest["data_hashes"]))
    for remark in _changed("version of", folder.manifest["versions"], study.manifest["versions"]):
        say(remark)
    for name in TOP_TABLES:
        differences += islice(_differences(f"{name}.csv", stored.get(name, {}), fresh.get(name, {})), MOST_NAMED)
    return differences


def _changed(what: str, then: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for name, value in then.items():
        if now.get(name) != value:
            yield f"The {what} {name} is {now.get(name)}, and was {value}."


def _own_targets() -> set[str]:
    options = [yaml_files.parse(file.read_text("utf-8"), file.name) for file in BUILT_IN.glob("*/*.yaml")]
    return set(plugins.code_named_in(options))


def _differences(name: str, stored: Table, fresh: Table) -> Iterator[str]:
    if height(stored) != height(fresh) or stored.keys() != fresh.keys():
        changed = list_names(sorted(stored.keys() ^ fresh.keys())) or "none"
        yield f"{name} has {height(stored):,} rows, and a new run {height(fresh):,}. Columns in one only: {changed}."
        return
    for column, values in stored.items():
        typical = median([size for size in map(_size, fresh[column]) if size] or [0])
        for row, (old, new) in enumerate(zip(values, fresh[column], strict=True)):
            if old != new and not _same_number(old, new, _slack(fresh, column, row, typical)):
                which = ", ".join(f"{key} {stored[key][row]}" for key in NAMING_A_ROW if key in stored)
                where = f"{name}, row {row + 2} ({which})" if which else f"{name}, row {row + 2}"
                yield f"{where}: {column} is {old}, and a new run gives {new}."


def _size(value: object) -> float:
    return abs(value) if isinstance(value, int | float) and math.isfinite(value) else 0


def _slack(table: Table, column: str, row: int, typical: float) -> float:
    """Return the rounding allowed beside a value's own. One near zero has that of the numbers that it came from."""

    def beside(name: str) -> float:
        return _size(table[name][row]) if name in table else 0

    scale = math.sqrt(beside("variance")) if column == "bias" else max(beside("risk"), beside("estimate"))
    return OF_SCALE * max(scale, typical) + OF_ERROR * beside(f"{column}_se")


def _same_number(old: object, new: object, slack: float) -> bool:
    if not isinstance(old, int | float) or not isinstance(new, int | float):
        return False
    return (math.isnan(old) and math.isnan(new)) or math.isclose(old, new, rel_tol=OF_VALUE, abs_tol=slack)
