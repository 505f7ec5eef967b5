"""The report on groups: what opens it, and what stands in for the general table of estimates."""

from collections.abc import Iterator

from riskcurve.ranking.stored import Stored
from riskcurve.report import group_charts, group_decision, group_shrinkage, misfit, wrong_picks
from riskcurve.report.blocks import Block, Lead, Points
from riskcurve.report.group_fits import GroupFit, group_fits
from riskcurve.wording import evenly

MOST_FITS = 6


def opening(stored: Stored) -> list[Block]:
    """Return the answer of each fit to a file's groups, with the figures of the first; or that of simulated groups."""
    fits = group_fits(stored)
    if not fits:
        return list(wrong_picks.opening(stored))
    shown = evenly(fits, MOST_FITS)
    blocks = [block for fit in shown for block in _answer(fit)]
    if len(shown) < len(fits):
        blocks.append(f"These are {len(shown)} of {len(fits):,} fits. comparisons.csv and groups.csv have them all.")
    if fits[0].few and fits[0].comparable:
        blocks += [*group_charts.posteriors(fits[0]), *wrong_picks.beside_decision(fits[0])]
    return blocks


def _answer(fit: GroupFit) -> Iterator[Block]:
    if not fit.few:
        yield Lead(fit.titled(" ".join([group_shrinkage.spread(fit), *group_shrinkage.gain(fit), *_misfit(fit)])))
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
    """Yield the table of about `most` groups of the first fit and, where they were shrunk or are many, its figure."""
    for fit in group_fits(stored)[:1]:
        if fit.few and fit.shrunk:
            yield group_shrinkage.spread(fit)
        yield group_shrinkage.grid(fit, most)
        if fit.shrunk or not fit.few:
            yield group_charts.shrinkage(fit)
