"""The hierarchical priors of groups, against brute-force quadrature and against truths drawn from the prior."""

import numpy as np
import pytest
from scipy import special

from riskcurve.likelihoods.bernoulli import BernoulliLikelihood
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.gaussian_mean import GaussianMeanLikelihood
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.statistics import Spread, Totals, take

CHANCES, RATES, WAITS = BernoulliLikelihood(), PoissonLikelihood(), ExponentialLikelihood()
MEANS, GAUSSIAN = GaussianMeanLikelihood(1.0), GaussianLikelihood()
SHARES = (np.arange(150) + 0.5) / 150


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def posterior(family, *columns):
    statistics = (Spread if family is GAUSSIAN else Totals)(*(np.atleast_2d(column) for column in columns))
    return family.posterior(family.group_prior(), statistics)


def normalised(log_heights):
    return special.softmax(log_heights.sum(axis=-1, keepdims=True))


def assert_matches(law, weights, means, cdf, centre, spread):
    """Compare with a quadrature whose arrays have the two hyperparameters, then the groups, as their axes."""
    marginal = law.marginal()
    assert marginal.mean[0] == pytest.approx((weights * means).sum(axis=(0, 1)), rel=3e-3)
    for u in (0.025, 0.5, 0.975):
        assert (weights * cdf(marginal.quantile(u)[0])).sum(axis=(0, 1)) == pytest.approx(
            u, abs=0.03 * min(u, 1 - u) + 8e-3
        )
        assert (weights * (centre < law.centre.quantile(u))).sum() == pytest.approx(u, abs=0.025)
        assert (weights * (spread < law.spread.quantile(u))).sum() == pytest.approx(u, abs=0.025)


def test_chances_match_quadrature():
    n, y = np.array([20, 14, 1, 50, 33, 8, 0]), np.array([0, 5, 1, 9, 16, 2, 0])
    m, strength = SHARES[:, None, None], SHARES[:, None] ** -2 - 1
    a, b = m * strength + y, (1 - m) * strength + n - y
    heights = special.betaln(a, b) - special.betaln(m * strength, (1 - m) * strength)
    law, spread = posterior(CHANCES, n, y).distribution, np.sqrt(m * (1 - m) / (1 + strength))
    assert_matches(law, normalised(heights), a / (a + b), lambda x: special.betainc(a, b, x), m, spread)
    evidence = CHANCES.group_prior().log_evidence(law, lambda p: CHANCES.log_kernel(p[0], Totals(n, y)).sum())
    assert evidence == pytest.approx(np.log(np.exp(heights.sum(axis=-1)).mean()), abs=2e-3)

    in_log_strength = normalised(heights)[..., 0] * SHARES * (1 - SHARES**2)
    best = in_log_strength.sum(axis=0).argmax()
    p = np.linspace(0.001, 0.999, 999)[:, None]
    a, b = a[:, best, 4], b[:, best, 4]
    density = np.exp((a - 1) * np.log(p) + (b - 1) * np.log1p(-p) - special.betaln(a, b)) @ in_log_strength[:, best]
    assert law.mode()[0][0, 4] == pytest.approx(p[density.argmax(), 0], abs=2e-3)


@pytest.mark.parametrize("family", [RATES, WAITS])
def test_rates_match_quadrature(family):
    y, exposure = np.array([2, 1, 7, 30, 4, 12]), np.array([3.0, 0.5, 4.0, 11.0, 9.0, 2.5])
    m, s = np.exp(np.linspace(-2, 5, 300))[:, None, None], SHARES[:, None] ** -2 - 1
    shape, rate = s + y, s / m + exposure
    weights = normalised(special.gammaln(shape) - special.gammaln(s) + s * np.log(s / m) - shape * np.log(rate))
    belief = posterior(family, *((exposure, y) if family is RATES else (y, exposure)))
    assert_matches(
        belief.distribution, weights, shape / rate, lambda x: special.gammainc(shape, rate * x), m, m / np.sqrt(s)
    )
    nothing_in_one = (weights * (rate / (rate + 1)) ** shape).sum(axis=(0, 1))
    predicted = belief.predict().cdf(0) if family is RATES else belief.predict().survival(1)
    assert predicted[0] == pytest.approx(nothing_in_one, abs=4e-3)


def test_means_with_standard_errors_match_quadrature():
    y, se = np.array([31.0, 9, 2, 14, 25, 6, 48]), np.array([12.0, 7, 9, 4, 15, 6, 11])
    mu, tau = np.linspace(-60, 90, 300)[:, None, None], 120 * SHARES[:, None] ** 2
    heights = -((y - mu) ** 2) / (2 * (se**2 + tau**2)) - np.log(se**2 + tau**2) / 2 + np.log(tau) / 2 / len(y)
    sd = (se**-2 + tau**-2) ** -0.5
    means = sd**2 * (y / se**2 + mu / tau**2)
    belief = posterior(MEANS, *MEANS.summarize(y[:, None], None, se[:, None] ** -2))
    assert_matches(belief.distribution, normalised(heights), means, lambda x: special.ndtr((x - means) / sd), mu, tau)
    assert belief.predict(se**-2).variance == pytest.approx(belief.distribution.marginal().variance + se**2)


def test_a_shared_variance_matches_quadrature():
    n, y, scatter = np.array([3, 1, 6, 2, 4, 5]), np.array([4.0, 9, 6, 2, 7.5, 5]), np.array([5.0, 0, 11, 0, 8, 6])
    variance, tau = np.geomspace(0.3, 40, 150)[:, None, None], np.geomspace(0.002, 100, 400)[:, None]
    precisions = 1 / (variance / n + tau**2)
    total = precisions.sum(axis=-1, keepdims=True)
    mu = (precisions * y).sum(axis=-1, keepdims=True) / total
    heights = np.log(precisions) - precisions * (y - mu) ** 2 - (n - 1) * np.log(variance) - scatter / variance
    weights = normalised(heights / 2 + np.log(tau / np.sqrt(total)) / len(n))
    pooled = precisions * variance / n
    means, variances = y + pooled * (mu - y), pooled * tau**2 + pooled**2 / total
    belief = posterior(GAUSSIAN, n, y, scatter)
    for found, each in ((belief.parameter("mean"), variances), (belief.predict(), variances + variance)):
        below = special.ndtr((found.quantile(0.975) - means) / np.sqrt(each))
        assert (weights * below).sum(axis=(0, 1)) == pytest.approx(0.975, abs=3e-4)
    assert belief.parameter("variance").mean == pytest.approx((weights * variance).sum(), rel=2e-3)
    assert (weights * (tau < belief.distribution.spread.mean)).sum() == pytest.approx(0.5, abs=0.02)
    best = weights.sum(axis=0).argmax()
    assert belief.distribution.mode()[0][0] == pytest.approx(means[weights[:, best].argmax(), best], abs=0.04)


def test_intervals_cover_truths_drawn_from_the_prior():
    rng, shape = np.random.default_rng(0), (600, 8)
    n, strength = rng.integers(1, 40, shape), rng.uniform(0, 0.8, (600, 1)) ** -2 - 1
    m, rate = rng.random((600, 1)), np.exp(rng.uniform(0, 4, (600, 1)))
    p, rates = rng.beta(m * strength, (1 - m) * strength, shape), rng.gamma(strength, rate / strength, shape)
    means = rng.uniform(0, 5, (600, 1)) * rng.standard_normal(shape)
    y = rng.normal(means, n**-0.5)
    for truth, belief in [
        (p, posterior(CHANCES, n, rng.binomial(n, p))),
        (rates, posterior(RATES, n, rng.poisson(n * rates))),
        (means, posterior(MEANS, n, n * y)),
        (means, posterior(GAUSSIAN, n, y, rng.gamma((n - 1) / 2, 2))),
    ]:
        covered = (belief.credible_limit(0, 0.025) <= truth) & (truth <= belief.credible_limit(0, 0.975))
        assert covered.mean() == pytest.approx(0.95, abs=0.012)


EXAMPLES = [
    (CHANCES, [20, 30, 25, 1], [3, 12, 6, 0]),
    (CHANCES, [10] * 5, [0] * 5),
    (CHANCES, [1] * 4, [0, 1, 1, 0]),
    (CHANCES, [1e9] * 4, [3e8] * 4),
    (CHANCES, [1e9, 1e9, 1e9, 5], [0, 1e9, 1e4, 2]),
    (RATES, [2.0, 3, 1, 4], [0, 0, 1, 0]),
    (RATES, [1e9] * 4, [1e9] * 4),
    (RATES, [1e-6, 1, 1e6, 1], [1e9, 3, 2, 0]),
    (WAITS, [1] * 4, [0.1, 3, 20, 1]),
    (MEANS, [4] * 5, [8] * 5),
    (MEANS, [1] * 5, [-1e9, 0, 1e9, 3, 4]),
    (GAUSSIAN, [1, 2, 5, 3, 4], [1.0, 2, 3, 2, 2], [0, 0, 4.0, 1, 2]),
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_joint_draws_agree_with_the_intervals_on_awkward_groups(example):
    law = posterior(*example).distribution
    draws = law.sample(np.random.default_rng(0), (8000, len(example[1])))[0]
    upper = law.marginal().quantile(0.9)
    assert ((draws < upper).mean(axis=0) < 0.925).all()
    assert ((draws <= upper + 1e-15).mean(axis=0) > 0.875).all()
    assert np.isfinite([law.mode()[0], law.marginal().mean, law.marginal().quantile(0.025)]).all()


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_new_group_changes_no_other(example):
    family, *columns = example
    before, after = (
        posterior(*example).distribution,
        posterior(family, *([*column, 0] for column in columns)).distribution,
    )
    assert after.marginal().quantile(0.8)[:, :-1] == pytest.approx(before.marginal().quantile(0.8), rel=1e-6)
    assert np.isfinite([after.marginal().mean, after.marginal().quantile(0.8), after.mode()[0]]).all()


def test_a_training_set_does_not_depend_on_its_batch():
    rng = np.random.default_rng(1)
    n = rng.integers(0, 30, (6, 12))
    statistics = Totals(n, rng.binomial(n, rng.beta(2, 5, n.shape)))
    for family in (CHANCES, RATES, MEANS):
        together, alone = (posterior(family, *take(statistics, rows)).distribution for rows in (slice(None), 3))
        assert np.array_equal(together.marginal().quantile(0.9)[3], alone.marginal().quantile(0.9)[0])
        assert together.mode()[0][3] == pytest.approx(alone.mode()[0][0], rel=1e-12)


def test_units_do_not_matter():
    n, y, scatter = np.array([3, 2, 5, 4]), np.array([1.0, 4, 2, 3]), np.array([2.0, 1, 6, 3])
    plain, moved = (
        posterior(GAUSSIAN, n, y, scatter).distribution,
        posterior(GAUSSIAN, n, 1e3 + y / 1e5, scatter / 1e10).distribution,
    )
    assert (moved.marginal().quantile(0.9) - 1e3) * 1e5 == pytest.approx(plain.marginal().quantile(0.9), rel=1e-5)
    assert (moved.mode()[0] - 1e3) * 1e5 == pytest.approx(plain.mode()[0], rel=1e-4)
    slow, fast = (posterior(RATES, y * unit, n).distribution.marginal().mean * unit for unit in (1e12, 1e-12))
    assert slow == pytest.approx(fast)


def test_improper_posteriors_are_undefined():
    for belief in [
        posterior(RATES, [[1, 2, 3]] * 2, [[0, 0, 0], [0, 1, 0]]),
        posterior(MEANS, [[1, 2, 0], [1, 2, 1]], [[1, 2, 0]] * 2),
        posterior(GAUSSIAN, [[2, 2, 2]] * 2, [[1, 2, 4]] * 2, [[0, 0, 0], [0, 1, 0]]),
    ]:
        assert belief.defined.tolist() == [[False], [True]]
        for values in (
            belief.mode().values[0],
            belief.distribution.marginal().mean,
            belief.distribution.marginal().quantile(0.1),
        ):
            assert np.isnan(values).tolist() == [[True] * 3, [False] * 3]


def test_holding_the_spread_lower_pools_more():
    law, rng = posterior(*EXAMPLES[0]).distribution, np.random.default_rng(0)
    low, high = law.given_spread(0.05), law.given_spread(0.95)
    assert np.ptp(low.marginal().mean) < np.ptp(law.marginal().mean) < np.ptp(high.marginal().mean)
    assert high.sample(rng, (5000, 4))[0].mean(axis=0) == pytest.approx(high.marginal().mean[0], abs=0.01)
    assert low.spread.mean == pytest.approx(law.spread.quantile(0.05), rel=0.1)


def test_the_mean_wait_after_one_event_is_finite():
    waits = np.array(EXAMPLES[8][2])
    predicted = posterior(*EXAMPLES[8]).predict().mean[0]
    assert np.isfinite(predicted).all()
    assert (predicted.argsort() == waits.argsort()).all()


def test_the_centre_is_found_across_a_long_gentle_slope():
    waits = np.array([2e8, 1, 4e8, 6e8, 2])
    m, s = np.exp(np.linspace(-25, 45, 300))[:, None, None], np.geomspace(1e-3, 10, 200)[:, None]
    heights = np.log(s) + s * np.log(s / m) - (s + 1) * np.log(s / m + waits) + np.log(s / (1 + s) ** 1.5) / 5
    expected = (normalised(heights) * (s + 1) / (s / m + waits)).sum(axis=(0, 1))
    assert posterior(WAITS, np.ones(5), waits).distribution.marginal().mean[0] == pytest.approx(expected, rel=0.015)


def test_separate_calls_of_a_sampler_make_one_joint_sample():
    law = posterior(MEANS, [1] * 6, [-2.0, -1, 0, 0.5, 1, 3]).distribution
    draw = law.sampler(np.random.default_rng(0), 8000)
    apart = np.concatenate([draw(places) for places in np.arange(6).reshape(3, 2)])
    together = law.sample(np.random.default_rng(1), (8000, 6))[0].T
    assert np.cov(apart) == pytest.approx(np.cov(together), abs=0.06)
    assert np.array_equal(draw(np.arange(2)), apart[:2])
