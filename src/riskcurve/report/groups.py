"""The report on groups: what opens it, and what stands in for the general table of estimates."""

from collections.abc import Iterator

from riskcurve.ranking.recommended import cells_best_first
from riskcurve.ranking.stored import Stored
from riskcurve.report import group_charts, group_decision, group_shrinkage, misfit, wrong_picks
from riskcurve.report.blocks import Block, Lead, Points
from riskcurve.report.group_fits import GroupFit, group_fits
from riskcurve.wording import pick_evenly

MOST_FITS = 6


def opening(stored: Stored) -> list[Block]:
    """Return the answer of each fit to a file's groups, with the figures of the first; or that of simulated groups."""
    fits = _best_first(stored)
    if not fits:
        return list(wrong_picks.opening(stored))
    shown = pick_evenly(fits, MOST_FITS)
    blocks = [block for fit in shown for block in _answer(fit)]
    if len(shown) < len(fits):
        blocks.append(f"These are {len(shown)} of {len(fits):,} fits. comparisons.csv and groups.csv have them all.")
    if fits[0].few and fits[0].comparable:
        blocks += [*group_charts.posteriors(fits[0]), *wrong_picks.beside_decision(fits[0])]
    elif not fits[0].few:
        blocks.append(group_charts.shrinkage(fits[0]))
    return blocks


def _best_first(stored: Stored) -> list[GroupFit]:
    """Return the fits, led by that of the recommended cell."""
    fits = group_fits(stored)
    cells = cells_best_first(stored) if fits[1:] else []
    return sorted(fits, key=lambda fit: cells.index(fit.cell)) if cells else fits


def _answer(fit: GroupFit) -> Iterator[Block]:
    if not fit.few:
        gain, *assumed = group_shrinkage.gain(fit)
        yield Lead(fit.titled(" ".join([group_shrinkage.spread(fit), gain, *_misfit(fit)])))
        yield from assumed
        return
    yield Lead(fit.titled(" ".join([group_decision.decision(fit), *_misfit(fit)])))
    if fit.comparable:
        yield Points(list(group_decision.provisos(fit)))
    if fit.comparable and len(fit.groups) > 2:
        yield group_decision.grid(fit)


def _misfit(fit: GroupFit) -> Iterator[str]:
    """Yield what is wrong with a rejected likelihood, and whether the answer allows for it."""
    if any(fit.cell.column("misfit", "rejected")):
        yield misfit.what_is_wrong(fit.cell)
        if fit.about.number("observed_spread") == 1:
            yield "So this answer uses each group's observed spread."
        else:
            yield "This answer still assumes that model."


def estimates(stored: Stored, most: int) -> Iterator[Block]:
    """Yield the table of about `most` groups of the first fit and, where a few were shrunk, its figure."""
    for fit in _best_first(stored)[:1]:
        if fit.few and fit.shrunk:
            yield group_shrinkage.spread(fit)
        yield group_shrinkage.grid(fit, most)
        if fit.shrunk and fit.few:
            yield group_charts.shrinkage(fit)
