"""The size at which the baseline does as well as the leader, where both curves are exact."""

from math import isfinite

import numpy as np

from riskcurve.risk.cell import Cell
from riskcurve.tables import from_rows
from riskcurve.targets.search import size_to_match
from riskcurve.types import Table, Tables


@np.errstate(all="ignore")
def matches(cell: Cell, results: Table) -> Tables:
    """Return the table `matches`, for the middle one of the sizes at which the baseline is behind."""
    baseline = cell.baseline
    if baseline is None or baseline.runs_users_code or set(results["method"]) != {"exact"}:
        return {}
    risks = dict(zip(zip(results["estimator"], results["n"], strict=True), results["risk"], strict=True))
    lowest = {n: min(risks[baseline.name, n], *(risks[each.name, n] for each in cell.estimators)) for n in cell.sizes}
    behind = [n for n in cell.sizes[:-1] if n and isfinite(own := risks[baseline.name, n]) and own > lowest[n]]
    if not behind:
        return {}
    n = behind[(len(behind) - 1) // 2]
    needed = size_to_match(cell, baseline, lowest[n])
    row = {"estimator": baseline.name, "n": n, "risk": lowest[n], "needed": needed}
    return {"matches": from_rows([row])} if needed else {}
