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
from riskcurve.errors import InputError
from riskcurve.risk.cell import Cell
from riskcurve.risk.plan import plan
from riskcurve.study.seeding import Stream, seeded
from riskcurve.study.stacks import stacks
from riskcurve.types import Config
from riskcurve.version import __version__

LIBRARIES = ("numpy", "scipy", "hydra-core", "matplotlib")


@dataclass(frozen=True)
class Study:
    """A study holds the configs of its cells, which have all been checked, and what they have read."""

    cells: Sequence[CellConfig]
    builder: Builder
    hashes: Mapping[str, str]  # of each data file, by its path
    user_code: Sequence[str]  # the classes and functions from outside the package
    command: str = ""

    @classmethod
    def checked(cls, cells: Iterable[CellConfig], builder: Builder, words: Sequence[str] = ()) -> "Study":
        """Build every cell, and write into its config the sizes and replications that its data chose."""
        complete = [each.without(RUN_KEYS) for each in cells]
        hashes, user_code = dict[str, str](), set[str]()

        def build(place: int) -> Cell:
            return _checked_cell(builder, complete[place].config)

        for cell, places in stacks(complete, range(len(complete)), builder, build):
            config = complete[places[0]].config
            hashes |= {_data_name(config, key): digest for key, digest in cell.source.hashes.items()}
            user_code |= plugins.users_code_in(config)
            sizes = ["all" if n == cell.source.as_in_file else n for n in cell.sizes]
            for place in places:
                complete[place].config.update(sample_sizes=sizes, replications=cell.replications)
        return cls(complete, builder, hashes, sorted(user_code), shlex.join(["riskcurve", *words]))

    @cached_property
    def stored_config(self) -> str:
        """The stored config is the first cell's, followed in a sweep by each cell's changes to that."""
        first = self.cells[0].config
        if not self.cells[0].swept:
            return yaml_files.dump(first)
        encode = json.JSONEncoder(ensure_ascii=False).encode
        changes = (
            {"swept": cell.swept} | {key: value for key, value in cell.config.items() if value != first.get(key)}
            for cell in self.cells
        )
        return yaml_files.dump(first) + "cells:\n" + "".join(f"- {encode(each)}\n" for each in changes)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The manifest identifies the study by its command, config, data and code."""
        return {
            "command": self.command,
            "swept": list(self.cells[0].swept),
            "versions": dict(_versions()),
            "data_hashes": dict(self.hashes),
            "config_hash": sha256(self.stored_config.encode()).hexdigest(),
            "user_code": list(self.user_code),
            "code_hash": _digest([_own_code_hash().encode(), *map(plugins.code_of, self.user_code)]),
        }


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
def _checked_cell(builder: Builder, config: Config) -> Cell:
    cell = build_cell(builder, config)
    if config.get("target"):
        builder.target(config, cell)
    if config.get("method") == "exact" or cell.sizes[-1] * cell.replications > 10**7:
        plan(cell.scored[0])  # only then can a plan be refused
    return cell


@np.errstate(all="ignore")
def build_cell(builder: Builder, config: Config) -> Cell:
    """Return the cell of a config. Opening a dataset may already call a user's generator, which must repeat."""
    if not plugins.users_code_in(config):
        return builder.cell(config)
    seed, chosen = config.get("seed"), config.get("dataset")
    with seeded(Stream.SETUP):
        if isinstance(chosen, dict) and isinstance(dataset := builder.dataset(chosen), CustomDataset):
            _ = dataset.sampler  # its trial is drawn only once, and must not shift the numbers that find the truth
    with seeded(Stream.SETUP, seed if isinstance(seed, int) else 0):  # the builder refuses any other seed
        return builder.cell(config)


def stored_cells(text: str, name: str) -> list[CellConfig]:
    """Return the cells of a config that `Study.stored_config` wrote."""
    first = yaml_files.parse(text, name, most_values=max(len(text), yaml_files.MOST_VALUES))
    cells = first.pop("cells", None) or [{}]
    if not isinstance(cells, list) or not all(isinstance(each, dict) for each in cells):
        raise InputError(f"{name}: `cells` must be a list of mappings.")
    return [CellConfig(each.pop("swept", {}), first | each) for each in cells]


def _data_name(config: Mapping[str, Any], key: str) -> str:
    path = config["dataset"].get(key.removeprefix("dataset."))
    return path if path and not path.startswith("<") else key
