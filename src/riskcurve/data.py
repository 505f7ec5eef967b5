"""Rows of data as the mathematics sees them, and the truth that a belief is scored against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.distributions import Distribution, Point
from riskcurve.types import Array, Name

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# What an outcome is predicted from: `Features`, each case's group or exposure, a typed word's candidates, or None.
# Each likelihood has its own kind, which only it and its beliefs look into.
Inputs: TypeAlias = Any

YES = ("1", "yes", "true", "y", "t", "ja", "wahr", "oui", "vrai")
NO = ("0", "no", "false", "n", "f", "nein", "falsch", "non", "faux")


@dataclass(frozen=True, eq=False)
class Features:
    """Features are the inputs of some rows: number columns, category columns and a bag of words."""

    numbers: Array  # (rows, number columns), with NaN for a missing one
    levels: Array  # (rows, category columns), with -1 for a level that is missing, or that the pool does not have
    words: Any = None  # a csr_array of counts, (rows, vocabulary), where there is a text column
    number_names: Sequence[str] = ()
    level_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    vocabulary: Sequence[Name] = ()
    incomplete: Array | None = None  # whether each row lacks an input, where that can be

    @classmethod
    def of_numbers(cls, numbers: Array, names: Sequence[str]) -> "Features":
        """Return inputs that are only number columns."""
        return cls(numbers, np.empty((len(numbers), 0), int), number_names=names)

    @classmethod
    def of_levels(cls, levels: Array, names: Mapping[str, Sequence[str]]) -> "Features":
        """Return inputs that are only category columns."""
        return cls(np.empty((len(levels), 0)), levels, level_names=names)

    @classmethod
    def of_words(cls, words: "csr_array", vocabulary: Sequence[Name]) -> "Features":
        """Return inputs that are only a bag of words."""
        return cls(np.empty((words.shape[0], 0)), np.empty((words.shape[0], 0), int), words, vocabulary=vocabulary)

    @property
    def level_counts(self) -> list[int]:
        """Return the number of levels in each category column."""
        return [len(labels) for labels in self.level_names.values()]

    @cached_property
    def repeats(self) -> tuple["csr_array", Array, Array]:
        """Return indicators of each (word, times it occurs in a row) pair, and each pair's word and times."""
        size = self.words.shape[1]
        pairs, back = np.unique(self.words.data.astype(np.int64) * size + self.words.indices, return_inverse=True)
        parts = np.ones(len(back)), back, self.words.indptr
        return type(self.words)(parts, (len(self), len(pairs))), pairs % size, pairs // size

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array) -> "Features":
        words, incomplete = (None if part is None else part[rows] for part in (self.words, self.incomplete))
        return replace(self, numbers=self.numbers[rows], levels=self.levels[rows], words=words, incomplete=incomplete)

    def known_to(self, pool: "Features") -> "Features":
        """Return these rows with only the levels and words that occur in `pool`, which has the same columns."""
        levels, level_names = np.empty_like(self.levels), {}
        for i, (name, labels) in enumerate(self.level_names.items()):
            used = np.flatnonzero(np.bincount(pool.levels[:, i] + 1)[1:]).tolist() or [0]  # a column needs a level
            places = np.full(len(labels) + 1, -1)  # the spare last place keeps -1 as it is
            places[used] = np.arange(len(used))
            levels[:, i], level_names[name] = places[self.levels[:, i]], [labels[level] for level in used]
        known = replace(self, levels=levels, level_names=level_names)
        if self.words is None:
            return known
        used = np.flatnonzero(np.bincount(pool.words.indices)).tolist()
        return replace(known, words=self.words[:, used], vocabulary=[self.vocabulary[word] for word in used])


@dataclass(frozen=True, eq=False)
class Data:
    """Data are rows of observations. Each part has one entry for each row, or is None."""

    outcomes: Array  # numbers, or indices into the labels
    inputs: Inputs = None
    counts: Array | None = None  # how often each row occurs, where that is not once
    sizes: Array | None = None  # each row's trials or exposure; for a measurement, 1 / its standard error squared
    events: Array | None = None  # True where a lifetime ended, and False where it was cut short
    groups: Array | None = None  # indices into the schema's groups

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, rows: Array) -> "Data":
        parts: dict[str, Any] = {name: part[rows] for name, part in vars(self).items() if part is not None}
        return Data(**parts)

    @property
    def weights(self) -> Array:
        """Return how many observations each row stands for."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @property
    def censored(self) -> bool:
        """Return whether some lifetime was cut short."""
        return self.events is not None and bool(self.weights[~self.events].any())

    @property
    def size(self) -> int:
        """Return the number of observations, in which each row counts as often as it occurs."""
        return len(self) if self.counts is None else round(self.counts.sum())


@dataclass(frozen=True, eq=False)
class Schema:
    """A schema holds what a likelihood may know of the data before it sees a training set."""

    outcome: Distribution  # of the truth or of the training pool, whatever the inputs
    labels: Sequence[Name] = ()  # of the categories, or of a vector's components
    inputs: Inputs = None  # the pool's
    trials: int = 1
    groups: Sequence[str] = ()  # their names, where each has a parameter of its own
    counts: Array | None = None  # how often each row of `inputs` occurs, where that is not once
    lower_is_better: bool = False  # the best group is the one with the lowest mean


@dataclass(frozen=True, eq=False)
class Truth:
    """The truth is what beliefs are scored against.

    Beliefs are scored on one or more cases. Scores are shaped (training sets, cases).
    """

    outcome: Distribution  # the next outcome in each case
    parameters: Mapping[str, Point] = field(default_factory=dict)
    inputs: Inputs = None
    weights: Array = field(default_factory=lambda: np.ones(1))
    observed: bool = False  # each case is one observed outcome, whose distribution is unknown
    has_density: bool = True  # `outcome` can be compared with a prediction as a density
    test_rows: Array | None = None  # how many rows of a finite test set each case stands for
    clusters: Array | None = None  # cases with the same number are not independent
    censored: bool = False  # some outcomes were cut short, so `outcome` does not hold whole lifetimes
    errors: Mapping[str, float] = field(default_factory=dict)  # the standard errors of parameters that were simulated


def find_label(typed: Name, labels: Sequence[Name]) -> int | None:
    """Return the index of a label that YAML may have turned into a number or a truth value."""
    texts = [str(label) for label in labels]
    if str(typed) in texts:
        return texts.index(str(typed))
    word = str(typed).casefold()
    spellings = next((group for group in (YES, NO) if word in group), (word,))
    matches = [index for index, text in enumerate(texts) if text.casefold() in spellings]
    return matches[0] if len(matches) == 1 else None
