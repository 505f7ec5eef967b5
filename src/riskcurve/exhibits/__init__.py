"""Tables beside the risks: the fit to the whole pool, and what the figures show."""

from collections.abc import Callable, Iterator

from riskcurve.exhibits import estimates, facts
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.risk.cell import Cell
from riskcurve.tables import concat_tables
from riskcurve.types import Tables


def tabulate(cell: Cell, illustrated: bool) -> Tables:
    """Return the cell's tables beside the risks and the predictions. A maker gives none where it does not apply."""
    # Simulated data are not fitted, so their few tables are made for a whole stack at once.
    parts = [_tabulate(each, illustrated) for each in ([cell] if cell.source.data is None else cell.unstack())]
    return {name: concat_tables(part[name] for part in parts) for name in parts[0]}


def _tabulate(cell: Cell, illustrated: bool) -> Tables:
    of_loss = cell.loss.exhibits(cell.source.likelihood)
    found = {name: concat_tables([table] * len(cell.priors)) for name, table in of_loss.items()}
    for make in _makers(cell, illustrated):
        found |= make(cell)
    return found


def _makers(cell: Cell, illustrated: bool) -> Iterator[Callable[[Cell], Tables]]:
    """Yield the makers for this kind of study. The others are not imported, which would slow every start."""
    model, observed = cell.source.likelihood, cell.source.data is not None
    yield from (facts.tabulate_facts, estimates.tabulate_estimates)
    if observed and model.takes_inputs:
        from riskcurve.exhibits import cutoffs

        yield cutoffs.tabulate_cutoffs
    if isinstance(model, Grouped):
        from riskcurve.exhibits import groups

        yield groups.tabulate_groups
    if observed and isinstance(model, Parametric | Grouped):
        from riskcurve.exhibits import checks, held_out

        yield from (checks.tabulate_checks, held_out.tabulate_held_out)
    if illustrated:
        from riskcurve.exhibits import curves, groups, information, model_fit, survival

        yield from (
            curves.illustrate_sampling,
            curves.illustrate_updates,
            curves.illustrate_fits,
            groups.illustrate_groups,
            model_fit.illustrate_model_fit,
        )
        yield from (
            information.tabulate_joint,
            information.tabulate_divergences,
            information.tabulate_family,
            survival.illustrate_survival,
        )
