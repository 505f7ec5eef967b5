"""Users' own classes: the smallest of each kind runs, and one whose parts disagree is refused."""

from dataclasses import dataclass

import numpy as np
import pytest
from helpers import PLUG_IN, catalogue, rows, run, write
from scipy import stats
from scipy.special import gamma

from riskcurve.beliefs import Belief, Posterior
from riskcurve.data import Data, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.distributions import Beta, Distribution, Normal, Point, Poisson
from riskcurve.errors import InputError
from riskcurve.estimators.base import Estimator, Reads
from riskcurve.estimators.bayes import Bayes
from riskcurve.estimators.mle import MaximumLikelihood
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.consistency import check_consistency
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.poisson import PoissonLikelihood
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.priors.gamma import GammaPrior
from riskcurve.priors.scalar import ScalarPrior
from riskcurve.sampling.source import Source
from riskcurve.statistics import Totals
from riskcurve.study.request import Request, parse_flags


def option(group, kind, keys=""):
    """Write the YAML file of one of these classes, and return the words that choose it."""
    write(f"own/{group}/own.yaml", f"_target_: {__name__}.{kind.__name__}\n{keys}")
    return f"--config-dir own {group}=own"


def estimators(**targets):
    lines = (f"{name}: {{_target_: {__name__}.{target}}}\n" for name, target in targets.items())
    write("own/estimator/own.yaml", "".join(lines))
    return "--config-dir own estimator=own"


@dataclass(frozen=True, eq=False)
class Rayleigh(Distribution):
    """The Weibull of shape 2, whose square is exponential with this rate."""

    rate: np.ndarray
    mean = property(lambda self: gamma(1.5) / np.sqrt(self.rate))
    variance = property(lambda self: 1 / self.rate - self.mean**2)

    def log_density(self, x):
        return np.log(2 * x * self.rate) - self.rate * x**2

    def cdf(self, x):
        return -np.expm1(-self.rate * np.maximum(x, 0) ** 2)


class WeibullBySum(ExponentialLikelihood):
    def distribution(self, parameters, sizes=None):
        return Rayleigh(parameters[0])

    def from_mean(self, mean):
        return (gamma(1.5) / mean) ** 2


class Biased(PoissonLikelihood):
    def maximize(self, statistics):
        return ((statistics.total + 1) / statistics.n,)


class Swapped(PoissonLikelihood):
    def exponents(self, statistics):
        return super().exponents(statistics)[::-1]


class Counting(Family):
    outcome, parameters, priors = Outcome.COUNT, ("rate",), (GammaPrior,)
    default_prior, default_dataset = "gamma", "arrivals"

    def distribution(self, parameters, sizes=None):
        return Poisson(parameters[0])

    def summarize(self, sample, weights=None, sizes=None):
        weights = np.ones(sample.shape) if weights is None else weights
        return Totals(weights.sum(axis=-1), (weights * sample).sum(axis=-1))

    def maximize(self, statistics):
        return (statistics.total / statistics.n,)

    def closest(self, truth):
        return (truth.mean,)

    def standard_error(self, index, parameters, statistics):
        return np.sqrt(parameters[0] / statistics.n)

    def natural_parameters(self, parameters):
        return np.log(parameters[0])[..., None]

    def sufficient_statistics(self, x):
        return np.asarray(x, float)[..., None]

    def log_partition(self, natural):
        return np.exp(natural[..., 0])

    def exponents(self, statistics):
        return statistics.total, statistics.n


class Unnatural(Counting):
    def log_partition(self, natural):
        return natural[..., 0] ** 2


@pytest.mark.parametrize(
    ("kind", "message"),
    [(WeibullBySum, "sum to be sufficient"), (Biased, "its MLE"), (Swapped, "conjugate"), (Unnatural, "natural form")],
)
def test_a_family_whose_parts_disagree_is_refused(kind, message):
    with pytest.raises(InputError, match=message):
        run(option("likelihood", kind))


@pytest.mark.parametrize("name", catalogue().options_where("likelihood", lambda kind: issubclass(kind, Family)))
def test_no_right_family_is_refused(name):
    study = Request(parse_flags(["--config-dir", str(PLUG_IN), f"likelihood={name}"])).study()
    cell = study.builder.cell(study.cells[0].config)
    check_consistency(cell.source.likelihood, cell.prior)


class Undecorated(Counting):
    shape: float = 2.0


def test_a_class_with_keys_is_told_that_it_lacks_dataclass():
    with pytest.raises(InputError, match=r"@dataclass.*Undecorated"):
        run(option("likelihood", Undecorated, "shape: 3"))


def test_the_smallest_family():
    found = rows(f"{option('likelihood', Counting)} dataset.rate=2 estimator=mle sample_sizes=4").loc["mle", 4]
    assert found.risk == pytest.approx(2 / 4, abs=4 * found.risk_se)


def test_the_smallest_scalar_family():
    found = run(f"--config-dir {PLUG_IN} likelihood=geometric dataset=values dataset.values=[0,1,5] sample_sizes=2")
    assert found.estimates.query("estimator == 'mle'").estimate.item() == pytest.approx(1 / 3)


@dataclass(frozen=True, eq=False)
class Level(Posterior):
    mean: np.ndarray
    defined = True

    def predict(self, inputs=None):
        return Normal(self.mean.repeat(len(inputs), axis=1), 1.0)

    def mode(self):
        return self


class NoOpinion(Prior):
    pass


class Flat(Likelihood):
    outcome, takes_inputs, priors = Outcome.REAL, True, (NoOpinion,)
    default_prior, weak_prior, default_dataset = "own", "own", "sine"

    def statistics(self, data, rows, weights=None):
        return (np.average(data.outcomes[rows], axis=1, weights=weights, keepdims=True),)

    def mle(self, statistics):
        return Level(*statistics)

    def posterior(self, prior, statistics):
        return Level(*statistics)


def test_the_smallest_model_with_inputs():
    option("prior", NoOpinion)
    write("train.csv", "x,y\n1,1.5\n2,2.5\n3,5\n")
    write("test.csv", "x,y\n1,1\n2,4\n")
    files = "dataset=table dataset.path=train.csv dataset.test=test.csv dataset.column=y dataset.inputs=[x]"
    found = rows(f"{option('likelihood', Flat)} {files} estimator=mle sample_sizes=all")
    assert found.risk["mle", 3] == pytest.approx((2**2 + 1**2) / 2)


class Hump(ScalarPrior):
    def marginal(self, index=0):
        return Beta(2.0, 2.0)


def test_the_smallest_prior():
    own, conjugate = (rows(f"{words} sample_sizes=5").risk for words in (option("prior", Hump), "prior=beta_2_2"))
    assert own["bayes", 5] == pytest.approx(conjugate["bayes", 5], rel=1e-6)


class Fourth(Loss):
    def score(self, belief, truth):
        return {"loss": (belief.parameter("p").mean - truth.parameters["p"].mean) ** 4}


def test_the_smallest_loss():
    found = rows(f"{option('loss', Fourth)} dataset=coin dataset.p=0.3 sample_sizes=5")
    assert found.risk["mle", 5] == pytest.approx(stats.binom(5, 0.3).expect(lambda k: (k / 5 - 0.3) ** 4))


class Draws(Source):
    def sample(self, n, rng):
        return Data(rng.poisson(3, n))


class Calls(Dataset):
    outcomes, default_likelihood = (Outcome.COUNT,), "poisson"

    def open(self, likelihood, prior, seed):
        truth = Truth(Poisson(3.0), {"rate": Point(3.0)})
        return Draws(likelihood=likelihood.bind(Schema(truth.outcome)), truth=truth, text="from a Poisson")


def test_the_smallest_dataset_and_source():
    found = rows(f"{option('dataset', Calls)} sample_sizes=6 replications=1000").loc["mle", 6]
    assert found.risk == pytest.approx(3 / 6, abs=4 * found.risk_se)


@dataclass(frozen=True, eq=False)
class Guess(Belief):
    value: np.ndarray
    defined = True

    def predict(self, inputs=None):
        return Point(self.value)

    def parameter(self, name, inputs=None):
        return Point(self.value)


@dataclass(frozen=True)
class Shrunk(Estimator):
    factor: float

    def believe(self, training):
        return Guess(np.array([[self.factor * data.outcomes.mean()] for data in training.sets]))


class Thresholded(MaximumLikelihood):
    def believe(self, training):
        mean = training.likelihood.maximize(training.statistics)[0]
        return Guess(mean * (abs(mean) > 1))


class ThresholdedStatistic(Thresholded):
    reads = Reads.STATISTICS


class Stubborn(Bayes):
    def believe(self, training):
        return Guess(np.full((training.sets.count, 1, 2), 0.5))


def test_two_options_of_one_class_have_a_belief_each():
    words = estimators(none="Shrunk, factor: 0", whole="Shrunk, factor: 1")
    found = rows(f"{words} dataset=coin dataset.p=0.3 sample_sizes=5 replications=500 method=monte_carlo").risk
    assert found["none", 5] == pytest.approx(0.3**2) and found["whole", 5] == pytest.approx(found["mle", 5])


@pytest.mark.parametrize("likelihood", ["gaussian", "gaussian_mean"])
def test_a_thresholded_mean_is_not_integrated_as_a_polynomial(likelihood):
    words = estimators(plain="Thresholded", declared="ThresholdedStatistic")
    found = rows(f"{words} likelihood={likelihood} dataset=normal dataset.mean=0.8 dataset.sd=1 sample_sizes=4")
    mean = stats.norm(0.8, 0.5)
    tails = mean.expect(lambda x: (x - 0.8) ** 2, ub=-1) + mean.expect(lambda x: (x - 0.8) ** 2, lb=1)
    expected = tails + 0.8**2 * (mean.cdf(1) - mean.cdf(-1))
    for name in ("plain", "declared"):
        assert found.risk[name, 4] == pytest.approx(expected, abs=1e-5 + 4 * found.risk_se[name, 4])


def test_a_subclass_of_bayes_is_called():
    found = rows(f"{estimators(stubborn='Stubborn')} dataset=die dataset.probs=[0.2,0.8] sample_sizes=9")
    assert found.risk["stubborn", 9] == pytest.approx(2 * 0.3**2)
