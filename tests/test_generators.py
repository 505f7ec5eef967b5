"""Users' generators and stated truths, against risks that are known in closed form."""

import re

import numpy as np
import pytest
from helpers import ROOT, rows, run, write

from riskcurve import InputError

CUSTOM = "dataset=custom workers=1 sample_sizes=[20] dataset.function=test_generators."
OWN = "estimator=custom estimator.function="


def normal(n, rng, mean=1.0, sd=2.0):
    return rng.normal(mean, sd, n)


def skewed(n, rng):
    return rng.random(n) ** 2


def line(n, rng):
    x = np.linspace(-1, 1, n)
    return x, 1 + 2 * x + rng.normal(size=n)


def arms(n, rng, effect=0.5):
    return {"control": rng.random(n), "treated": effect + rng.random(n)}


def faulty(n, rng, fault):
    return {"short": np.zeros(n - 1), "gaps": np.full(n, np.nan), "none": None, "cauchy": rng.standard_cauchy(n)}[fault]


def difference(sample):
    return sample["treated"].mean() - sample["control"].mean()


def in_place(sample):
    sample["treated"] += 1
    return difference(sample) - 1


def median(sample):
    return np.median(sample)


def near(row, risk):
    return abs(row.risk - risk) < 4 * row.whole_se < 0.3 * risk


def test_arguments_are_swept_and_the_truth_follows_them():
    table = run(f"-m {CUSTOM}normal dataset.args.mean=0,5 dataset.truth=${{dataset.args.mean}} estimator=mle").results
    assert len(table) == 2 and all(near(row, 4 / 20) for row in table.itertuples())


def test_a_bare_truth_is_the_parameter_that_the_loss_judges():
    mle = rows(f"{CUSTOM}normal dataset.truth=4 loss.of=variance estimator=mle replications=800").loc["mle", 20]
    assert near(mle, 16 * 39 / 400)


def test_a_truth_left_out_is_found_as_closely_as_the_report_says():
    notes = run(f"{CUSTOM}skewed estimator=mle replications=10").tables["cells"]["notes"][0]
    value, error = map(float, re.search(r"be ([\d.]+):.*standard error of (\S+)\. ", notes).groups())
    assert error == pytest.approx(np.sqrt(4 / 45 / 2e7), rel=0.5) and abs(value - 1 / 3) < 4 * error


def test_weights_left_out_are_found():
    mle = rows(f"{CUSTOM}line estimator=mle replications=500").loc["mle", 20]
    assert near(mle, 1 / 20 + 1 / (np.linspace(-1, 1, 20) ** 2).sum())


def test_the_next_outcome_is_scored_on_new_rows_whose_error_counts():
    mle = rows(f"{CUSTOM}line loss.of=outcome estimator=mle").loc["mle", 20]
    assert near(mle, 1 + 1 / 20 + 1 / 3 / (np.linspace(-1, 1, 20) ** 2).sum()) and mle.whole_se > 2 * mle.risk_se


def test_any_sample_goes_untouched_to_each_function_and_the_first_is_the_baseline():
    table = rows(f"{CUSTOM}arms dataset.truth=0.5 {OWN}[test_generators.in_place,test_generators.difference]")
    assert near(table.loc["difference", 20], 2 / 12 / 20) and len(table) == 2
    assert table.loc["in_place", 20].delta == 0 == pytest.approx(table.loc["difference", 20].delta, abs=1e-12)


def test_a_cauchy_gives_the_median_a_risk_and_the_mean_none():
    words = "dataset=distribution dataset.name=cauchy dataset.truth=0 sample_sizes=[101] workers=1"
    table = rows(f"{words} estimator=[mle,custom] estimator.function=test_generators.median")
    assert table.loc["mle", 101].risk == np.inf and near(table.loc["median", 101], np.pi**2 / 4 / 99)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("faulty", "raised TypeError"),
        ("faulty dataset.args.fault=short", "999 rows for n = 1,000"),
        ("faulty dataset.args.fault=gaps", "returned NaN"),
        ("faulty dataset.args.fault=none", "returned nothing"),
        ("faulty dataset.args.fault=cauchy", "does not settle the true mean"),
        ("normal likelihood=poisson", "needs a whole number"),
        ("normal dataset.truth=[1,2]", "must be one number"),
        ("normal dataset.truth={mu:1}", "no parameter here"),
        ("line dataset.truth=[1,2,3]", "2 numbers, the constant first"),
        ("arms", "only your own estimators"),
        ("arms likelihood=gaussian", "needs an array"),
        (f"arms {OWN}test_generators.difference loss=log", "needs a likelihood"),
    ],
)
def test_a_fault_is_refused_with_its_cause(words, message):
    with pytest.raises(InputError, match=message):
        run(CUSTOM + words)


def test_the_recipe_shows_its_file_whole():
    source = (ROOT / "examples" / "trial.py").read_text("utf-8")
    assert source in (ROOT / "docs" / "recipes.md").read_text("utf-8") and source.count("\n") < 25


def test_a_pair_without_a_model_is_passed_as_two_arguments():
    write(
        "own_pair.py",
        "def make(n, rng):\n    x = rng.normal(size=(n, 1))\n    return x, 2 * x[:, 0]\n\n"
        "def slope(X, y):\n    return y[0] / X[0, 0] + 1\n",
    )
    words = "dataset=custom dataset.function=own_pair.make dataset.truth=2 estimator=custom sample_sizes=5"
    assert rows(f"{words} estimator.function=own_pair.slope replications=9").bias.item() == pytest.approx(1)
