"""Risks that are infinite though no draw shows it, errors that cannot be trusted, and SciPy's distributions."""

from itertools import product

import numpy as np
import pytest
from helpers import rows
from scipy import stats

from riskcurve.distributions.scipy_lookup import find_in_scipy
from riskcurve.errors import InputError
from riskcurve.risk.tails import hides_its_variance


def named(name, args, words=""):
    return rows(f"dataset=distribution dataset.name={name} 'dataset.args={args}' sample_sizes=20 {words}")


@pytest.mark.parametrize("method", ["exact", "monte_carlo"])
@pytest.mark.parametrize(
    ("model", "chance"),
    [
        ("dataset=values dataset.values=[0,1,2,3,5] likelihood=poisson", 0.2**200),
        ("dataset=coin dataset.p=0.4", 0.4**200 + 0.6**200),
        ("dataset=die dataset.probs=[0.3,0.3,0.4]", 2 * 0.7**200 + 0.6**200),
    ],
)
def test_a_boundary_counts_however_rare(model, chance, method):
    found = rows(f"{model} loss=log estimator=mle method={method} replications=50 sample_sizes=[200,2000]").loc["mle"]
    assert (found.risk == np.inf).all()
    assert found.p_infinite[200] == pytest.approx(chance, rel=1e-6, abs=0)
    assert 0 < found.p_infinite[2000] < 1e-300
    assert np.isfinite(found.finite_risk).all()


def test_the_finite_part_of_a_sum_over_categories_is_given_no_miss():
    probs, n = np.array([0.1, 0.1, 0.15, 0.15, 0.2, 0.3]), 60
    counts = np.random.default_rng(0).multinomial(n, probs, 400_000)
    losses = (probs * np.log2(probs * n / counts[counts.all(axis=1)])).sum(axis=1)
    found = rows(f"dataset=die 'dataset.probs={probs.tolist()}' loss=kl estimator=mle sample_sizes={n}").iloc[0]
    assert found.method == "exact"
    assert found.finite_risk == pytest.approx(losses.mean(), abs=4 * stats.sem(losses))


@pytest.mark.parametrize(
    ("model", "infinite", "finite"),
    [
        ("likelihood=exponential loss.of=outcome prior.shape={}", 2, 2.2),  # E 1 / rate²
        ("likelihood=exponential loss.of=outcome loss=absolute prior.shape={}", 0.05, 1.2),
        ("likelihood=exponential prior=density prior.name=invgamma prior.args=[{}]", 2, 2.3),  # E rate²
        ("likelihood=poisson prior=density prior.name=invgamma prior.args=[{}]", 1, 1.3),  # E rate
        ("likelihood=gaussian prior.shape={}", 1, 1.2),  # E variance
        ("likelihood=gaussian loss.of=variance prior.shape={}", 2, 2.2),
        ("likelihood=multivariate_gaussian loss.of=covariance prior.dof={}", 5, 5.5),
    ],
)
def test_a_bayes_risk_is_infinite_where_the_prior_lacks_the_moment(model, infinite, finite):
    words = f"dataset=from_prior replications=20 sample_sizes=10 {model}"
    assert (rows(words.format(infinite)).risk == np.inf).all()
    barely = rows(words.format(finite))
    assert np.isfinite(barely.risk).all() and barely.risk_se.isna().all()


def test_a_heavy_prior_does_no_harm_where_the_error_does_not_grow_with_the_truth():
    words = "dataset=from_prior likelihood=gaussian_mean prior=density prior.name=cauchy estimator=mle"
    found = rows(f"{words} sample_sizes=10 replications=300").iloc[0]
    assert found.risk == pytest.approx(0.1, abs=4 * found.risk_se)


def test_the_floor_is_infinite_with_the_outcomes_variance():
    found = rows("dataset=from_prior likelihood=exponential loss.of=outcome sample_sizes=5 replications=20")
    assert (found.floor == np.inf).all()


def test_small_shapes_in_the_prior_make_the_rates_mle_infinitely_bad():
    found = rows("dataset=from_prior likelihood=gamma loss.of=rate sample_sizes=[10,300] replications=20")
    assert (found.risk["mle"] == np.inf).all() and np.isfinite(found.risk["bayes"]).all()


@pytest.mark.parametrize("model", ["likelihood=gamma", "likelihood=poisson prior.shape=0.001 prior.rate=0.001"])
def test_a_prior_crowded_at_zero_has_finite_risks(model):
    assert np.isfinite(rows(f"dataset=from_prior {model} sample_sizes=10 replications=20").risk).all()


def test_an_error_that_rests_on_a_few_draws_is_left_empty():
    for sigma in (1, 3):  # every moment is finite, however large
        found = named("lognorm", [sigma], "loss.of=variance")
        assert np.isfinite(found.risk).all() and found.risk_se.isna().all()
    assert named("uniform", [], "loss.of=variance").risk_se.notna().all()


@pytest.mark.parametrize("size", [100, 2000])
def test_light_tails_keep_their_errors(size):
    rng = np.random.default_rng(0)
    assert np.mean([hides_its_variance(rng.chisquare(1, size)) for _ in range(300)]) <= 0.01
    assert np.mean([hides_its_variance(rng.lognormal(0, 4, size)) for _ in range(300)]) >= 0.9


def test_whole_shapes_and_a_fractional_shift():
    assert named("binom", [10, 0.3], "likelihood=poisson").risk["mle", 20] == pytest.approx(2.1 / 20)
    shifted = named("poisson", [3, 0.5], "loss.of=outcome").loc["mle", 20]
    assert shifted.risk == pytest.approx(3 + 3 / 20, abs=4 * shifted.risk_se)
    with pytest.raises(InputError, match="whole number"):
        named("poisson", [3, 0.5], "likelihood=poisson")


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("invweibull", lambda a: [a]),
        ("t", lambda a: [a, 1e6, 1e-3]),
        ("genextreme", lambda a: [-1 / a]),
        ("tukeylambda", lambda a: [-1 / a]),
        ("crystalball", lambda a: [2, a + 1]),
        ("zipf", lambda a: [a + 1]),
        ("yulesimon", lambda a: [a]),
    ],
)
def test_moments_exist_below_the_tails_exponent(name, args):
    for exponent in (0.7, 1, 1.5, 2, 2.1):
        with np.errstate(all="ignore"):
            law = find_in_scipy("dataset", name, args(exponent))
            assert (np.isfinite(law.mean), np.isfinite(law.variance)) == (exponent > 1, exponent > 2)


def test_a_law_without_a_mean_is_refused():
    with pytest.raises(InputError, match="no mean"):
        named("invweibull", [0.7])


def test_a_law_without_a_variance_has_infinite_risks():
    for (name, args), loss in product([("zipf", [2.5]), ("t", [1.5])], ["squared", "log"]):
        found = named(name, args, f"likelihood=gaussian loss={loss} replications=20")
        assert found.risk["mle", 20] == np.inf
    # Student's t, which Bayes predicts, is not surprised so much.
    assert np.isfinite(found.risk["bayes", 20])


@pytest.mark.parametrize(("name", "args"), [("invgauss", [0.15]), ("zipf", [3.5]), ("skellam", [3, 2, 0.1])])
def test_the_nodes_give_the_mean(name, args):
    with np.errstate(all="ignore"):
        law = find_in_scipy("dataset", name, args)
        assert law.expect(lambda x: x) == pytest.approx(getattr(stats, name)(*args).mean(), rel=1e-6)


@pytest.mark.parametrize("replications", [200, 2000])
def test_the_misses_of_an_interval_are_no_heavy_tail(replications):
    words = f"dataset=normal loss=interval sample_sizes=[100,300] replications={replications} method=monte_carlo"
    assert rows(words).risk_se.notna().all()
