"""The comparisons of groups against direct integration, and what the report makes of them."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import run, write
from scipy import integrate, stats

import riskcurve
from riskcurve.distributions import Beta, Normal, StudentT
from riskcurve.exhibits.group_comparisons import compare_independent, compare_joint


def independent(groups, lower_is_better=False):
    return pd.DataFrame(compare_independent(groups, lower_is_better))


def normal_loss(gap, sd):
    return sd * stats.norm.pdf(gap / sd) - gap * stats.norm.sf(gap / sd)


@pytest.mark.parametrize("sds", [(1, 1), (1, 0.001), (0.001, 1)])
@pytest.mark.parametrize("sign", [1, -1])
def test_two_normals_of_any_widths(sds, sign):
    found, sd = independent(Normal(np.array([5, 5.7]), np.array(sds)), sign < 0), np.hypot(*sds)
    chance, ends = stats.norm.cdf(sign * 0.7 / sd), stats.norm(0.7, sd).interval(0.95)
    assert [found.p_better[1], found.p_best[1], 1 - found.p_best[0]] == pytest.approx([chance] * 3, abs=1e-4)
    assert [found.lower[1], found.upper[1]] == pytest.approx(ends, abs=1e-3)
    assert list(found.expected_loss) == pytest.approx(normal_loss(sign * np.array([-0.7, 0.7]), sd), abs=3e-5)


def test_three_betas_with_spikes():
    a, b = np.array([0.05, 0.5, 3]), np.array([20, 10, 200])
    found = independent(Beta(a, b))
    for own in range(3):
        rest = np.arange(3) != own
        wins = integrate.quad(
            lambda u, g, r: Beta(a[r], b[r]).cdf(Beta(a[g], b[g]).quantile(u)).prod(), 0, 1, (own, rest)
        )
        assert found.p_best[own] == pytest.approx(wins[0], abs=1e-4)
    highest = integrate.quad(lambda x: 1 - stats.beta.cdf(x, a, b).prod(), 0, 1, points=[0.01, 0.1])[0]
    assert list(found.expected_loss) == pytest.approx(highest - a / (a + b), abs=1e-5)


def test_heavy_tails():
    found = independent(StudentT(1, np.array([0, 2]), np.array([1, 3])))
    assert [found.p_better[1], found.p_best[1]] == pytest.approx([stats.cauchy.sf(0, 2, 4)] * 2, abs=1e-4)
    assert found.upper[1] == pytest.approx(stats.cauchy.ppf(0.975, 2, 4), rel=2e-3)
    assert np.isinf(found.expected_loss).all()
    beside_a_point = independent(StudentT(np.array([1.1, 50]), np.zeros(2), np.array([1, 1e-9])))
    assert beside_a_point.expected_loss[0] == pytest.approx(stats.t.pdf(0, 1.1) * 1.1 / 0.1, rel=2e-3)


def normal_sampler(rng, means, shared_sd, asked=None):
    def sampler(count):
        shared = shared_sd * rng.normal(size=count)

        def draw(places):
            (asked if asked is not None else []).extend(places)
            return means[places, None] + rng.normal(size=(len(places), count)) + shared

        return draw

    return sampler


@pytest.mark.parametrize("sign", [1, -1])
def test_twins_are_drawn_only_if_they_can_be_the_best(sign):
    means, asked = sign * np.repeat([0, -12, 1, 2.5], [5, 400, 90, 3]).astype(float), []
    sampler = normal_sampler(np.random.default_rng(0), means, 0, asked)
    found = pd.DataFrame(compare_joint(Normal(means, np.ones(len(means))), sampler, sign < 0))
    exact = pd.DataFrame(compare_independent(Normal(means, np.ones(len(means))), sign < 0))
    assert len(asked) == len(set(asked)) == 5 + 1 + 90 + 3
    assert found.p_best.to_numpy() == pytest.approx(exact.p_best.to_numpy(), rel=0.05, abs=2e-4)
    assert found.to_numpy() == pytest.approx(exact.to_numpy(), abs=0.1, nan_ok=True)
    assert found.expected_loss[0] == pytest.approx(exact.expected_loss[0], abs=0.02)


def test_what_groups_share_cancels_in_their_differences():
    rng, means = np.random.default_rng(0), np.array([0, 1.0])

    found = pd.DataFrame(compare_joint(Normal(means, np.full(2, 101**0.5)), normal_sampler(rng, means, 10), False))
    assert found.to_numpy() == pytest.approx(independent(Normal(means, 1)).to_numpy(), abs=0.02, nan_ok=True)
    assert found.p_best[1] == pytest.approx(stats.norm.cdf(0.5**0.5), abs=0.003)


def arms(*totals):
    return pd.DataFrame([(chr(65 + i), *pair) for i, pair in enumerate(totals)], columns=["arm", "k", "n"])


def report(frame, more="", sizes="all"):
    words = f"dataset.column=k dataset.trials=n dataset.group=arm replications=40 sample_sizes={sizes} {more}"
    return riskcurve.run(*words.split(), data=frame)


def test_the_decision_opens_page_and_terminal():
    result = report(arms((96, 1200), (118, 1180)), "estimator=mle out=ab")
    decision = (
        "B is better than A with probability 96%: 10.1% against 8.1%, a difference of 2.0 points (−0.3 to 4.3). "
        "Choosing B gives up 0.02 points on average."
    )
    assert result.summary.startswith(decision) and "not shrunk" in result.summary
    assert f"## In short\n\n**{decision}" in (result.out / "summary.md").read_text("utf-8")
    assert list(pd.read_csv("ab/comparisons.csv").group) == list(pd.read_csv("ab/groups.csv").group) == ["A", "B"]
    # With a normal difference, a wrong pick is the chance that two correlated normals differ in sign.
    for n, chance in result.table("wrong_picks")[["n", "error_rate"]].to_numpy()[2:]:
        noise = np.sqrt((0.08 * 0.92 + 0.1 * 0.9) / n)
        gaps = stats.norm(0.02, 0.01175).ppf((np.arange(2000) + 0.5) / 2000)
        assert chance == pytest.approx(stats.norm.sf(np.abs(gaps) / noise).mean(), abs=0.015)


def test_lower_is_better_close_calls_and_three_arms():
    lower = report(arms((96, 1200), (118, 1180)), "dataset.better=lower report=false").summary
    assert lower.startswith("A is better (lower) than B with probability 96%: 8.1% against 10.1%")
    assert "−2.0 points (−4.3 to 0.3)" in lower
    three = report(arms((10, 1000), (100, 1000), (101, 1000)), "report=false").summary
    assert three.startswith("It is a close call. C is the best of the 3 groups with probability 53%, and B with 47%.")


def test_many_groups_open_with_their_spread_and_the_gain():
    rng = np.random.default_rng(0)
    truths, n = rng.beta(6, 14, 80), rng.integers(3, 40, 80)
    frame = pd.DataFrame({"arm": [f"g{i}" for i in range(80)], "k": rng.binomial(n, truths), "n": n})
    result = report(frame, "report=false")
    low, high = map(
        float, re.match(r"The true chances of the 80 groups .*? \((\S+) to (\S+)\)", result.summary).groups()
    )
    assert low < 100 * truths.std() < high < 100 * (frame.k / n).std()
    assert "shrinking cuts the risk by" in result.summary and "assumes" in result.summary
    table = result.groups
    assert list(table.n) == list(n) and list(table.raw) == pytest.approx(list(frame.k / n))
    assert ((table.shrunken - truths) ** 2).sum() < 0.7 * ((table.raw - truths) ** 2).sum()
    assert result.comparisons.p_best.sum() == pytest.approx(1)
    assert "cuts" not in report(frame[:11], "report=false estimator=mle prior=jeffreys").summary


def test_simulated_groups_open_with_the_chance_of_a_wrong_pick():
    summary = run("dataset=groups dataset.values=[0.1,0.12] loss=selection estimator=mle sample_sizes=[500]").summary
    assert summary.startswith("Picking by MLE, the chance of a wrong pick is 16% with 500 in each group.")


def test_a_group_of_one_row_takes_the_pooled_variance():
    frame = pd.DataFrame({"g": list("abbbb"), "y": [1.5, 2, 2.4, 3, 4.2]})
    result = run("dataset.column=y dataset.group=g likelihood=gaussian sample_sizes=all replications=5", data=frame)
    interval = stats.t.interval(0.95, 3, 1.5, frame.y[1:].std())
    assert list(result.groups.loc[0, ["lower", "upper"]]) == pytest.approx(interval)
    assert "b is better than a" in result.summary and "With no spread of their own" in result.summary


def test_the_terminal_answers_after_the_page_was_written(cli):
    write("shops.csv", "sold,seen\n" + "".join(f"{shop % 7},{20 + shop}\n" for shop in range(15)))
    words = "dataset=table dataset.path=shops.csv dataset.column=sold dataset.trials=seen dataset.group=row"
    status, said, _ = cli(*words.split(), "sample_sizes=all", "replications=5")
    assert status == 0 and "15 groups" in said


def test_a_simulated_chance_of_a_wrong_pick_comes_with_its_binomial_error():
    words = "dataset=groups dataset.values=[0,0.1,0.2] likelihood=gaussian loss=selection estimator=mle"
    summary = run(f"{words} sample_sizes=[20] method=monte_carlo replications=200").summary
    chance, error = map(float, re.search(r"wrong pick is (\S+) ± (\S+)%", summary).groups())
    assert error == pytest.approx(np.sqrt(chance * (100 - chance) / 199), abs=0.06)
