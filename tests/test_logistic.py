"""Logistic regression against numerical integration and textbook formulas."""

import numpy as np
import pandas as pd
import pytest
from helpers import rows, run
from logistic_helpers import ALL, clouds, model_of
from scipy import stats
from scipy.special import expit, log_softmax, logsumexp, softmax

from riskcurve.data import Data, Features
from riskcurve.likelihoods.solvers.logistic import DiagonalPrior
from riskcurve.likelihoods.solvers.sites import Scores, mean_chances
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.priors.logistic_weights import LogisticWeightsPrior
from riskcurve.statistics import take

pytestmark = pytest.mark.usefixtures("quiet_arithmetic")


def integrated(model, data, sd, mean=0.0, count=1):
    """Quasi-random draws from the prior, their shares of the posterior, and the log evidence."""
    points = stats.norm.ppf(stats.qmc.Sobol(model.weight_count, seed=0).random(2**15))
    weights = points.reshape(-1, model.free_rows, model.design.size) * sd + mean
    if model.classes == 2:
        weights = np.concatenate([0 * weights, weights], axis=1)
    logs = log_softmax(weights @ model.design.dense(data.inputs).T, axis=1)
    logs = count * logs[:, data.outcomes, np.arange(len(data))].sum(axis=1)
    return weights, softmax(logs), logsumexp(logs) - np.log(len(logs))


@pytest.mark.parametrize(
    ("classes", "n", "separation", "precision"), [(2, 8, 1, 1), (2, 8, 4, 0.01), (3, 6, 1, 1), (3, 6, 4, 0.1)]
)
def test_bayes_is_the_true_posterior_and_map_is_not(classes, n, separation, precision):
    train, test = clouds(n, classes, separation=separation), clouds(30, classes, separation=separation, seed=1)
    model = model_of(train)
    weights, shares, evidence = integrated(model, train, np.array([2.5, precision**-0.5]))
    truth = np.einsum("s,skn->nk", shares, softmax(weights @ model.design.dense(test.inputs).T, axis=1))
    posterior = model.posterior(LogisticWeightsPrior(precision), model.statistics_of(train))
    found, mode = (belief.predict(test.inputs).mean[0] for belief in (posterior, posterior.mode()))
    own = np.arange(len(test)), test.outcomes
    assert np.log(found[own]).mean() == pytest.approx(np.log(truth[own]).mean(), rel=0.02)
    assert np.abs(found - truth).max() < 0.012 < 0.02 < np.abs(mode - truth).max()
    assert posterior.log_evidence()[0] == pytest.approx(evidence, abs=0.2)
    assert (posterior.approximation, posterior.laplace().approximation) == ("", "laplace")


def test_a_skewed_posterior_has_a_skewed_interval():
    train = clouds(8, separation=6)
    model = model_of(train)
    weights, shares, _ = integrated(model, train, np.array([2.5, 10]))
    slopes = weights[:, 1, 1] / model.design.scale[0]
    order = slopes.argsort()
    found = model.posterior(LogisticWeightsPrior(0.01), model.statistics_of(train)).parameter("w")
    assert found.batch == (1, 1, 2) and found.mean[0, 0, 1] == pytest.approx(shares @ slopes, rel=0.02)
    for level in (0.025, 0.975):
        expected = slopes[order][np.searchsorted(shares[order].cumsum(), level)]
        assert found.quantile(level)[0, 0, 1] == pytest.approx(expected, abs=0.2)


def test_each_set_may_have_its_own_prior_and_rows_may_count_several_times():
    train = clouds(10, separation=1)
    model, sds, means = model_of(train), np.array([[1, 0.5], [2, 1.5]]), np.array([[0, 1], [1, -1]])
    statistics = model.statistics(train, np.tile(np.arange(10), (2, 1)), np.full((2, 10), 3.0))
    posterior = model.update(DiagonalPrior(sds**-2, means), statistics)
    for i in range(2):
        weights, shares, evidence = integrated(model, train, sds[i], means[i], count=3)
        expected = model.design.to_terms @ (shares @ weights[:, 1])
        np.testing.assert_allclose(posterior.parameter("w").mean[i, 0], expected, atol=0.005)
        assert posterior.log_evidence()[i] == pytest.approx(evidence, abs=0.02)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("prior", [LogisticWeightsPrior(), GaussianWeightsPrior(0.05)])
def test_a_set_does_not_depend_on_its_batch_and_only_flat_constants_rule_out_a_class(classes, prior):
    pool = clouds(30, classes, 2)
    model, chosen = model_of(pool), np.array([[0, 1, 2, 3, 4], [5, 7, 9, 10, 11], [0, 6, 12, 18, 24], [0, 1, 3, 4, 6]])
    statistics = model.statistics(pool, chosen)
    together = model.posterior(prior, statistics).predict(pool.inputs).mean
    for i, members in enumerate(pool.outcomes[chosen]):
        alone = model.posterior(prior, take(statistics, [i])).predict(pool.inputs).mean[0]
        np.testing.assert_allclose(together[i], alone, atol=1e-6)
        assert ((alone > 0) == (np.isin(np.arange(classes), members) | (prior.constant_precision > 0))).all()


@pytest.mark.parametrize(("mean", "sd"), [(0.3, 0.01), (-2, 1), (-40, 2), (-30, 9), (-100, 30)])
def test_a_tiny_chance_keeps_its_relative_accuracy(mean, sd):
    z = np.linspace(-12, 12, 20_001)
    expected = softmax(-(z**2) / 2) @ expit(mean + sd * z)
    found = mean_chances(Scores(np.array([[mean]]), np.array([[[sd**2]]])), np.zeros((1, 2)))
    assert found[0, 1] == pytest.approx(expected, rel=1e-4, abs=0)


def test_contrasts_are_the_log_odds_ratios_of_a_table_with_woolfs_intervals():
    counts = np.array([[30, 12, 9], [14, 25, 11]])
    cells = [(arm, y) for i, arm in enumerate(["one", "two"]) for k, y in enumerate("abc") for _ in range(counts[i, k])]
    table = run(f"{ALL} dataset.inputs=[arm] estimator=mle", data=pd.DataFrame(cells, columns=["arm", "y"])).estimates
    assert table.parameter.tolist() == ["w[b,0]", "w[b,1]", "w[c,0]", "w[c,1]"]
    odds, variances = np.log(counts[:, 1:] / counts[:, :1]), 1 / counts[:, 1:] + 1 / counts[:, :1]
    if "term" in table:
        assert table.term.tolist() == ["intercept", "arm=two"] * 2
    odds[1] -= odds[0]
    np.testing.assert_allclose(table.estimate, odds.T.ravel(), atol=1e-7)
    np.testing.assert_allclose(table.upper - table.estimate, 1.959964 * variances.cumsum(axis=0).T.ravel() ** 0.5, 1e-5)


def test_weights_that_the_data_cannot_tell_apart_have_no_mle():
    data = clouds(40, dimensions=2, separation=1)
    data = Data(data.outcomes, Features.of_numbers(data.inputs.numbers[:, [0, 1, 1]], list("xyz")))
    model = model_of(data)
    assert np.isnan(model.mle(model.statistics_of(data)).parameter("w").mean[0, 0]).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1e-3, 1e6)])
def test_the_default_prior_assumes_no_unit(scale, shift):
    data = clouds(20, 3)
    plain, moved = (
        rows(f"{ALL} dataset.inputs=[x]", data=table, test=table).risk
        for x in (data.inputs.numbers[:, 0], shift + scale * data.inputs.numbers[:, 0])
        for table in [pd.DataFrame({"x": x, "y": np.array(list("abc"))[data.outcomes]})]
    )
    np.testing.assert_allclose(moved, plain, rtol=1e-5)


@pytest.mark.parametrize("words", ["", "prior=logistic_weights prior.precision=3"])
def test_the_default_prior_has_a_finite_log_risk_from_no_rows_on(words):
    risk = rows(f"likelihood=logistic loss=log sample_sizes=[0,1,20] replications=4 {words}").risk
    assert np.isfinite(risk[["map", "bayes"]]).all() and risk["bayes", 0] == pytest.approx(risk["map", 0])


@pytest.mark.parametrize(
    ("classes", "dimensions", "reached"), [(2, 299, True), (2, 300, False), (5, 59, True), (6, 9, True), (6, 10, False)]
)
def test_laplace_stands_in_past_the_stated_size(classes, dimensions, reached):
    data = clouds(12, classes, dimensions)
    model = model_of(data)
    posterior = model.posterior(LogisticWeightsPrior(), model.statistics_of(data))
    assert model.true_posterior_in_reach == reached == (posterior.approximation == "")


def test_a_run_gives_bayes_the_posterior_predictive():
    train, test = clouds(8, separation=4), clouds(30, separation=4, seed=1)
    model = model_of(train)
    weights, shares, _ = integrated(model, train, np.array([2.5, 1]))
    truth = np.einsum("s,skn->nk", shares, softmax(weights @ model.design.dense(test.inputs).T, axis=1))
    data, asked = (pd.DataFrame({"x": part.inputs.numbers[:, 0], "y": part.outcomes}) for part in (train, test))
    risk = rows(f"{ALL} dataset.inputs=x prior=logistic_weights", data=data, test=asked).risk
    expected = -np.log2(truth[np.arange(30), test.outcomes]).mean()
    assert risk["bayes", 8] == pytest.approx(expected, rel=0.02) and risk["map", 8] != pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(("prior", "infinite"), [("logistic_weights", False), ("gaussian_weights", True)])
def test_only_a_flat_constant_lets_a_missing_class_cost_infinity(prior, infinite):
    table = run(f"likelihood=logistic prior={prior} estimator=map loss=log sample_sizes=[60] replications=5").results
    assert np.isinf(table.set_index("estimator").risk["map"]) == infinite


def test_a_large_sparse_fit_is_the_same_on_one_thread_or_two(monkeypatch):
    study = "dataset=topics dataset.size=400 likelihood=logistic estimator=map baseline=null loss=log"
    study += " sample_sizes=[300] replications=1"
    whole = run(study).results.risk.item()
    monkeypatch.setattr("riskcurve.likelihoods.solvers.logistic_sparse.WORTH_HALVING", 0)
    one, two = (run(f"{study} workers={workers}").results.risk.item() for workers in (1, 2))
    assert one == two != whole
    assert one == pytest.approx(whole, rel=1e-3)
