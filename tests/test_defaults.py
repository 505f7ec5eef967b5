"""Default priors leave the answer to the data, and estimates have intervals that make sense."""

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run
from scipy import stats
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB

from riskcurve.data import Data, Features, Schema
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.gamma import GammaLikelihood
from riskcurve.likelihoods.naive_bayes import NaiveBayesLikelihood
from riskcurve.priors.dirichlet import DirichletPrior

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as a run does, for the log of 0

N = 200
NOISE = np.random.default_rng(0).standard_normal((2, N))
CENTRES_AND_SPREADS = [(1e-9, 1e-10), (1.0, 1e-7), (1e12, 1e8)]
CLASSES = "dataset.column=label dataset.test_share=0 loss=zero_one"


def fit(words, frame):
    table = run(f"{words} sample_sizes=20 replications=2", data=frame).estimates
    return table.set_index(["estimator", "parameter"])


def assert_the_data_decide(table):
    """MAP and Bayes lie inside the MLE's interval, and their own are about as wide."""
    mle = table.loc["mle"]
    for name in ("map", "bayes"):
        found = table.loc[name]
        assert (abs(found.estimate - mle.estimate) < 0.35 * (mle.upper - mle.lower)).all(), table
        np.testing.assert_allclose(found.upper - found.lower, mle.upper - mle.lower, rtol=0.15)


@pytest.mark.parametrize(("centre", "spread"), CENTRES_AND_SPREADS)
@pytest.mark.parametrize("name", ["gaussian", "gaussian_mean", "exponential", "gamma", "multivariate_gaussian"])
def test_no_default_prior_overrules_measurements(name, centre, spread):
    frame = pd.DataFrame({"a": centre + spread * NOISE[0], "b": NOISE[1]})
    column = "[a,b]" if name == "multivariate_gaussian" else "a"
    table = fit(f"likelihood={name} dataset.column={column}", frame)
    assert_the_data_decide(table)
    if name == "gamma":
        assert table.estimate["bayes", "shape"] == pytest.approx(frame.a.mean() ** 2 / frame.a.var(), rel=0.05)


@pytest.mark.parametrize("size", [1e2, 1e9])
@pytest.mark.parametrize("words", ["poisson dataset.exposure=size", "binomial dataset.trials=size"])
def test_no_default_prior_overrules_counts(words, size):
    frame = pd.DataFrame({"events": np.arange(N) % 3, "size": int(size)})
    assert_the_data_decide(fit(f"likelihood={words} dataset.column=events", frame))


@pytest.mark.parametrize(("centre", "spread", "tightness"), [(0, 1e-9, 1e-2), (1e9, 1e3, 1e-7)])
@pytest.mark.parametrize("name", ["naive_bayes", "gaussian_classes"])
def test_no_default_prior_overrules_a_tight_class(name, tightness, centre, spread):
    labels = np.arange(N) % 2
    a = centre + spread * (5 * labels + np.where(labels, 1, tightness) * NOISE[0])
    frame = pd.DataFrame({"label": np.where(labels, "wide", "tight"), "a": a, "b": NOISE[1]})
    assert_the_data_decide(fit(f"likelihood={name} dataset.inputs=[a,b] {CLASSES}", frame))


def test_classes_that_are_tight_across_the_columns_are_told_apart():
    labels = np.arange(N) % 2
    b = NOISE[0] + 1e-3 * labels + 1e-5 * NOISE[1]
    frame = pd.DataFrame({"label": np.where(labels, "p", "q"), "a": NOISE[0], "b": b})
    words = "likelihood=gaussian_classes dataset.column=label dataset.inputs=[a,b] loss=zero_one"
    assert rows(f"{words} sample_sizes=40 replications=4", data=frame).risk[["map", "bayes"]].max() < 0.01


def test_map_adds_one_to_levels_and_classes():
    levels, labels = np.array([0, 0, 1, 1, 2, 2, 0]), np.array([0, 0, 0, 0, 0, 1, 1])
    frame = pd.DataFrame({"label": np.array(["p", "q"])[labels], "x": np.array(["u", "v", "w"])[levels]})
    words = "likelihood=naive_bayes dataset.column=label dataset.inputs=[x] loss=log sample_sizes=all"
    probs = (
        CategoricalNB(alpha=1, class_prior=[6 / 9, 3 / 9]).fit(levels[:, None], labels).predict_proba(levels[:, None])
    )
    found = rows(words, data=frame, test=frame).risk["map"].item()
    assert found == pytest.approx(-np.log2(probs[np.arange(7), labels]).mean())


@pytest.mark.parametrize("name", ["naive_bayes", "gaussian_classes", "backoff_tagger"])
def test_a_class_that_was_not_seen_has_a_chance(name):
    risks = rows(f"likelihood={name} loss=log sample_sizes=1 replications=4").risk
    assert np.isfinite([risks["map"].item(), risks["bayes"].item()]).all()


def test_a_chance_too_small_for_a_float_has_a_finite_log_loss():
    labels = np.arange(N) % 2
    train = pd.DataFrame({"label": np.where(labels, "p", "q"), "a": 100 * labels + NOISE[0]})
    test = pd.DataFrame({"label": ["p", "p"], "a": [0.5, 0.5]})
    words = "likelihood=naive_bayes dataset.column=label dataset.inputs=[a] loss=log sample_sizes=all"
    risks = rows(words, data=train, test=test).risk
    wrong, right = (stats.norm(x.mean(), x.std(ddof=0)).logpdf(0.5) for x in (train.a[::2], train.a[1::2]))
    assert risks["mle"].item() == pytest.approx((wrong - right) / np.log(2))
    assert 1100 < risks["map"].item() < np.inf


def naive_bayes(numbers, levels, counts=None):
    inputs = Features(np.array(numbers)[:, None], np.array(levels)[:, None], None, ["x"], {"z": ["u", "v"]})
    return NaiveBayesLikelihood().bind(Schema(Categorical([0.5, 0.5]), ["p", "q"], inputs, counts=counts)), inputs


def test_naive_bayes_leaves_out_an_input_that_a_row_lacks():
    model, inputs = naive_bayes([np.nan, 1, 2, 4, 3, np.nan, 7], [0, 0, 1, -1, 1, -1, 0])
    statistics = model.statistics_of(Data(np.array([0, 0, 0, 0, 1, 1, 1]), inputs))
    found = model.mle(statistics).predict(inputs).mean[0]
    by_number = [stats.norm(np.mean(x), np.std(x)).logpdf(4) for x in ([1, 2, 4], [3, 7])]
    np.testing.assert_allclose(found[0], softmax(np.log([4 * 2 / 3, 3 * 1 / 2])))
    np.testing.assert_allclose(found[3], softmax(np.log([4, 3]) + by_number))
    np.testing.assert_allclose(found[5], [4 / 7, 3 / 7])
    assert np.isfinite(model.posterior(DirichletPrior(2.0), statistics).predict(inputs).mean).all()


def test_the_pools_moments_count_each_observation():
    model, _ = naive_bayes([1, 5, np.nan], [0, 1, 0], np.array([3.0, 1.0, 2.0]))
    np.testing.assert_allclose(np.ravel(model.pool_moments), [np.mean([1, 1, 1, 5]), np.var([1, 1, 1, 5])])


@pytest.mark.parametrize(
    ("words", "highest"),
    [
        ("bernoulli dataset.values=[0,0,0]", 1),
        ("bernoulli dataset.values=[1,1,1,0] prior=mixture", 1),
        ("categorical dataset.values=[a,a,a,b,c]", 1),
        ("poisson dataset.values=[0,0]", np.inf),
        ("exponential dataset.values=[2.5]", np.inf),
        ("gamma dataset.values=[1,2,9]", np.inf),
        ("gaussian dataset.values=[50,51,53,54]", np.inf),
    ],
)
def test_intervals_are_in_range_and_have_a_width(words, highest):
    table = run(f"dataset=values likelihood={words} sample_sizes=3 replications=2").estimates
    assert ((table.lower >= 0) & (table.upper <= highest) & (table.upper - table.lower > 0.1)).all()
    assert table.estimate.between(table.lower, table.upper).all()
    assert (table.term.fillna("") == "").all()


@pytest.mark.parametrize("words", ["gaussian dataset.column=a", "multivariate_gaussian dataset.column=[a,b]"])
def test_a_gaussian_mean_has_students_interval(words):
    frame = pd.DataFrame({"a": NOISE[0, :6], "b": NOISE[1, :6]})
    mean = estimates(f"likelihood={words} sample_sizes=5", data=frame).iloc[0]
    assert (mean.lower, mean.upper) == pytest.approx(tuple(stats.ttest_1samp(frame.a, 0).confidence_interval()))


@pytest.mark.parametrize("shape", [0.5, 1e6])
def test_the_gammas_interval_covers_with_five_observations(shape):
    family = GammaLikelihood()
    statistics = family.summarize(np.random.default_rng(0).gamma(shape, size=(1500, 5)))
    low, high = (family.confidence_limit(statistics, 0, u) for u in (0.025, 0.975))
    assert np.mean((low < shape) & (shape < high)) == pytest.approx(0.95, abs=0.02)


def test_maps_interval_surrounds_it_among_many_labels():
    frame = pd.DataFrame({"word": ["the"] * 500 + [f"word{i}" for i in range(500)]})
    found = estimates("likelihood=categorical dataset.column=word sample_sizes=2", "map", data=frame).loc["probs[the]"]
    assert (found.lower, found.upper) == pytest.approx(stats.beta(500.5, 500.5).interval(0.95))


def test_the_report_names_a_weight_by_its_term(cli):
    frame = pd.DataFrame({"sex": np.where(NOISE[0] > 0, "male", "female"), "y": NOISE.sum(axis=0)})
    frame.to_csv("people.csv", index=False)
    words = "dataset=table dataset.path=people.csv dataset.column=y dataset.inputs=[sex] sample_sizes=20 report=false"
    status, printed, _ = cli(*words.split(), "replications=4")
    assert not status and "sex=" in printed and "intercept" in printed and "w[0]" not in printed


def test_one_observation_gives_a_mean_and_no_variance():
    found = estimates("dataset=values dataset.values=[2.5] likelihood=gaussian sample_sizes=1").estimate
    assert found["mean"] == 2.5 and np.isnan(found["variance"])
    one = "estimator=mle sample_sizes=1"
    assert rows(f"dataset=normal dataset.sd=2 likelihood=gaussian {one}").risk.item() == pytest.approx(4)
    assert rows(f"dataset=normal dataset.sd=2 likelihood=gaussian loss.of=outcome {one}").risk.item() == pytest.approx(
        8
    )
    vector = rows(f"dataset=normal_2d 'dataset.covariance=[[1,0],[0,2]]' {one}")
    assert vector.risk.item() == pytest.approx(3)


@pytest.mark.parametrize(
    "loss", ["squared loss.of=variance", "interval", "log", "kl", "hellinger", "zero_one", "reject", "cost_matrix"]
)
def test_a_loss_that_needs_the_variance_is_undefined_without_it(loss):
    found = rows(f"likelihood=gaussian loss={loss} estimator=mle sample_sizes=1 replications=4")
    assert found.p_undefined.item() == 1


def test_a_class_of_one_row_leaves_the_other_estimates():
    frame = pd.DataFrame({"label": ["p", "p", "p", "q"], "a": [1.5, 2.5, 5, 7]})
    found = estimates(f"likelihood=naive_bayes dataset.inputs=[a] {CLASSES} sample_sizes=2", data=frame).estimate
    assert found["a.mean | p"] == 3 and found["a.mean | q"] == 7 and np.isnan(found["a.variance | q"])
