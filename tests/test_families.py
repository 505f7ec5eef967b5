"""The contract of an exponential family, and of a numerical one, for each in conf/ and the example plug-in."""

import numpy as np
import pytest
from helpers import PLUG_IN, catalogue
from scipy import integrate, stats

from riskcurve.data import Data
from riskcurve.likelihoods.family import Family
from riskcurve.priors.base import ParameterDistribution
from riskcurve.priors.weak import WeakPrior
from riskcurve.study.request import Request, parse_flags

FAMILIES = [
    name
    for name in catalogue().options_where("likelihood", lambda kind: issubclass(kind, Family))
    if name != "noisy_channel"
]
NUMERICAL = catalogue().options_where(
    "likelihood", lambda kind: kind.accepts(WeakPrior) and kind.default_prior == "weak"
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as a run does, for the log of 0


def cell_of(*words):
    study = Request(parse_flags(["--config-dir", str(PLUG_IN), *words])).study()
    return study.builder.cell(study.cells[0].config)


def plain(parameters):
    return tuple(np.asarray(value)[0, 0] for value in parameters)


@pytest.fixture(params=FAMILIES)
def fitted(request):
    cell = cell_of(f"likelihood={request.param}")
    family, data = cell.source.likelihood, cell.source.sample(60, np.random.default_rng(1))
    return family, data, plain(family.maximize(family.statistics_of(data))), cell.prior


def log_density(family, natural, x):
    return family.log_base_measure(x) + family.sufficient_statistics(x) @ natural - family.log_partition(natural)


def test_the_density_has_the_exponential_form(fitted):
    family, data, best, _ = fitted
    expected = family.row_distribution(best).log_density(data.outcomes)
    np.testing.assert_allclose(log_density(family, family.natural_parameters(best), data.outcomes), expected, rtol=1e-9)


def test_the_gradient_of_the_log_partition_is_the_mean_statistic(fitted):
    family, _, best, _ = fitted
    natural, (points, weights) = family.natural_parameters(best), family.row_distribution(best).nodes()
    steps = 1e-6 * np.eye(len(natural))
    gradient = [(family.log_partition(natural + step) - family.log_partition(natural - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(gradient, weights @ family.sufficient_statistics(points), rtol=1e-6, atol=1e-7)


def test_the_mle_matches_moments(fitted):
    family, data, best, _ = fitted
    points, weights = family.row_distribution(best).nodes()
    observed = family.sufficient_statistics(data.outcomes).mean(axis=0)
    np.testing.assert_allclose(weights @ family.sufficient_statistics(points), observed, rtol=1e-7, atol=1e-9)


def test_the_mle_is_closest_in_kl_to_the_data(fitted):
    family, data, best, _ = fitted
    resamples = (data[rows] for rows in np.random.default_rng(2).integers(60, size=(30, 60)))
    others = [plain(family.maximize(family.statistics_of(sample))) for sample in resamples]
    highest, *rest = (family.row_distribution(each).log_density(data.outcomes).mean() for each in [best, *others])
    assert max(rest) < highest + 1e-12 and min(rest) < highest - 1e-3


@pytest.mark.parametrize(
    "name", ["gamma", "gaussian", "poisson", "exponential", "bernoulli", "gaussian_mean", *NUMERICAL]
)
def test_standard_errors_are_those_of_the_likelihoods_curvature(name):
    source = cell_of(f"likelihood={name}").source
    family, data = source.likelihood, source.sample(60, np.random.default_rng(1))
    statistics = family.statistics_of(data)
    best = np.array(plain(family.maximize(statistics)))

    def bend(a, b):
        corners = [(i * j, best + i * a + j * b) for i in (-1, 1) for j in (-1, 1)]
        return sum(sign * family.row_log_density(tuple(point), data).sum() for sign, point in corners) / 4e-8

    steps = 1e-4 * np.eye(len(best))
    expected = np.sqrt(np.diag(np.linalg.inv([[-bend(a, b) for a in steps] for b in steps])))
    found = [family.mle(statistics).parameter(each).variance.item() ** 0.5 for each in family.parameters]
    np.testing.assert_allclose(found, expected, rtol=1e-3)


def test_updating_point_by_point_equals_updating_at_once(fitted):
    family, data, _, prior = fitted
    if not isinstance(prior, ParameterDistribution):
        pytest.skip("its posterior is a Laplace approximation, which is not updated")
    stepwise = prior
    for i in range(8):
        stepwise = stepwise.update(family, family.statistics_of(data[np.array([i])]))
    at_once = prior.update(family, family.statistics_of(data[np.arange(8)]))
    for index in range(len(family.parameters)):
        np.testing.assert_allclose(stepwise.marginal(index).mean, at_once.marginal(index).mean, rtol=1e-9)


def test_the_evidence_is_the_product_of_the_predictions(fitted):
    family, data, _, prior = fitted
    if not isinstance(prior, ParameterDistribution) or family.schema.trials > 1:
        pytest.skip("its predictive is approximate, or is for one trial of a row")
    seen = [family.posterior(prior, family.statistics_of(data[np.arange(n)])) for n in range(6)]
    expected = sum(np.ravel(seen[i].predict().log_density(data.outcomes[i]))[0] for i in range(5))
    assert family.log_evidence(seen[5], data[np.arange(5)]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("name", NUMERICAL)
def test_a_numerical_mle_is_the_peak_of_the_density_and_nears_the_truth(name):
    source = cell_of(f"likelihood={name}").source
    family, data = source.likelihood, source.sample(4000, np.random.default_rng(1))
    belief = family.mle(family.statistics_of(data))
    best = np.ravel(belief.values)
    steps = np.vstack([np.zeros(len(best)), np.diag(best), -np.diag(best)]) * 1e-4
    assert np.argmax([family.row_log_density(tuple(best + step), data).sum() for step in steps]) == 0
    for parameter, truth in source.truth.parameters.items():
        assert 1e-4 < belief.parameter(parameter).cdf(truth.mean).item() < 1 - 1e-4


def humps(p):
    return 0.5 * stats.beta(3, 9).pdf(p) + 0.5 * stats.beta(9, 3).pdf(p)


@pytest.mark.parametrize(("heads", "n"), [(1, 2), (7, 10), (300_000, 10**6)])
@pytest.mark.parametrize(
    ("words", "density"),
    [(["prior=mixture"], humps), (["prior=density", "prior.name=triang", "prior.args=[0.2]"], stats.triang(0.2).pdf)],
)
def test_priors_that_are_not_conjugate(words, density, heads, n):
    cell = cell_of("likelihood=bernoulli", *words)
    data = Data(np.array([0, 1]), counts=np.array([n - heads, heads], float))
    posterior = cell.prior.update(cell.source.likelihood, cell.source.likelihood.statistics_of(data))
    kernel, reach = stats.beta(heads + 1, n - heads + 1), 6 / np.sqrt(n)
    low, high = max(heads / n - reach, 0), min(heads / n + reach, 1)

    def area(function, end=high):
        return integrate.quad(lambda p: function(p) * density(p) * kernel.pdf(p), low, end, epsabs=0, limit=200)[0]

    whole, marginal = area(lambda p: 1), posterior.marginal()
    assert marginal.mean.item() == pytest.approx(area(lambda p: p) / whole, rel=1e-6)
    assert area(lambda p: 1, marginal.quantile(0.2).item()) / whole == pytest.approx(0.2, abs=1e-5)
    grid, mode = np.linspace(low, high, 20_001), posterior.mode()[0].item()
    assert density(mode) * kernel.pdf(mode) >= (density(grid) * kernel.pdf(grid)).max() * (1 - 1e-6)
