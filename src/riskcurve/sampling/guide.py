"""Drawing from many unequal chances without a binary search, by Chen and Asau's guide table."""

import numpy as np

from riskcurve.types import Array

SLOTS_A_CHANCE, MOST_SLOTS = 4, 2**23


class GuideTable:
    """A guide table finds the index that a uniform number picks, just as a search of the running sums would."""

    def __init__(self, chances: Array) -> None:
        self.running = np.append(chances.cumsum()[:-1], np.inf)
        self.slots = min(1 << (SLOTS_A_CHANCE * len(chances)).bit_length(), MOST_SLOTS)  # a power of 2 scales exactly
        passed = (self.running[:-1] * self.slots).astype(np.intp) + 1  # the first slot that starts beyond each sum
        self.firsts = np.bincount(passed, minlength=self.slots)[: self.slots].cumsum(dtype=np.int32)

    def indices(self, uniform: Array) -> Array:
        """Return the first index whose running sum reaches each of these numbers, which lie in [0, 1)."""
        levels = uniform.ravel()
        found = self.firsts.take((levels * self.slots).astype(np.intp)).astype(np.intp)
        short = np.flatnonzero(self.running.take(found) < levels)
        found[short] += 1
        short = short[self.running[found[short]] < levels[short]]
        found[short] = np.searchsorted(self.running, levels[short])
        return found.reshape(uniform.shape)
