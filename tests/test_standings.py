"""Verdicts claim what the numbers show, and no more."""

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from helpers import run
from scipy import optimize, stats

from riskcurve.ranking.verdicts import with_verdicts
from riskcurve.result import Result
from riskcurve.tables import from_rows, join_numbers, unify_types

PAIR = "estimator=bayes baseline=null"
FORTY = "dataset=values dataset.values=[0,1] likelihood=bernoulli prior=beta_2_3 estimator=bayes sample_sizes=40"


def made_up(rows, **facts):
    """A result with one cell for each row, which differ in their prior."""
    fixed = {"estimator": "bayes", "n": 5, "risk_se": 0.0, "p_undefined": 0.0}
    rows = [{"prior": f"p{place}"} | fixed | row for place, row in enumerate(rows)]
    table = unify_types(from_rows(rows))
    tables = {"results": table, "draws": table, "cells": {"prior": table["prior"], **facts}}
    return Result(with_verdicts(tables, ["prior"]), {"swept": ["prior"]})


def simulated(losses):
    return {"risk": float(losses.mean()), "risk_se": float(stats.sem(losses)), "folds": join_numbers(losses)}


def bayes_minus_mle(p):
    """The difference of their squared risks at n = 40, under Beta(2, 3)."""
    return (40 * p * (1 - p) + (2 - 5 * p) ** 2) / 45**2 - p * (1 - p) / 40


def winners(result):
    return result.standings.query("standing == 'best'")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{"risk": 2.0}, {"risk": 1.0}, {"risk": 1 + 1e-13}], "behind best best"),
        ([{"risk": 1.0}, {"risk": 1.0}], "close close"),
        ([{"risk": 1.0}], "close"),
        ([{"risk": inf, "risk_se": nan}, {"risk": 1.0}, {"risk": nan}], "behind best unranked"),
        ([{"risk": inf}, {"risk": inf}], "close close"),
        ([{"risk": inf}, {"risk": 1.0, "risk_se": nan}], "behind unranked"),
        ([{"risk": 0.5, "risk_se": nan}, {"risk": 1.0}, {"risk": 2.0}], "unranked best behind"),
        ([{"risk": 0.5, "p_undefined": 0.1}, {"risk": 1.0}, {"risk": 2.0}], "unranked best behind"),
        ([simulated(np.linspace(0, 2, 32)), {"risk": 1.1}, {"risk": 3.0}], "close close behind"),
        ([simulated(np.ones(3)), simulated(np.zeros(3))], "close close"),
    ],
)
def test_the_rule(rows, expected):
    assert made_up(rows).standings.standing.tolist() == expected.split()


@pytest.mark.parametrize(("draws", "bystanders"), [(5, 0), (32, 0), (32, 3)])
def test_a_lead_needs_a_paired_t_test_at_bonferronis_level(draws, bystanders):
    shared, noise = np.random.default_rng(0).normal(size=(2, draws))
    noise, rivals = noise - noise.mean(), 2 + bystanders
    needed = stats.t.isf(min(0.05 / (rivals * (rivals - 1)), 0.015 / rivals), draws - 1) * stats.sem(noise)
    for factor, expected in ((0.99, "close"), (1.01, "best")):
        losses = [shared, shared + noise + factor * needed, *(shared + 100 + k for k in range(bystanders))]
        assert made_up(list(map(simulated, losses))).standings.standing[0] == expected


def test_the_test_rows_count_against_a_lead():
    pulls = np.resize([1.0, -1.0], 32) / np.sqrt(32)
    for error, expected in ((0.35, "best"), (0.45, "close")):
        rows = [
            {"risk": 1.0, "test_folds": join_numbers(pulls)},
            {"risk": 2.0, "test_folds": join_numbers((1 + error) * pulls)},
        ]
        assert made_up([row | {"whole_se": 1.0} for row in rows]).standings.standing[0] == expected


def test_cells_on_other_rows_are_unranked_and_told_the_way_out():
    rows = [{"risk": 1.0}, {"risk": 2.0}, {"risk": 3.0}]
    result = made_up(rows, rows_read=["a", "b", "b"], training_sets=["9 rows", "8 rows", "8 rows"])
    assert result.standings.standing.tolist() == ["unranked", "best", "behind"]
    assert "dataset.complete" in result.summary and "of those that can be ranked" in result.summary
    assert set(made_up(rows[:2], rows_read=["a", "b"]).standings.standing) == {"unranked"}
    assert set(made_up(rows[:2], no_verdict=["Why."] * 2).standings.standing) == {"unranked"}


def test_a_density_is_not_ranked_against_a_probability():
    frame = pd.DataFrame({"y": np.random.default_rng(0).poisson(0.1, 300)})
    result = run(f"-m likelihood=poisson,gaussian loss=log {PAIR} sample_sizes=200 replications=40", data=frame)
    assert not {"best", "behind"} & set(result.standings.standing) and "density" in result.summary


def test_the_headline_says_when_the_inputs_do_not_help():
    rows = [{"risk": 2.0}, {"risk": 1.0, "estimator": "no_inputs"}]
    assert "no estimator is shown to beat ignoring the inputs" in made_up(rows).summary
    rows[0]["risk"] = 0.5
    assert "shown to beat" not in made_up(rows).summary


def test_equal_priors_seldom_get_a_winner_and_a_clear_lead_is_called():
    command = f"-m {PAIR} method=monte_carlo replications=200 prior=beta_2_3,beta_3_2 sample_sizes=[2,5,20,50]"
    assert sum(len(winners(run(f"{command} dataset.p=0.5 seed={seed}"))) > 0 for seed in range(12)) <= 1
    assert winners(run(f"{command} dataset.p=0.2")).prior.tolist() == ["beta_2_3"] * 4


def pool(seed, rows, first, second):
    """Two classes, whose means on the inputs a and b are so far apart."""
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    return pd.DataFrame({"y": y, "a": rng.normal(first * y), "b": rng.normal(second * y)})


def test_equal_classifiers_on_random_pools_seldom_get_a_winner_and_a_clear_lead_is_called():
    command = f"-m {PAIR} dataset.column=y dataset.inputs=a,b likelihood=naive_bayes loss=zero_one sample_sizes=all"
    assert sum(len(winners(run(command, data=pool(seed, 60, 1, 1)))) > 0 for seed in range(12)) <= 1
    clear = run(command, data=pool(0, 300, 0, 3))
    assert winners(clear)["dataset.inputs"].tolist() == clear.choices["dataset.inputs"].tolist() == ["b"]
    assert clear.choices.risk.item() == pytest.approx(clear.results.risk.min())


def test_forty_rows_seldom_give_the_wrong_winner():
    named = {k: set(winners(run(f"{FORTY} dataset.counts=[{40 - k},{k}]")).estimator) for k in range(1, 17)}
    for p in np.arange(0.02, 0.25, 0.01):
        loser = "bayes" if bayes_minus_mle(p) > 0 else "mle"
        assert sum(stats.binom.pmf(k, 40, p) for k in named if loser in named[k]) <= 0.05
    assert named[16] == {"bayes"}


def test_the_report_says_where_the_lead_changes():
    crossing = optimize.brentq(bayes_minus_mle, 0, 0.4)
    result = run(f"{FORTY} dataset.counts=[36,4]")
    assert set(result.standings.standing) == {"close"}
    assert f"from MLE to Bayes near {crossing:.2f}" in result.summary
    lines = result.figures["truths"].axes[0].lines
    p, risk = lines[0].get_data()
    assert 0.1 in p and risk == pytest.approx(p * (1 - p) / 40)


def test_a_picked_setting_is_quoted_at_its_cost_on_other_folds():
    """All seven settings cost 1, and their folds' risks are noise."""
    shares, found = np.array([0.3, 0.3, 0.2, 0.2]), []
    for folds in 1 + np.random.default_rng(0).normal(0, 0.2, (150, 7, 4)):
        rows = [
            {
                "risk": float(each @ shares),
                "whole_se": 0.1,
                "fold_risks": join_numbers(each),
                "fold_shares": join_numbers(shares),
            }
            for each in folds
        ]
        result = made_up(rows)
        found.append([result.tables["choices"][column][0] for column in ("risk", "apparent_risk")])
    honest, apparent = np.mean(found, axis=0)
    assert honest == pytest.approx(1, abs=0.025) and apparent < 0.9
    picks = [np.argmin(np.delete(folds * shares, fold, axis=1).sum(axis=1)) for fold in range(4)]
    expected = folds[picks, range(4)] @ shares
    assert result.choices.risk.item() == pytest.approx(expected)
    assert f"Expect a risk of {expected:.2f} ± 0.10" in result.summary
