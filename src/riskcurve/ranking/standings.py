"""Who is best, close, behind or unranked: the one rule that every verdict follows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from riskcurve.caching import cached_property
from riskcurve.ranking.comparison import STANDINGS, find_comparisons
from riskcurve.ranking.gaps import NEGLIGIBLE
from riskcurve.ranking.held_out import estimate_optimism
from riskcurve.ranking.stored import Stored
from riskcurve.tables import height
from riskcurve.types import Array, Table

FALSE_LEADS = 0.05  # the share of reports that may show any lead between equals
FALSE_WINNERS = 0.015  # and that may name a winner: well below 5%, as skewed losses make a t test too bold
BEST, BEHIND, CLOSE, UNRANKED = range(len(STANDINGS))


@dataclass(frozen=True, eq=False)
class Contests:
    """A contest is one comparison at one size. The arrays have an entry for each result in each contest."""

    stored: Stored
    places: Array  # in the results
    contest: Array  # numbered from 0
    comparable: Array  # whether it has a risk that is about the same cases as its rivals'

    @cached_property
    def ranked(self) -> Array:
        """Return the entries that can be ranked, contest by contest with the lowest risk first."""
        risk, error = self.stored.risks.column("risk")[self.places], self.stored.risks.errors[self.places]
        entries = np.flatnonzero(self.comparable & (np.isinf(risk) | np.isfinite(error)))
        return entries[np.lexsort((risk[entries], self.contest[entries]))]

    @cached_property
    def level(self) -> float:
        """Return the level of each one-sided test: Bonferroni's, over the pairs and winners that chance allows."""
        places, contest = self.places[self.ranked], self.contest[self.ranked]
        risk = self.stored.risks.column("risk")[places]
        repeats = np.r_[False, (contest[1:] == contest[:-1]) & (risk[1:] == risk[:-1])][: len(risk)]
        counted = np.isfinite(risk) & ~repeats
        every = self._count(self.ranked[counted])
        certain = self._count(self.ranked[counted & (self.stored.risks.errors[places] == 0)])
        pairs = every * (every - 1) - certain * (certain - 1)
        return min(FALSE_LEADS / max(int(pairs.sum()), 1), FALSE_WINNERS / max(int(every[pairs > 0].sum()), 1))

    def standings(self) -> Array:
        """Return each entry's standing, as its place in STANDINGS."""
        contest, places = self.contest[self.ranked], self.places[self.ranked]
        lowest = places[np.searchsorted(contest, contest)]
        tied, behind = self._against(places, lowest)
        risk = self.stored.risks.column("risk")[self.places]
        any_finite = self._count(np.flatnonzero(self.comparable & np.isfinite(risk))) > 0
        behind |= (risk[self.ranked] == np.inf) & any_finite[contest]
        decided = (self._count(self.ranked[behind]) > 0) & (self._count(self.ranked[~behind & ~tied]) == 0)
        found = np.full(len(self.places), UNRANKED)
        found[self.ranked] = np.where(behind, BEHIND, np.where(decided[contest], BEST, CLOSE))
        return found

    def _against(self, places: Array, lowest: Array) -> tuple[Array, Array]:
        """Return whether each result is level with the lowest, and whether it is behind at every plausible truth."""
        gaps = self.stored.risks.gaps(places, lowest)
        tied, behind = gaps.value == 0, gaps.are_shown(self.level)
        if "held_out" in self.stored.tables:
            excess, error = estimate_optimism(self.stored, places, lowest)
            fair = gaps._replace(value=gaps.value - excess, data_error=np.hypot(gaps.data_error, error))
            behind &= (excess + error == 0) | (fair.value > -ndtri(self.level) * fair.error)
        moves = np.array(self.stored.tables.get("truths", {}).get("moves", []))
        for rows in self.stored.truth_places:
            both = (rows[places] >= 0) & (rows[lowest] >= 0)
            own, leading = rows[places[both]], rows[lowest[both]]
            there = self.stored.truth_risks.gaps(own, leading)
            tied[both] &= there.value == 0
            # A model of labels is tried at other truths than a model of numbers, so those show no lead.
            behind[both] &= moves[own] == moves[leading]
            # All of these tests must pass, so their number needs no allowance.
            behind[both] &= there.are_shown(FALSE_LEADS)
        return tied, behind

    def _count(self, entries: Array) -> Array:
        """Return how many of these entries each contest has."""
        return np.bincount(self.contest[entries], minlength=self.contest.max(initial=0) + 1)


def find_contests(stored: Stored) -> Contests:
    """Return the contests of a result, which are found once."""
    if "contests" not in stored.memo:
        stored.memo["contests"] = _contests(stored)
    return stored.memo["contests"]


def _contests(stored: Stored) -> Contests:
    cells = [
        (cell.places("results"), number, not each.no_verdict and cell not in each.on_other_rows | each.overfitted)
        for number, each in enumerate(find_comparisons(stored))
        for cell in each.cells
    ]
    counts = np.array([len(own) for own, _, _ in cells], int)
    places = np.array([place for own, _, _ in cells for place in own], int)
    comparison = np.repeat(np.array([number for _, number, _ in cells], int), counts)
    admitted = np.repeat(np.array([admitted for _, _, admitted in cells], bool), counts)
    sizes, size = np.unique(stored.risks.column("n")[places], return_inverse=True)
    contest = np.unique(comparison * len(sizes) + size, return_inverse=True)[1]

    admitted &= ~np.isnan(stored.risks.column("risk")[places])
    if stored.rare_sizes:  # rivals from other cells were not evaluated there
        alone = np.array([len(each.cells) == 1 for each in find_comparisons(stored)])[comparison]
        admitted &= alone | ~np.isin(sizes[size], list(stored.rare_sizes))
    left_out, least = stored.risks.column("p_undefined", 0)[places], np.ones(len(places))
    np.minimum.at(least, contest[admitted], left_out[admitted])
    return Contests(stored, places, contest, admitted & (left_out <= least[contest] + NEGLIGIBLE))


def tabulate_standings(stored: Stored) -> Table:
    """Return the table of standings, row for row with the results."""
    results, found = stored.tables["results"], find_contests(stored)
    codes = np.full(height(results), BEST)
    np.maximum.at(codes, found.places, found.standings())  # a row that method=auto shares gets the lesser claim
    keys = {key: results[key] for key in [*stored.swept, "estimator", "n"]}
    return keys | {"standing": [STANDINGS[code] for code in codes.tolist()]}
