"""The Python way in."""

import os
import warnings
from typing import TYPE_CHECKING, TypeAlias

from riskcurve.errors import InputError
from riskcurve.result import Result
from riskcurve.store.folder import Folder
from riskcurve.study.request import Request
from riskcurve.study.run import conduct

if TYPE_CHECKING:
    from pandas import DataFrame

FilePath: TypeAlias = str | os.PathLike[str]


def run(
    *words: str,
    out: FilePath | None = None,
    data: "DataFrame | FilePath | None" = None,
    test: "DataFrame | FilePath | None" = None,
) -> Result:
    """Run the study that these command-line words describe. Nothing is written unless `out` is given.

    `data` and `test` are DataFrames, or paths, in place of dataset.path and dataset.test.
    """
    if not all(isinstance(word, str) for word in words):
        raise InputError("riskcurve.run takes words such as 'estimator=map'. Give a DataFrame as data=frame.")
    given = {key: value for key, value in (("path", data), ("test", test)) if value is not None}
    frames = {key: value for key, value in given.items() if not isinstance(value, str | os.PathLike)}
    paths = [f"dataset.{key}={os.fspath(value)}" for key, value in given.items() if key not in frames]
    names_dataset = any(word.startswith(("dataset=", "experiment=")) for word in words)
    table = ["dataset=table"] if given and not names_dataset else []
    place = [] if out is None else [f"out={os.fspath(out)}"]
    result = conduct(Request.of([*table, *words, *paths, *place], frames), always_write=False)
    for failure in result.failures[:5]:
        warnings.warn(failure, RuntimeWarning, stacklevel=2)
    return result


def load(folder: FilePath) -> Result:
    """Return the result that a folder holds. The folder is read as data: no code in it is run."""
    found = Folder.open(os.fspath(folder))
    return Result(found.tables(), found.manifest, found)
