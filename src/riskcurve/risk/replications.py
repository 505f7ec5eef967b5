"""The simulated training sets one by one: all of them on request, and a few for the figure of intervals."""

from collections.abc import Sequence

import numpy as np

from riskcurve.risk.cell import INTERVALS_DRAWN, Cell
from riskcurve.risk.rows import Scoring
from riskcurve.risk.summary import STATED
from riskcurve.tables import add_labels, concat_tables
from riskcurve.types import Array, Table, Tables

Recorded = dict[tuple[str, int], list[dict[str, Array]]]  # the blocks of each estimator and size


def tabulate_replications(cell: Cell, scorings: Sequence[Scoring]) -> Tables:
    """Return the tables `replications` and `intervals`, where the cell has them."""
    if not cell.recorded:
        return {}
    recorded: Recorded = {(each.name, n): [] for each in cell.estimators for n in cell.sizes}
    for scoring in scorings:
        for part, summaries in scoring.parts.values():
            for name, summary in summaries.items():
                recorded[name, part.sizes[0]] += summary.replications
    recorded = {key: blocks for key, blocks in recorded.items() if blocks}
    found = {}
    if recorded and cell.keep_replications:
        found["replications"] = _table(recorded, ("replication", *STATED, "loss"))
    if recorded and cell.judges_users_intervals:
        sizes = sorted({n for _, n in recorded})
        middle = {key: blocks for key, blocks in recorded.items() if key[1] == sizes[(len(sizes) - 1) // 2]}
        found["intervals"] = _table(middle, ("estimate", "lower", "upper", "truth"), INTERVALS_DRAWN)
    return found


def _table(recorded: Recorded, columns: Sequence[str], most: int | None = None) -> Table:
    def concatenate(blocks: list[dict[str, Array]]) -> Table:
        return {name: np.concatenate([block[name] for block in blocks])[:most].tolist() for name in columns}

    return concat_tables(add_labels(concatenate(blocks), estimator=name, n=n) for (name, n), blocks in recorded.items())
