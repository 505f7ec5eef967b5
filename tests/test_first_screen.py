import pandas as pd
import pytest
from helpers import ROOT
from scipy import stats

import riskcurve
from riskcurve.ranking.comparison import find_comparisons
from riskcurve.report import margins, methods, openings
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
    assert f"beta_2_30, Bayes gives p = {8 / 132:.4f} (95% interval {low:.4f} to {high:.4f})" in leads[0].text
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


def first_sentence(*words):
    return riskcurve.run(*words).summary.splitlines()[0]


def test_a_lesson_opens_with_its_point_at_the_settings_that_were_run():
    lead = first_sentence("experiment=mammography", "dataset.classes={healthy:0.98,cancer:0.02}", "sample_sizes=5")
    chance = 0.02 * 0.8 / (0.02 * 0.8 + 0.98 * 0.096)
    assert lead.startswith(f"Given test = positive, the chance of cancer is {chance:.3f}, against 0.02 beforehand")
    assert lead.endswith("the best action is cancer, though healthy is likelier.")
    assert "best action" not in first_sentence("experiment=boxes", "sample_sizes=5")


def test_the_central_limit_is_claimed_only_where_it_shows():
    words = "experiment=central_limit", "replications=20"
    assert "is close to normal" in first_sentence(*words, "sample_sizes=[1,50]")
    assert "is not close to normal" in first_sentence(*words, "sample_sizes=1")


def test_a_sweep_over_the_reject_cost_says_how_many_cases_are_passed_on():
    result = study("-m loss=reject loss.reject_cost=0.6,0,0.25,0.5 dataset.p=0.3 prior=beta_1_1 sample_sizes=5")
    name = result.summary.split()[4]
    fewest = {"MLE": 2, "MAP": 2, "Bayes": 1}[name]  # heads or tails, from which the estimate lies within 0.25 to 0.75
    share = stats.binom(5, 0.3).pmf(range(fewest, 6 - fewest)).sum()
    assert f"{share:.0%} at 0.25 and none from 0.5 up." in result.summary.splitlines()[0]


def test_a_lone_reliable_risk_opens_with_that_and_the_medians(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    own = "estimator=custom estimator.function=examples.robust.trimmed_mean"
    result = study(
        f"dataset=distribution dataset.name=t dataset.args=[3] likelihood=gaussian_mean {own} sample_sizes=20"
    )
    verdict, medians = result.summary.splitlines()[:2]
    assert verdict.startswith("Only trimmed_mean has a reliable risk") and verdict.endswith("the risk of MLE.")
    assert f"{result.results.set_index('estimator')['median']['mle']:.2g} for MLE" in medians


def test_jeffreys_prior_is_named_where_it_is_not_swept():
    result = study("dataset=values likelihood=bernoulli prior=jeffreys sample_sizes=5")
    assert "and Jeffreys' prior, Bayes gives" in result.summary
    assert "The prior was Jeffreys', here Beta(0.5, 0.5)." in methods.paragraph(result._stored)


def test_many_short_intervals_are_named_in_one_lead_and_placed_after_it(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    result = study("experiment=binomial_intervals")
    (lead,) = openings.decision(result._stored)
    # Wald's interval misses 0.05 with no success in ten, and with four or more.
    assert f"MLE (down to {1 - 0.95**10 - stats.binom(10, 0.05).sf(3):.1%})" in lead.text
    assert lead.text.endswith("no shortfall is shown for clopper_pearson.") and "n =" not in lead.text
    assert "for MLE at n = 10 with dataset.p=0.05" in result.summary and "lowest worst-case risk" in result.summary


def test_a_grid_of_priors_has_a_short_verdict(tmp_path):
    pd.DataFrame({"bought": [1] * 12 + [0] * 88}).to_csv(path := tmp_path / "shop.csv", index=False)
    file = f"dataset=table dataset.path={path} dataset.column=bought sample_sizes=[1,2,5,10] estimator=bayes"
    result = study(f"-m {file} prior=beta prior.a=range(1,7) prior.b=range(5,45,5)")
    close = result.standings.query("standing == 'close'").groupby("n").size()
    assert close.min() > 8 and close.nunique() > 1
    verdict = openings.decision(result._stored)[1].text
    leaders = result.results.loc[result.results.groupby("n").risk.idxmin(), ["prior.a", "prior.b"]].drop_duplicates()
    assert [clause.partition(" at n")[0] for clause in verdict.split("; ")] == [
        f"Bayes (a {a}, b {b}) leads, but many settings are too close to it to call" for a, b in leaders.to_numpy()
    ]


def test_a_classifier_of_text_opens_with_its_risks_and_not_with_its_class_shares(tmp_path):
    texts = [" ".join(f"w{60 * row + word}" for word in range(60)) + f" is{row % 2}" for row in range(40)]
    pd.DataFrame({"kind": ["a", "b"] * 20, "body": texts}).to_csv(path := tmp_path / "mail.csv", index=False)
    result = study(f"dataset=table dataset.path={path} dataset.column=kind dataset.text=body sample_sizes=all")
    assert set(result.estimates.parameter) == {"share[a]", "share[b]"}
    assert not any("share[" in lead.text for lead in openings.decision(result._stored))
    assert "n is at most the size of a training part (30)" in result.summary
    assert next(methods.setup(result._stored)).startswith("Training sets are drawn without replacement")


@pytest.mark.parametrize(("error", "is_said"), [(0, True), (0.05, False)])
def test_the_baseline_is_said_never_to_catch_up_only_beyond_the_errors(error, is_said):
    stored = study("dataset.p=0.4 estimator=[mle,bayes] sample_sizes=[2,3,4]")._stored
    (comparison,) = find_comparisons(stored)
    mle, bayes = comparison.curves
    assert (mle.at(4), bayes.at(2)) == pytest.approx((0.24 / 4, 2 * 0.24 / 7**2))
    stored.risks.errors[mle.places[4]] = error
    stored.tables.pop("matches", None)
    assert any("Even with n = 4" in sentence for sentence in margins._data_needed(comparison)) == is_said
