"""What opens the page and the terminal: the answer of the job that a study does, or else the plain one."""

from collections.abc import Callable
from typing import NamedTuple

from riskcurve.ranking.stored import Stored
from riskcurve.report import (
    answer,
    cutoffs,
    evidences,
    groups,
    likelihood_ranking,
    misfit,
    plans,
    simulation_study,
    thresholds,
)
from riskcurve.report.blocks import Block, Chart, Lead

MOST_LEADS, MOST_CHARACTERS = 3, 600

# Each returns no blocks for a study of another kind. The first that has a Lead gives the first screen.
OPENINGS: list[Callable[[Stored], list[Block]]] = [
    plans.opening,
    groups.opening,
    thresholds.opening,
    cutoffs.opening,
    likelihood_ranking.opening,
    misfit.opening,
    evidences.opening,
    simulation_study.opening,
]


class _Opening(NamedTuple):
    leads: list[Lead]
    figure: Chart | None  # the job's own
    rest: list[Block]


def decision(stored: Stored) -> list[Lead]:
    """Return the few sentences that answer the study's question."""
    return _opening(stored).leads


def first_screen(stored: Stored) -> list[Block]:
    """Return the decision and one figure."""
    leads, figure, _ = _opening(stored)
    return [*leads, figure or answer.figure(stored)]


def further(stored: Stored) -> list[Block]:
    """Return all else that the jobs of this study have to say."""
    return _opening(stored).rest


def _opening(stored: Stored) -> _Opening:
    if "opening" not in stored.memo:
        jobs = [opening(stored) for opening in OPENINGS]
        first = next((job for job in jobs if any(isinstance(block, Lead) for block in job)), [])
        leads = _that_fit([block for block in first if isinstance(block, Lead)]) or answer.leads(stored)
        figure = next((block for block in first if isinstance(block, Chart)), None)
        taken = {id(block) for block in [*leads, figure]}
        rest = [block for job in jobs for block in job if id(block) not in taken]
        stored.memo["opening"] = _Opening(leads, figure, rest)
    return stored.memo["opening"]


def _that_fit(leads: list[Lead]) -> list[Lead]:
    """Return the first lead, and as many more as leave room for a figure."""
    kept = leads[:MOST_LEADS]
    while kept[1:] and sum(len(lead.text) for lead in kept) > MOST_CHARACTERS:
        kept.pop()
    return kept
