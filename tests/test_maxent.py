"""MaxEnt's posterior, against integrals that share no code with it."""

import numpy as np
import pytest
from helpers import estimates, run
from scipy.special import softmax

from riskcurve.data import Schema
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.maxent import MaxEntLikelihood
from riskcurve.priors.gaussian_weights import GaussianWeightsPrior
from riskcurve.statistics import Tallies

FACES = np.arange(1.0, 7)
DIE = np.array([0.05, 0.08, 0.11, 0.17, 0.24, 0.35])
OBSERVED = "dataset=values likelihood=maxent sample_sizes=3"


def model(table):
    schema = Schema(Categorical(np.full(len(table), 1 / len(table))), [str(i) for i in range(len(table))])
    return MaxEntLikelihood(table.T.tolist()).bind(schema)


def posterior(table, precision, counts):
    return model(table).posterior(GaussianWeightsPrior(precision), Tallies(np.asarray(counts)[:, None]))


@pytest.mark.parametrize(("powers", "precision"), [(1, 1), (1, 1e-4), (2, 1), (3, 0.01), (5, 1)])
def test_the_risk_after_one_roll_against_draws_from_the_prior(powers, precision):
    table = FACES[:, None] ** np.arange(1, powers + 1) / 3.0 ** np.arange(powers)
    draws = np.random.default_rng(0).normal(0, precision**-0.5, (150_000, powers))
    chances = softmax(np.vstack([draws, -draws]) @ table.T, axis=1)
    expected = chances.T @ chances / chances.sum(axis=0)[:, None]
    found = posterior(table, precision, np.eye(6)).predict().mean[:, 0]
    assert DIE @ ((found - DIE) ** 2).sum(axis=1) == pytest.approx(DIE @ ((expected - DIE) ** 2).sum(axis=1), rel=0.01)
    np.testing.assert_allclose(found, expected, atol=0.015)


def test_estimates_and_evidence_against_a_grid():
    counts, w = np.array([0, 0, 0, 0, 1, 3]), np.linspace(-8, 8, 40_001)
    chances = softmax(np.outer(w, FACES), axis=1)
    mass = (chances**counts).prod(axis=1) * np.exp(-(w**2) / 2) / np.sqrt(2 * np.pi) * (w[1] - w[0])
    words = f"{OBSERVED} dataset.values=[1,2,3,4,5,6] dataset.counts=[0,0,0,0,1,3] prior=gaussian_weights"
    found = estimates(words, "bayes")
    assert found.log_evidence.iloc[0] == pytest.approx(np.log(mass.sum()), abs=0.003)
    for name, values in {"w[0]": w, "probs[5]": chances[:, 4], "probs[6]": chances[:, 5]}.items():
        ends = np.quantile(values, [0.025, 0.975], weights=mass, method="inverted_cdf")
        expected = [np.average(values, weights=mass), *ends]
        np.testing.assert_allclose(found.loc[name, ["estimate", "lower", "upper"]].astype(float), expected, atol=0.002)
    marginal = posterior(FACES[:, None], 1, [counts]).parameter("probs")
    medians = [np.quantile(column, 0.5, weights=mass, method="inverted_cdf") for column in chances.T]
    np.testing.assert_allclose(marginal.median[0, 0], medians, atol=0.003)


def test_laplace_averages_over_a_normal_at_the_mode():
    w = np.linspace(-8, 8, 40_001)
    chances = softmax(np.outer(w, FACES), axis=1)
    top = (np.log(chances[:, 5]) - w**2 / 2).argmax()
    curvature = 1 + chances[top] @ FACES**2 - (chances[top] @ FACES) ** 2
    belief = posterior(FACES[:, None], 1, np.eye(6)[5:])
    expected = softmax(-curvature * (w - w[top]) ** 2 / 2) @ chances
    np.testing.assert_allclose(belief.laplace().predict().mean[0, 0], expected, atol=5e-4)
    assert (belief.approximation, belief.laplace().approximation) == ("", "laplace")


def test_a_posterior_does_not_depend_on_its_batch():
    table = np.column_stack([FACES, FACES**2])
    counts = np.array([[0, 0, 0, 0, 0, 1], [30, 10, 20, 20, 10, 50], [0, 2, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0]])
    alone = [posterior(table, 1, [row]).predict().mean[0] for row in counts]
    np.testing.assert_array_equal(posterior(table, 1, counts).predict().mean, alone)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1000)])
def test_the_default_prior_assumes_no_unit_or_origin(scale, shift):
    def chances(values, estimator):
        data = f"'dataset.values={values.tolist()}' dataset.counts=[2,30,160,150,50,8]"
        features = f"'likelihood.features={[values.tolist(), (values**2).tolist()]}'"
        return estimates(f"{OBSERVED} {data} {features} estimator={estimator}", estimator).estimate[:6]

    np.testing.assert_allclose(chances(scale * FACES + shift, "bayes"), chances(FACES, "mle"), atol=0.002)


def test_many_features_are_out_of_reach():
    assert model(np.eye(13)).true_posterior_in_reach
    assert not model(np.eye(14)).true_posterior_in_reach


def test_two_rolls_are_as_likely_in_either_order_however_rare():
    belief = posterior(FACES[:, None] ** np.arange(1, 6), 1, np.eye(6))
    both = belief.integral.log_evidence[:, None] + np.log(belief.predict().mean[:, 0])
    np.testing.assert_allclose(both, both.T, rtol=0.02)


def test_more_features_get_fewer_replications_unless_they_are_given():
    def draws(words):
        return run(f"likelihood=maxent sample_sizes=[1000] estimator=mle {words}").tables["cells"]["draws"]

    assert draws("likelihood.features=[x,x2]") == [10_000]
    assert draws("likelihood.features=[x,x2,x3,x4]") == [1110]
    assert draws("likelihood.features=[x,x2,x3,x4] replications=2000") == [2000]
