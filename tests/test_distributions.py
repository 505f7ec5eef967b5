from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

from riskcurve import distributions as d
from riskcurve.distributions.wishart import InverseWishart

PAIRS = [
    (d.Normal(1.0, 2.0), stats.norm(1, 2)),
    (d.StudentT(5.0, 1.0, 2.0), stats.t(5, 1, 2)),
    (d.Gamma(2.5, 2.0), stats.gamma(2.5, scale=0.5)),
    (d.InverseGamma(4.0, 3.0), stats.invgamma(4, scale=3)),
    (d.Beta(2.0, 3.5), stats.beta(2, 3.5)),
    (d.BetaPrime(2.0, 5.0, 3.0), stats.betaprime(2, 5, scale=3)),
    (d.Lomax(4.0, 2.0), stats.lomax(4, scale=2)),
    (d.Bernoulli(0.3), stats.bernoulli(0.3)),
    (d.Binomial(12, 0.3), stats.binom(12, 0.3)),
    (d.Poisson(3.5), stats.poisson(3.5)),
    (d.NegativeBinomial(2.5, 1.5), stats.nbinom(2.5, 0.6)),
]


@pytest.mark.parametrize(("own", "reference"), PAIRS, ids=lambda each: type(each).__name__)
def test_against_scipy(own, reference):
    levels = np.array([0.013, 0.41, 0.97])
    x = reference.ppf(levels)
    np.testing.assert_allclose(own.quantile(levels), x, rtol=1e-9)
    np.testing.assert_allclose(own.cdf(x), reference.cdf(x), rtol=1e-9)
    np.testing.assert_allclose(
        own.log_density(x), (reference.logpmf if own.discrete else reference.logpdf)(x), rtol=1e-9
    )
    np.testing.assert_allclose([own.mean, own.variance], reference.stats(), rtol=1e-9)
    np.testing.assert_allclose(own.entropy() * np.log(2), reference.entropy(), rtol=1e-6)
    np.testing.assert_allclose(own.expect(np.tanh), reference.expect(np.tanh), rtol=1e-6)
    beyond = reference.expect(lambda y: y - x[1], lb=x[1])
    np.testing.assert_allclose(own.excess(x[1]), beyond, rtol=1e-6)
    assert own.sample(np.random.default_rng(0), 4000).mean() == pytest.approx(
        reference.mean(), abs=4 * reference.std() / 63
    )


def test_vectors_against_scipy():
    centre, scale, x = np.array([1.0, -1]), np.array([[2, 0.6], [0.6, 1]]), np.array([0.3, 0.2])
    normal = stats.multivariate_normal(centre, scale)
    assert d.MultivariateNormal(centre, scale).log_density(x) == pytest.approx(normal.logpdf(x))
    assert d.MultivariateNormal(centre, scale).entropy() * np.log(2) == pytest.approx(normal.entropy())
    assert d.MultivariateT(centre, scale, 5.0).log_density(x) == pytest.approx(
        stats.multivariate_t(centre, scale, 5).logpdf(x)
    )
    alpha, probs = np.array([2.0, 3, 4]), np.array([0.2, 0.3, 0.5])
    assert d.Dirichlet(alpha).log_density(probs) == pytest.approx(stats.dirichlet(alpha).logpdf(probs))


@pytest.mark.parametrize("seed", range(5))
def test_divergences(seed):
    first, second = np.random.default_rng(seed).dirichlet(np.ones(5), 2)
    p, q = d.Categorical(first), d.Categorical(second)
    assert p.kl(q) == pytest.approx(stats.entropy(first, second, base=2))
    assert p.cross_entropy(q) == pytest.approx(p.entropy() + p.kl(q))
    assert p.hellinger(q) == pytest.approx(np.linalg.norm(np.sqrt(first) - np.sqrt(second)) / np.sqrt(2))


def test_kl_between_families():
    expected = stats.norm(0, 1).expect(lambda x: stats.norm.logpdf(x) - stats.t(4, 1, 2).logpdf(x)) / np.log(2)
    assert d.Normal(0.0, 1.0).kl(d.StudentT(4.0, 1.0, 2.0)) == pytest.approx(expected)


def test_the_textbook_message_takes_157_bits():
    message = "this is an example for huffman encoding"
    code = d.HuffmanCode.from_message(message)
    assert len(code.encode(message)) == 157
    assert "".join(code.decode(code.encode(message))) == message


@pytest.mark.parametrize("seed", range(10))
def test_no_prefix_code_is_shorter_than_huffmans(seed):
    message = np.random.default_rng(seed).zipf(1.5, 40).clip(max=5).tolist()
    counts = list(Counter(message).values())
    codes = (lengths for lengths in product(range(1, 5), repeat=len(counts)) if sum(2.0**-n for n in lengths) <= 1)
    code = d.HuffmanCode.from_message(message)
    assert len(code.encode(message)) == min(np.dot(lengths, counts) for lengths in codes)
    assert code.decode(code.encode(message)) == message


def test_one_symbol_and_symbols_of_no_weight_have_codewords():
    assert d.HuffmanCode.from_message("aaa").encode("aaa") == "000"
    code = d.HuffmanCode.from_weights({"a": 1, "b": 0, "c": 0})
    assert code.decode(code.encode("cab")) == list("cab")


def test_a_finite_distribution_is_its_sample():
    sample = np.random.default_rng(0).normal(size=20_000)
    finite, q = d.Finite.of(sample), d.StudentT(3.0, 0.2, 1.0)
    assert finite.excess(0.3) == pytest.approx(np.maximum(sample - 0.3, 0).mean())
    assert finite.cross_entropy(q) * np.log(2) == pytest.approx(-stats.t(3, 0.2).logpdf(sample).mean(), rel=1e-8)


def test_a_dirichlet_of_two_is_a_beta():
    first, second = d.Dirichlet(np.array([2.0, 3])), d.Dirichlet(np.array([4.0, 1.5]))
    reference = stats.beta(2, 3)
    assert first.variance[0] == pytest.approx(reference.var())
    assert first.entropy() * np.log(2) == pytest.approx(reference.entropy())
    assert first.kl(second) * np.log(2) == pytest.approx(
        reference.expect(lambda p: reference.logpdf(p) - stats.beta(4, 1.5).logpdf(p))
    )
    assert first.expect(lambda probs: probs**2)[0] == pytest.approx(reference.moment(2), rel=0.02)


@pytest.mark.parametrize(
    ("own", "stretch"), [(d.MultivariateNormal, 1), (lambda *both: d.MultivariateT(*both, 9.0), 9 / 7)]
)
def test_vectors_have_their_covariance(own, stretch):
    scale = np.array([[2, 0.6], [0.6, 1]])
    spread = own(np.array([1.0, -1]), scale)
    np.testing.assert_allclose(spread.covariance, stretch * scale)
    np.testing.assert_allclose(np.cov(spread.sample(np.random.default_rng(0), 50_000).T), stretch * scale, rtol=0.06)
    np.testing.assert_allclose(spread.expect(np.square), 1 + stretch * np.diag(scale), rtol=1e-3)


def test_the_inverse_wishart():
    scale = np.array([[2, 0.6], [0.6, 1]])
    own, reference = InverseWishart(np.array(12.0), scale), stats.invwishart(12, scale)
    draws = reference.rvs(40_000, random_state=0)
    np.testing.assert_allclose([own.mean, own.variance], [reference.mean(), reference.var()])
    np.testing.assert_allclose(own.quantile(0.9), np.quantile(draws, 0.9, axis=0), rtol=0.02)
    np.testing.assert_allclose(own.cdf(own.quantile(0.9)), 0.9, atol=0.005)
    np.testing.assert_allclose(
        own.sample(np.random.default_rng(0), (20_000,)).mean(axis=0), reference.mean(), rtol=0.03
    )


@pytest.mark.parametrize("own", [d.Point(2.0), *(own for own, _ in PAIRS)], ids=lambda each: type(each).__name__)
def test_all_the_mass_lies_between_the_infinities(own):
    ends = np.array([-np.inf, np.inf])
    with np.errstate(all="ignore"):
        assert own.cdf(ends).tolist() == own.below(ends).tolist() == [0, 1]


@pytest.mark.parametrize("shape", [0.5, 4.0])
def test_an_inverse_gamma_has_no_density_at_its_ends(shape):
    assert np.isneginf(d.InverseGamma(shape, 3.0).log_density(np.array([-1, 0, np.inf]))).all()
