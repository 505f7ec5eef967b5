"""What was asked for, on the command line or from Python."""

import argparse
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from riskcurve.caching import cached_property
from riskcurve.config import hydra_keys, plugins
from riskcurve.config.building import IN_MEMORY, Builder
from riskcurve.config.catalogue import Catalogue
from riskcurve.config.checking import UnknownKey, construct, keys_of
from riskcurve.config.composer import composer_for
from riskcurve.config.flags import parse_flags
from riskcurve.config.settings import RUN_KEYS, RunSettings, Settings
from riskcurve.config.sweep import CellConfig, Sweep
from riskcurve.paths import expand_user
from riskcurve.study.study import Study


class Request:
    """A request holds a command's flags and words, with any DataFrames that stand for its files."""

    def __init__(self, flags: argparse.Namespace, frames: Mapping[str, Any] | None = None) -> None:
        self.flags, self.frames = flags, frames or {}
        folders = [expand_user(folder).resolve() for folder in flags.config_dir]
        for folder in [Path.cwd(), *folders]:
            plugins.allow_imports_from(folder)
        self.composer = composer_for(folders, flags.config_name.removesuffix(".yaml"))

    @classmethod
    def of(cls, arguments: Sequence[str], frames: Mapping[str, Any] | None = None) -> "Request":
        """Return the request that these command-line arguments make."""
        return cls(parse_flags(arguments), frames)

    @cached_property
    def sweep(self) -> Sweep:
        """The sweep holds the words, and has one cell if none of them is swept."""
        words = [*self.flags.words, *(f"dataset.{key}={IN_MEMORY}" for key in self.frames)]
        multirun = self.flags.multirun or any(word.upper() == "HYDRA.MODE=MULTIRUN" for word in words)
        return Sweep.read(self.composer, Builder(self.frames), words, multirun)

    @cached_property
    def first(self) -> CellConfig:
        """The first cell also gives the keys that hold for the whole run."""
        with self._helpful():
            first = next(self.sweep.cells())
        known = [*keys_of(Settings), *RUN_KEYS, "experiment"]
        if strays := [key for key in first.config if key not in known]:
            raise UnknownKey("", str(strays[0]), known)
        return first

    @cached_property
    def settings(self) -> RunSettings:
        """The settings say how the study is run and where it goes."""
        given = {key: self.first.config[key] for key in RUN_KEYS if key in self.first.config}
        settings, hydras = construct(RunSettings, given), self._hydra_folder()
        out = settings.out or hydras
        return replace(settings, out=str(expand_user(out)) if out else None)

    def study(self) -> Study:
        """Return the checked study, whose command leaves out the words that change no result."""
        flags = self.flags
        words = [word for word in flags.words if _top_key(word) not in (*RUN_KEYS, "hydra")]
        names = [] if flags.config_name == "config" else ["--config-name", flags.config_name]
        sweeps = ["-m"] if flags.multirun else []
        folders = chain.from_iterable(("--config-dir", folder) for folder in flags.config_dir)
        with self._helpful():
            return Study.checked(self.sweep.cells(), self.sweep.builder, [*sweeps, *folders, *names, *words])

    @property
    def hydra_words(self) -> list[str]:
        """These words are all that Hydra needs to set up a launcher."""
        return self.sweep.first_group_words + [word.text for word in self.sweep.words if word.group == "hydra"]

    @property
    def launcher(self) -> str:
        """The launcher is `basic` unless the user chose one of Hydra's plug-ins."""
        choices = self.composer.compose(self.sweep.first_group_words).choices
        return str(choices.get("hydra/launcher", "basic"))

    def _hydra_folder(self) -> str | None:
        """Return hydra.sweep.dir or hydra.run.dir, if one was given. This checks Hydra's other keys too."""
        given = hydra_keys.given_keys(self.composer.compose(self.sweep.first_group_words), self.sweep.words)
        if not given:
            return None
        name = [] if "job.name" in given else ["hydra.job.name=riskcurve"]
        hydra = self.composer.with_hydra([*self.hydra_words, *name]).hydra
        keys = ("sweep.dir", "run.dir") if self.flags.multirun or self.first.swept else ("run.dir", "sweep.dir")
        key = next((key for key in keys if key in given), None)
        return hydra_keys.output_folder(key, hydra, self.first.config, self.sweep.words) if key else None

    @contextmanager
    def _helpful(self) -> Iterator[None]:
        try:
            yield
        except UnknownKey as error:
            raise Catalogue(self.composer).with_owners(error) from None


def _top_key(word: str) -> str:
    return re.split("[=./]", word.lstrip("+~"))[0]
