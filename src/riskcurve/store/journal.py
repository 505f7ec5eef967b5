"""A cell's place in its study, and what is kept of it once it has finished."""

from typing import NamedTuple

from riskcurve.types import Tables


class Job(NamedTuple):
    place: int  # of the cell in its study
    illustrated: bool


class Finished(NamedTuple):
    job: Job
    tables: Tables
    failure: str = ""
