"""The YAML files of the options, built in or the user's, as Hydra's source of configs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf

from riskcurve.config import yaml_files
from riskcurve.config.spelling import drop_spelling, text_of
from riskcurve.errors import InputError
from riskcurve.paths import expand_user
from riskcurve.reading.files import File
from riskcurve.types import Config

_PACKAGE = Path(__file__).parents[1]
BUILT_IN = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"  # wheel, checkout
GROUPS = ("likelihood", "prior", "estimator", "loss", "dataset", "engine", "experiment")
PATH_KEYS = ("path", "test")
NAMED_BETA = re.compile(r"prior/beta_(\d+(?:\.\d+)?)_(\d+(?:\.\d+)?)(?:\.yaml)?")
DOCUMENT_START = re.compile(r"^(%YAML.*|---)", re.MULTILINE)  # it would hide a `# @package` below it


class OptionFiles(FileConfigSource):
    """This source gives Hydra the YAML files of one folder, and the options such as `beta_2_3` that have no file."""

    @staticmethod
    def scheme() -> str:
        return "riskcurve"

    def is_config(self, config_path: str) -> bool:
        return super().is_config(config_path) or bool(self._named_beta(config_path))

    def load_config(self, config_path: str) -> ConfigResult:
        text, content = self.read(config_path)
        try:
            header = self._get_header_dict(DOCUMENT_START.sub("", text[:2000]))
        except ValueError as error:
            raise InputError(f"{config_path}: {error}.") from None
        return ConfigResult(self.provider, f"file://{self.path}", OmegaConf.create(content), header)

    def read(self, config_path: str) -> tuple[str, Config]:
        """Return the text of an option's file and its content, in which numbers keep their spelling."""
        if beta := self._named_beta(config_path):
            return "", self.read("prior/beta")[1] | {"a": float(beta[1]), "b": float(beta[2])}
        place = Path(self.path, self._normalize_file_name(config_path))
        if place.stat().st_size > yaml_files.LARGEST_YAML:
            raise InputError(f"{place} is past the limit of {yaml_files.LARGEST_YAML // 10**6} MB for a YAML file.")
        file = File.at(place, "--config-dir")
        text = file.content.decode() if self.provider == "main" else file.text()
        content = yaml_files.parse(text, str(place), keep_spelling=True)
        if config_path.startswith("hydra/"):
            return text, drop_spelling(content)
        content |= {key: _for_hydra(content[key]) for key in ("defaults", "hydra") if key in content}
        for dataset in (content if config_path.startswith("dataset/") else None, content.get("dataset")):
            self._anchor_paths(dataset, place.parent)
        return text, content

    def _anchor_paths(self, dataset: object, folder: Path) -> None:
        """Find each relative path from the file's folder upwards, so that it never depends on the working one."""
        if not isinstance(dataset, dict):
            return
        for key in PATH_KEYS:
            if isinstance(path := dataset.get(key), str) and "${" not in path:
                places = [base / expand_user(path) for base in (folder, Path(self.path), Path(self.path).parent)]
                dataset[key] = str(next((place for place in places if place.exists()), places[0]))

    def _named_beta(self, config_path: str) -> re.Match[str] | None:
        found = NAMED_BETA.fullmatch(config_path) if self.provider == "named" else None
        return found if found and not super().is_config(config_path) else None


def _for_hydra(node: Any) -> Any:
    """Return a part of a file that Hydra reads itself. A sweep's values stay text, to be read as words."""
    if not isinstance(node, dict):
        return drop_spelling(node)
    return {
        key: {name: text_of(item) if isinstance(item, bytes) else drop_spelling(item) for name, item in value.items()}
        if key == "params" and isinstance(value, dict)
        else _for_hydra(value)
        for key, value in node.items()
    }


def refuse_shadows(folders: Sequence[Path]) -> None:
    """Refuse a user's option that Hydra would silently pass over, for a built-in one or for its suffix."""
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"--config-dir: there is no folder {folder}.")
        for group in GROUPS:
            for path in sorted((folder / group).glob("*.y*ml")):
                if path.suffix != ".yaml":
                    raise InputError(f"Hydra reads only files that end in .yaml. Rename {path}.")
                if (BUILT_IN / group / path.name).exists() and folder != BUILT_IN:
                    raise InputError(
                        f"{path} has the name of the built-in {group}={path.stem}. Rename it, say to my_{path.name}."
                    )
