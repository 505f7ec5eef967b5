"""The curve that a report recommends, and so illustrates."""

from riskcurve.ranking.comparison import Curve, comparisons
from riskcurve.ranking.stored import Stored


def recommended(stored: Stored) -> Curve:
    """Return the lowest curve of the first comparison at its largest size, the yardstick `no_inputs` aside."""
    comparison = comparisons(stored)[0]
    curves = [*comparison.ranked(comparison.sizes[-1]), *reversed(comparison.curves)]
    return next((curve for curve in curves if curve.estimator != "no_inputs"), curves[0])
