"""A cell's place in its study, what is kept of it once it has finished, and its line in the journal."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import IO, NamedTuple

import orjson

from riskcurve.types import Table, Tables

INFINITIES = {inf: orjson.Fragment("Infinity"), -inf: orjson.Fragment("-Infinity")}  # orjson itself would write null


class Job(NamedTuple):
    """A job is one cell to be run."""

    place: int  # of the cell in its study
    illustrated: bool


class Finished(NamedTuple):
    """A finished job has its tables or its failure, which it shares with the cells that were stacked on it."""

    job: Job
    tables: Tables  # with as many rows for each of the places, in their order
    failure: str = ""
    stacked: Sequence[int] = ()

    @property
    def places(self) -> list[int]:
        """Return the job's own place, and then those of the stacked cells."""
        return [self.job.place, *self.stacked]


def save(journal: IO[bytes], done: Finished) -> None:
    """Append a line to the journal. NaN is written as null, which stands for the same empty cell."""
    with suppress(orjson.JSONEncodeError):  # a cell whose text is no Unicode is simply run again
        tables = {name: orjson.Fragment(_as_json(table)) for name, table in done.tables.items()}
        journal.write(orjson.dumps([list(done.job), done.stacked, tables], option=orjson.OPT_APPEND_NEWLINE))


def read_saved(lines: Iterable[bytes]) -> Iterator[Finished]:
    """Yield what each whole line of a journal holds."""
    for line in lines:
        with suppress(ValueError):  # the line that a kill cut short
            job, stacked, tables = json.loads(line)
            yield Finished(Job(*job), tables, stacked=stacked)


def _as_json(table: Table) -> bytes:
    dump = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
    if b"null" not in (text := dump(table)):
        return text
    return dump({name: [INFINITIES.get(value, value) for value in values] for name, values in table.items()})
