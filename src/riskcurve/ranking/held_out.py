"""Likelihoods on one file, ranked by their log loss on observations that they were not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from scipy.special import stdtr

from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.ranking.swept_keys import group_of
from riskcurve.types import Array

SHARED_TRAINING = 1.5  # folds share their training rows, so the spread of the rows' losses understates the error
FALSE_LEADS = 0.05


def paired_error(first: Array, second: Array) -> Array:
    """Return the standard error of a difference of log losses, from their batches along a last axis."""
    differences = first - second
    count = np.isfinite(differences).sum(axis=-1)
    centred = differences - (np.nansum(differences, axis=-1) / count)[..., None]
    return SHARED_TRAINING * np.sqrt(np.nansum(centred**2, axis=-1) * count / (count - 1))


@dataclass(frozen=True, eq=False)
class Contender:
    """A contender is one likelihood, with one prior."""

    cell: StoredCell

    @property
    def row(self) -> Row:
        """Return the contender's row of the table `held_out`."""
        return self.cell.rows("held_out")[0]

    @property
    def keys(self) -> dict[str, object]:
        """Return the swept keys that make the model."""
        return {key: value for key, value in self.cell.swept.items() if group_of(key) in ("likelihood", "prior")}

    @property
    def loss(self) -> float:
        """Return the held-out log loss, in bits for each observation."""
        return self.row.number("log_loss")

    @property
    def batches(self) -> Array:
        """Return shares of the loss, which come from the same observations for every rival."""
        return np.array(self.row.text("batches").split(), float)

    def error_against(self, other: "Contender") -> float:
        """Return the standard error of the difference between the two losses."""
        return float(paired_error(self.batches, other.batches))


@dataclass(frozen=True, eq=False)
class LikelihoodContest:
    """A contest ranks models of the same observations on one scale: lowest loss first, those without one last."""

    contenders: Sequence[Contender]

    def is_behind(self, contender: Contender) -> bool:
        """Return whether a contender is shown behind the first, by a one-sided t test at Bonferroni's level."""
        first, count = self.contenders[0], len(self.contenders)
        gap, error = contender.loss - first.loss, contender.error_against(first)
        if not isfinite(gap) or not error > 0:
            return gap == np.inf
        return bool(stdtr(len(first.batches) - 1, -gap / error) < FALSE_LEADS / (count * (count - 1)))


def find_likelihood_contests(stored: Stored) -> list[LikelihoodContest]:
    """Return a contest for each set of rows and each scale. A density is never ranked against a probability."""

    def question(each: Contender) -> tuple[str, ...]:
        data = (str(value) for key, value in each.cell.swept.items() if group_of(key) == "dataset")
        return *data, each.cell.facts.text("rows_read"), each.row.text("observations"), each.row.text("scale")

    def distinct(same: list[Contender]) -> list[Contender]:
        models = [alike[0] for alike in group_by(same, lambda each: str(each.keys)).values()]
        return sorted(models, key=lambda each: (np.isnan(each.loss), each.loss))

    having = (Contender(cell) for cell in stored.cells if cell.places("held_out"))
    return [LikelihoodContest(distinct(same)) for same in group_by(having, question).values()]


def scored_in_sample(cells: Sequence[StoredCell]) -> list[Contender]:
    """Return those with a held-out loss whose risks are logarithmic, and take their own file for the truth."""
    resampled = (cell for cell in cells if cell.facts.text("data") == "population")
    return [Contender(cell) for cell in resampled if cell.facts.text("measure") and cell.places("held_out")]


@np.errstate(all="ignore")
def estimate_optimism(stored: Stored, places: Array, leaders: Array) -> tuple[Array, Array]:
    """Return how much of each leader's lead over a result may come from being scored on its own file, and an error.

    Both are 0 unless the two have different likelihoods, and are scored in sample.
    """
    excess, error = np.zeros((2, len(places)))
    owners = {place: each for each in scored_in_sample(stored.cells) for place in each.cell.places("results")}
    for i, pair in enumerate(zip(places.tolist(), leaders.tolist(), strict=True)):
        own, leader = map(owners.get, pair)
        if not own or not leader or own.keys["likelihood"] == leader.keys["likelihood"]:
            continue
        if len(own.batches) == len(leader.batches) and isfinite(leader.loss - own.loss):
            own_excess, leaders_excess = (each.loss - each.row.number("apparent_loss") for each in (own, leader))
            excess[i], error[i] = max(leaders_excess - own_excess, 0), own.error_against(leader)
    return excess, error
