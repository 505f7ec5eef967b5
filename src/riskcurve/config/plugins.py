"""Classes and functions by their dotted names: the package's own, or the user's."""

import sys
from importlib import import_module, invalidate_caches, reload
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

import cloudpickle

from riskcurve.errors import InputError

USER_MODULES: dict[str, bytes] = {}  # the source of those found so far, which workers may not have
CODE_KEYS = ("_target_", "function", "model", "truth_from")


def allow_imports_from(folder: Path) -> None:
    """Let the modules in this folder be found."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()


def find(key: str, name: str) -> Any:
    """Return the function or class with this dotted name, which the config gives under `key`."""
    module_name, _, attribute = name.rpartition(".")
    if not module_name:
        raise InputError(f"{key}={name} must be MODULE.NAME, such as my_module.{name} for the file my_module.py.")
    try:
        module = _current(module_name)
    except (Exception, SystemExit) as error:
        hint = " Its file must be in the working folder." if isinstance(error, ModuleNotFoundError) else ""
        raise InputError(f"{key}={name} cannot be imported: {type(error).__name__}: {error}.{hint}") from None
    if not callable(getattr(module, attribute, None)):
        raise InputError(f"{key}: {module_name} has no function or class '{attribute}'.")
    return getattr(module, attribute)


def _current(name: str) -> ModuleType:
    """Import a module, and again if it is the user's and has been edited since."""
    module = sys.modules.get(name) or import_module(name)
    file = _file_of(module)
    if not file or name.startswith(("riskcurve.", "__main__")) or str(file).startswith((sys.prefix, sys.base_prefix)):
        return module
    source = file.read_bytes()
    if USER_MODULES.get(name, source) != source:
        Path(cache_from_source(str(file))).unlink(missing_ok=True)  # it would miss an edit within the same second
        module = reload(module)
    USER_MODULES[name] = source
    return module


def _file_of(module: ModuleType) -> Path | None:
    file = Path(vars(module).get("__file__") or "")
    return file if file.is_file() else None


def code_of(name: str) -> bytes:
    """Return the module behind a dotted name that has been found, or the function itself if it is a notebook's."""
    module_name, _, attribute = name.rpartition(".")
    if (module := sys.modules.get(module_name)) is None:
        return b""
    if file := _file_of(module):
        return file.read_bytes()
    try:
        return cloudpickle.dumps(vars(module)[attribute])
    except Exception:  # nothing then shows that it is the same code as before
        return uuid4().bytes


def named_in(config: Any) -> list[str]:
    """Return every class and function that a config would import."""
    if isinstance(config, list):
        return [name for item in config if isinstance(item, dict | list) for name in named_in(item)]
    if not isinstance(config, dict):
        return []
    given = [config[key] for key in CODE_KEYS if config.get(key) and not isinstance(config[key], dict)]
    own = [str(name) for names in given for name in (names if isinstance(names, list) else [names])]
    return own + named_in(list(config.values()))
