"""A user's own modules, and those that they import. They are found by reading the source, so none is run."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib import reload
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import cache_from_source, find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

INSTALLED = {"site-packages", "dist-packages"}
STANDARD_LIBRARY = Path(ast.__file__).parent


class Module(NamedTuple):
    """A module is held as it now is on disk. A package without an `__init__.py` has no file."""

    source: bytes
    file: str | None
    folders: list[str] | None  # of its submodules, if it is a package


LOADED: dict[str, dict[str, Module]] = {}  # for each module met so far, all that it was made from


def reached_from(names: Iterable[str]) -> dict[str, Module]:
    """Return the user's modules among these and all that they import, each after those that it imports."""
    found: dict[str, Module] = {}
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name in seen:
            return
        seen.add(name)
        if module := _read(name):
            parent = name.rpartition(".")[0]
            for other in imported_names(module.source, parent if module.folders is None else name):
                visit(other)
            found[name] = module
            visit(parent)

    for name in names:
        visit(name)
    return found


def refresh(names: Iterable[str]) -> None:
    """Import again each module that these reach, if it or anything that it imports has been edited."""
    for name, module in reached_from(names).items():
        if module.file:
            _drop_stale_bytecode(Path(module.file))
        now = reached_from([name])
        if name in sys.modules and LOADED.get(name, now) != now:
            reload(sys.modules[name])
        LOADED[name] = now


@lru_cache(1000)
def imported_names(source: bytes, package: str) -> list[str]:
    """Return the names that the source may import as modules, also inside functions."""
    names = []
    with suppress(SyntaxError, ValueError):  # importing it will say what is wrong
        for name in _import_statements(ast.parse(source)):
            with suppress(ImportError):
                parts = resolve_name(name, package).split(".")
                names += [".".join(parts[: end + 1]) for end in range(len(parts))]
    return names


def _import_statements(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                start = "." * node.level + (f"{node.module}." if node.module else "")
                yield from (start + alias.name for alias in node.names)
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield name


def _read(name: str) -> Module | None:
    """Return the module of this name, or None unless it is the user's own."""
    if name.partition(".")[0] in ("", "riskcurve", "__main__") or not (spec := _find_spec(name)):
        return None
    folders = None if spec.submodule_search_locations is None else list(spec.submodule_search_locations)
    if spec.origin is None:
        return Module(b"", None, folders) if folders and _is_users(Path(folders[0])) else None
    file = Path(spec.origin)
    if file.suffix == ".py" and _is_users(file) and file.is_file():
        return Module(file.read_bytes(), spec.origin, folders)
    return None


def _find_spec(name: str) -> ModuleSpec | None:
    """Find a module without importing its package, which `find_spec` would do."""
    parent, _, last = name.rpartition(".")
    with suppress(ImportError, ValueError):
        if not parent:
            return find_spec(name)
        if (package := _read(parent)) and package.folders:
            return PathFinder.find_spec(last, package.folders)
    return None


def _is_users(path: Path) -> bool:
    return INSTALLED.isdisjoint(path.parts) and not path.is_relative_to(STANDARD_LIBRARY)


def _drop_stale_bytecode(file: Path) -> None:
    """Delete bytecode older than its source. Python's own check counts whole seconds, and misses a quick edit."""
    bytecode = Path(cache_from_source(str(file)))
    with suppress(OSError):
        if bytecode.stat().st_mtime_ns <= file.stat().st_mtime_ns:
            bytecode.unlink()
