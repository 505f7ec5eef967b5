"""Each worked example gives its known answer."""

import numpy as np
import pytest
from helpers import ROOT, catalogue

import riskcurve


def experiment(name):
    result = riskcurve.run(f"experiment={name}")
    assert not result.failures
    return result


def estimated(result, estimator):
    return result.estimates[result.estimates.estimator == estimator].estimate.tolist()


def risks(result, **where):
    return result.results[
        np.all([result.results[key.replace("__", ".")] == value for key, value in where.items()], axis=0)
    ]


def at(result, n, **where):
    return risks(result, n=n, **where).set_index("estimator")


def near(row, risk):
    return bool(abs(row.risk - risk) < 3 * row.risk_se + 1e-9)


STEIN = {"mle": 1, "james_stein": 0.62091, "pooled": 1.1}
ANSWERS = {
    "binomial_intervals": (  # Wald covers with 1 to 5 successes, Wilson with 0 to 4, Clopper-Pearson with 0 to 5
        lambda r: at(r, 10, dataset__p=0.2).coverage[["mle", "wilson", "clopper_pearson"]],
        [0.88626, 0.96721, 0.99363],
    ),
    "minimax_coin": (lambda r: risks(r, estimator="minimax", n=16).risk, [1 / 100] * 6),
    "stein": (  # James and Stein's risk is 1 - 6.4 E[1 / X], where X is a noncentral χ²(10, 10)
        lambda r: [near(at(r, 1).loc[name], risk) for name, risk in STEIN.items()] + [at(r, 1).risk["bayes"] < 0.8],
        [True] * 4,
    ),
    "ab_test": (lambda r: at(r, 500).error_rate, [0.15608] * 3 + [0.5]),
    "good_turing": (lambda r: [at(r, 300).risk.idxmin()], ["good_turing"]),
    "firth": (lambda r: [at(r, 20).p_undefined["firth"], at(r, 40).risk.idxmin()], [0, "firth"]),
    "contamination": (
        lambda r: [at(r, 100, dataset__args__share=share).risk.idxmin() for share in (0, 0.05)],
        ["mle", "huber"],
    ),
    "three_tails": (lambda r: estimated(r, "mle") + estimated(r, "map"), [0, 0, 1 / 6, 7 / 13]),
    "sequential_update": (lambda r: estimated(r, "map") + estimated(r, "bayes"), [2 / 3, 3 / 5]),
    "elicited_prior": (lambda r: r.tables["cells"]["prior_text"], ["Beta(2.975, 1.275)"]),
    "boxes": (lambda r: r.table("posteriors").loc[0, ["p(x)", "p(red | x)"]], [0.45, 2 / 3]),
    "mammography": (lambda r: r.table("posteriors").loc[0, ["p(cancer | x)", "best action"]], [0.0776, "cancer"]),
    "bag_of_words": (lambda r: sorted(estimated(r, "bayes"))[::9], [1 / 27, 5 / 27]),
    "spelling": (lambda r: [risks(r, estimator="bayes").risk.max() < risks(r, estimator="mle").risk.max() / 3], [True]),
    "curve_fitting": (lambda r: risks(r, estimator="mle", n=10, likelihood__degree=9).training_error, [0, 0]),
    "reject_option": (lambda r: risks(r, estimator="bayes", n=20).reject_rate.iloc[[0, -1]], [1, 0]),
    "pos_tagging": (
        lambda r: [r.results.query("estimator != 'no_inputs'").eval("risk_known < risk_unknown").all()],
        [True],
    ),
    "central_limit": (lambda r: (r.results.risk * r.results.n * 252 / 5).round(), [1] * 4),
    "huffman": (lambda r: r.results.loc[0, ["floor", "entropy"]], [2.3, 2.2855]),
    "divergences": (
        lambda r: (
            r.table("divergences").eval("`cross-entropy` - `entropy of p`").tail(1) - r.table("divergences").iloc[-1, 4]
        ),
        [0],
    ),
    "exponential_families": (
        lambda r: [r.table("moments").likelihood.nunique(), np.ptp(r.table("moments").iloc[:, -2:], axis=1).max()],
        [5, 0],
    ),
    "maxent_duality": (lambda r: np.round(estimated(r, "mle")[:6], 3), [0.054, 0.079, 0.114, 0.165, 0.240, 0.347]),
    "rare_events": (
        lambda r: risks(r, estimator="bayes", n=30, dataset__p=0.01).nsmallest(1, "risk").prior,
        ["beta_1_30"],
    ),
}


@pytest.mark.parametrize("name", catalogue().composer.options("experiment"))
def test_the_known_answer(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)  # for examples/
    found, expected = ANSWERS[name]
    result = experiment(name)
    assert list(found(result)) == pytest.approx(expected, abs=1e-4)
    assert result.figures and result.tables["cells"]["lesson"][0]
