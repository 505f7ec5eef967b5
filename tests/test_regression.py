import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run
from scipy import stats

from riskcurve.data import Data, Features, Schema
from riskcurve.distributions import Normal
from riskcurve.likelihoods.linear import LinearLikelihood
from riskcurve.likelihoods.polynomial import PolynomialLikelihood
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior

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


def plants(n=60):
    rng = np.random.default_rng(0)
    frame = points(0, n).assign(soil=np.resize(["clay", "loam", "sand"], n), fed=rng.choice(["high", "low"], n))
    return frame.assign(y=frame.y + frame.soil.map({"clay": 0, "loam": 3, "sand": 10}) + (frame.fed == "low"))


def linear_model(inputs):
    return LinearLikelihood().bind(Schema(Normal(0.0, 1.0), inputs=inputs))


def fitted(frame, columns, estimator="mle"):
    words = f"dataset.column=y dataset.inputs={columns} likelihood=linear prior=standardized_weights sample_sizes=all"
    return estimates(words, estimator, data=frame, test=frame)[["estimate", "lower", "upper"]].to_numpy()


def test_levels_are_the_contrasts_of_a_regression_table():
    frame = plants()
    x = np.column_stack([design(frame), frame.soil == "loam", frame.soil == "sand", frame.fed == "low"])
    w, scatter, *_ = np.linalg.lstsq(x, frame.y)
    table = np.column_stack(
        [w, *stats.t(54, w, np.sqrt(scatter / 54 * np.diag(np.linalg.inv(x.T @ x)))).interval(0.95)]
    )
    np.testing.assert_allclose(fitted(frame, "[a,b,soil,fed]"), table, rtol=1e-8)
    np.testing.assert_allclose(fitted(frame, "[a,b,soil,fed]", "bayes"), table, atol=0.04)


def test_terms_are_named():
    inputs = Features(np.arange(3.0)[:, None], np.arange(3)[:, None], None, ["age"], {"soil": ["clay", "loam", "sand"]})
    assert linear_model(inputs).terms == {"w[0]": "intercept", "w[1]": "age", "w[2]": "soil=loam", "w[3]": "soil=sand"}
    curve = PolynomialLikelihood(2).bind(Schema(Normal(0.0, 1.0), inputs=Features.of_numbers(inputs.numbers, ["age"])))
    assert list(curve.terms.values()) == ["intercept", "age", "age^2"]


def test_aliased_terms_have_no_least_squares_value():
    frame = points(0, 30)
    found = fitted(frame.assign(twice=2e6 * frame.a, c=7.0), "[a,b,twice,c]")
    assert np.isnan(found[[1, 3, 4]]).all()
    np.testing.assert_allclose(found[[0, 2]], fitted(frame, "[a,b]")[[0, 2]], rtol=1e-8)


def test_a_new_level_is_an_average_one_with_the_spread_between_levels():
    codes = np.repeat([0, 1, 2], [300, 100, 100])
    y = np.array([10.0, 20, 60])[codes] + np.resize([-1, 1], 500)
    inputs = Features.of_levels(codes[:, None], {"soil": ["clay", "loam", "sand"]})
    model, asked = linear_model(inputs), Features.of_levels(np.array([[-1], [1]]), inputs.level_names)
    statistics = model.statistics_of(Data(y, inputs))
    posterior = model.posterior(GaussianWeightsPrior(0.005, standardize=True), statistics)
    for belief in (model.mle(statistics), posterior.mode(), posterior):
        np.testing.assert_allclose(belief.predict(asked).mean, [[30, 20]], rtol=1e-3)
        np.testing.assert_allclose(belief.predict(asked).variance, [[1 + 700 * 4 / 3, 1]], rtol=0.03)
    np.testing.assert_array_equal(model.design.sparse(asked).toarray(), model.design.dense(asked))


@pytest.mark.parametrize(("scale", "shift", "noise"), [(1e-9, 0, 1), (1e9, 0, 1), (1, 1e9, 1), (1, 0, 1e-7)])
def test_the_standardised_prior_does_not_overrule_the_data(scale, shift, noise):
    frame = plants(200)
    y = 2 * frame.a + 5 * (frame.soil == "sand") + noise * np.random.default_rng(1).normal(size=200)
    frame = frame.assign(y=scale * y + shift, a=frame.a / scale + shift)
    table, bayes = (fitted(frame, "[a,soil]", estimator) for estimator in ("mle", "bayes"))
    assert (abs(bayes - table) < 0.03 * np.ptp(table, axis=1, keepdims=True)).all()


def test_map_is_the_joint_mode_of_the_weights_and_the_noise():
    train, test = points(0, 12), points(1, 5)
    x, y = design(train), train.y.to_numpy()
    w = np.linalg.solve(2 * np.eye(3) + x.T @ x, x.T @ y)
    sd = np.sqrt(np.geomspace(0.1, 10, 20_001))[:, None]
    joint = stats.norm(x @ w, sd).logpdf(y).sum(axis=1) + stats.norm(0, sd / np.sqrt(2)).logpdf(w).sum(axis=1)
    best = sd[(joint + stats.invgamma(3).logpdf(sd[:, 0] ** 2)).argmax()]
    found = rows(
        f"{FIT} dataset.inputs=[a,b] likelihood=linear prior.shape=3 prior.scale=1 loss=log", data=train, test=test
    )
    expected = -stats.norm(design(test) @ w, best).logpdf(test.y).mean() / np.log(2)
    assert found.risk["map", 12] == pytest.approx(expected, rel=3e-4)


def test_an_exact_fit_gives_least_squares():
    frame = points(0, 10)
    np.testing.assert_allclose(fitted(frame.assign(y=3 + 2 * frame.a), "[a]", "bayes"), [[3] * 3, [2] * 3], rtol=1e-7)
    np.testing.assert_allclose(fitted(frame.assign(y=3.5), "[a]", "bayes"), [[3.5] * 3, [0] * 3], atol=1e-9)
