"""How likely a word is to be typed as another: the likeliest sequence of edits between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.types import Array, Positive, Share

VOWELS = [ord(letter) for letter in "aeiouy"]
SOUND_ALIKE = ("cs", "ck", "sz", "gj", "dt", "mn", "fv", "kq", "cq", "ct", "st", "bp", "xs", "xc")


@dataclass(frozen=True)
class TypingErrors:
    """Each kind of edit has a chance, relative to typing the letter correctly."""

    substitute: Share
    substitute_vowel: Share  # one vowel for another
    substitute_alike: Share  # consonants that can sound the same
    delete: Share
    delete_vowel: Share
    insert: Share
    insert_vowel: Share
    doubling: Share  # a doubled letter made single, or a single one doubled
    transpose: Share
    first_letter: Positive  # multiplies the chance where the first letter differs

    def costs(self, intended: Sequence[str], typed: Sequence[str]) -> Array:
        """Return -log p(typed | intended) for each pair. Pairs of the same lengths are aligned together."""
        costs = np.empty(len(intended))
        lengths = np.array([[len(word) for word in words] for words in (intended, typed)], int)
        for pair in np.unique(lengths, axis=1).T:
            group = np.flatnonzero((pair == lengths.T).all(axis=1))
            costs[group] = self._aligned(*(_letters([words[i] for i in group.tolist()]) for words in (intended, typed)))
        return costs

    def _aligned(self, meant: Array, typed: Array) -> Array:
        dropped = self._gap_costs(meant, self.delete, self.delete_vowel)
        added = self._gap_costs(typed, self.insert, self.insert_vowel)
        best = np.zeros((len(meant) + 1, len(typed) + 1, meant.shape[1]))
        best[1:, 0], best[0, 1:] = dropped.cumsum(axis=0), added.cumsum(axis=0)
        for i, letter in enumerate(meant):
            row = np.minimum(best[i, :-1] + self._swap_costs(letter, typed), best[i, 1:] + dropped[i])
            if i:
                crossed = (typed[:-1] == letter) & (typed[1:] == meant[i - 1])
                row[1:] = np.minimum(row[1:], np.where(crossed, best[i - 1, :-2] - np.log(self.transpose), np.inf))
            for j in range(len(typed)):
                best[i + 1, j + 1] = np.minimum(row[j], best[i + 1, j] + added[j])
        return best[-1, -1] - np.log(self.first_letter) * (meant[0] != typed[0])

    def _gap_costs(self, word: Array, plain: float, vowel: float) -> Array:
        chances = np.where(np.isin(word, VOWELS), vowel, plain)
        chances[1:] = np.where(word[1:] == word[:-1], np.maximum(chances[1:], self.doubling), chances[1:])
        return -np.log(chances)

    def _swap_costs(self, letter: Array, typed: Array) -> Array:
        table = np.full((128, 128), self.substitute)
        table[np.ix_(VOWELS, VOWELS)] = self.substitute_vowel
        for first, second in (map(ord, pair) for pair in SOUND_ALIKE):
            table[first, second] = table[second, first] = self.substitute_alike
        return np.where(letter == typed, 0, -np.log(table[letter.clip(max=127), typed.clip(max=127)]))


def _letters(words: list[str]) -> Array:
    """Return the code points, shaped (letters, words)."""
    return np.array(words).view(np.uint32).reshape(len(words), -1).T
