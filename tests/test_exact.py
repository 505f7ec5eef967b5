"""Exact risks against brute force in fractions, and against closed forms."""

from fractions import Fraction
from itertools import product
from math import inf, log2, prod, sqrt

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows
from scipy import integrate, stats

ADDED = {"mle": lambda alpha: 0, "map": lambda alpha: alpha - 1, "bayes": lambda alpha: alpha}


def wrong(p, q):
    best = [k for k in range(len(q)) if q[k] == max(q)]
    return 1 - sum(p[k] for k in best) / len(best)


LOSSES = {
    "squared": lambda p, q: sum((a - b) ** 2 for a, b in zip(p, q, strict=True)),
    "zero_one": wrong,
    "reject": lambda p, q: Fraction(35, 100) if max(q) < Fraction(65, 100) else wrong(p, q),
    "log": lambda p, q: sum(-a * log2(b) if b else inf for a, b in zip(p, q, strict=True)),
    "kl": lambda p, q: sum(a * log2(a / b) if b else inf for a, b in zip(p, q, strict=True)),
    "hellinger": lambda p, q: sqrt(sum((sqrt(a) - sqrt(b)) ** 2 for a, b in zip(p, q, strict=True)) / 2),
}


def brute_force(p, alphas, estimator, loss, n):
    total = 0
    for sample in product(range(len(p)), repeat=n):
        weights = [sample.count(k) + ADDED[estimator](alpha) for k, alpha in enumerate(alphas)]
        total += prod(p[k] for k in sample) * LOSSES[loss](p, [Fraction(w, sum(weights)) for w in weights])
    return float(total)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("seed", range(3))
def test_random_dice(loss, seed):
    rng = np.random.default_rng(seed)
    p = [Fraction(int(k) + 1, 20) for k in rng.multinomial(17, [1 / 3] * 3)]
    alphas = rng.integers(1, 5, 3).tolist()
    found = rows(
        f"'dataset.probs={list(map(float, p))}' dataset=die 'prior.alpha={alphas}' loss={loss} sample_sizes=[1,5]"
    )
    for (estimator, n), row in found.iterrows():
        assert row.method == "exact"
        assert row.risk == pytest.approx(brute_force(p, alphas, estimator, loss, n), rel=1e-9)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_coin_and_its_batches(loss):
    p, words = [Fraction(4, 5), Fraction(1, 5)], f"dataset.p=0.2 prior=beta_3_2 loss={loss}"
    coin, batches = (rows(f"{words} sample_sizes=6"), rows(f"{words} dataset=batches dataset.trials=3 sample_sizes=2"))
    for estimator in ADDED:
        expected = brute_force(p, [2, 3], estimator, loss, 6) / (2 if loss == "squared" else 1)
        assert coin.risk[estimator, 6] == pytest.approx(expected, rel=1e-9)
        assert batches.risk[estimator, 2] == pytest.approx(expected, rel=1e-9)


def test_a_billion_tosses():
    n, found = 10**9, rows("sample_sizes=[1e9]")
    assert set(found.method) == {"exact"}
    assert found.risk["mle", n] == pytest.approx(0.21 / n, rel=1e-9, abs=0)
    assert found.risk["bayes", n] == pytest.approx((0.21 * n + 0.25) / (n + 5) ** 2, rel=1e-9, abs=0)


def test_the_prior_alone():
    found = rows("sample_sizes=0")
    assert np.isnan(found.risk["mle", 0]) and found.p_undefined["mle", 0] == 1
    assert found.risk["bayes", 0] == pytest.approx(0.1**2)


def test_a_plug_in_zero_is_infinite_however_rare():
    found = rows("loss=log sample_sizes=[3,5000] estimator=bayes")
    assert found.risk["mle"].tolist() == [inf, inf]
    assert found.p_infinite["mle", 3] == pytest.approx(0.3**3 + 0.7**3)
    assert found.delta["bayes", 3] == -inf
    assert rows("loss=log sample_sizes=500 method=monte_carlo replications=50").risk["mle", 500] == inf


def test_the_exponential_mle():
    found = rows("dataset=lifetimes dataset.rate=2 sample_sizes=[2,10]")
    assert found.risk["mle", 2] == inf
    assert found.risk["mle", 10] == pytest.approx(4 * 12 / (9 * 8), rel=1e-9)


def test_the_gaussian_mle():
    found = rows("dataset=normal dataset.sd=2 loss.of=variance sample_sizes=10")
    assert found.risk["mle", 10] == pytest.approx(16 * 19 / 100, rel=1e-9)
    assert found.bias["mle", 10] == pytest.approx(-0.4)
    assert rows("dataset=normal loss=log sample_sizes=[3,4] replications=50").risk["mle"].map(np.isinf).tolist() == [
        True,
        False,
    ]


def test_quadrature_respects_steps():
    found = rows("likelihood=gaussian_mean loss=interval sample_sizes=4")
    assert found.coverage["mle", 4] == pytest.approx(0.95, rel=1e-9)
    found = rows("likelihood=gaussian_mean loss=zero_one loss.threshold=1.5 sample_sizes=4")
    above, says_above = stats.norm(1, 2).sf(1.5), stats.norm(1, 1).sf(1.5)
    assert found.risk["mle", 4] == pytest.approx(above * (1 - says_above) + (1 - above) * says_above, rel=1e-9)


def test_the_absolute_loss_takes_the_median():
    k = np.arange(80)
    expected = stats.poisson(6).pmf(k) @ abs(stats.gamma(2 + k, scale=1 / 3).median() - 3)
    assert rows("dataset=arrivals loss=absolute sample_sizes=2").risk["bayes", 2] == pytest.approx(expected, rel=1e-9)


def test_a_cost_matrix():
    costs = "{a:{a:0,b:1,reject:0.4},b:{a:6,b:0,reject:0.4}}"
    found = rows(
        f"dataset=die dataset.probs=[0.8,0.2] dataset.labels=[a,b] loss=cost_matrix loss.costs={costs} sample_sizes=1"
    )
    assert found.risk["mle", 1] == pytest.approx(0.8 * 1.2 + 0.2 * 0.8)
    assert found.floor["mle", 1] == pytest.approx(0.4)


def test_a_wrong_model_is_judged_by_the_closest_parameter():
    found = rows(
        "dataset=distribution dataset.name=uniform likelihood=gaussian loss=kl sample_sizes=5000 replications=20"
    )
    best = integrate.quad(lambda x: -stats.norm(0.5, sqrt(1 / 12)).logpdf(x), 0, 1)[0] / np.log(2)
    assert found.risk["mle", 5000] == pytest.approx(best, abs=1e-3)


def test_a_large_vocabulary():
    size, n = 20_000, 300
    p = 1 / np.arange(1, size + 1)
    p, k = p / p.sum(), np.arange(120)[:, None]
    expected = p @ (np.log2(p * (n + size)) - (stats.binom.pmf(k, n, p) * np.log2(k + 1)).sum(axis=0))
    found = rows(f"dataset=zipf dataset.size={size} prior.alpha=1 loss=kl sample_sizes={n}")
    assert found.method["bayes", n] == "exact"
    assert found.risk["bayes", n] == pytest.approx(expected, rel=1e-9)


def test_squared_error_on_a_large_vocabulary():
    p = 1 / np.arange(1, 9001)
    p /= p.sum()
    found = rows("dataset=zipf dataset.size=9000 prior.alpha=1 sample_sizes=500")
    assert found.risk["mle", 500] == pytest.approx((1 - p @ p) / 500, rel=1e-9)
    assert found.bias["bayes", 500] == pytest.approx(np.linalg.norm((500 * p + 1) / 9500 - p), rel=1e-9)


def test_squared_error_of_a_vector():
    scale = np.array([[1, 0.5], [0.5, 2]])
    assert rows("dataset=normal_2d sample_sizes=10").risk["mle", 10] == pytest.approx(0.3, rel=1e-9)
    expected = (9 * ((scale**2).sum() + np.trace(scale) ** 2) + (scale**2).sum()) / 100
    assert rows("dataset=normal_2d loss.of=covariance sample_sizes=10").risk["mle", 10] == pytest.approx(
        expected, rel=1e-9
    )


def test_the_next_outcome_can_be_judged():
    found = rows("likelihood=gaussian_mean loss=absolute loss.of=outcome sample_sizes=4")
    assert found.risk["mle", 4] == pytest.approx(sqrt(5 * 2 / np.pi), rel=1e-9)


@pytest.mark.parametrize(
    ("prior", "expected"),
    [
        ("prior=beta_2_3", lambda f: stats.beta(2, 3).expect(f)),
        ("prior=mixture", lambda f: (stats.beta(3, 9).expect(f) + stats.beta(9, 3).expect(f)) / 2),
        ("prior=discrete prior.values=[0.2,0.6] prior.weights=[1,3]", lambda f: (f(0.2) + 3 * f(0.6)) / 4),
        ("prior=density prior.name=norm prior.args=[0.5,1]", lambda f: stats.truncnorm(-0.5, 0.5, 0.5).expect(f)),
    ],
)
def test_the_evidence_is_the_likelihood_averaged_over_the_prior(prior, expected):
    found = estimates(f"dataset=values dataset.values=[1,0,0,1,0] {prior} sample_sizes=1", "bayes")
    assert found.log_evidence["p"] == pytest.approx(np.log(expected(lambda p: p**2 * (1 - p) ** 3)), rel=1e-7)


def test_the_evidence_of_one_multinomial_row():
    found = estimates("dataset=values dataset.values=[[3,1,2]] likelihood=multinomial sample_sizes=1", "bayes")
    assert found.log_evidence.iloc[0] == pytest.approx(stats.dirichlet_multinomial.logpmf([3, 1, 2], np.ones(3), 6))


def test_observed_data_stand_for_the_truth():
    points = np.array([[1, 2], [2, 1], [4, 6], [0.5, 3], [3, 2.5]])
    words = f"dataset=values 'dataset.values={points.tolist()}' sample_sizes=40"
    row = rows(words).loc["mle", 40]
    assert row.risk == pytest.approx(points.var(axis=0).sum() / 40, abs=4 * row.risk_se)
    floor = rows(f"{words} loss=absolute loss.of=outcome replications=5").floor.iloc[0]
    assert floor == pytest.approx(abs(points - np.median(points, axis=0)).mean(axis=0).sum())


@pytest.mark.parametrize("loss", ["kl", "squared", "hellinger"])
def test_a_sum_over_many_categories_gives_what_their_list_does(loss, monkeypatch):
    study = f"dataset=zipf dataset.size=30 prior.alpha=1.5 loss={loss} sample_sizes=[1,2,3]"
    summed = rows(study)
    monkeypatch.setattr("riskcurve.risk.plan.MOST_EXCLUDED", 30)
    pd.testing.assert_frame_equal(summed, rows(study), rtol=1e-10, check_like=True)
