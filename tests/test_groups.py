"""Groups in the engine: their statistics, their exact risks, the pick of the best, and users' functions."""

from itertools import product

import numpy as np
import pytest
from helpers import rows, run, write
from scipy import stats

from riskcurve import InputError
from riskcurve.data import Data, Schema
from riskcurve.distributions import Normal
from riskcurve.likelihoods.bernoulli import BernoulliLikelihood
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.group_beliefs import GroupCases
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.priors.beta import BetaPrior
from riskcurve.priors.gamma import GammaPrior

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as a run does, for 0/0
OWN = "estimator=custom workers=1 estimator.function=test_groups"


def grouped(family, names="ABC", data=None):
    return Grouped.of(family.bind(Schema(Normal(0.0, 1.0))), list(names), data)


def means(samples):
    return [np.mean(sample) for sample in samples]


def stacked_means(samples):
    return samples.mean(axis=2)


def ragged_means(samples):
    return [means(groups) for groups in samples]


def ratios(totals, n):
    return totals / n


def wald(samples):
    return {"estimate": means(samples), "se": [np.std(sample) / np.sqrt(len(sample)) for sample in samples]}


def test_statistics_are_those_of_each_group_alone():
    rng = np.random.default_rng(0)
    groups, chosen, counts = rng.integers(3, size=40), rng.integers(40, size=(2, 25)), rng.integers(3, size=(2, 25))
    data = Data(np.where(groups == 2, 0.1, 1e8 + rng.normal(size=40)), groups=groups)
    found = grouped(GaussianLikelihood()).statistics(data, chosen, counts)
    for place, group in product(range(2), range(3)):
        own = data[chosen[place].repeat(counts[place])]
        x = own.outcomes[own.groups == group]
        expected = [len(x), x.mean(), len(x) * x.var()]
        assert [part[place, group] for part in found] == pytest.approx(expected, rel=1e-9)
    assert not found.scatter[:, 2].any()


@pytest.mark.parametrize(("prior", "new_rate"), [(GammaPrior(2.0, 4.0), 0.5), (GammaPrior(0.5, 0.0), 12.5 / 6)])
def test_a_group_without_rows_gets_the_prior_or_else_the_pooled_prediction(prior, new_rate):
    model = grouped(PoissonLikelihood())
    statistics = model.statistics_of(Data(np.array([3, 1, 8]), sizes=np.array([1, 3, 2]), groups=np.array([0, 0, 1])))
    cases = GroupCases(np.array([2, 1, 0, 1]), np.array([1, 2, 3, 4]))
    mle, posterior = model.mle(statistics), model.posterior(prior, statistics)
    assert mle.defined.all() and mle.predict(cases).mean[0] == pytest.approx([2, 8, 3, 16])
    ((names, estimate),) = mle.marginals()
    assert names == ["rate[A]", "rate[B]", "rate[C]"]
    assert estimate.mean[0] == pytest.approx([1, 4, np.nan], nan_ok=True)
    expected = [new_rate, 2 * (prior.shape + 8) / (prior.rate + 2)]
    assert posterior.defined.all() and posterior.predict(cases).mean[0, :2] == pytest.approx(expected)


@pytest.mark.parametrize("family", [PoissonLikelihood(), GaussianLikelihood()])
def test_a_learnt_prior_is_not_learnt_again_from_the_test_cases(family):
    model = grouped(family, "ABCDE")
    data = Data(np.array([0, 2, 5, 3, 9, 14, 1, 1]), groups=np.arange(4).repeat(2))
    posterior = model.posterior(model.hierarchical_prior(), model.statistics_of(data))
    asked = np.array([2, 2, 2, 4, 0])
    for belief in (posterior, posterior.mode()):
        expected = belief.predict().log_density(3)[:, asked]
        assert belief.predict(GroupCases(asked)).log_density(3) == pytest.approx(expected)


def test_map_under_a_flat_prior_predicts_for_a_new_group():
    model = grouped(BernoulliLikelihood())
    statistics = model.statistics_of(Data(np.array([1, 0, 0, 0]), groups=np.array([0, 0, 1, 1])))
    mode = model.posterior(BetaPrior(1.0, 1.0), statistics).mode()
    assert mode.defined.all() and mode.predict().mean[0] == pytest.approx([0.5, 0, 0.25])


def test_the_prior_is_learnt_from_five_groups_with_an_event():
    some, none = Data(np.array([0, 1])), Data(np.array([0, 0]))
    choices = [("ABCDE", some), ("ABCD", some), ("ABCDE", none)]
    assert [grouped(PoissonLikelihood(), *each).learns_its_prior for each in choices] == [True, False, False]


@pytest.mark.parametrize(("values", "better"), [([0.1, 0.3], "higher"), ([0.1, 0.3], "lower"), ([0.6, 0.5], "higher")])
def test_the_pick_of_two_is_that_of_listing_every_pair(values, better):
    table = rows(
        f"dataset=groups 'dataset.values={values}' dataset.better={better} loss=selection prior=jeffreys "
        "sample_sizes=[9] replications=50"
    )
    pairs = np.outer(*(stats.binom.pmf(range(10), 9, p) for p in sorted(values)))
    wrong = np.tril(pairs, -1).sum() + np.trace(pairs) / 2
    exact = table.drop("pooled", level=0)
    assert (exact.method == "exact").all() and exact.error_rate.tolist() == pytest.approx([wrong] * 3, rel=1e-9)
    assert exact.risk.tolist() == pytest.approx([wrong * np.ptp(values)] * 3, rel=1e-9)
    assert table.error_rate["pooled", 9] == 0.5


def test_the_pick_is_exact_in_a_huge_test():
    words = (
        "dataset=groups dataset.values=[0.1,0.1001] loss=selection estimator=bayes method=exact sample_sizes=[20000000]"
    )
    normal = stats.norm.cdf(-1e-4 / np.sqrt((0.09 + 0.1001 * 0.8999) / 2e7))
    assert rows(words).error_rate.tolist() == pytest.approx([normal] * 2, rel=1e-4)


def test_a_simulated_pick_among_three_counts_equal_groups_as_right():
    words = "dataset.values=[0,0,1] dataset.better=lower likelihood=gaussian_mean loss=selection estimator=mle"
    row = rows(f"dataset=groups {words} sample_sizes=[1]").iloc[0]
    wrong = stats.norm.expect(lambda z: stats.norm.sf(z + 1) ** 2)
    assert abs(row.error_rate - wrong) < 4 * row.error_rate_se and row.risk == pytest.approx(row.error_rate)


@pytest.mark.parametrize(
    ("words", "variances", "values"),
    [
        ("likelihood=binomial dataset.trials=4", [0.04, 0.04, 0.0625], [0.2, 0.2, 0.5]),
        ("likelihood=poisson", [1, 4], [1, 4]),
        ("likelihood=gaussian dataset.sd=3", [9, 9], [-1, 2]),
        ("likelihood=gaussian_mean likelihood.sd=1 dataset.sd=2", [4, 4], [-1, 2]),
    ],
)
def test_squared_errors_of_own_and_pooled_means(words, variances, values):
    table = rows(f"dataset=groups {words} 'dataset.values={values}' sample_sizes=[5]")
    mle, pooled, bayes = (table.loc[name, 5] for name in ("mle", "pooled", "bayes"))
    assert mle.method == "exact" and mle.risk == pytest.approx(np.mean(variances) / 5)
    assert abs(pooled.risk - np.var(values) - mle.risk / len(values)) < 4 * pooled.risk_se
    assert bayes.risk == pytest.approx(bayes.bias**2 + bayes.variance)
    assert bayes.delta == pytest.approx(bayes.risk - mle.risk)


@pytest.mark.parametrize("method", ["auto", "monte_carlo"])
def test_one_group_makes_the_risk_infinite(method):
    words = f"dataset=groups estimator=mle method={method} replications=20"
    lifetimes = rows(f"{words} likelihood=exponential dataset.values=[1,2] sample_sizes=[2,8]").risk
    assert np.isinf(lifetimes).tolist() == [True, False]
    row = rows(f"{words} dataset.values=[0.2,0.2,0.4] loss=log sample_sizes=[40]").iloc[0]
    assert row.risk == np.inf
    if method == "auto":
        assert row.p_infinite == pytest.approx(1 - np.prod([1 - p**40 - (1 - p) ** 40 for p in (0.2, 0.2, 0.4)]))


@pytest.mark.parametrize(
    "words",
    [
        "means loss=selection",
        "stacked_means estimator.takes=batch likelihood=gaussian loss=log",
        "ratios estimator.takes=statistics likelihood=poisson loss=hellinger",
        "wald likelihood=gaussian loss=interval",
    ],
)
def test_a_function_that_recomputes_the_mle_scores_as_it_does(words):
    table = rows(f"dataset=groups dataset.values=[0.2,0.5,0.4] {OWN}.{words} sample_sizes=[6] replications=30")
    own = table.drop("mle", level=0).iloc[0]
    assert own.p_undefined == 0 and own.risk > 0 and own.delta == pytest.approx(0, abs=1e-12)


def test_a_file_with_groups_of_different_sizes_gets_pooled_and_a_function_of_batches():
    path = write("arms.csv", "arm,won\n" + "A,1\nA,0\nA,0\nB,1\nB,0\n" * 3)
    words = f"dataset=table dataset.path={path} dataset.column=won dataset.group=arm sample_sizes=all replications=8"
    assert "pooled" in run(words).results.estimator.tolist()
    found = run(f"{words} {OWN}.ragged_means estimator.takes=batch").estimates.query("estimator == 'ragged_means'")
    assert dict(zip(found.parameter, found.estimate, strict=True)) == pytest.approx({"p[A]": 1 / 3, "p[B]": 1 / 2})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dataset=groups dataset.values=[0.1]", "two groups or more"),
        ("dataset=groups dataset.values=[0.1,2]", "from 0 to 1"),
        ("dataset=groups dataset.sd=2", "Gaussian groups"),
        ("dataset=groups likelihood=gamma", "bernoulli, binomial, exponential"),
        ("dataset=groups likelihood=gaussian prior=hierarchical", "fewer than 3"),
        ("estimator=pooled", "needs groups"),
        ("loss=selection", "these data have none"),
    ],
)
def test_refusals(words, cause):
    with pytest.raises(InputError, match=cause):
        run(words)
