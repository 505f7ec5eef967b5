"""What was asked for, on the command line or from Python."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn

from omegaconf import OmegaConf

from riskcurve.caching import cached_property
from riskcurve.config import plugins
from riskcurve.config.building import IN_MEMORY, Builder
from riskcurve.config.catalogue import Catalogue
from riskcurve.config.checking import UnknownKey, construct, keys_of
from riskcurve.config.composer import Composer, plain_errors
from riskcurve.config.settings import RUN_KEYS, RunSettings, Settings
from riskcurve.config.sweep import CellConfig, Sweep
from riskcurve.errors import InputError
from riskcurve.study.study import Study
from riskcurve.types import Config


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See --help.")


def parse_flags(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    for flags in (("-m", "--multirun"), ("-h", "--help"), ("--version",), ("--trust",), ("--resolve",)):
        parser.add_argument(*flags, action="store_true")
    parser.add_argument("-c", "--cfg", choices=["job", "hydra", "all"])
    parser.add_argument("-p", "--package")
    parser.add_argument("-cd", "--config-dir", action="append", default=[])
    parser.add_argument("-cn", "--config-name", default="config")
    return parser.parse_intermixed_args(arguments)


class Request:
    def __init__(self, flags: argparse.Namespace, frames: Mapping[str, Any] | None = None) -> None:
        self.flags, self.frames = flags, frames or {}
        folders = [Path(folder).expanduser().resolve() for folder in flags.config_dir]
        for folder in [Path.cwd(), *folders]:
            plugins.allow_imports_from(folder)
        self.composer = Composer(folders, flags.config_name.removesuffix(".yaml"))

    @cached_property
    def sweep(self) -> Sweep:
        words = [*self.flags.words, *(f"dataset.{key}={IN_MEMORY}" for key in self.frames)]
        multirun = self.flags.multirun or any(word.upper() == "HYDRA.MODE=MULTIRUN" for word in words)
        return Sweep.read(self.composer, Builder(self.frames), words, multirun)

    @cached_property
    def first(self) -> CellConfig:
        with self._helpful():
            first = next(self.sweep.cells())
        known = [*keys_of(Settings), *RUN_KEYS, "experiment"]
        if strays := [key for key in first.config if key not in known]:
            raise UnknownKey("", str(strays[0]), known)
        return first

    @cached_property
    def settings(self) -> RunSettings:
        given = {key: self.first.config[key] for key in RUN_KEYS if key in self.first.config}
        return construct(RunSettings, given | {"out": given.get("out") or self._hydra_folder()})

    def study(self) -> Study:
        flags = self.flags
        words = [
            word
            for word in flags.words
            if word.lstrip("+~").split("=")[0].split(".")[0].split("/")[0] not in (*RUN_KEYS, "hydra")
        ]
        names = ["--config-name", flags.config_name] * (flags.config_name != "config")
        folders = chain.from_iterable(("--config-dir", folder) for folder in flags.config_dir)
        with self._helpful():
            return Study.checked(
                self.sweep.cells(), self.sweep.builder, [*["-m"] * flags.multirun, *folders, *names, *words]
            )

    @property
    def hydra_words(self) -> list[str]:
        return self.sweep.first_group_words + [word.text for word in self.sweep.words if word.key.startswith("hydra.")]

    @property
    def launcher(self) -> str:
        choices = self.composer.compose(self.sweep.first_group_words).choices
        if choices.get("hydra/sweeper", "basic") != "basic":
            raise InputError("A study is a full grid, so only hydra/sweeper=basic applies. Drop the other sweeper.")
        return str(choices.get("hydra/launcher", "basic"))

    def _hydra_folder(self) -> str | None:
        """hydra.sweep.dir or hydra.run.dir, if one was given. Reading them checks Hydra's other keys too."""
        from_files: Config = self.composer.compose(self.sweep.first_group_words).hydra
        typed = [word.key for word in self.sweep.words if word.key.startswith("hydra.")]
        modes = ("sweep", "run") if self.flags.multirun or self.first.swept else ("run", "sweep")
        given = [mode for mode in modes if f"hydra.{mode}.dir" in typed or "dir" in (from_files.get(mode) or {})]
        config = self.composer.with_hydra(self.hydra_words) if typed or given else None
        with plain_errors():
            return str(OmegaConf.select(config, f"hydra.{given[0]}.dir")) if config and given else None

    @contextmanager
    def _helpful(self) -> Iterator[None]:
        try:
            yield
        except UnknownKey as error:
            raise Catalogue(self.composer).with_owners(error) from None
