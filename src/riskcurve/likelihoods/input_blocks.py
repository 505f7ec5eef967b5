"""The parts of a generative classifier: each models some of the inputs, given the class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import gammaln

from riskcurve.data import Features
from riskcurve.likelihoods.categorical import tally
from riskcurve.likelihoods.family import Family
from riskcurve.priors.normal_inverse_gamma import NormalInverseGammaPrior
from riskcurve.statistics import Statistics, Tallies
from riskcurve.types import Array


@dataclass(frozen=True, eq=False)
class Block(ABC):
    """Some of the inputs. Its statistics and beliefs have the batch shape (training sets, classes)."""

    name: str
    family: Family
    columns: Any

    has_variance: ClassVar[bool] = False

    @abstractmethod
    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        """`members` is each row's weight in each class, shaped (training sets, classes, n)."""

    @abstractmethod
    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        """Shaped (cases, training sets, classes)."""

    def log_evidences(self, belief: Any, inputs: Features) -> Array:
        """The same under a posterior. For one draw a case, its prediction has done the averaging."""
        return self.log_likelihoods(belief, inputs)

    def prior(self, chosen: Any) -> Any:
        return chosen


class Levels(Block):
    def statistics(self, inputs: Features, rows: Array, members: Array) -> Tallies:
        levels = np.broadcast_to(inputs.levels[rows, self.columns][:, None], members.shape)
        return Tallies(tally(levels, self.family.width, members))

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        table = np.log(np.moveaxis(belief.predict().probs, -1, 0))
        return np.concatenate([table, np.zeros_like(table[:1])])[inputs.levels[:, self.columns]]


class Words(Block):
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
        """The Dirichlet-multinomial: a word seen x times gives Γ(α + x) / Γ(α), which is α itself if x is 1."""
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
    """One column as a Gaussian, under a weak prior at the pool's mean and variance."""

    mean: float
    variance: float
    has_variance = True

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        return self.family.summarize(inputs.numbers[:, self.columns][rows][:, None], members)

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        return belief.predict().log_density(inputs.numbers[:, self.columns][:, None, None])

    def prior(self, chosen: Any) -> Any:
        return NormalInverseGammaPrior(self.mean, 0.1, 1.0, self.variance / 2)


class Numbers(Block):
    has_variance = True

    def statistics(self, inputs: Features, rows: Array, members: Array) -> Statistics:
        return self.family.summarize(inputs.numbers[rows][:, None][..., self.columns], members)

    def log_likelihoods(self, belief: Any, inputs: Features) -> Array:
        return belief.predict().log_density(inputs.numbers[:, self.columns][:, None, None])
