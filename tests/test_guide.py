"""The guide table, against a binary search."""

import numpy as np
import pytest

from riskcurve.sampling.guide import GuideTable

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("weights", [np.ones(1), np.ones(8), np.array([0, 1, 0, 0, 3, 0]), RNG.random(500) ** 20])
def test_it_picks_what_a_search_picks(weights):
    chances = weights / weights.sum()
    running = chances.cumsum()[:-1]
    levels = np.concatenate([[0, 1 - 2**-53], running[running < 1], np.random.default_rng(1).random(5000)])[None]
    assert np.array_equal(GuideTable(chances).indices(levels), np.searchsorted(running, levels))
