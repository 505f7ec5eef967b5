"""A user's own scores: as they are, recalibrated, and as cut-offs."""

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run
from scipy.optimize import minimize
from scipy.special import expit, logit

from riskcurve import InputError
from riskcurve.ranking.stored import Stored
from riskcurve.report.formats.terminal import summary

FILE = "dataset=table dataset.path=s.csv dataset.column=y dataset.success=bad dataset.probability=p"
COSTS = "loss=cost_matrix loss.costs={bad:{bad:0,good:5,reject:0.5},good:{bad:2,good:0,reject:0.5}}"
QUICK = f"{FILE} sample_sizes=all replications=8"


def scores(shift=0.0, slope=1.0, n=400):
    rng = np.random.default_rng(1)
    odds = rng.normal(-1, 2.5, n)
    frame = pd.DataFrame({"y": np.where(rng.random(n) < expit(odds), "bad", "good")})
    frame["p"] = expit(shift + slope * odds).round(3)
    frame.to_csv("s.csv", index=False)
    return frame


def said(command):
    result = run(command)
    return summary(Stored(result.tables, result.manifest))


def test_given_costs_what_its_cut_offs_cost_and_is_map_without_labels():
    frame = scores()
    bad, passed = frame.y == "bad", (frame.p > 0.1) & (frame.p < 0.75)
    cost = np.where(passed, 0.5, np.where(frame.p <= 0.1, 5 * bad, 2 * ~bad)).mean()
    table = rows(f"{FILE} {COSTS} sample_sizes=[0,20] replications=8")
    assert table.risk["given"].tolist() == pytest.approx([cost, cost])
    assert table.reject_rate["given", 20] == pytest.approx(passed.mean())
    assert table.risk["map", 0] == pytest.approx(cost)


@pytest.mark.parametrize(
    ("estimator", "words", "sds"), [("mle", "", np.inf), ("map", "", [1, 0.5]), ("mle", "likelihood=logistic", np.inf)]
)
def test_the_fit_is_logistic_on_the_clipped_logit(estimator, words, sds):
    frame = scores(1, 2, n=80)
    odds, sign = logit(frame.p.clip(1e-6, 1 - 1e-6)), np.where(frame.y == "bad", 1, -1)

    def misfit(w):
        return np.logaddexp(0, -sign * (w[0] + w[1] * odds)).sum() + (((w - [0, 1]) / sds) ** 2).sum() / 2

    found = estimates(f"{FILE} sample_sizes=all {words}", estimator).estimate
    assert found.tolist() == pytest.approx(minimize(misfit, np.zeros(2)).x, abs=1e-4)


def test_the_priors_of_logistic_regression_are_centred_on_no_change():
    scores(1, 2)
    found = estimates(f"{FILE} sample_sizes=all likelihood=logistic prior.precision=1e9", "map")
    assert found.estimate.iloc[1] == pytest.approx(1, abs=1e-4)


def test_the_cut_offs_give_the_actions_of_new_rows():
    scores(2, 1.5)
    new = np.linspace(0, 1, 201)
    pd.DataFrame({"p": new}).to_csv("new.csv", index=False)
    result = run(f"{QUICK} {COSTS} dataset.test=new.csv")
    cutoffs = result.table("cutoffs")
    assert cutoffs[cutoffs.estimator == "given"].lower.tolist() == [0, 0.1, 0.75]
    for name in ("mle", "map", "bayes"):
        own = cutoffs[cutoffs.estimator == name]
        actions = own.action.to_numpy()[np.searchsorted(own.lower, new, "right") - 1]
        assert actions.tolist() == result.predictions.query("estimator == @name").action.tolist()


def test_the_answer_comes_first_and_says_whether_recalibrating_pays():
    scores()
    text = said(f"{QUICK} {COSTS}")
    assert text.startswith("Cut-offs in p: say good up to 0.1, pass on in between, say bad from 0.75.")
    assert "not shown to pay" in text
    scores(5)
    assert "pays from 50 labels," in said(f"{FILE} {COSTS} sample_sizes=[0,50,all] replications=40 estimator=map")
    scores(0, -1)
    assert "seems to be the chance of good" in said(QUICK).splitlines()[0]


def test_counts_percent_signs_and_missing_scores_change_nothing():
    frame = scores()
    frame["p"] = frame.p.round(1)
    frame.to_csv("s.csv", index=False)
    plain = estimates(f"{FILE} sample_sizes=all").estimate.tolist()
    counted = frame.assign(p=[f"{p:.0%}" for p in frame.p]).value_counts().reset_index()
    counted.loc[len(counted)] = ["bad", "NA", 7]
    counted.to_csv("s.csv", index=False)
    assert estimates(f"{FILE} sample_sizes=all dataset.count=count").estimate.tolist() == pytest.approx(plain)


def test_a_wrong_certainty_is_infinite_only_as_it_is():
    frame = scores()
    frame.loc[0] = ["bad", 0.0]
    frame.to_csv("s.csv", index=False)
    risk = rows(f"{QUICK} loss=log").risk
    assert np.isinf(risk["given"]).all() and np.isfinite(risk["bayes"]).all()


@pytest.mark.parametrize(
    ("scale", "words", "message"),
    [
        (100, QUICK, "Divide percentages by 100"),
        (-1, QUICK, "not a chance from 0 to 1"),
        (1, f"{QUICK} dataset.success=null", "Say which counts as 1"),
        (1, f"{QUICK} dataset.inputs=p", "does not go with dataset.inputs"),
        (1, f"{QUICK} likelihood=naive_bayes", "likelihood=recalibration or logistic"),
        (1, "likelihood=recalibration dataset=blobs", "needs a model's chances"),
        (1, "estimator=given", "has dataset.probability"),
    ],
)
def test_what_cannot_be_scored_is_refused(scale, words, message):
    frame = scores()
    frame.assign(p=frame.p * scale).to_csv("s.csv", index=False)
    with pytest.raises(InputError, match=message):
        run(words)


def test_the_costs_behind_the_cut_offs_are_said_though_they_are_defaults():
    scores()
    assert "a rejection costs 0.35 and an error 1" in said(f"{QUICK} loss=reject").split("Cut-offs are fitted")[0]
