"""The curve that a report recommends, and so illustrates."""

from riskcurve.ranking.comparison import find_comparisons
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Stored, StoredCell


def recommend(stored: Stored) -> Curve:
    """Return the lowest curve of the first comparison at its largest size, the yardstick `no_inputs` aside."""
    curves = best_first(stored)
    return next((curve for curve in curves if curve.estimator != "no_inputs"), curves[0])


def best_first(stored: Stored) -> list[Curve]:
    """Return the curves of the first comparison by their risk at its largest size, with the unranked ones last."""
    comparison = find_comparisons(stored)[0]
    return list(dict.fromkeys([*comparison.ranked(comparison.sizes[-1]), *reversed(comparison.curves)]))


def cells_best_first(stored: Stored) -> list[StoredCell]:
    """Return all the cells, led by those of the best curves. The MLE, which uses no prior, has no say in the prior."""
    curves = best_first(stored)
    most = max(len(curve.choices) for curve in curves)
    leading = (curve.cell for curve in curves if len(curve.choices) == most and curve.estimator != "no_inputs")
    return list(dict.fromkeys([*leading, *stored.cells]))
