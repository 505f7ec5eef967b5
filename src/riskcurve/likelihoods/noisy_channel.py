"""Spelling correction: the word c that maximises p(typed | c) p(c)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from riskcurve.data import Data, Inputs
from riskcurve.distributions import Categorical, Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.typing_errors import TypingErrors
from riskcurve.priors.dirichlet import DirichletPrior
from riskcurve.types import Array, Parameters, Table, between

MOST_CANDIDATES = 100  # for each typed word, those that explain it best
TYPED_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each typed word may stand for its candidates. The last two slots are the word as typed, and any other word."""

    words: Array  # indices into the vocabulary, -1 in an empty slot
    channel: Array  # p(typed | word), up to a constant

    def __getitem__(self, rows: Array) -> "Candidates":
        return Candidates(self.words[rows], self.channel[rows])


@dataclass(frozen=True, eq=False)
class NoisyChannelLikelihood(CategoricalLikelihood):
    """The corrector learns a categorical over the vocabulary, and combines it with a fixed model of typing errors."""

    max_edits: Annotated[int, between(1, 4)]
    errors: TypingErrors

    outcome = Outcome.WORD
    priors = (DirichletPrior,)
    weak_prior = "dirichlet"  # under a flat one, MAP could not propose an unseen word
    default_dataset = "misspellings_sample"

    def describe(self) -> str:
        return f"noisy channel over {self.width:,} words, within {self.max_edits} edits"

    def distribution(self, parameters: Parameters, sizes: Inputs = None) -> Distribution:
        joint = np.asarray(parameters[0])[:, 0][:, sizes.words] * sizes.channel
        # Where the language model has seen no candidate, the error model decides alone.
        joint = np.where(joint.any(axis=-1, keepdims=True), joint, sizes.channel)
        return Categorical(joint / joint.sum(axis=-1, keepdims=True))

    def row_log_density(self, parameters: Parameters, data: Data) -> Array:
        """Return the log chance of each training row, which is a word of the corpus with nothing mistyped."""
        return super().distribution(parameters).log_density(data.outcomes)

    def exhibits(self, data: Data) -> dict[str, Table]:
        return {}

    def candidates(self, typed: Sequence[str]) -> Candidates:
        """Return the words near each typed word, with the chance that each would be typed so."""
        words = np.full((len(typed), MOST_CANDIDATES + 2), -1)
        channel = np.zeros(words.shape)
        vocabulary = [str(word) for word in self.labels]
        for first in range(0, len(typed), TYPED_AT_ONCE):
            some = typed[first : first + TYPED_AT_ONCE]
            rows, near = self._near(some, vocabulary)
            costs = self.errors.costs([vocabulary[i] for i in near], [some[i] for i in rows])
            order = np.lexsort((costs, rows))
            rank = np.arange(len(rows)) - np.searchsorted(rows, rows)
            best, kept = order[rank < MOST_CANDIDATES], rank[rank < MOST_CANDIDATES]
            words[first + rows[best], kept], channel[first + rows[best], kept] = (near[best], np.exp(-costs[best]))
        channel[:, -2] = ~channel.any(axis=1)  # with no candidate, the word is left as it was typed
        return Candidates(words, channel)

    def _near(self, typed: Sequence[str], vocabulary: Sequence[str]) -> tuple[Array, ...]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cdist

        distances = cdist(typed, vocabulary, scorer=OSA.distance, score_cutoff=self.max_edits, dtype=np.uint8)
        return np.nonzero(distances <= self.max_edits)
