import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run
from scipy import stats

FIT = "dataset.column=y prior=gaussian_weights prior.precision=2 sample_sizes=all"


def points(seed, n):
    rng = np.random.default_rng(seed)
    x = rng.normal(3, 2, (n, 2))
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": 1 + x @ [2, -1] + rng.normal(0, 0.5, n)})


def design(frame):
    return np.column_stack([np.ones(len(frame)), frame.a, frame.b])


@pytest.mark.parametrize("seed", range(3))
def test_known_noise_against_the_normal_equations(seed):
    train, test = points(seed, 25), points(seed + 10, 8)
    x, new = design(train), design(test)
    covariance = np.linalg.inv(2 * np.eye(3) + x.T @ x / 0.25)
    ridge = covariance @ x.T @ train.y / 0.25
    result = run(
        f"{FIT} dataset.inputs=[a,b] likelihood=linear likelihood.noise_sd=0.5 loss=log", data=train, test=test
    )
    found = result.estimates.set_index("estimator")
    np.testing.assert_allclose(found.estimate["mle"], np.linalg.lstsq(x, train.y)[0], rtol=1e-9)
    np.testing.assert_allclose(found.estimate["map"], ridge, rtol=1e-9)
    evidence = stats.multivariate_normal(np.zeros(25), 0.25 * np.eye(25) + x @ x.T / 2).logpdf(train.y)
    np.testing.assert_allclose(found.log_evidence["bayes"], evidence, rtol=1e-9)
    losses = -stats.norm(new @ ridge, np.sqrt(0.25 + np.diag(new @ covariance @ new.T))).logpdf(test.y) / np.log(2)
    bayes = result.results.set_index("estimator").loc["bayes"]
    assert bayes.risk == pytest.approx(losses.mean(), rel=1e-9)
    assert (bayes.risk_se, bayes.test_se) == (0, pytest.approx(stats.sem(losses)))


def test_estimated_noise_gives_a_student_t():
    train, test = points(0, 12), points(1, 5)
    x, new, y = design(train), design(test), train.y.to_numpy()
    inverse = np.linalg.inv(2 * np.eye(3) + x.T @ x)
    w = inverse @ x.T @ y
    spread = np.sqrt((2 + y @ (y - x @ w)) / 18 * (1 + np.diag(new @ inverse @ new.T)))
    found = rows(
        f"{FIT} dataset.inputs=[a,b] likelihood=linear prior.shape=3 prior.scale=1 loss=log", data=train, test=test
    )
    assert found.risk["bayes", 12] == pytest.approx(-stats.t(18, new @ w, spread).logpdf(test.y).mean() / np.log(2))


@pytest.mark.parametrize("degree", [0, 1, 4, 9])
def test_the_sine_against_a_plain_loop(degree):
    rng, grid, n = np.random.default_rng(0), (np.arange(400) + 0.5) / 400, 100
    losses = []
    for x in rng.random((400, n)):
        fitted = np.polynomial.Polynomial.fit(x, np.sin(2 * np.pi * x) + rng.normal(0, 0.3, n), degree)
        losses.append(np.mean((fitted(grid) - np.sin(2 * np.pi * grid)) ** 2))
    row = rows(f"dataset=sine likelihood.degree={degree} sample_sizes={n} estimator=mle").loc["mle", n]
    assert row.risk == pytest.approx(np.mean(losses), abs=4 * np.hypot(row.risk_se, stats.sem(losses)))
    assert row.test_error == pytest.approx(row.risk + 0.09)


def test_too_few_points_and_wild_fits_are_explained():
    result = run("dataset=sine likelihood.degree=9 likelihood.noise_sd=0.3 sample_sizes=[9,15,30]")
    mle = result.results.set_index(["estimator", "n"]).loc["mle"]
    assert mle.p_undefined[9] == 1 and mle.risk[15] == np.inf and mle["median"][30] < mle.risk[30]
    assert "is not to be trusted" in result._repr_html_()


def test_a_constant_column_breaks_nothing():
    train = points(0, 40)
    words = "dataset.column=y likelihood=linear"
    plain, padded = (
        rows(f"{words} dataset.inputs={names} sample_sizes=all", data=train.assign(c=7.0))
        for names in ("[a,b]", "[a,b,c]")
    )
    np.testing.assert_allclose(padded.risk, plain.risk, rtol=1e-6)


@pytest.mark.parametrize("words", ["dataset.inputs=[a,b] likelihood=linear", "likelihood=gaussian"])
def test_the_default_prior_assumes_no_unit(words):
    grams = points(0, 30)
    first, second = (
        estimates(f"dataset.column=y {words}", "bayes", data=frame).estimate.iloc[0] for frame in (grams, grams / 1000)
    )
    assert second == pytest.approx(first / 1000, rel=1e-9)
