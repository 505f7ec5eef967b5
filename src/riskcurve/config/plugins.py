"""Classes and functions by their dotted names: the package's own, or the user's."""

import sys
from contextlib import suppress
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from riskcurve.config import user_modules
from riskcurve.errors import InputError
from riskcurve.types import Config

NAMED_MODULES: set[str] = set()  # the user's own that a config has named
CODE_KEYS = ("_target_", "function", "model", "truth_from")


def is_built_in(name: str) -> bool:
    """Return whether a dotted name is one of this package's own."""
    return name.startswith("riskcurve.")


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
        module = _import_current(module_name, attribute)
    except (Exception, SystemExit) as error:
        hint = " Its file must be in the working folder." if isinstance(error, ModuleNotFoundError) else ""
        raise InputError(f"{key}={name} cannot be imported: {type(error).__name__}: {error}.{hint}") from None
    found = getattr(module, attribute, None)
    if not callable(found):
        raise InputError(f"{key}: {module_name} has no function or class '{attribute}'.")
    return found


def _import_current(name: str, attribute: str) -> ModuleType:
    """Import a module, and again if it is the user's and it, or one that it imports, has been edited since."""
    user_modules.refresh(_roots(name, attribute))
    if name in user_modules.LOADED:
        NAMED_MODULES.add(name)
    return sys.modules.get(name) or import_module(name)


def _roots(name: str, attribute: str) -> list[str]:
    """Return the modules from which a function's code is reached. A notebook has no source to find them in."""
    if name != "__main__":
        return [name]
    if file := _file_of(sys.modules[name]):
        return user_modules.imported_names(file.read_bytes(), "")
    import pickletools  # kept off the start-up path

    with suppress(Exception):
        pickled = pickletools.genops(_pickle(sys.modules[name], attribute))
        return [text for _, text, _ in pickled if isinstance(text, str) and text.replace(".", "_").isidentifier()]
    return []


def _file_of(module: ModuleType) -> Path | None:
    file = Path(vars(module).get("__file__") or "")
    return file if file.is_file() else None


def code_of(name: str) -> bytes:
    """Return the code behind a dotted name that has been found, with that of the user's modules which it imports."""
    module_name, _, attribute = name.rpartition(".")
    if (module := sys.modules.get(module_name)) is None:
        return b""
    reached = user_modules.reached_from(_roots(module_name, attribute))
    return _own_code(module, attribute) + b"".join(reached[each].source for each in sorted(reached))


def _own_code(module: ModuleType, attribute: str) -> bytes:
    """Return the module's file, or the function itself if it is a notebook's."""
    if file := _file_of(module):
        return file.read_bytes()
    try:
        return _pickle(module, attribute)
    except Exception:  # nothing then shows that it is the same code as before
        return uuid4().bytes


def _pickle(module: ModuleType, attribute: str) -> bytes:
    import cloudpickle  # kept off the start-up path

    return cloudpickle.dumps(vars(module)[attribute])


def code_named_in(config: object) -> list[str]:
    """Return every class and function that a config would import."""
    if isinstance(config, list):
        return [name for item in config if isinstance(item, dict | list) for name in code_named_in(item)]
    if not isinstance(config, dict):
        return []
    given = [config[key] for key in CODE_KEYS if config.get(key) and not isinstance(config[key], dict)]
    own = [str(name) for names in given for name in (names if isinstance(names, list) else [names])]
    return own + code_named_in(list(config.values()))


def users_code_in(config: Config) -> set[str]:
    """Return the classes and functions that a config would import from outside the package."""
    return {name for name in code_named_in(config) if not is_built_in(name)}
