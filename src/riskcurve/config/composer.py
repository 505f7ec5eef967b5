"""Hydra composes the groups, once for each choice of them. What it gives is plain dicts from then on."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_repository import CachingConfigRepository
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra._internal.defaults_list import create_defaults_list
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.plugins import Plugins
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from riskcurve.config.options import BUILT_IN, NAMED_BETA, PATH_KEYS, OptionFiles, refuse_shadows
from riskcurve.config.spelling import drop_spelling
from riskcurve.config.yaml_files import LARGEST_YAML
from riskcurve.errors import InputError, suggestion
from riskcurve.types import Config

MOST_WATCHED = 300  # files and folders; looking through more would take as long as composing
NAMES_DATA = re.compile(rf"\b({'|'.join(PATH_KEYS)})['\"]?\s*:".encode())
_HYDRA = RLock()  # Hydra's registries and caches are not made for threads


class Composed(NamedTuple):
    """A composed config is what the files give for one choice of options. Runs share it, and never change it."""

    config: Config
    hydra: Config  # what the files say under `hydra`
    choices: dict[str, Any]  # the option of each group


class _Repository(CachingConfigRepository):
    def load_config(self, config_path: str) -> ConfigResult | None:
        """Return a copy, as Hydra merges later files into the nodes of earlier ones."""
        return deepcopy(super().load_config(config_path))


class Composer:
    """A composer finds and combines the built-in options and those in the user's folders."""

    def __init__(self, folders: Sequence[Path] = (), name: str = "config") -> None:
        refuse_shadows(folders)
        if name == "config" and any((folder / "config.yaml").exists() for folder in folders if folder != BUILT_IN):
            raise InputError("Your config.yaml has the built-in's name. Rename it, and give the name to --config-name.")
        Plugins.instance().register(OptionFiles)
        search = ConfigSearchPathImpl()
        search.append("hydra", "pkg://hydra.conf")
        for provider, folder in [("main", BUILT_IN), *(("user", folder) for folder in folders), ("named", BUILT_IN)]:
            search.append(provider, f"{OptionFiles.scheme()}://{folder}")
        search.append("schema", "structured://")
        self.name, self.loader = name, ConfigLoaderImpl(search)
        self._repository = _Repository(self.loader.repository)
        self._users_files = bool(folders)
        self._composed: dict[tuple[str, ...], Composed] = {}
        self._options: dict[str, list[str]] = {}

    def options(self, group: str) -> list[str]:
        """Return the names of a group's options."""
        if group not in self._options:
            self._options[group] = self._repository.get_group_options(group)
        return list(self._options[group])

    def check_option(self, group: str, name: str) -> None:
        """Refuse an option that the group does not have, and suggest the nearest."""
        if name not in self.options(group) and not NAMED_BETA.fullmatch(f"{group}/{name}"):
            raise InputError(f"There is no {group}={name}. {suggestion(name, self.options(group))}")

    def option(self, group: str, name: str) -> Config:
        """Return the config of one option, composed alone."""
        self.check_option(group, name)
        return drop_spelling(self._compose(f"{group}/{name}", ()).config.get(group) or {})

    def text(self, group: str, name: str) -> str:
        """Return the YAML text of an option, with its comments."""
        sources = (source for source in self.loader.get_sources() if isinstance(source, OptionFiles))
        return next(source.read(f"{group}/{name}")[0] for source in sources if source.is_config(f"{group}/{name}"))

    def compose(self, group_words: Sequence[str]) -> Composed:
        """Return the config for the options that these words choose."""
        return self._compose(self.name, tuple(group_words))

    def with_hydra(self, words: Sequence[str]) -> DictConfig:
        """Return the whole config with Hydra's own settings, which takes ten times as long."""
        with _HYDRA, as_input_errors():
            setup_globals()
            return self.loader.load_configuration(self.name, list(words), RunMode.MULTIRUN)

    def _compose(self, name: str, words: tuple[str, ...]) -> Composed:
        if (name, *words) not in self._composed:
            with _HYDRA, as_input_errors():
                overrides = OverridesParser.create().parse_overrides(list(words))
                # Hydra's own groups take a tenth of a run to load, and only a user can choose among them.
                with_hydra = name == self.name and (self._users_files or any("hydra/" in word for word in words))
                found = create_defaults_list(self._repository, name, overrides, with_hydra, False)
                own = [each for each in found.defaults if not str(each.config_path).startswith("hydra/")]
                config: Any = OmegaConf.to_container(
                    self.loader._compose_config_from_defaults_list(own, self._repository)
                )
            hydra = config.pop("hydra", None) or {}
            self._composed[name, *words] = Composed(config, hydra, found.overrides.known_choices)
        return self._composed[name, *words]


def composer_for(folders: Sequence[Path], name: str) -> Composer:
    """Return the composer of an earlier run if the folders' files are as they were then, and else a new one."""
    contents = _yaml_contents(folders)
    with _HYDRA:
        return Composer(folders, name) if contents is None else _cached_composer(tuple(folders), name, contents)


@lru_cache(maxsize=16)
def _cached_composer(folders: tuple[Path, ...], name: str, contents: frozenset[tuple[Path, bytes]]) -> Composer:
    """`contents` is only a part of the cache's key."""
    return Composer(folders, name)


def _yaml_contents(folders: Sequence[Path]) -> frozenset[tuple[Path, bytes]] | None:
    """Return the folders' YAML files, or None if they are too many or do not alone decide what is composed."""
    contents, entries = {}, 0
    for folder in folders:
        if not folder.is_dir():
            return None
        for parent, subfolders, files in os.walk(folder, followlinks=True):
            if (entries := entries + len(subfolders) + len(files)) > MOST_WATCHED:
                return None
            for path in (Path(parent, file) for file in files if file.endswith((".yaml", ".yml"))):
                if not (path.is_file() and os.access(path, os.R_OK)) or path.stat().st_size > LARGEST_YAML:
                    return None
                contents[path] = path.read_bytes()
    # Where a data file is found depends on which files exist, also outside the folders.
    return None if any(map(NAMES_DATA.search, contents.values())) else frozenset(contents.items())


def interpolates(config: Config) -> bool:
    """Return whether any value is given as ${...}."""
    return "${" in repr(config)


def resolve(config: Config) -> Config:
    """Return the config with each ${...} filled in."""
    if not interpolates(config):
        return config
    with _HYDRA, as_input_errors():
        setup_globals()
        filled: Any = OmegaConf.to_container(OmegaConf.create(config), resolve=True)
    return filled


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Turn the errors of Hydra and OmegaConf into an `InputError` of one line."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        if isinstance(error, InputError):
            raise
        lines = re.split(r"\n\s*(?:Config search path|Search path|full_key)", str(error) or str(error.__cause__))[0]
        raise InputError(" ".join(lines.split())[:400]) from None
