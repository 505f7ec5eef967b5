"""Tables beside the risks: the fit to the whole pool, and what the figures show."""

from riskcurve.exhibits import checks, cutoffs, estimates, facts, groups, predictions
from riskcurve.risk.cell import Cell
from riskcurve.types import Tables


def tables(cell: Cell, illustrated: bool) -> Tables:
    """Each maker gives its tables by name, or none where it does not apply."""
    makers = [facts.facts, estimates.estimates, predictions.predictions, cutoffs.cutoffs, groups.groups]
    makers += [checks.checks]
    if illustrated:
        from riskcurve.exhibits import curves, information, survival  # kept off the start-up path

        makers += [curves.sampling, curves.updates, curves.fits, groups.illustrations]
        makers += [information.joint, information.divergences, information.family, survival.survival]
    found = cell.loss.exhibits(cell.source.likelihood)
    for make in makers:
        found |= make(cell)
    return found
