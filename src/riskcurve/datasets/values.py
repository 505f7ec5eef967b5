"""Observations typed into a config. They are a table of one column, or of one for each component."""

from dataclasses import dataclass

from riskcurve.caching import cached_property
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.table import TableDataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.priors.base import Prior
from riskcurve.reading.column import Column
from riskcurve.reading.numbers import Notation
from riskcurve.reading.rows import FileRows
from riskcurve.reading.sheets import cell_text
from riskcurve.sampling.source import Source
from riskcurve.types import Count, Name, Origin, Trials

COUNTS = "dataset.counts"


@dataclass(frozen=True)
class Values(Dataset):
    """This dataset is a list of observations, each of which may have a count."""

    values: list[Name] | list[list[float]]
    counts: list[Count] | None = None
    success: Name | None = None
    trials: Trials | None = None
    test: Origin | None = None
    encoding: str | None = None

    outcomes, default_likelihood, observed = TableDataset.outcomes, "bernoulli", True
    reads_likelihood = True

    def choose_likelihood(self) -> str:
        return self.table.choose_likelihood()

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        return self.table.open(likelihood, prior, seed)

    @cached_property
    def table(self) -> TableDataset:
        """The values become a table, so that they are read as a file's rows would be."""
        rows = [value if isinstance(value, list) else [value] for value in self.values]
        if len(set(map(len, rows))) != 1 or not rows[0]:
            raise InputError("dataset.values needs at least one value, or lists that are all of one length.")
        if self.counts is not None and len(self.counts) != len(rows):
            raise InputError(f"dataset.counts needs one count for each of the {len(rows)} dataset.values.")
        cells = {str(i + 1): column for i, column in enumerate(zip(*rows, strict=True))}
        cells |= {COUNTS: tuple(self.counts)} if self.counts else {}
        columns = {name: Column.of(name, "dataset.values", map(cell_text, column)) for name, column in cells.items()}
        typed = FileRows("dataset.values", columns, Notation("."))
        return TypedTable(
            success=self.success, trials=self.trials, count=COUNTS, test=self.test, encoding=self.encoding, typed=typed
        )


@dataclass(frozen=True, kw_only=True)
class TypedTable(TableDataset):
    """This table's rows are given, not read. Its test file has one column."""

    typed: FileRows
    labels_in_order = True

    @cached_property
    def rows(self) -> FileRows:
        return self.typed
