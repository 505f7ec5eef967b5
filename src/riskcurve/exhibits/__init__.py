"""Tables beside the risks: the fit to the whole pool, and what the figures show."""

from riskcurve.exhibits import checks, cutoffs, estimates, facts, groups, held_out, predictions
from riskcurve.risk.cell import Cell
from riskcurve.types import Tables


def tables(cell: Cell, illustrated: bool) -> Tables:
    """Each maker gives its tables by name, or none where it does not apply."""
    makers = [facts.facts, estimates.estimates, predictions.predictions, cutoffs.cutoffs, groups.groups]
    makers += [checks.checks]
    makers += [held_out.held_out]
    if illustrated:
        from riskcurve.exhibits import curves, information, model_fit, survival  # kept off the start-up path

        makers += [curves.sampling, curves.updates, curves.fits, groups.illustrations, model_fit.model_fit]
        makers += [information.joint, information.divergences, information.family, survival.survival]
    found = cell.loss.exhibits(cell.source.likelihood)
    for make in makers:
        found |= make(cell)
    return found
