"""Work as bytes for other processes, with users' own code and without sending a source twice."""

import pickle
import sys
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from weakref import WeakKeyDictionary

import cloudpickle

from riskcurve.config import plugins
from riskcurve.sampling.source import Source

MOST_SOURCES_KEPT = 4  # by each worker, which meets them in order


def pack(work: object) -> bytes:
    """Return the work as bytes. Users' functions go by value, so a worker runs the very code that the caller has."""
    _send_users_modules()
    return cloudpickle.dumps(work)


class Depot:
    """A folder that holds each source once, so that tasks need only name it."""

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
    """It reads what a depot packed."""

    def persistent_load(self, file: str) -> Source:
        """Return the source in that file."""
        return _source_in(file)


@lru_cache(MOST_SOURCES_KEPT)
def _source_in(file: str) -> Source:
    return pickle.loads(Path(file).read_bytes())


def _send_users_modules() -> None:
    for name in plugins.USER_MODULES.keys() & sys.modules.keys():
        cloudpickle.register_pickle_by_value(sys.modules[name])
