"""The regression prior that learns its strength, against sums over g of dense normal equations."""

import numpy as np
import pandas as pd
import pytest
from helpers import rows, run
from scipy import optimize, special, stats

LOG_G = np.linspace(-18, 22, 801)
LINEAR = "dataset.column=y dataset.inputs=[a,b,soil] likelihood=linear"
BOTH = "estimator=[map,bayes] baseline=null"


def plants(seed, n, noise=1.0):
    rng = np.random.default_rng(seed)
    a, b, soil = rng.normal(3, 2, n), rng.normal(0, 50, n), np.resize(["clay", "loam", "sand"], n)
    return pd.DataFrame({"a": a, "b": b, "soil": soil, "y": 5 + a + 2 * (soil == "sand") + rng.normal(0, noise, n)})


def design(frame, pool):
    numbers = (frame[["a", "b"]] - pool[["a", "b"]].mean()) / pool[["a", "b"]].std(ddof=0)
    return np.column_stack([np.ones(len(frame)), numbers, *(frame.soil == s for s in ("clay", "loam", "sand"))])


def reference(train, test, noise_sd):
    """Return the log heights on LOG_G, and the predictive of each test row at each g."""
    x, new, y, n = design(train, train), design(test, train), train.y.to_numpy(), len(train)
    precision = x.T @ x + np.diag([0, 1, 1, 1, 1, 1]) * 3 / np.exp(LOG_G)[:, None, None]
    w = np.linalg.solve(precision, (x.T @ y)[:, None])[..., 0]
    scatter = ((y - w @ x.T) ** 2).sum(axis=1) + (w[:, 1:] ** 2).sum(axis=1) * 3 / np.exp(LOG_G)
    heights = stats.logistic.logpdf(LOG_G) - np.linalg.slogdet(precision)[1] / 2 - 2.5 * (LOG_G - np.log(3))
    spread = np.sqrt(1 + np.einsum("ci,gic->gc", new, np.linalg.solve(precision, new.T[None])))
    if noise_sd:
        heights -= scatter / (2 * noise_sd**2) + (n - 1) / 2 * np.log(2 * np.pi * noise_sd**2)
        return heights, stats.norm(w @ new.T, noise_sd * spread)
    heights += special.gammaln((n - 1) / 2) - (n - 1) / 2 * np.log(np.pi * scatter)
    return heights, stats.t(n - 1, w @ new.T, np.sqrt(scatter / (n - 1))[:, None] * spread)


@pytest.mark.parametrize(("n", "noise_sd"), [(4, None), (9, None), (200, None), (9, 1.5)])
def test_the_default_is_the_mixture_over_g(n, noise_sd):
    train, test = plants(0, n), plants(1, 5)
    heights, parts = reference(train, test, noise_sd)
    weights, centres = special.softmax(heights), parts.median()
    words = f"{LINEAR} {BOTH} likelihood.noise_sd={noise_sd or 'null'} loss=log sample_sizes=all"
    result = run(words, data=train, test=test)
    predicted, fitted = result.predictions.set_index("estimator"), result.estimates.set_index("estimator")
    np.testing.assert_allclose(predicted.prediction["bayes"], weights @ centres, rtol=1e-4)
    for end, level in (("lower", 0.025), ("upper", 0.975)):
        np.testing.assert_allclose(weights @ parts.cdf(predicted[end]["bayes"]), level, atol=1e-4)
    risk = result.results.set_index("estimator").risk["bayes"]
    assert risk == pytest.approx(-np.log2(weights @ parts.pdf(test.y)).mean(), rel=1e-3)
    np.testing.assert_allclose(fitted.log_evidence, special.logsumexp(heights) + np.log(0.05), atol=1e-3)

    top = heights.argmax() + np.arange(-1, 2)
    mode = optimize.brentq(np.polynomial.Polynomial.fit(LOG_G[top], heights[top], 2).deriv(), -18, 22)
    np.testing.assert_allclose(predicted.prediction["map"], [np.interp(mode, LOG_G, c) for c in centres.T], rtol=1e-3)
    share = fitted[fitted.parameter == "share_explained"]
    ends = special.expit(np.interp([0.025, 0.975], weights.cumsum(), LOG_G + 0.025))
    expected = [[special.expit(mode), *ends], [weights @ special.expit(LOG_G), *ends]]
    np.testing.assert_allclose(share[["estimate", "lower", "upper"]], expected, atol=1e-3)


def fit(frame, words=LINEAR):
    found = run(f"{words} sample_sizes=all dataset.test_share=0", data=frame).estimates
    return found[found.term != ""].set_index("estimator")[["estimate", "lower", "upper"]]


@pytest.mark.parametrize("noise", [0, 1e-9, 1e-4])
def test_tight_data_give_least_squares(noise):
    found = fit(plants(0, 300, noise))
    width = (found.upper - found.lower)["mle"].to_numpy()[:, None]
    assert (abs(found.loc["bayes"].to_numpy() - found.loc["mle"].to_numpy()) < 0.02 * width + 1e-12).all()
    assert (abs(found.estimate["map"].to_numpy() - found.estimate["mle"].to_numpy()) < 0.02 * width.T + 1e-12).all()


def test_equal_outcomes_have_no_share_explained():
    found = run(f"{LINEAR} sample_sizes=all dataset.test_share=0", data=plants(0, 9).assign(y=3.3)).estimates
    np.testing.assert_allclose(found.upper[found.estimator == "bayes"], [3.3, 0, 0, 0, 0, np.nan], atol=1e-12)


def test_a_count_is_so_many_rows():
    frame = plants(0, 8).assign(times=[1, 5, 2, 1, 1, 3, 1, 9])
    words = "dataset.column=y dataset.inputs=[a] likelihood=polynomial likelihood.degree=3"
    repeated = frame.loc[frame.index.repeat(frame.times)]
    np.testing.assert_allclose(fit(frame, f"{words} dataset.count=times"), fit(repeated, words), rtol=1e-6)


def test_one_row_has_no_posterior_and_two_have_one():
    found = rows(f"{LINEAR} {BOTH} loss=interval sample_sizes=[0,1,2] replications=10", data=plants(0, 30))
    assert found.p_undefined["bayes"].tolist() == found.p_undefined["map"].tolist() == [1, 1, 0]


def test_every_loss_scores_the_sine():
    words = f"-m dataset=sine prior=hierarchical {BOTH} likelihood.degree=0,9 sample_sizes=8 replications=8"
    found = run(f"{words} loss=squared,absolute,interval,log,kl,hellinger").results
    assert np.isfinite(found.risk).all() and not found.p_undefined.any()


def test_the_report_names_the_strength_and_the_favoured_degree():
    x = np.linspace(-2, 2, 80)
    frame = pd.DataFrame({"x": x, "y": x**2 + np.random.default_rng(0).normal(0, 0.1, 80)})
    words = "dataset.column=y dataset.inputs=[x] likelihood=polynomial sample_sizes=all dataset.test_share=0"
    assert "The data favour degree 2" in run(f"-m {words} likelihood.degree=0,1,2,6", data=frame).summary
    assert "expects the inputs to explain 9" in run(f"{words} likelihood.degree=2", data=frame).summary


def test_evidences_on_other_rows_are_not_compared():
    frame = plants(0, 40)
    frame.loc[:5, "b"] = np.nan
    words = "-m dataset.column=y dataset.inputs=[a],[b] likelihood=linear sample_sizes=all dataset.test_share=0"
    apart, alike = (run(f"{words} {more}", data=frame).summary for more in ("", "dataset.complete=[b]"))
    assert "The data favour" not in apart and "different rows" in apart
    assert "The data favour inputs [a]" in alike
