"""A user's function gets the right arguments, and is credited with only what it states."""

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run, write
from scipy import stats

import riskcurve

FUNCTIONS = """
import numpy as np
def mean(x): return x.mean()
def spoil(x):
    x[:] = 0
    return 0.0
def picky(xs):
    if (xs[:, 0] > 1).any(): raise ValueError("too high")
    return xs.mean(axis=1)
def picky_one(x): return picky(x[None])
def step(total, n, at): return float(total / n > at)
def ends(total, n): return {"estimate": total / n, "lower": total / n - 0.1, "upper": total / n + 0.3}
def triple(counts): return 3 * counts / counts.sum()
def negative(x): return {"mean": 0.0, "variance": -1.0}
def ols(X, y): return np.linalg.lstsq(np.insert(X, 0, 1, axis=1), y)[0]
def line(X, y): return [0.0, -2.0, 0.0]
"""
OWN = "estimator=custom estimator.function=own_functions"


@pytest.fixture(autouse=True)
def functions(in_scratch_folder):
    write("own_functions.py", FUNCTIONS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"{OWN}.mean dataset=normal loss=interval", "states none"),
        (f"{OWN}.ends dataset=normal likelihood=gaussian estimator.takes=statistics", "one sum"),
        (f"{OWN}.ols dataset=sine loss=interval", "no interval"),
    ],
)
def test_what_cannot_be_scored_is_refused(words, message):
    with pytest.raises(riskcurve.InputError, match=message):
        run(words)


def test_an_impossible_value_predicts_nothing_but_has_an_error():
    words = f"{OWN}.triple estimator.takes=statistics dataset=die dataset.probs=[0.5,0.5] sample_sizes=1"
    assert rows(f"{words} loss=log").p_undefined["triple", 1] == 1
    assert rows(words).risk["triple", 1] == pytest.approx(2.5**2 + 0.5**2)
    result = run(f"{OWN}.negative dataset=normal likelihood=gaussian loss=log sample_sizes=5 replications=9")
    assert "outside the range" in result.summary


def test_a_step_is_integrated_exactly():
    words = "dataset=normal dataset.mean=0 dataset.sd=1 likelihood=gaussian_mean sample_sizes=4 method=exact"
    found = rows(f"{words} {OWN}.step estimator.takes=statistics estimator.args.at=0.37")
    assert found.risk["step", 4] == pytest.approx(stats.norm.sf(0.74), rel=1e-8)


def test_estimates_have_the_stated_interval_or_none():
    words = f"dataset=values dataset.values=[0,1,0,0] {OWN}"
    stated = estimates(f"{words}.ends estimator.takes=statistics", "ends")
    assert stated.loc["p", ["estimate", "lower", "upper"]].tolist() == pytest.approx([0.25, 0.15, 0.55])
    assert estimates(f"{words}.mean", "mean")[["lower", "upper"]].isna().all(axis=None)


def test_neither_a_batch_nor_another_function_changes_a_result():
    words = "dataset=normal dataset.mean=0 dataset.sd=1 sample_sizes=3 replications=200 estimator=custom"
    one = rows(f"{words} estimator.function=[own_functions.spoil,own_functions.picky_one]").loc["picky_one", 3]
    many = rows(f"{words} estimator.function=own_functions.picky estimator.takes=batch").loc["picky", 3]
    assert 0.05 < one.p_undefined == many.p_undefined < 0.3 and one.risk == pytest.approx(many.risk)


def test_least_squares_by_hand_is_the_mle():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(9, 2, 60), "g": list("abc") * 20, "y": rng.normal(size=60)})
    table.to_csv("d.csv", index=False)
    on_file = "dataset=table dataset.path=d.csv dataset.column=y dataset.inputs=[x,g] sample_sizes=30"
    for words in (on_file, "dataset=sine sample_sizes=30"):
        found = rows(f"{words} {OWN}.ols loss=log replications=10").risk
        assert found["ols", 30] == pytest.approx(found["mle", 30])
    own, built_in = (estimates(f"{on_file} {OWN}.ols", name) for name in ("ols", "mle"))
    assert own.estimate.to_dict() == pytest.approx(built_in.estimate.to_dict())


def test_true_weights_of_two_classes_reach_the_floor():
    found = rows(f"dataset=blobs {OWN}.line loss=kl sample_sizes=10 replications=3")
    assert found.risk["line", 10] == pytest.approx(0, abs=1e-9)


def test_a_regressions_weights_are_judged():
    write(
        "own_line.py",
        "import numpy as np\ndef draw(n, rng):\n    x = np.resize([-1.0, 1.0], n)\n"
        "    return x[:, None], 1 + 2 * x + rng.normal(size=n)\n",
    )
    words = "dataset=custom dataset.function=own_line.draw dataset.truth={w:[1,2]} loss.of=w sample_sizes=10"
    found = rows(f"{words} {OWN}.ols replications=400")
    assert found.risk["ols", 10] == pytest.approx(found.risk["mle", 10])
    assert found.risk["ols", 10] == pytest.approx(2 / 10, abs=0.04)
