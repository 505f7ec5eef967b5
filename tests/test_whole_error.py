"""The printed error holds all that is uncertain: the simulation, the test rows and the pool."""

import numpy as np
import pandas as pd
import pytest
from helpers import rows, run
from scipy import stats

from riskcurve.ranking.stored import Stored


def numbers(rng, n):
    x = rng.normal(size=(n, 2))
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x @ [1, 0.5] + rng.normal(size=n)})


def labels(rng, n):
    frame = numbers(rng, n)
    return frame.assign(y=np.where(frame.y > 0, "up", "down"))


INPUTS = "dataset.column=y dataset.inputs=[a,b]"


def test_the_errors_of_the_test_rows_are_those_of_their_means():
    rng = np.random.default_rng(0)
    train, test = numbers(rng, 40), numbers(rng, 90)
    found = rows(f"{INPUTS} likelihood=linear sample_sizes=all", data=train, test=test)
    weights = np.linalg.lstsq(np.column_stack([np.ones(40), train.a, train.b]), train.y)[0]
    fitted = (test.y - weights[0] - weights[1] * test.a - weights[2] * test.b) ** 2
    ignoring = (test.y - train.y.mean()) ** 2
    row = found.loc["no_inputs", 40]
    assert (row.risk, row.test_se) == pytest.approx((ignoring.mean(), stats.sem(ignoring)))
    assert (row.delta, row.delta_test_se) == pytest.approx(((ignoring - fitted).mean(), stats.sem(ignoring - fitted)))
    assert row.whole_se == pytest.approx(np.hypot(row.test_se, row.pool_se)) and row.pool_se > row.test_se


def test_ignoring_the_inputs_predicts_the_base_rate():
    rng = np.random.default_rng(1)
    train, test = labels(rng, 30), labels(rng, 50)
    up = ((train.y == "up").sum() + 1) / 32
    found = rows(f"{INPUTS} estimator=no_inputs baseline=null loss=log sample_sizes=all", data=train, test=test)
    assert found.risk.item() == pytest.approx(-np.log2(np.where(test.y == "up", up, 1 - up)).mean())


def coverage(make, words, size, pools, test_size=0):
    """The share of the pools whose interval holds the risk averaged over all of them, at each training size."""
    rng = np.random.default_rng(size)
    for pool in range(pools):
        make(rng, size).to_csv(f"{pool}.csv")
    test = make(rng, test_size) if test_size else None
    paths = ",".join(f"{pool}.csv" for pool in range(pools))
    table = run(f"-m dataset=table dataset.path={paths} {INPUTS} {words}", test=test).results
    risks, errors = (table[column].to_numpy().reshape(pools, -1) for column in ("risk", "whole_se"))
    return np.mean(np.abs(risks - risks.mean(axis=0)) < 2 * errors, axis=0)


@pytest.mark.parametrize("size", [50, 300])
@pytest.mark.parametrize(("make", "model"), [(numbers, "likelihood=linear"), (labels, "loss=zero_one")])
def test_the_whole_error_covers_the_risk_averaged_over_pools(make, model, size):
    words = f"{model} estimator=map baseline=null sample_sizes=[20,all] replications=12"
    assert coverage(make, words, size, 40).min() >= 0.92


def test_the_luck_of_a_small_pool_counts_beside_many_test_rows():
    words = "likelihood=linear estimator=mle sample_sizes=all"
    assert coverage(numbers, words, 20, 25, 1000).min() >= 0.92


def test_one_wild_row_leaves_the_error_unknown():
    frame = numbers(np.random.default_rng(2), 60)
    test = frame.assign(y=frame.y.where(frame.index > 0, 500))
    assert rows(f"{INPUTS} likelihood=linear sample_sizes=all", data=frame, test=test).whole_se.isna().all()


@pytest.mark.parametrize("separation", [0.5, 2, 6])
def test_the_floor_of_two_blobs_is_exact(separation):
    words = f"dataset=blobs dataset.separation={separation} dataset.dimensions=3 loss=zero_one replications=5"
    assert rows(f"{words} sample_sizes=9").floor.iloc[0] == pytest.approx(stats.norm.cdf(-separation / 2), rel=1e-9)


def test_the_floor_of_four_blobs_is_that_of_two_independent_choices():
    floor = rows("dataset=blobs dataset.classes=4 loss=zero_one replications=5 sample_sizes=9").floor.iloc[0]
    assert floor == pytest.approx(1 - stats.norm.cdf(1) ** 2, abs=2e-4)


@pytest.mark.parametrize("dataset", ["blobs", "topics"])
def test_a_simulations_error_covers_its_inputs(dataset):
    words = f"-m dataset={dataset} estimator=bayes baseline=null loss=zero_one sample_sizes=200 replications=20"
    table = run(f"{words} seed=range(20)").results
    assert 0.6 < table.risk.std() / table.risk_se.mean() < 1.5


def test_the_other_truths_of_a_rate_span_its_interval():
    truths = run("dataset=values dataset.values=[0,1] dataset.counts=[150,50] sample_sizes=10").table("truths")
    exact = stats.binomtest(50, 200).proportion_ci()
    assert (truths.value.min(), truths.value.max()) == pytest.approx((exact.low, exact.high), abs=0.005)
    mle = truths[truths.estimator == "mle"]
    assert mle.risk.to_numpy() == pytest.approx(mle.value * (1 - mle.value) / 10)


def test_the_luck_of_the_pool_counts_between_any_two_rows():
    rng = np.random.default_rng(2)
    train, test = numbers(rng, 30), numbers(rng, 30)  # so few test rows that each has a batch of its own
    result = run(f"{INPUTS} likelihood=linear sample_sizes=all", data=train, test=test)
    batches = Stored(result.tables, result.manifest).risks.numbers("test_folds", result.results.index)
    assert np.linalg.norm(batches, axis=1) == pytest.approx(result.results.whole_se.to_numpy(), rel=1e-3)
