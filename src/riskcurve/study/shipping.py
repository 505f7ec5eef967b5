"""Work as bytes for other processes, with users' own code and without sending a source twice."""

import pickle
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Lock
from types import ModuleType
from weakref import WeakKeyDictionary

import cloudpickle
from threadpoolctl import threadpool_limits

from riskcurve.config import plugins, user_modules
from riskcurve.config.user_modules import Module
from riskcurve.sampling.source import Source

MOST_SOURCES_KEPT = 4  # by each worker, which meets them in order


def pack(function: Callable[..., object], argument: object) -> bytes:
    """Return a call as bytes, with the user's modules, so that a worker runs the very code that the caller has."""
    _send_users_modules()
    modules = {name: made_from[name] for name, made_from in user_modules.LOADED.items()}
    return pickle.dumps((modules, cloudpickle.dumps((function, argument))))


def run_packed(packed: bytes) -> object:
    """Make a packed call, on one core."""
    modules, call = pickle.loads(packed)
    _SENT.offer(modules)
    function, argument = pickle.loads(call)
    with threadpool_limits(1):
        return function(argument)


class _SentModules(MetaPathFinder, Loader):
    """This finder lets a worker import the user's modules from the source that came with the work."""

    def __init__(self) -> None:
        self._modules: Mapping[str, Module] = {}
        self._lock = Lock()

    def offer(self, modules: Mapping[str, Module]) -> None:
        """Serve these from now on. A worker outlives a run, so it forgets those that it had."""
        with self._lock:
            if modules != self._modules:
                for name in {*self._modules, *modules}:
                    sys.modules.pop(name, None)
                self._modules = modules
            if self not in sys.meta_path:
                sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Return how to load a module, if it was sent."""
        if name not in self._modules:
            return None
        spec = ModuleSpec(name, self, origin=self._modules[name].file)
        spec.submodule_search_locations, spec.has_location = self._modules[name].folders, bool(spec.origin)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's source."""
        sent = self._modules[module.__name__]
        exec(compile(sent.source, sent.file or module.__name__, "exec"), vars(module))


_SENT = _SentModules()


class Depot:
    """A depot is a folder that holds each source once, so that tasks need only name it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._files: WeakKeyDictionary[Source, str] = WeakKeyDictionary()

    def pack(self, work: object) -> bytes:
        """Return the work as bytes, with its sources left in the folder."""
        _send_users_modules()
        pickler = cloudpickle.Pickler(packed := BytesIO())
        pickler.persistent_id = self._file_of
        pickler.dump(work)
        return packed.getvalue()

    def _file_of(self, part: object) -> str | None:
        if not isinstance(part, Source):
            return None
        if part not in self._files:
            content = cloudpickle.dumps(part)
            with NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(content)
            self._files[part] = file.name
        return self._files[part]


class Unpacker(pickle.Unpickler):
    """An unpacker reads what a depot packed."""

    def persistent_load(self, file: str) -> Source:
        """Return the source in that file."""
        return _source_in(file)


@lru_cache(MOST_SOURCES_KEPT)
def _source_in(file: str) -> Source:
    return pickle.loads(Path(file).read_bytes())


def _send_users_modules() -> None:
    for name in plugins.NAMED_MODULES & sys.modules.keys():
        cloudpickle.register_pickle_by_value(sys.modules[name])
