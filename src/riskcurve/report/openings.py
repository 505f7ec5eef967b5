"""The answers that open the page and the terminal, where a study asks more than which estimator wins."""

from collections.abc import Callable

from riskcurve.ranking.stored import Stored
from riskcurve.report import cutoffs, evidences, groups, likelihood_ranking, misfit, plans, simulation_study
from riskcurve.report.blocks import Block

# Each returns no blocks for a study of another kind. The terminal shows all but the charts.
OPENINGS: list[Callable[[Stored], list[Block]]] = [
    plans.opening,
    likelihood_ranking.opening,
    misfit.opening,
    cutoffs.opening,
    groups.opening,
    simulation_study.opening,
    evidences.opening,
]


def blocks(stored: Stored) -> list[Block]:
    """Return the blocks of every opening that applies to this result."""
    return [block for opening in OPENINGS for block in opening(stored)]
