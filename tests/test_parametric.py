"""Likelihoods that are solved numerically, against SciPy, dense quadrature and truths drawn from the prior."""

import numpy as np
import pytest
from helpers import ROOT, estimates, rows, run, write
from scipy import optimize, special, stats

from riskcurve import InputError
from riskcurve.data import Data, Schema
from riskcurve.distributions import BetaBinomial, Lognormal, Normal, Weibull
from riskcurve.likelihoods.beta_binomial import BetaBinomialLikelihood
from riskcurve.likelihoods.lognormal import LognormalLikelihood
from riskcurve.likelihoods.negative_binomial import NegativeBinomialLikelihood
from riskcurve.likelihoods.weibull import WeibullLikelihood
from riskcurve.priors.independent import IndependentPrior
from riskcurve.priors.weak import WeakPrior

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as a run does, for the log of 0

SCHEMA = Schema(Normal(0.0, 1.0), trials=10)
COUNTS, LITTERS = NegativeBinomialLikelihood(schema=SCHEMA), BetaBinomialLikelihood(schema=SCHEMA)
LOGNORMAL, WEIBULL = LognormalLikelihood(schema=SCHEMA), WeibullLikelihood(schema=SCHEMA)
IN_SCIPY = {
    COUNTS: lambda mean, shape, size: stats.nbinom(shape, shape / (shape + mean * size)),
    LITTERS: lambda p, total, size: stats.betabinom(size, p * total, (1 - p) * total),
    LOGNORMAL: lambda mean, sigma, size: stats.lognorm(sigma, scale=mean * np.exp(-(sigma**2) / 2)),
    WEIBULL: lambda scale, shape, size: stats.weibull_min(shape, scale=scale),
}
CASES = pytest.mark.parametrize(
    ("model", "censored"),
    [*((model, False) for model in IN_SCIPY), (LOGNORMAL, True), (WEIBULL, True)],
    ids=["counts", "litters", "lognormal", "weibull", "censored lognormal", "censored weibull"],
)


def drawn(model, censored, truth, count):
    rng = np.random.default_rng(3)
    sizes = rng.integers(4, 12, count) if model in (COUNTS, LITTERS) else None
    values = IN_SCIPY[model](*truth, sizes).rvs(count, random_state=rng)
    if not censored:
        return Data(values, sizes=sizes)
    ends = rng.exponential(1.5, count)
    return Data(np.minimum(values, ends), events=values < ends)


def log_likelihood(model, data, first, second):
    law = IN_SCIPY[model](np.asarray(first)[..., None], np.asarray(second)[..., None], data.sizes)
    terms = law.logpdf(data.outcomes) if data.sizes is None else law.logpmf(data.outcomes)
    return (terms if data.events is None else np.where(data.events, terms, law.logsf(data.outcomes))).sum(axis=-1)


def mle(model, data):
    return np.ravel(model.maximize(model.statistics_of(data)))


def weak_posterior(model, data):
    return model.posterior(WeakPrior().bind(model), model.statistics_of(data))


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (Lognormal(0.3, 0.8), stats.lognorm(0.8, scale=np.exp(0.3))),
        (Weibull(2.0, 0.7), stats.weibull_min(0.7, scale=2)),
        (BetaBinomial(12, 0.25, 4.0), stats.betabinom(12, 1, 3)),
    ],
)
def test_the_distributions_are_scipys(own, other):
    x = np.array([1.0, 3, 9])
    np.testing.assert_allclose([own.mean, own.variance], other.stats())
    np.testing.assert_allclose([own.cdf(x), own.log_survival(x)], [other.cdf(x), other.logsf(x)])
    assert own.quantile(0.8) == pytest.approx(other.ppf(0.8))
    assert own.excess(3.0) == pytest.approx(other.expect(lambda y: y - 3, lb=3))
    if not own.discrete:
        assert own.log_survival(1e30) == pytest.approx(other.logsf(1e30))


@CASES
def test_the_mle_is_scipys(model, censored):
    data = drawn(model, censored, (0.6, 1.3), 2500 if model is COUNTS else 60)  # enough for a Gauss rule of exposures
    options = {"xatol": 1e-7, "fatol": 1e-9}
    best = optimize.minimize(
        lambda at: -log_likelihood(model, data, *at), (0.6, 1.3), method="Nelder-Mead", options=options
    )
    np.testing.assert_allclose(mle(model, data), best.x, rtol=1e-5)


@CASES
def test_the_posterior_is_that_of_dense_quadrature(model, censored):
    data, prior = drawn(model, censored, (0.6, 1.3), 15), IndependentPrior(sd=0.7).bind(model)
    line = np.linspace(-3.5, 3.5, 120)
    values = special.expit(line) if model is LITTERS else np.exp(line), np.exp(line)
    weights = stats.norm(0, 0.7).pdf(line) * (line[1] - line[0])
    masses = np.exp(np.nan_to_num(log_likelihood(model, data, values[0][:, None], values[1]), nan=-np.inf))
    masses *= np.outer(weights, weights)
    posterior = model.posterior(prior, model.statistics_of(data))
    assert model.log_evidence(posterior, data) == pytest.approx(np.log(masses.sum()), abs=2e-3)
    for index, name in enumerate(model.parameters):
        shares, found = masses.sum(axis=1 - index) / masses.sum(), posterior.parameter(name)
        assert found.mean.item() == pytest.approx(shares @ values[index], rel=2e-3)
        below = np.interp(found.quantile(0.975).item(), values[index], shares.cumsum() - shares / 2)
        assert below == pytest.approx(0.975, abs=5e-3)


@CASES
def test_intervals_cover_truths_drawn_from_the_prior(model, censored):
    sets, n, prior = 600, 4, IndependentPrior().bind(model)
    truth = prior.sample(np.random.default_rng(0), (sets, 1))
    data = drawn(model, censored, [np.repeat(values, n) for values in truth], sets * n)
    posterior = model.posterior(prior, model.statistics(data, np.arange(sets * n).reshape(sets, n)))
    for index, values in enumerate(truth):
        covered = (posterior.credible_limit(index, 0.025) < values) & (values < posterior.credible_limit(index, 0.975))
        assert covered.mean() == pytest.approx(0.95, abs=0.027)


@pytest.mark.parametrize("model", [LOGNORMAL, WEIBULL], ids=["lognormal", "weibull"])
def test_the_weak_prior_assumes_no_unit_and_follows_tight_data(model):
    scores = np.random.default_rng(0).normal(size=20)
    limits = [
        [weak_posterior(model, Data(unit * (1 + 1e-6 * scores))).credible_limit(0, u).item() / unit for u in (0.1, 0.9)]
        for unit in (1e-12, 1, 1e12)
    ]
    np.testing.assert_allclose(limits, [limits[1]] * 3, rtol=1e-9)
    assert 3e-7 < np.ptp(limits[1]) < 1e-6


def test_the_weak_prior_assumes_no_unit_of_exposure():
    data = drawn(COUNTS, False, (0.6, 1.3), 5)
    hours, seconds = (weak_posterior(COUNTS, Data(data.outcomes, sizes=data.sizes * unit)) for unit in (1, 3600))
    assert hours.parameter("mean").mean == pytest.approx(3600 * seconds.parameter("mean").mean)


def test_the_mle_on_a_boundary():
    assert mle(LITTERS, Data(np.array([4, 5, 6]))).tolist() == [0.5, np.inf]
    assert mle(LITTERS, Data(np.array([0, 0, 0, 10]))).tolist() == [0.25, 0]
    assert np.isnan(mle(WEIBULL, Data(np.array([1.0, 2]), events=np.zeros(2, bool)))).all()
    np.testing.assert_array_equal(weak_posterior(COUNTS, Data(np.zeros(5))).mode().values[0], 0)
    write("even.csv", "y\n3\n4\n5\n4\n")
    table = estimates(
        "dataset=table dataset.path=even.csv dataset.column=y likelihood=negative_binomial sample_sizes=[4]"
    )
    assert table.estimate.tolist() == [4, np.inf] and (table.lower > 0).all()


def test_a_prior_of_the_wrong_length_or_range_is_refused():
    with pytest.raises(InputError, match="one number for each of scale, shape"):
        IndependentPrior(median=[1]).bind(WEIBULL)
    with pytest.raises(InputError, match="for p must be strictly between 0 and 1"):
        IndependentPrior(median=[2, 2]).bind(LITTERS)


def test_bayes_risk_with_no_data_is_the_priors_variance():
    words = "dataset=from_prior likelihood=beta_binomial prior=independent estimator=bayes baseline=null"
    row = rows(f"{words} sample_sizes=[0] replications=500").iloc[0]
    variance = stats.norm(0, 0.5).expect(lambda t: (special.expit(t) - 0.5) ** 2)
    assert row.risk == pytest.approx(variance, abs=3 * row.risk_se)


def test_a_binomial_is_given_the_litters_rows():
    row = run("dataset=litters likelihood=binomial sample_sizes=[4] replications=2000").results.iloc[0]
    assert row.risk == pytest.approx(stats.betabinom(10, 1.5, 3.5).var() / 400, abs=3 * row.risk_se)


def test_the_example_plug_in_is_shown_whole_and_finds_scipys_mle():
    folder, values = ROOT / "examples" / "log_logistic", stats.fisk(3, scale=40).rvs(30, random_state=0)
    assert (folder / "log_logistic.py").read_text("utf-8") in (ROOT / "docs" / "extending.md").read_text("utf-8")
    write("times.csv", "\n".join(["y", *map(str, values)]))
    words = "likelihood=log_logistic dataset=table dataset.path=times.csv dataset.column=y sample_sizes=[10]"
    shape, _, scale = stats.fisk.fit(values, floc=0)
    np.testing.assert_allclose(estimates(f"--config-dir '{folder}' {words}").estimate, [scale, shape], rtol=1e-4)


@CASES
def test_the_log_likelihood_of_each_set_in_a_batch_is_scipys(model, censored):
    data, rows = drawn(model, censored, (0.6, 1.3), 40), np.arange(40).reshape(20, 2)  # some have no row of one kind
    counts = np.random.default_rng(0).integers(3, size=rows.shape)
    first, second = np.array([0.2, 0.6, 0.9]), np.array([[0.4], [3.0]])
    parameters = np.broadcast_to(first, (20, 1, 2, 3)), np.broadcast_to(second, (20, 1, 2, 1))
    found = model.log_likelihood(parameters, model.statistics(data, rows, counts))
    for logs, chosen, times in zip(found, rows, counts, strict=True):
        np.testing.assert_allclose(logs[0], log_likelihood(model, data[chosen.repeat(times)], first, second), atol=1e-9)
