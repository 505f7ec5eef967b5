"""Tables beside the risks: the fit to the whole pool, and what the figures show."""

from riskcurve.exhibits import curves, facts, fitted, information
from riskcurve.risk.cell import Cell
from riskcurve.types import Tables

ALWAYS = (facts.facts, fitted.estimates, fitted.predictions)
ILLUSTRATIONS = (
    curves.sampling,
    curves.updates,
    curves.fits,
    information.joint,
    information.divergences,
    information.family,
)


def tables(cell: Cell, illustrated: bool) -> Tables:
    """Each maker gives its tables by name, or none where it does not apply."""
    found = cell.loss.exhibits(cell.source.likelihood)
    for make in ALWAYS + ILLUSTRATIONS * illustrated:
        found |= make(cell)
    return found
