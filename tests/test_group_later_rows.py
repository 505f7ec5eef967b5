"""The error of risks that later rows of the same groups measure."""

import numpy as np
import pytest
from helpers import run, write


def test_a_long_test_file_settles_what_shrinking_gains_on_a_short_one():
    early, later, trials = np.array([2, 9, 4, 8, 3, 7, 5, 10]), np.array([115, 125, 120, 118, 122, 119, 121, 124]), 400
    write("a.csv", "g,y,t\n" + "".join(f"g{g},{y},20\n" for g, y in enumerate(early)))
    write("b.csv", "g,y,t\n" + "".join(f"g{g},{y},{trials}\n" for g, y in enumerate(later)))
    result = run(
        "dataset=table dataset.path=a.csv dataset.test=b.csv dataset.column=y dataset.trials=t dataset.group=g "
        "sample_sizes=all estimator=[mle,bayes]"
    )
    outcomes = np.arange(trials) < later[:, None]
    shrunken = result.groups.set_index("group").shrunken.sort_index().to_numpy()
    paired = ((outcomes - shrunken[:, None]) ** 2 - (outcomes - early[:, None] / 20) ** 2).ravel()
    bayes = result.results.set_index("estimator").loc["bayes"]
    assert bayes.delta == pytest.approx(paired.mean())
    assert bayes.delta_whole_se == pytest.approx(paired.std(ddof=1) / np.sqrt(paired.size))
