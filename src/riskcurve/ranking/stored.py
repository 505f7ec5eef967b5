"""The stored tables, cell by cell. A report is made from these and nothing else."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress, pairwise
from math import nan
from operator import is_not
from typing import Any, NamedTuple, TypeVar

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.gaps import Risks
from riskcurve.ranking.swept_keys import Swept, group_of, is_argument
from riskcurve.tables import height
from riskcurve.types import Array, Table

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Return the items by their key, in the order in which they came."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _rows_by_text(table: Table, keys: list[str]) -> dict[tuple[str, ...], list[int]]:
    """A cell's rows hold the very same objects under these keys, so only the first of a run is turned into text."""
    rows, found = range(height(table)), defaultdict[tuple[str, ...], list[int]](list)
    columns = [table[key] for key in keys if key in table]
    changes = (compress(rows[1:], map(is_not, column, column[1:])) for column in columns)
    for first, end in pairwise(sorted({0, len(rows)}.union(*changes))):
        found[tuple([str(column[first]) for column in columns])] += rows[first:end]
    return dict(found)


class PartlyOnDisk(Mapping[str, Table]):
    """Some of these tables are so long that a report reads them one cell at a time."""

    @abstractmethod
    def is_on_disk(self, name: str) -> bool:
        """Return whether the table is too long to be held."""

    @abstractmethod
    def of_cell(self, name: str, swept: Mapping[str, object]) -> Table:
        """Read one cell's rows of a table that is on disk."""


class Row(NamedTuple):
    """A row points to one place in a stored table."""

    table: Table
    place: int

    def number(self, column: str) -> float:
        """Return the number in a column, or NaN where the table has no such column."""
        return self.table[column][self.place] if column in self.table else nan

    def text(self, column: str) -> str:
        """Return the value in a column as text, which is empty where there is none."""
        value = self.table[column][self.place] if column in self.table else ""
        return str(value) if value == value else ""


@dataclass(frozen=True, eq=False)
class StoredCell:
    """A stored cell gives one cell's rows of each table, with its facts and its values of the swept keys."""

    stored: "Stored"
    facts: Row
    swept: Swept

    def rows(self, name: str) -> list[Row]:
        """Return the cell's rows of a table."""
        table, places = self._located(name)
        return [Row(table, place) for place in places]

    def column(self, name: str, column: str) -> list[Any]:
        """Return the cell's part of a column, which is empty if the table has no such column."""
        table, places = self._located(name)
        values = table.get(column)
        return [values[place] for place in places] if values else []

    def places(self, name: str) -> list[int]:
        """Return where the cell's rows are in a table."""
        return self._located(name)[1]

    @cached_property
    def _key(self) -> tuple[str, ...]:
        return tuple(map(str, self.swept.values()))

    def _located(self, name: str) -> tuple[Table, list[int]]:
        stored, key = self.stored, self._key
        if name not in stored.on_disk:
            return stored.tables.get(name, {}), stored.index(name).get(key, [])
        if (name, key) not in stored.last_read:
            stored.last_read.clear()
            table = stored.on_disk[name](name, self.swept)
            stored.last_read[name, key] = table, list(range(height(table)))
        return stored.last_read[name, key]

    def places_by_estimator(self) -> dict[str, dict[int, int]]:
        """Return where each estimator's result is at each size, but for sizes that a search added to some cells."""
        results, rare, found = self.stored.results, self.stored.rare_sizes, defaultdict[str, dict[int, int]](dict)
        names, sizes = results["estimator"], results["n"]
        for place in self.places("results"):
            if sizes[place] not in rare:
                found[names[place]][sizes[place]] = place
        return found

    def uses_prior(self, estimator: str) -> bool:
        """Return whether an estimator's results depend on the prior."""
        return estimator not in self.facts.text("prior_free").split()

    def choices(self, estimator: str, keys: Iterable[str]) -> Swept:
        """Return the values of those swept keys that matter to an estimator."""
        ignored = None if self.uses_prior(estimator) else "prior"
        uses_args = estimator in self.facts.text("given_args").split()
        return {
            key: self.swept[key] for key in keys if group_of(key) != ignored and (uses_args or not is_argument(key))
        }

    def lines(self, fact: str) -> list[str]:
        """Return the lines of one of the cell's facts."""
        return self.facts.text(fact).splitlines()


@dataclass(frozen=True, eq=False)
class Stored:
    """A stored result holds its tables and its manifest, and finds each cell's rows in them."""

    tables: Mapping[str, Table]
    manifest: Mapping[str, Any]
    memo: dict[str, Any] = field(default_factory=dict)  # what the page and the terminal both need
    last_read: dict[Hashable, tuple[Table, list[int]]] = field(default_factory=dict)  # one cell's rows, from disk
    _indices: dict[str, dict[tuple[str, ...], list[int]]] = field(default_factory=dict)

    @property
    def swept(self) -> list[str]:
        """Return the keys that the study sweeps over."""
        return list(self.manifest["swept"])

    @cached_property
    def results(self) -> Table:
        """Return the table with a row for each cell, estimator and size."""
        return self.tables["results"]

    @cached_property
    def standings(self) -> list[str]:
        """Return the standing of each row of the results."""
        return self.tables["standings"]["standing"]

    @cached_property
    def on_disk(self) -> dict[str, Callable[[str, Mapping[str, object]], Table]]:
        """Return the function that reads a cell's rows, for each table that is not in memory."""
        tables = self.tables
        if not isinstance(tables, PartlyOnDisk):
            return {}
        return {name: tables.of_cell for name in tables if tables.is_on_disk(name)}

    @cached_property
    def cells(self) -> list[StoredCell]:
        """Return the cells that have results."""
        return [cell for cell in self._all_cells if cell.places("results")]

    @cached_property
    def failures(self) -> list[str]:
        """Return a sentence for each cell that failed."""
        failed = (cell for cell in self._all_cells if cell.facts.text("failure"))
        return [f"{format_swept(cell.swept) or 'The run'} failed: {cell.facts.text('failure')}" for cell in failed]

    @cached_property
    def rare_sizes(self) -> set[int]:
        """Return the sizes that a search found, and that not all cells have."""
        if "plan" not in self.tables:
            return set()
        sizes = [set(cell.column("results", "n")) for cell in self.cells]
        found = set(self.tables["plan"]["n"]) - set.intersection(*sizes)
        return set() if any(own <= found for own in sizes) else found  # no cell is left without results

    @cached_property
    def risks(self) -> Risks:
        """Return the results, with their errors."""
        return Risks(self.results, self.tables.get("draws", {}))

    @cached_property
    def truth_risks(self) -> Risks:
        """Return the risks at the other truths that a file leaves plausible."""
        return Risks(self.tables.get("truths", {}), self.tables.get("truths", {}))

    @cached_property
    def truth_places(self) -> Array:
        """Return the place among the truths' risks, or -1, of each other truth (a row) and result (a column)."""
        results, truths = self.results, self.tables.get("truths", {})
        found = np.full((max(truths.get("truth", ()), default=-1) + 1, height(results)), -1)
        for cell in self.cells if len(found) else ():
            own = {(results["estimator"][place], results["n"][place]): place for place in cell.places("results")}
            for place in cell.places("truths"):
                found[truths["truth"][place], own[truths["estimator"][place], truths["n"][place]]] = place
        return found

    def index(self, name: str) -> dict[tuple[str, ...], list[int]]:
        """Return the rows of each cell in a table, by its swept values as text."""
        if name not in self._indices:
            table = self.tables.get(name, {})
            self._indices[name] = _rows_by_text(table, self.swept)
            if "method" in self.swept and name in ("results", "draws", "choices"):
                self._add_auto(self._indices[name], table)
        return self._indices[name]

    def _add_auto(self, index: dict[tuple[str, ...], list[int]], table: Table) -> None:
        """Rows name the method that was used, so method=auto takes the exact row where there is one."""
        at, chosen = self.swept.index("method"), defaultdict[tuple[str, ...], dict[tuple[str, int], int]](dict)
        for key in sorted(index, key=lambda key: key[at] == "exact"):
            rows = {(table["estimator"][place], table["n"][place]): place for place in index[key]}
            chosen[*key[:at], "auto", *key[at + 1 :]] |= rows
        index |= {key: list(rows.values()) for key, rows in chosen.items()}

    @cached_property
    def _all_cells(self) -> list[StoredCell]:
        table = self.tables["cells"]
        return [
            StoredCell(self, Row(table, place), {key: table[key][place] for key in self.swept})
            for place in range(height(table))
        ]
