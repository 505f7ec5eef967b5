"""Targets from the config to the report."""

from math import ceil

import pytest
from helpers import run, write

import riskcurve
from riskcurve.ranking.comparison import find_comparisons
from riskcurve.report import margins
from riskcurve.report.needs import needs
from riskcurve.study.verify import verify

NORMAL = "dataset=normal likelihood=gaussian_mean estimator=mle sample_sizes=[5,50]"


def test_a_sweep_has_a_plan_a_worst_case_and_a_figure():
    result = run(f"-m {NORMAL} dataset.sd=1,3,2 target.risk=0.011")
    expected = [ceil(sd**2 / 0.011) for sd in (1, 3, 2)]
    assert list(result.plan.columns) == ["dataset.sd", "estimator", "n", "n_lower", "n_upper", "more", "reason"]
    assert result.plan.n.tolist() == expected
    assert result.results.n.tolist() == [n for size in expected for n in (5, 50, size)]
    lead = result.summary.splitlines()[0]
    assert "MLE needs 819 observations in the worst of the 3 settings, dataset.sd=3" in lead
    assert result.figures["size_needed"].axes[0].lines[0].get_ydata().tolist() == sorted(expected)


def test_a_swept_target_gives_one_curve_and_an_answer_each():
    result = run(f"-m {NORMAL} dataset.sd=1 target.risk=0.011,0.03")
    assert [line.split(" needs ")[1] for line in result.summary.splitlines()[:2]] == [
        "91 observations.",
        "34 observations.",
    ]
    (comparison,) = find_comparisons(result._stored)
    assert (len(comparison.curves), comparison.sizes) == (1, [5, 50])


def test_a_file_is_told_how_many_more_and_the_plan_is_verified():
    file = "dataset=values dataset.values=[0,1] dataset.counts=[183,17] likelihood=bernoulli sample_sizes=all"
    result = run(f"{file} estimator=bayes target.width=0.04", out="pilot")
    lead = result.summary.splitlines()[0]
    assert lead.startswith("For a 95% interval no wider than 0.04 on average, Bayes needs 748 observations (")
    assert lead.endswith("given what your 200 rows leave open): 548 more.")
    assert result.results.set_index(["estimator", "n"]).width["bayes", 748] <= 0.04
    assert riskcurve.load("pilot").summary == result.summary
    write("pilot/plan.csv", (result.out / "plan.csv").read_text().replace("bayes,748", "bayes,747"))
    (difference,) = verify("pilot", False)
    assert "plan.csv" in difference


def test_a_simulated_size_shows_its_target_met_for_any_workers():
    command = f"{NORMAL} dataset.sd=1 method=monte_carlo replications=200 target.risk=0.03"
    one, two = (run(f"{command} workers={workers}") for workers in (1, 2))
    assert one.plan.equals(two.plan)
    assert one.results.equals(two.results)
    assert one.results.set_index("n").risk[one.plan.n[0]] <= 0.03


def test_the_error_rate_of_zero_one_is_its_risk_and_has_a_floor():
    result = run("dataset.p=0.3 loss=zero_one sample_sizes=5 target.error_rate=0.2")
    assert result.plan.n.isna().all()
    assert "below the floor" in result.summary.splitlines()[0]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("loss=squared target.width=0.1", "loss=interval"),
        ("target.error_rate=0.1", "loss=zero_one, reject or cost_matrix, or loss=selection"),
        ("loss=cost_matrix target.reject_rate=0.1", "loss=reject"),
        ("target.power=0.8", "loss.null_value"),
        ("target.power=80", "target.power must be"),
        ("target.widht=0.1", "width"),
    ],
)
def test_a_target_that_does_not_fit_is_refused(words, says):
    with pytest.raises(riskcurve.InputError, match=says):
        run(words)


def test_the_size_that_matches_the_leader_is_exact():
    result = riskcurve.run("dataset.p=0.3", "prior=beta_2_3", "estimator=bayes", "sample_sizes=[10,1000]")
    bayes = (10 * 0.21 + (2 - 5 * 0.3) ** 2) / 15**2
    sentences = margins.remarks(*find_comparisons(result._stored))
    assert f"MLE needs n = {ceil(0.21 / bayes)}, 110% more data, to match what Bayes does with 10." in sentences


def test_the_figure_of_a_pilot_keeps_to_its_estimates():
    write("pilot.csv", "arm,won,tried\na,20,100\nb,30,100\n")
    file = "dataset=table dataset.path=pilot.csv dataset.column=won dataset.trials=tried dataset.group=arm"
    result = run(f"{file} loss=selection estimator=mle sample_sizes=50 replications=500 target.error_rate=0.02")
    assert "observations in each group" in result.summary.splitlines()[0]
    assert "These sizes take the file's estimates for the truth." in result.summary
    need = needs(result._stored)[0]
    assert need.points[need.size].number("error_rate") <= 0.02 < need.result("error_rate")
