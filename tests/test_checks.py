"""Checks of a likelihood against a file, and the intervals that do not assume it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import run
from numpy.random import default_rng
from pytest import approx
from scipy import stats

from riskcurve.checks.fitted import hermite_means
from riskcurve.checks.goodness import goodness_of_fit
from riskcurve.checks.robust import robust_limits
from riskcurve.data import Data, Schema
from riskcurve.distributions import Point
from riskcurve.likelihoods.candidates import COUNTS, LIFETIMES, SUCCESSES
from riskcurve.likelihoods.gaussian import GaussianLikelihood

MODELS = COUNTS | LIFETIMES | SUCCESSES | {"gaussian": GaussianLikelihood()}


def bound(name):
    return MODELS[name].bind(Schema(Point(0.0)))


def checked(name, data, seed=0):
    with np.errstate(all="ignore"):
        return goodness_of_fit(bound(name), data, seed)


def study(words, **columns):
    pd.DataFrame(columns).to_csv("rows.csv", index=False)
    return run(f"dataset=table dataset.path=rows.csv dataset.column=y sample_sizes=[5] replications=4 {words}")


def test_a_residual_is_the_mean_over_the_scores_that_a_row_stands_for():
    for low, high in [(0, 0.4), (0.3, 0.35), (0.9, 1)]:
        scores = stats.truncnorm(*stats.norm.ppf([low, high]))
        m1, m2, m3, m4 = (scores.moment(order) for order in (1, 2, 3, 4))
        assert np.ravel(hermite_means(np.array([low]), np.array([high]))) == approx(
            [m2 - 1, m3 - 3 * m1, m4 - 6 * m2 + 3]
        )


def censored(rng, lifetimes):
    limits = rng.uniform(0, 3, len(lifetimes))
    return Data(np.minimum(lifetimes, limits), events=lifetimes <= limits)


def rare_claims(rng, n=20_000):
    exposure = rng.uniform(0.1, 1, n)
    return Data(rng.poisson(0.01 * exposure), sizes=exposure)


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        ("gaussian", lambda rng: Data(rng.normal(size=3000))),
        ("poisson", lambda rng: Data(rng.poisson(2, 1000))),
        ("poisson", rare_claims),
        ("exponential", lambda rng: censored(rng, rng.exponential(1, 30))),
    ],
)
def test_a_right_model_has_even_p_values(name, draw):
    rng = default_rng(1)
    p_values = np.array([checked(name, draw(rng), seed).overall.p_value for seed in range(20)])
    assert np.sum(p_values < 0.01) <= 1 and 0.3 < p_values.mean() < 0.75


def test_twice_the_poissons_variance_is_caught():
    rng = default_rng(2)
    found = [checked("poisson", Data(rng.negative_binomial(2, 0.5, 100))).worst for _ in range(10)]
    assert sum(check.rejected and check.name == "spread" for check in found) >= 8


@pytest.mark.parametrize(
    ("name", "draw", "worst"),
    [
        ("gaussian", lambda rng: Data(rng.gamma(4, size=300)), "skew"),
        ("gaussian", lambda rng: Data(rng.uniform(size=150_000)), "tails"),
        ("exponential", lambda rng: censored(rng, rng.weibull(1.6, 200)), "spread"),
        ("poisson", lambda rng: Data(np.r_[0, 0, rng.poisson(12, 300)]), "zeros"),
    ],
)
def test_the_check_names_what_is_wrong(name, draw, worst):
    found = checked(name, draw(default_rng(3)))
    assert found.overall.rejected and found.worst.name == worst


def test_a_row_with_a_count_is_that_many_rows():
    table = Data(np.arange(5.0), counts=np.array([30, 10, 8, 5, 7.0]))
    rows = Data(table.outcomes.repeat(table.counts.astype(int)))
    assert [each[1:] for each in checked("poisson", table).checks] == [
        approx(each[1:]) for each in checked("poisson", rows).checks
    ]
    for parameter in ("mean", "variance"):
        limits = [np.ravel(robust_limits(bound("gaussian"), data, parameter)) for data in (table, rows)]
        assert limits[0] == approx(limits[1])


def test_a_ratio_has_the_jackknifes_error():
    rng = default_rng(4)
    trials = rng.integers(5, 50, 400)
    data = Data(rng.binomial(trials, rng.beta(2, 8, 400)), sizes=trials)
    left_out = (data.outcomes.sum() - data.outcomes) / (trials.sum() - trials)
    lower, upper = robust_limits(bound("binomial"), data, "p")
    assert (upper - lower) / 2 == approx(stats.t.ppf(0.975, 399) * np.sqrt(399 * left_out.var()), rel=0.01)
    assert robust_limits(bound("binomial"), replace(data, outcomes=1 * (np.arange(400) == 0)), "p")[0] == 0


def test_overdispersed_counts_get_students_interval_and_a_likelihood_that_fits():
    y = default_rng(7).negative_binomial(1, 0.1, 150)
    result = study("likelihood=poisson out=out", y=y)
    checks = pd.read_csv("out/checks.csv").set_index("check")
    assert checks.rejected["overall"]
    assert checks.loc["spread", ["observed", "expected"]].tolist() == approx([y.var(), y.mean()])
    limits = result.estimates.set_index("estimator")[["robust_lower", "robust_upper"]]
    assert limits.loc["mle"].tolist() == approx(stats.ttest_1samp(y, 0).confidence_interval())
    assert limits.drop("mle").isna().all(axis=None)
    misfit = result.table("misfit").iloc[0]
    assert misfit[["matters", "better", "better_rejected"]].tolist() == [1, "negative_binomial", 0]


def test_a_slight_misfit_of_a_huge_file_does_not_matter():
    counts = np.rint(1e7 * stats.nbinom.pmf(np.arange(20), 100, 100 / 102)).astype(int)
    misfit = study("likelihood=poisson dataset.count=rows", y=np.arange(20), rows=counts).table("misfit").iloc[0]
    assert (misfit.rejected, misfit.matters) == (1, 0)


def test_single_trials_leave_nothing_to_check():
    assert study("", y=[0, 1, 1, 0, 1]).checks[["check", "rejected"]].to_numpy().tolist() == [["overall", "false"]]


def test_groups_are_compared_by_their_observed_spread_only_if_the_model_is_rejected():
    rng, arm = default_rng(6), np.repeat(["A", "B"], 200)
    y = rng.negative_binomial(1, np.where(arm == "A", 0.1, 0.05))
    result = study("likelihood=poisson dataset.group=arm", y=y, arm=arm)
    welch = stats.ttest_ind(y[200:], y[:200], equal_var=False).confidence_interval()
    assert result.comparisons.loc[1, ["lower", "upper"]].tolist() == approx(welch, abs=0.2)
    assert result.tables["grouping"]["observed_spread"] == [1]
    result = study("likelihood=poisson dataset.group=arm", y=rng.poisson(np.where(arm == "A", 2, 20)), arm=arm)
    assert result.tables["grouping"]["observed_spread"] == [0]


def test_days_that_differ_within_an_arm_widen_an_ab_test():
    rng = np.random.default_rng(0)
    days = pd.DataFrame({"arm": ["A", "B"] * 30, "seen": 1000, "bought": rng.binomial(1000, rng.beta(5, 45, 60))})
    words = "dataset.column=bought dataset.trials=seen dataset.group=arm sample_sizes=10 replications=2"
    found = run(words, data=days).comparisons.iloc[1]
    error = np.sqrt((days.groupby("arm").bought.var() / 30).sum()) / 1000
    assert found.upper - found.lower == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_a_variance_has_students_interval_for_the_squares_on_the_log_scale():
    y = default_rng(5).standard_t(5, 40)
    squares = (y - y.mean()) ** 2
    expected = stats.t.interval(0.95, 39, np.log(y.var(ddof=1)), stats.sem(squares) / squares.mean())
    assert np.log(np.ravel(robust_limits(bound("gaussian"), Data(y), "variance"))) == approx(expected)


def test_the_limits_of_a_rate_are_those_of_the_mean_lifetime_turned_over():
    y = default_rng(6).gamma(0.5, 8, 50)
    shortest, longest = stats.t.interval(0.95, 49, y.mean(), stats.sem(y))
    assert np.ravel(robust_limits(bound("exponential"), Data(y), "rate")) == approx([1 / longest, 1 / shortest])
