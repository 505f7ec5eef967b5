"""The columns of a simulation study with their errors, its replications, and its report."""

import numpy as np
import pytest
from scipy import stats

import riskcurve
from riskcurve.errors import InputError

NORMAL = ("dataset=normal", "dataset.mean=1", "dataset.sd=2", "likelihood=gaussian_mean", "estimator=mle")
TEST_OF_ZERO = (*NORMAL, "loss=interval", "loss.null_value=0", "sample_sizes=[20]")
SEEDS = "seed=range(60)"


def test_exact_power_and_model_se():
    row = riskcurve.run(*TEST_OF_ZERO).results.iloc[0]
    se, z = 2 / np.sqrt(20), stats.norm.ppf(0.975)
    assert row.method == "exact"
    assert row.power == pytest.approx(stats.norm.sf(z - 1 / se) + stats.norm.cdf(-z - 1 / se))
    assert (row.bias, row.variance, row.model_se) == pytest.approx((0, se**2, se), abs=1e-9)
    assert row.power_se == row.coverage_se == row.bias_se == row.variance_se == 0


def test_absolute_error_judges_the_median():
    words = ("dataset=coin", "dataset.p=0.3", "prior=beta", "prior.a=1", "prior.b=1", "sample_sizes=[6]")
    row = riskcurve.run(*words, "loss=absolute").results.set_index("estimator").loc["bayes"]
    heads = np.arange(7)
    medians, chances = stats.beta.median(1 + heads, 7 - heads), stats.binom.pmf(heads, 6, 0.3)
    assert row.bias == pytest.approx(chances @ medians - 0.3)
    assert row.variance == pytest.approx(chances @ medians**2 - (chances @ medians) ** 2)


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        (
            ("likelihood=poisson", "estimator=mle", "loss=interval", "loss.null_value=2"),
            ("bias", "variance", "coverage", "width", "power", "model_se"),
        ),
        (("dataset=die", "dataset.probs=[0.8,0.15,0.05]", "estimator=bayes", "baseline=null"), ("bias", "variance")),
        (("dataset=coin", "dataset.p=0.75", "estimator=mle", "loss=reject"), ("reject_rate", "error_rate")),
    ],
)
def test_errors_match_the_spread_over_seeds(words, columns):
    results = riskcurve.run("-m", *words, SEEDS, "method=monte_carlo", "replications=400", "sample_sizes=[5]").results
    for column in columns:
        assert results[f"{column}_se"].mean() == pytest.approx(results[column].std(), rel=0.27), column


def test_the_error_of_a_norm_covers_a_bias_of_zero():
    words = ("dataset=die", "estimator=mle", "method=monte_carlo", "replications=200", "sample_sizes=[5]")
    results = riskcurve.run("-m", *words, SEEDS).results
    assert results.bias_se.mean() == pytest.approx(np.sqrt((results.bias**2).mean()), rel=0.27)


def test_under_folds_a_rate_has_the_error_of_the_same_risk():
    import pandas as pd

    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    frame = pd.DataFrame({"x": x, "y": np.where(x + rng.normal(size=60) > 0, "yes", "no")})
    words = ("dataset.column=y", "dataset.inputs=[x]", "estimator=map", "baseline=null", "sample_sizes=[12]")
    costs = ("loss=reject", "loss.reject_cost=0.9", "loss.error_cost=1", "replications=40", "keep_replications=true")
    result = riskcurve.run(*words, *costs, data=frame)
    row = result.results.iloc[0]
    assert row.error_rate_se == pytest.approx(row.risk_se) and row.risk_se > 0
    assert list(result.replications.replication) == list(range(1, 41))
    assert result.replications.loss.mean() == pytest.approx(row.risk)


def test_replications_give_the_summary(cli):
    riskcurve.run(*TEST_OF_ZERO, "keep_replications=true", "replications=17000", "report=false", out="kept")
    result = riskcurve.load("kept")
    row, each = result.results.iloc[0], result.replications
    assert list(each) == ["estimator", "n", "replication", "estimate", "se", "lower", "upper", "loss"]
    assert each.replication.is_unique and len(each) == 17000
    assert row.risk == pytest.approx(each.loss.mean())
    assert row.bias == pytest.approx(each.estimate.mean() - 1)
    assert row.bias_se == pytest.approx(each.estimate.sem())
    assert row.coverage == pytest.approx(((each.lower <= 1) & (each.upper >= 1)).mean())
    assert row.power == pytest.approx(((each.lower > 0) | (each.upper < 0)).mean())
    assert cli("verify", "kept")[0] == 0


def test_a_vector_keeps_only_its_loss():
    each = riskcurve.run("dataset=die", "keep_replications=true", "replications=5", "sample_sizes=[4]").replications
    assert each.loss.notna().all() and each[["estimate", "se", "lower", "upper"]].isna().all(axis=None)


@pytest.mark.parametrize(("word", "reason"), [("replications=3000000", "limit"), ("method=exact", "simulates")])
def test_replications_that_cannot_be_kept_are_refused(word, reason):
    with pytest.raises(InputError, match=reason):
        riskcurve.run(*TEST_OF_ZERO, "keep_replications=true", word)
