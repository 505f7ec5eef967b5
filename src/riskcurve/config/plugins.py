"""Classes and functions by their dotted names: the package's own, or the user's."""

import sys
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from riskcurve.errors import InputError

USER_MODULES: dict[str, ModuleType] = {}  # those found so far, which workers may not have


def allow_imports_from(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()


def find(key: str, name: str) -> Any:
    module_name, _, attribute = name.rpartition(".")
    if not module_name:
        raise InputError(f"{key}={name} must be MODULE.NAME, such as my_module.{name} for the file my_module.py.")
    try:
        module = sys.modules.get(module_name) or import_module(module_name)
    except (Exception, SystemExit) as error:
        hint = " Its file must be in the working folder." if isinstance(error, ModuleNotFoundError) else ""
        raise InputError(f"{key}={name} cannot be imported: {type(error).__name__}: {error}.{hint}") from None
    if not callable(getattr(module, attribute, None)):
        raise InputError(f"{key}: {module_name} has no function or class '{attribute}'.")
    place = getattr(module, "__file__", None)
    if place and not module_name.startswith("riskcurve.") and not place.startswith((sys.prefix, sys.base_prefix)):
        USER_MODULES[module_name] = module
    return getattr(module, attribute)


def named_in(config: Any) -> list[str]:
    """Every class and function that a config would import."""
    if isinstance(config, list):
        return [name for item in config if isinstance(item, dict | list) for name in named_in(item)]
    if not isinstance(config, dict):
        return []
    functions = config.get("function") or []
    own = [config["_target_"]] if "_target_" in config else []
    inner = named_in(list(config.values()))
    return [*map(str, [*own, *(functions if isinstance(functions, list) else [functions])]), *inner]
