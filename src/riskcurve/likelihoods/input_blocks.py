"""The parts of a generative classifier: each models some of the inputs, given the class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import gammaln

from riskcurve.data import Features
from riskcurve.likelihoods.categorical import tally
from riskcurve.likelihoods.family import Family
from riskcurve.priors.base import ParameterDistribution
from riskcurve.priors.narrowing import column_prior, narrow
from riskcurve.statistics import Statistics, Tallies
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Block(ABC):
    """Some of the inputs. Its statistics and beliefs have the batch shape (training sets, classes)."""

    name: str
    family: Family
    columns: Any

    needs_estimate: ClassVar[bool] = True  # in every possible class, or there is no prediction

    @abstractmethod
    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        """Return the statistics of these inputs in each training set and class.

        `members` is each row's weight in each class, shaped (training sets, classes, n).
        """

    @abstractmethod
    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        """Return the log-likelihood of these inputs under a point belief, shaped (cases, training sets, classes)."""

    def log_evidences(self, belief: Any, inputs: Features) -> Array:
        """Return `log_likelihoods` under a posterior. For one draw a case, its prediction has done the averaging."""
        return self.log_likelihoods(belief, inputs)

    def prior(self, chosen: Any, statistics: Statistics) -> ParameterDistribution:
        """Return this block's prior in each training set and class, given the one chosen for the classifier."""
        return chosen


class Levels(Block):
    """One category column. A level of -1, missing or unknown, is left out."""

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Tallies:
        levels = inputs.levels[rows, self.columns][:, None]
        places = np.broadcast_to(np.maximum(levels, 0), members.shape)
        return Tallies(tally(places, self.family.width, members * (levels >= 0)))

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        table = np.log(np.moveaxis(belief.predict().probs, -1, 0))
        return np.concatenate([table, np.zeros_like(table[:1])])[inputs.levels[:, self.columns]]


class Words(Block):
    """A bag of words. Under a plug-in, a class that has shown no word explains none."""

    needs_estimate = False

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Tallies:
        """The documents of each set and class laid end to end make one sparse row, whose repeats add up."""
        sets, classes, places = np.nonzero(members)
        chosen, weights = inputs.words[rows[sets, places]], members[sets, classes, places]
        if (weights != 1).any():
            chosen.data *= weights.repeat(np.diff(chosen.indptr))
        ends = chosen.indptr[np.append(0, np.count_nonzero(members, axis=-1).cumsum())]
        counts = type(chosen)((chosen.data, chosen.indices, ends), (len(ends) - 1, chosen.shape[1]))
        return Tallies(counts.toarray().reshape(*members.shape[:2], -1))

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        words, probs = inputs.words, belief.predict().mean
        return (words @ np.log(probs.reshape(-1, words.shape[1]).T, order="C")).reshape(-1, *probs.shape[:2])

    def log_evidences(self, belief: Any, inputs: Features) -> Array:
        """Return the Dirichlet-multinomial's log chances.

        A word seen x times gives Γ(α + x) / Γ(α), which is α itself if x is 1.
        """
        words = inputs.words
        alpha = belief.statistics.counts.reshape(-1, words.shape[1]).T + belief.prior.shapes
        totals = alpha.sum(axis=0)
        by_repeat, word, repeats = inputs.repeats
        shapes, again = alpha[word], repeats > 1
        rising = np.log(shapes)
        rising[again] = gammaln(shapes[again] + repeats[again, None]) - gammaln(shapes[again])
        lengths, back = np.unique(words.sum(axis=1), return_inverse=True)
        scores = by_repeat @ rising - (gammaln(totals + lengths[:, None]) - gammaln(totals))[back]
        return scores.reshape(-1, *belief.statistics.counts.shape[:2])


@dataclass(frozen=True, eq=False)
class Number(Block):
    """One column as a Gaussian, under a weak prior from the pool's moments. A NaN is left out."""

    mean: float
    variance: float
    resolution: float

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        values = inputs.numbers[:, self.columns][rows][:, None]
        known = ~np.isnan(values)
        return self.family.summarize(np.where(known, values, 0), members * known)

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        values = inputs.numbers[:, self.columns]
        logs = belief.predict().log_density(values[:, None, None])
        logs[np.isnan(values)] = 0
        return logs

    def prior(self, chosen: Any, statistics: Statistics) -> ParameterDistribution:
        return column_prior(self.mean, self.variance, self.resolution, statistics)


@dataclass(frozen=True, eq=False)
class Numbers(Block):
    """Several columns as one multivariate Gaussian."""

    resolutions: Array

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        return self.family.summarize(inputs.numbers[rows][:, None][..., self.columns], members)

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        return belief.predict().log_density(inputs.numbers[:, self.columns][:, None, None])

    def prior(self, chosen: Any, statistics: Statistics) -> ParameterDistribution:
        return narrow(chosen, self.resolutions, statistics) if chosen.scale_from_pool else chosen
