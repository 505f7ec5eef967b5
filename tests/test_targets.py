"""The search for the size that meets a target, against formulas and plain scans."""

import shlex
from dataclasses import replace
from math import ceil, inf

import numpy as np
import pytest
from helpers import write
from scipy import stats

from riskcurve.risk.evaluation import compute_risks
from riskcurve.study.request import Request, parse_flags
from riskcurve.study.study import build_cell
from riskcurve.targets.curve import SearchCurve
from riskcurve.targets.search import search, size_to_match
from riskcurve.targets.simulated import simulated_size
from riskcurve.targets.target import Target

NORMAL = "dataset=normal dataset.mean=0.5 dataset.sd=2 likelihood=gaussian_mean"
Z = stats.norm.ppf(0.975)


def cell_of(command):
    request = Request(parse_flags(shlex.split(command)))
    return build_cell(request.sweep.builder, request.study().cells[0].config)


def found(command, estimator="mle", **target):
    cell = cell_of(command)
    return search(cell, Target(**target), next(each for each in cell.estimators if each.name == estimator))


def past_the_misses(met):
    """Return the smallest n for which `met` holds from n to 2n."""
    return next(n for n in range(1, 10**4) if all(map(met, range(2 * n, n - 1, -1))))


def wald(n, p):
    """Return the exact coverage and mean width of Wald's interval."""
    k = np.arange(n + 1)
    half, chances = Z * np.sqrt(k * (n - k) / n**3), stats.binom.pmf(k, n, p)
    return chances @ (np.abs(k / n - p) <= half), 2 * chances @ half


@pytest.mark.parametrize("risk", [5.0, 0.01, 0.0011, 3.7e-6])
def test_an_exact_size_is_that_of_the_formula(risk):
    answer = found(NORMAL, risk=risk)
    assert answer.n == answer.n_lower == answer.n_upper == ceil(4 / risk)
    assert len(answer.tried["n"]) < 40


@pytest.mark.parametrize(("p", "coverage", "width"), [(0.2, 0.93, None), (0.4, 0.92, None), (0.2, 0.93, 0.16)])
def test_a_jagged_curve_is_past_its_last_miss_in_every_column(p, coverage, width):
    table = {n: wald(n, p) for n in range(1, 400)}
    expected = past_the_misses(lambda n: table[n][0] >= coverage and table[n][1] <= (width or inf))
    assert found(f"dataset.p={p} loss=interval", coverage=coverage, width=width).n == expected


def test_a_simulated_range_holds_the_true_size_and_the_study_shows_the_target_met():
    cell = cell_of(f"{NORMAL} loss=interval loss.null_value=0 estimator=mle method=monte_carlo replications=1000")
    true = ceil((4 * (Z + stats.norm.ppf(0.8))) ** 2)
    cells = [replace(cell, seed=seed) for seed in range(30)]
    answers = [search(each, Target(power=0.8), cell.estimators[0]) for each in cells]
    assert sum(each.n_lower <= true <= each.n_upper for each in answers) >= 26
    assert np.median([each.n_upper / each.n_lower for each in answers]) < 1.2
    for each, answer in zip(cells, answers, strict=True):
        assert compute_risks(replace(each, sizes=[answer.n], replications=answer.replications))["power"][0] >= 0.8
    assert search(cells[0], Target(power=0.8), cell.estimators[0]) == answers[0]


def test_a_file_adds_its_doubt_and_the_worst_truth_may_lie_inside():
    answer = found("dataset=values dataset.values=[0,1] dataset.counts=[9,11] likelihood=bernoulli", risk=1e-4)
    assert (answer.n, answer.more) == (2475, 2455)
    assert answer.n_upper == pytest.approx(0.25 / 1e-4, abs=1)
    assert 1600 < answer.n_lower < 2000


def pilot(rows, keys="dataset.trials=n likelihood=binomial"):
    path = write("pilot.csv", f"arm,y,n\n{rows}")
    return f"dataset=table dataset.path={path} dataset.column=y dataset.group=arm loss=selection {keys}"


def test_a_pilot_sizes_a_test_by_its_estimates_and_the_range_of_their_difference():
    answer = found(pilot("A,400,1000\nB,500,1000"), error_rate=0.05)
    doubt = Z * np.sqrt(0.49 / 1000)
    expected = [0.49 * (stats.norm.ppf(0.95) / lead) ** 2 for lead in (0.1 + doubt, 0.1, 0.1 - doubt)]
    assert [answer.n_lower, answer.n, answer.n_upper] == pytest.approx(expected, rel=0.05)
    assert found(pilot("A,40,100\nB,50,100"), error_rate=0.05).n_upper == inf


def test_a_pilot_of_estimates_keeps_their_precision():
    answer = found(pilot("A,1,0.3\nB,1.1,0.4", "dataset.se=n likelihood=gaussian_mean"), error_rate=0.05)
    assert answer.n == pytest.approx((stats.norm.ppf(0.95) * 0.5 / 0.1) ** 2, rel=0.06)


def test_nothing_is_extrapolated_past_a_file_with_inputs():
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    path = write("line.csv", "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, x + noise, strict=True)))
    command = f"dataset=table dataset.path={path} dataset.column=y dataset.inputs=[x] likelihood=linear loss=squared"
    answer = found(f"{command} replications=100", risk=0.3)
    assert answer.n is None and "beyond the file's rows" in answer.reason
    half, whole = answer.last_doubling["risk"]
    assert half > whole == pytest.approx(noise.var(), rel=0.15)
    assert found(f"{command} replications=100", risk=1.2 * whole).n < 40


@pytest.mark.parametrize(
    ("command", "target", "words"),
    [
        ("dataset.p=0.3 loss=zero_one", {"risk": 0.2}, "below the floor"),
        (f"{NORMAL} loss=interval loss.of=outcome", {"width": 7}, "below the floor"),
        (f"{NORMAL} loss=interval loss.null_value=0.5", {"power": 0.8}, "null value"),
        ("dataset.p=0.3 loss=log", {"risk": 2}, "infinite"),
        ("dataset=normal likelihood=gaussian loss=interval", {"coverage": 0.95}, "aim at"),
        ("dataset=from_prior loss=zero_one", {"risk": 0.1}, "below the floor"),
        ("dataset.p=0.3 loss=interval", {"coverage": 0.95}, "aim at only 95%"),
        ("dataset=groups dataset.values=[0.1,0.1] loss=selection", {"error_rate": 0.1}, "no difference"),
    ],
)
def test_a_target_that_cannot_be_met_says_why_soon(command, target, words):
    answer = found(command, **target)
    assert answer.n is None and words in answer.reason
    assert len(answer.tried.get("n", ())) < 100


def test_a_bias_that_stays_is_named():
    assert "bias" in found("dataset=groups dataset.values=[0.1,0.5]", "pooled", risk=0.01).reason


def test_a_size_to_match_comes_only_from_an_exact_curve():
    cell = cell_of("dataset.p=0.3 estimator=mle")
    assert size_to_match(cell, cell.estimators[0], 0.0013) == ceil(0.21 / 0.0013)
    assert size_to_match(replace(cell, method="monte_carlo"), cell.estimators[0], 0.0013) is None


def test_an_error_that_all_sizes_share_does_not_average_out_of_the_range():
    class Known(SearchCurve):
        """The risk is 1 / n, with next to no noise, and the test rows leave 5% of it in doubt."""

        def draw(self, sizes, replications):
            fixed = {"floor": 0, "p_undefined": 0, "replications": replications, "risk_se": 1e-9}
            self.rows += [fixed | {"n": n, "risk": 1 / n, "test_se": 0.05 / n, "whole_se": 0.05 / n} for n in sizes]

    cell = cell_of("dataset=values dataset.values=[0,1] dataset.counts=[9,11] likelihood=bernoulli")
    size = simulated_size(Known(cell, Target(risk=0.001), cell.estimators[0]), 900)
    assert [size.lower, size.n, size.upper] == pytest.approx([1000 - 50 * Z, 1000, 1000 + 50 * Z], rel=0.01)
