"""The points of the survival figure: Kaplan and Meier's curve, and each estimator's."""

import numpy as np

from riskcurve.exhibits.estimates import fit_estimators
from riskcurve.numerics.kaplan_meier import KaplanMeier
from riskcurve.risk.cell import Cell
from riskcurve.tables import add_labels, concat_tables
from riskcurve.types import Table, Tables

MOST_STEPS = 500
FITTED_POINTS = 120


def illustrate_survival(cell: Cell) -> Tables:
    """Return the table `survival` for a file with events. Its curve `kaplan_meier` holds from each time to the next."""
    data = cell.source.data
    if data is None or data.events is None:
        return {}
    curve = KaplanMeier.of(data.outcomes, data.events, data.counts)
    parts, times = [_steps(curve)], curve.times[-1] * np.linspace(0, 1, FITTED_POINTS) ** 2
    for estimator, belief in fit_estimators(cell):
        shares = np.ravel(belief.predict().survival(times[:, None, None]))
        if np.all(belief.defined) and np.isfinite(shares).any():
            parts.append(add_labels({"time": times.tolist(), "survival": shares.tolist()}, curve=estimator.name))
    return {"survival": concat_tables(parts)}


def _steps(curve: KaplanMeier) -> Table:
    """Return the curve from time 0. Of very many steps, some are kept, evenly spread by rank and by time."""
    times, (lower, upper) = curve.times, curve.band()
    by_rank = np.linspace(0, len(times) - 1, MOST_STEPS).astype(int)
    kept = np.union1d(by_rank, np.searchsorted(times, np.linspace(0, times[-1], MOST_STEPS)))
    shares = {"survival": curve.survival, "lower": lower, "upper": upper}
    table: Table = {"time": [0.0, *times[kept].tolist()]}
    return add_labels(
        table | {name: [1.0, *each[kept].tolist()] for name, each in shares.items()}, curve="kaplan_meier"
    )
