"""The cells that a report's illustrations are taken from, and their points."""

from collections.abc import Sequence

from riskcurve.ranking.recommended import cells_best_first
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by


def cells_with(stored: Stored, table: str) -> list[StoredCell]:
    """Return the cells that have rows in a table, with the recommended one first."""
    return [cell for cell in cells_best_first(stored) if cell.places(table)] if table in stored.tables else []


def coordinates(rows: Sequence[Row], x: str = "x", y: str = "y") -> tuple[list[float], list[float]]:
    """Return two columns of these rows, as the points of a line."""
    return [row.number(x) for row in rows], [row.number(y) for row in rows]


def one_of_each(stored: Stored, table: str, *facts: str) -> list[StoredCell]:
    """Return one cell with this table for each value of the facts, with the recommended one first."""
    alike = group_by(cells_with(stored, table), lambda cell: tuple(map(cell.facts.text, facts)))
    return [cells[0] for cells in alike.values()]
