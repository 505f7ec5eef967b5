"""Lifetimes that were cut short, against SciPy's censored fits and sums done by hand."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run
from scipy import integrate, stats

import riskcurve
from riskcurve.data import Data
from riskcurve.datasets.table import TableDataset
from riskcurve.distributions import Gamma
from riskcurve.distributions.censored import log_survival
from riskcurve.errors import InputError
from riskcurve.likelihoods.exponential import ExponentialLikelihood
from riskcurve.numerics.kaplan_meier import KaplanMeier
from riskcurve.priors.jeffreys import JeffreysPrior
from riskcurve.ranking.stored import Stored
from riskcurve.report import survival
from riskcurve.sampling.observed import merge_equal_rows
from riskcurve.sampling.plausible import plausible_truths

FILE = "dataset=table dataset.path=lives.csv dataset.column=time dataset.event=died"
rng = np.random.default_rng(3)
LIVES, LIMITS = np.ceil(40 * rng.weibull(1.5, 60)), np.ceil(rng.uniform(5, 80, 60))
TIMES, DIED = np.minimum(LIVES, LIMITS), LIVES <= LIMITS
CENSORED = stats.CensoredData.right_censored(TIMES, ~DIED)
RATE = DIED.sum() / TIMES.sum()


def save(times=TIMES, died=DIED * 1):
    pd.DataFrame({"time": times, "died": died, "arm": np.arange(len(times)) % 2}).to_csv("lives.csv", index=False)


def log_likelihood(law):
    return law.logpdf(TIMES[DIED]).sum(axis=-1) + law.logsf(TIMES[~DIED]).sum(axis=-1)


def test_kaplan_meier_is_scipys():
    curve, expected = KaplanMeier.of(TIMES, DIED), stats.ecdf(CENSORED).sf
    assert curve.survival == pytest.approx(expected.evaluate(curve.times))
    times, died = np.append(TIMES, [0.5, 99]), np.append(DIED, [True, False])  # so that it is never 0 or 1
    curve, expected = KaplanMeier.of(times, died), stats.ecdf(stats.CensoredData.right_censored(times, ~died)).sf
    low, high = (end.evaluate(curve.times) for end in expected.confidence_interval(method="log-log"))
    assert np.array(curve.band()) == pytest.approx(np.array([low, high]))
    assert curve.median()[1:] == (curve.times[low <= 0.5][0], curve.times[high < 0.5][0])
    assert KaplanMeier.of(np.arange(4.0), np.ones(4, bool)).median().estimate == 1.5


def test_equal_times_merge_only_with_equal_events():
    one = merge_equal_rows(Data(np.ones(6), events=np.arange(6) < 2))
    assert dict(zip(one.events, one.counts, strict=True)) == {True: 2, False: 4}


def test_the_default_is_the_censored_weibull():
    save(died=np.where(DIED, "Yes", "no"))
    shape, _, scale = stats.weibull_min.fit(CENSORED, floc=0)
    assert estimates(f"{FILE} sample_sizes=[30]").estimate.tolist() == pytest.approx([scale, shape], rel=1e-4)


def test_the_gammas_fit_posterior_and_evidence():
    save()
    table = run(f"{FILE} likelihood=gamma prior=gamma_shape_rate sample_sizes=[30] replications=2").estimates
    mle, bayes = (table[table.estimator == name] for name in ("mle", "bayes"))
    shape, _, scale = stats.gamma.fit(CENSORED, floc=0)
    assert mle.estimate.tolist() == pytest.approx([shape, 1 / scale], rel=1e-4)
    shapes, rates = np.meshgrid(np.arange(0.1, 7, 0.1), np.arange(0.002, 0.24, 0.002))
    joint = np.exp(log_likelihood(stats.gamma(shapes[..., None], scale=1 / rates[..., None])))
    joint *= stats.gamma(2).pdf(shapes) * stats.gamma(2).pdf(rates) * 0.1 * 0.002
    assert bayes.estimate.tolist() == pytest.approx([np.average(x, weights=joint) for x in (shapes, rates)], rel=2e-3)
    assert bayes.log_evidence.iloc[0] == pytest.approx(np.log(joint.sum()), abs=0.005)


def test_the_exponentials_evidence():
    save()
    found = estimates(f"{FILE} likelihood=exponential prior=gamma prior.shape=2 prior.rate=50", "bayes")

    def joint(rate):
        return np.exp(log_likelihood(stats.expon(scale=1 / rate))) * stats.gamma(2, scale=1 / 50).pdf(rate)

    assert found.log_evidence.item() == pytest.approx(
        np.log(integrate.fixed_quad(np.vectorize(joint), 0, 0.06, n=60)[0])
    )


def test_rows_are_resampled_with_their_events():
    times, died = np.array([1, 2, 6]), np.array([1, 0, 1])
    save(times, died)
    errors = [died[[*pair]].sum() / times[[*pair]].sum() - 2 / 9 for pair in product(range(3), repeat=2)]
    found = rows(f"{FILE} likelihood=exponential sample_sizes=[2] replications=20000")
    assert found.risk["mle", 2] == pytest.approx(np.mean(np.square(errors)), rel=0.06)
    assert found.p_undefined["bayes", 2] == pytest.approx(1 / 9, abs=0.01)
    found = rows(f"{FILE} likelihood=exponential sample_sizes=[5] replications=2 loss=log")
    assert (found.risk["mle", 5], found.p_infinite["mle", 5]) == (np.inf, pytest.approx(3**-5))


@pytest.mark.parametrize("scored", ["dataset.test=lives.csv sample_sizes=[all]", "sample_sizes=[10000000]"])
def test_log_loss_scores_a_censored_row_by_its_survival(scored):
    save()
    found = rows(f"{FILE} likelihood=exponential loss=log replications=2 {scored}").loc["bayes"]
    law = stats.lomax(DIED.sum(), scale=TIMES.sum()) if "test" in scored else stats.expon(scale=1 / RATE)
    assert found.risk.item() == pytest.approx(-log_likelihood(law) / len(TIMES) / np.log(2), rel=1e-6)


def test_a_threshold_is_judged_by_kaplan_meier():
    save()
    found = rows(f"{FILE} likelihood=exponential loss=zero_one loss.threshold=15 sample_sizes=[9000] replications=2")
    assert found.risk["mle", 9000] == pytest.approx(stats.ecdf(CENSORED).cdf.evaluate(15))


def test_a_survival_that_rounds_to_zero_keeps_its_logarithm():
    with np.errstate(all="ignore"):
        assert log_survival(Gamma(2.0, 1.0), np.array([3.0, 900.0])) == pytest.approx(np.log([4, 901]) - [3, 900])


def test_the_plausible_rates_span_the_interval():
    save()
    source = TableDataset("lives.csv", "time", event="died").open(ExponentialLikelihood(), JeffreysPrior(), 0)
    rates = [float(other.truth.parameters["rate"].mean) for other in plausible_truths(source)]
    error = np.linalg.norm(DIED - RATE * TIMES) / DIED.sum()  # the sandwich, of the log rate
    assert np.log(np.array([min(rates), max(rates)]) / RATE) == pytest.approx([-2 * error, 2 * error], rel=0.15)


def test_no_event_still_bounds_the_rate():
    save(died=0)
    found = estimates(f"{FILE} likelihood=exponential").loc["rate"]
    assert (found.estimate, found.lower, np.exp(-found.upper * TIMES.sum())) == (0, 0, pytest.approx(0.025))


def test_the_survival_figure():
    save()
    result = riskcurve.run(*f"{FILE} likelihood=exponential sample_sizes=[9] replications=2 out=lives".split())
    curves = dict(list(pd.read_csv(next(Path("lives").rglob("survival.csv"))).groupby("curve")))
    steps, fitted = curves["kaplan_meier"], curves["mle"]
    assert steps.survival.tolist() == pytest.approx(stats.ecdf(CENSORED).sf.evaluate(steps.time))
    assert fitted.survival.tolist() == pytest.approx(np.exp(-RATE * fitted.time).tolist())
    assert Path("lives/figures/survival.png").exists()
    stairs = survival.charts(Stored(result.tables, result.manifest))[0].lines[0]
    between = np.arange(TIMES.max()) + 0.5
    assert np.interp(between, stairs.x, stairs.y) == pytest.approx(stats.ecdf(CENSORED).sf.evaluate(between))
    said = f"{DIED.sum()} of the lifetimes ended, and {(~DIED).sum()} were cut short"
    assert said in Path("lives/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("died", "words", "message"),
    [
        (DIED + 1, "", "subtract 1"),
        (np.where(DIED, "dead", "alive"), "", "row 2, column 'died'"),
        (0, "", "likelihood=exponential"),
        (DIED, "likelihood=gaussian", "weibull, exponential, gamma or lognormal"),
        (DIED, "dataset.group=arm", "dataset.exposure=time"),
        (DIED, "loss.of=outcome", "loss=log"),
        (DIED, "loss=reject loss.threshold=500", "followed only up to"),
        (DIED, "loss=reject dataset.test=lives.csv", "either side"),
    ],
)
def test_refusals(died, words, message):
    save(died=died)
    with pytest.raises(InputError, match=message):
        run(f"{FILE} {words}")


def test_a_function_gets_the_events():
    save()
    Path("hazards.py").write_text("def rate(times, events):\n    return events.sum() / times.sum()\n")
    function = "estimator=custom estimator.function=hazards.rate"
    found = rows(f"{FILE} likelihood=exponential {function} sample_sizes=[9] replications=20")
    assert found.risk["rate", 9] == pytest.approx(found.risk["mle", 9])
