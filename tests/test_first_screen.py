import pandas as pd
import pytest
from scipy import stats

import riskcurve
from riskcurve.report import methods, openings
from riskcurve.report.blocks import Chart
from riskcurve.report.settings import said_once


def study(words, **more):
    return riskcurve.run(*words.split(), "report=false", **more)


def test_a_prior_sweep_opens_with_the_estimate_of_its_best_prior(tmp_path):
    pd.DataFrame({"bought": [1] * 6 + [0] * 94}).to_csv(path := tmp_path / "shop.csv", index=False)
    file = f"dataset=table dataset.path={path} dataset.column=bought likelihood=bernoulli sample_sizes=20"
    result = study(f"-m {file} prior=beta_8_4,beta_2_30,jeffreys")
    *leads, figure = openings.first_screen(result._stored)
    low, high = stats.beta(8, 124).interval(0.95)
    assert f"beta_2_30 gives p = {8 / 132:.4f} (95% interval {low:.4f} to {high:.4f})" in leads[0].text
    assert len(leads) <= 3 and isinstance(figure, Chart)
    assert result.summary.startswith(leads[0].text) and result.summary.count(leads[1].text) == 1
    assert result.summary.index("Read 100 rows") > result.summary.index("Mean squared error of p.")
    assert methods.title(result._stored) == "The chance of bought in shop.csv"
    assert methods.paragraph(result._stored).count("jeffreys = Beta(0.5, 0.5)") == 1


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ([f"p = {p}" for p in (0.05, 0.3, 0.5, 0.9, 0.3)], "p = 0.05, 0.3, 0.5 and 0.9"),
        (["Beta(1, 1)", "Beta(1, 30)"], "Beta(1, 1) and Beta(1, 30)"),
        (["mean 0 and sd 1", "mean 1 and sd 2"], "mean 0 and sd 1; mean 1 and sd 2"),
        ([f"costs (a 1, b 5; below {x})" for x in (0.5, 0.9)], "costs (a 1, b 5; below 0.5 and 0.9)"),
        ([f"n = {n}" for n in range(1, 101)], "n = 1 to 100 (100 values)"),
    ],
)
def test_each_setting_is_said_once(texts, said):
    assert said_once(texts) == said


def test_every_contender_is_named():
    result = study("-m prior.a=1,2,3,4 method=monte_carlo replications=30 sample_sizes=1000")
    lead = openings.decision(result._stored)[0].text
    close = result.standings.query("standing == 'close' and estimator == 'bayes'")["prior.a"]
    assert len(close) > 2 and "more" not in lead
    assert all(str(a) in lead.partition("Bayes (")[2].partition(")")[0] for a in close)


@pytest.mark.parametrize(
    ("words", "convention", "floor"),
    [("dataset.p=0.5", "0 to 1", 0.25), ("dataset=die dataset.probs=[0.25,0.25,0.25,0.25]", "0 to 2", 0.75)],
)
def test_the_brier_score_is_named_with_its_convention(words, convention, floor):
    result = study(f"{words} loss.of=outcome sample_sizes=5")
    assert "Brier score" in result.summary and convention in result.summary
    assert result.results.floor.tolist() == pytest.approx([floor] * 3)


def test_groups_with_codes_are_named_by_their_column():
    frame = pd.DataFrame({"smoke": [0] * 40 + [1] * 40, "low": [1] * 8 + [0] * 32 + [1] * 24 + [0] * 16})
    result = study("dataset.column=low dataset.group=smoke sample_sizes=all replications=20", data=frame)
    assert result.summary.startswith("smoke = 1 is better than smoke = 0")
    assert methods.title(result._stored) == "The chance of low by smoke"


def test_a_target_that_is_missed_again_says_so():
    result = study("dataset.p=0.2 estimator=bayes target.coverage=0.95 sample_sizes=[5,10]")
    assert result.results.query("estimator == 'bayes' and n == 5").coverage.item() < 0.95
    assert "missed again at n = 5" in result.summary.splitlines()[0]
