"""The size at which the baseline does as well as the leader, where both curves are exact."""

from math import inf, isfinite

import numpy as np

from riskcurve.risk.cell import Cell
from riskcurve.tables import from_rows
from riskcurve.targets.search import size_to_match
from riskcurve.types import Table, Tables


@np.errstate(all="ignore")
def tabulate_matches(cell: Cell, results: Table) -> Tables:
    """Return the table `matches`, for the middle one of the sizes at which the baseline is behind.

    As in the report, the first estimator with a finite risk stands in for a baseline that has none.
    """
    keys = list(zip(results["estimator"], results["n"], strict=True))
    risks, methods = (dict(zip(keys, results[column], strict=True)) for column in ("risk", "method"))
    finite = {name for (name, _), risk in risks.items() if isfinite(risk)}
    reference = next((each for each in [cell.baseline, *cell.estimators] if each and each.name in finite), None)
    if reference is None or reference.runs_users_code:
        return {}
    names = [reference.name, *(each.name for each in cell.estimators)]
    leaders = {n: min(((name, n) for name in names), key=risks.__getitem__) for n in cell.sizes[:-1] if n}
    behind = [n for n, leader in leaders.items() if risks[leader] < risks[reference.name, n] < inf]
    if not behind:
        return {}
    n = behind[(len(behind) - 1) // 2]
    if not methods[reference.name, n] == methods[leaders[n]] == "exact":
        return {}
    needed = size_to_match(cell, reference, risks[leaders[n]])
    row = {"estimator": reference.name, "n": n, "risk": risks[leaders[n]], "needed": needed}
    return {"matches": from_rows([row])} if needed else {}
