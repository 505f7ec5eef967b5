"""The logistic prior that learns its strength, against importance sampling from that prior."""

import numpy as np
import pandas as pd
import pytest
from helpers import run
from logistic_helpers import ALL, clouds, model_of
from scipy import optimize, stats
from scipy.special import expit, log_softmax, logit, logsumexp, softmax

from riskcurve.errors import InputError
from riskcurve.statistics import take

pytestmark = pytest.mark.usefixtures("quiet_arithmetic")


def standardised(data, pool):
    numbers = pool.inputs.numbers
    return (data.inputs.numbers - numbers.mean(axis=0)) / numbers.std(axis=0)


class Sampled:
    """Quasi-random draws from the prior as it is defined, weighed by the likelihood. `x` is centred already."""

    def __init__(self, x, labels, inputs, power=16):
        classes = labels.max() + 1
        rows = 1 if classes == 2 else classes
        points = stats.qmc.Sobol(1 + rows * (1 + x.shape[1]), seed=0).random(2**power)
        self.share = points[:, 0]
        weights = stats.norm.ppf(points[:, 1:]).reshape(len(points), rows, -1)
        weights[..., 0] *= 2.5
        weights[..., 1:] *= np.sqrt(np.pi**2 / 3 * self.share / (1 - self.share) / inputs)[:, None, None]
        self.weights = np.concatenate([0 * weights, weights], axis=1) if classes == 2 else weights
        logs = self.log_chances(x)[:, labels, np.arange(len(x))].sum(axis=1)
        self.mass, self.log_evidence = softmax(logs), logsumexp(logs) - np.log(len(logs))

    def log_chances(self, x):
        return log_softmax(self.weights[..., :1] + self.weights[..., 1:] @ x.T, axis=1)

    def predict(self, x):
        return np.einsum("s,skn->nk", self.mass, np.exp(self.log_chances(x)))

    def quantile(self, values, level):
        order = values.argsort()
        return values[order][np.searchsorted(self.mass[order].cumsum(), level)]


@pytest.mark.parametrize(
    ("classes", "n", "dimensions", "separation"), [(2, 10, 3, 1), (2, 12, 1, 5), (2, 30, 2, 0), (3, 6, 1, 2)]
)
def test_bayes_averages_the_true_posterior_over_the_strength(classes, n, dimensions, separation):
    train, test = (clouds(size, classes, dimensions, separation, seed) for seed, size in enumerate([n, 24]))
    model, exact = model_of(train), Sampled(standardised(train, train), train.outcomes, dimensions)
    posterior = model.posterior(model.hierarchical_prior(), model.statistics_of(train))
    truth, found = exact.predict(standardised(test, train)), posterior.predict(test.inputs).mean[0]
    own = np.arange(len(test)), test.outcomes
    assert np.log(found[own]).mean() == pytest.approx(np.log(truth[own]).mean(), rel=0.02)
    assert np.abs(found - truth).max() < 0.012
    assert posterior.log_evidence()[0] == pytest.approx(exact.log_evidence, abs=0.05)
    _, (names, share) = posterior.marginals()
    assert names == ["share_explained"] and share.mean.item() == pytest.approx(exact.mass @ exact.share, abs=0.01)
    for level in (0.025, 0.975):
        assert share.quantile(level).item() == pytest.approx(exact.quantile(exact.share, level), abs=0.02)
    assert (posterior.approximation, posterior.laplace().approximation) == ("", "laplace")


def test_map_is_the_weights_mode_at_the_marginal_mode_of_log_g():
    train = clouds(20, separation=1.5)
    model, x, sign = model_of(train), standardised(train, train)[:, 0], 2 * train.outcomes - 1

    def log_joint(constant, slope, log_g):
        sd = np.sqrt(np.pi**2 / 3 * np.exp(log_g))
        fit = np.log(expit(sign * (constant[..., None] + slope[..., None] * x))).sum(axis=-1)
        return fit + stats.norm.logpdf(constant, 0, 2.5) + stats.norm.logpdf(slope, 0, sd)

    grid = np.meshgrid(np.linspace(-4, 4, 41), np.linspace(-3, 10, 81))
    log_g = optimize.minimize_scalar(lambda t: -logsumexp(log_joint(*grid, t)) - stats.logistic.logpdf(t), (-1, 1)).x
    constant, slope = optimize.minimize(lambda w: -log_joint(w[0], w[1], log_g), np.zeros(2)).x
    mode = model.posterior(model.hierarchical_prior(), model.statistics_of(train)).mode()
    assert logit(list(mode.marginals())[1][1].mean.item()) == pytest.approx(log_g, abs=0.03)
    np.testing.assert_allclose(mode.predict(train.inputs).mean[0, :, 1], expit(constant + slope * x), atol=0.003)


def test_a_file_gets_it_by_default_with_centred_indicators_that_count_as_one_input():
    table = pd.DataFrame({"arm": list("aaaaaaaaabbbcc"), "y": [1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0]})
    indicators = pd.get_dummies(table.arm).to_numpy(float)
    exact = Sampled(indicators - indicators.mean(axis=0), table.y.to_numpy(), inputs=1)
    scores = exact.weights[:, 1, :1] + exact.weights[:, 1, 1:] @ (np.eye(3) - indicators.mean(axis=0)).T
    contrasts = scores - scores[:, :1] * [0, 1, 1]
    listed = run(f"{ALL} dataset.inputs=[arm] estimator=bayes", data=table, test=table).estimates
    listed = listed[listed.estimator == "bayes"]
    assert listed.parameter.tolist() == ["w[0]", "w[1]", "w[2]", "share_explained"]
    np.testing.assert_allclose(listed.estimate[:3], exact.mass @ contrasts, rtol=0.04)
    np.testing.assert_allclose(listed.lower[1:3], [exact.quantile(each, 0.025) for each in contrasts.T[1:]], rtol=0.1)
    np.testing.assert_allclose(listed.log_evidence, exact.log_evidence, atol=0.05)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_set_does_not_depend_on_its_batch_and_every_class_keeps_a_chance(classes):
    pool = clouds(30, classes, 2)
    model = model_of(pool)
    statistics = model.statistics(pool, np.array([[0, 1, 2, 3, 4], [0, 6, 12, 18, 24], [5, 7, 9, 10, 11]]))
    together, alone = (model.posterior(model.hierarchical_prior(), s) for s in (statistics, take(statistics, [1])))
    for whole, one in [(together, alone), (together.mode(), alone.mode()), (together.laplace(), alone.laplace())]:
        chances = whole.predict(pool.inputs).mean
        np.testing.assert_allclose(chances[1], one.predict(pool.inputs).mean[0], atol=1e-6)
        assert (chances > 0).all()


def test_a_million_rows_overrule_the_prior():
    data = clouds(40, dimensions=2, separation=1)
    model = model_of(data)
    statistics = model.statistics(data, np.arange(40)[None], np.full((1, 40), 25_000.0))
    found, mle = model.posterior(model.hierarchical_prior(), statistics).parameter("w"), model.mle(statistics)
    np.testing.assert_allclose(found.quantile(0.975), mle.parameter("w").quantile(0.975), atol=1e-4)


def test_past_the_reach_it_is_no_default_and_is_a_laplace_mixture_or_refused():
    data = clouds(12, 6, 10)
    many, wide = model_of(data), model_of(clouds(12, 2, 300))
    assert not many.learns_its_prior and not wide.learns_its_prior
    assert many.posterior(many.hierarchical_prior(), many.statistics_of(data)).approximation == "laplace"
    with pytest.raises(InputError, match="up to 300 logistic weights"):
        wide.hierarchical_prior()
