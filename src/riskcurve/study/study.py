"""A study: its cells, all checked, and what identifies it."""

import json
import platform
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.config import plugins, yaml_files
from riskcurve.config.building import Builder
from riskcurve.config.settings import RUN_KEYS
from riskcurve.config.sweep import CellConfig
from riskcurve.datasets.custom import CustomDataset
from riskcurve.errors import InputError, format_swept
from riskcurve.risk.cell import Cell
from riskcurve.risk.plan import plan
from riskcurve.study.seeding import Stream, seeded
from riskcurve.types import Config
from riskcurve.version import __version__

LIBRARIES = ("numpy", "scipy", "hydra-core", "matplotlib")


@dataclass(frozen=True)
class Study:
    cells: Sequence[CellConfig]
    builder: Builder
    hashes: Mapping[str, str]  # of each data file, by its path
    command: str = ""

    @classmethod
    def checked(cls, cells: Iterable[CellConfig], builder: Builder, words: Sequence[str] = ()) -> "Study":
        """Builds every cell, and writes into its config the sizes and replications that its data chose."""
        complete, hashes = [], dict[str, str]()
        for each in cells:
            config = {key: value for key, value in each.config.items() if key not in RUN_KEYS}
            try:
                with np.errstate(all="ignore"):
                    cell = build_cell(builder, config)
                    if config.get("target"):
                        builder.target(config, cell)
                    if config.get("method") == "exact" or cell.sizes[-1] * cell.replications > 10**7:
                        plan(cell.scored[0])  # only then can a plan be refused
            except InputError as error:
                if each.swept:
                    error.args = (f"{error} (In the cell {format_swept(each.swept)}.)",)
                raise
            sizes = ["all" if n == cell.source.as_in_file else n for n in cell.sizes]
            config |= {"sample_sizes": sizes, "replications": cell.replications}
            complete.append(CellConfig(each.swept, config, each.notes))
            hashes |= {_data_name(config, key): digest for key, digest in cell.source.hashes.items()}
        return cls(complete, builder, hashes, shlex.join(["riskcurve", *words]))

    @cached_property
    def stored_config(self) -> str:
        """The first cell's config; in a sweep, then each cell as its changes to that."""
        first = self.cells[0].config
        if not self.cells[0].swept:
            return yaml_files.dump(first)
        changes = (
            {"swept": cell.swept} | {k: v for k, v in cell.config.items() if v != first.get(k)} for cell in self.cells
        )
        return (
            yaml_files.dump(first)
            + "cells:\n"
            + "".join(f"- {json.dumps(each, ensure_ascii=False)}\n" for each in changes)
        )

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """What identifies the study: its command, config, data and code."""
        return {
            "command": self.command,
            "swept": list(self.cells[0].swept),
            "versions": dict(_versions()),
            "data_hashes": dict(self.hashes),
            "config_hash": sha256(self.stored_config.encode()).hexdigest(),
            "user_code": self._user_code,
            "code_hash": self._code_hash(),
        }

    @cached_property
    def _user_code(self) -> list[str]:
        named = set(plugins.named_in([cell.config for cell in self.cells]))
        return sorted(name for name in named if not name.startswith("riskcurve."))

    def _code_hash(self) -> str:
        foreign = map(plugins.code_of, self._user_code)
        return _digest([_own_code_hash().encode(), *foreign])


@cache
def _versions() -> Mapping[str, str]:
    """Return the versions that this process runs. An upgrade meanwhile does not change what it has loaded."""
    own = {"riskcurve": __version__, "python": platform.python_version()}
    return own | {name: version(name) for name in LIBRARIES}


@cache
def _own_code_hash() -> str:
    return _digest(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))


def _digest(sources: Iterable[bytes]) -> str:
    return sha256(b"".join(sources).replace(b"\r\n", b"\n")).hexdigest()


@np.errstate(all="ignore")
def build_cell(builder: Builder, config: Config) -> Cell:
    """Return the cell of a config. Opening a dataset may already call a user's generator, which must repeat."""
    if all(name.startswith("riskcurve.") for name in plugins.named_in(config)):
        return builder.cell(config)
    seed, chosen = config.get("seed"), config.get("dataset")
    with seeded(Stream.SETUP):
        if isinstance(chosen, dict) and isinstance(dataset := builder.dataset(chosen), CustomDataset):
            _ = dataset.sampler  # its trial is drawn only once, and must not shift the numbers that find the truth
    with seeded(Stream.SETUP, seed if isinstance(seed, int) else 0):  # the builder refuses any other seed
        return builder.cell(config)


def stored_cells(text: str, name: str) -> list[CellConfig]:
    """The reverse of `Study.stored_config`."""
    first = yaml_files.parse(text, name, most_values=max(len(text), yaml_files.MOST_VALUES))
    cells = first.pop("cells", None) or [{}]
    if not isinstance(cells, list) or not all(isinstance(each, dict) for each in cells):
        raise InputError(f"{name}: `cells` must be a list of mappings.")
    return [CellConfig(each.pop("swept", {}), first | each) for each in cells]


def _data_name(config: Mapping[str, Any], key: str) -> str:
    path = config["dataset"].get(key.removeprefix("dataset."))
    return path if path and not path.startswith("<") else key
