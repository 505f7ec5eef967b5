"""Choosing among likelihoods, and what the report says when one is wrong."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from helpers import run
from scipy import stats

import riskcurve
from riskcurve.data import Data
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.candidates import best_fitting, shuffled
from riskcurve.ranking.held_out import SHARED_TRAINING, Contender, LikelihoodContest
from riskcurve.ranking.stored import Row, Stored
from riskcurve.report.blocks import Lead
from riskcurve.report.document import compose
from riskcurve.report.formats.terminal import summary
from riskcurve.tables import join_numbers

QUICK = "dataset.column=y sample_sizes=[20] replications=20 estimator=mle baseline=null"


def overdispersed(size=300):
    return np.random.default_rng(0).negative_binomial(1, 1 / 16, size)


def stored(result):
    return Stored(result.tables, result.manifest)


def illustrated(command, **columns):
    return stored(riskcurve.run(*f"{QUICK} {command}".split(), data=pd.DataFrame(columns)))


@pytest.mark.parametrize(
    ("draw", "kind", "name"),
    [
        (lambda rng: rng.poisson(3, 500), Outcome.COUNT, "poisson"),
        (lambda rng: rng.negative_binomial(1, 0.1, 50_000), Outcome.COUNT, "negative_binomial"),
        (lambda rng: rng.normal(20, 3, 3000).round(), Outcome.COUNT, "gaussian"),
        (lambda rng: rng.lognormal(6, 1, 150).round(), Outcome.COUNT, "lognormal"),
        (lambda rng: rng.choice([200, 301, 404], 100), Outcome.COUNT, "categorical"),
    ],
)
def test_whole_numbers_get_the_likelihood_that_made_them(draw, kind, name):
    assert best_fitting(Data(draw(np.random.default_rng(1)).astype(float)), kind, or_codes=True)[0] == name


def test_candidates_respect_signs_trials_exposures_and_events():
    rng = np.random.default_rng(2)
    sizes, times = rng.integers(5, 60, 400).astype(float), rng.weibull(4, 400)
    assert best_fitting(Data(np.array([-1.0, 2, 5])), Outcome.REAL) == ["gaussian"]
    litters = Data(rng.binomial(sizes.astype(int), rng.beta(2, 5, 400)).astype(float), sizes=sizes)
    assert best_fitting(litters, Outcome.SUCCESSES) == ["beta_binomial", "binomial"]
    claims = Data(rng.poisson(sizes).astype(float), sizes=sizes)
    assert best_fitting(claims, Outcome.COUNT) == ["poisson", "negative_binomial"]
    waits = rng.exponential(size=400)
    assert best_fitting(Data(np.minimum(waits, times), events=waits < times), Outcome.POSITIVE)[0] == "exponential"


def test_the_question_lists_the_best_fitting_first():
    with pytest.raises(riskcurve.InputError, match=r"down, negative_binomial .*poisson") as caught:
        run(QUICK, data=pd.DataFrame({"y": overdispersed()}))
    assert "lognormal" not in str(caught.value)  # the column has zeros


def test_a_sweep_opens_with_the_loss_on_held_out_observations():
    y = overdispersed(100)
    result = run(
        "-m dataset.column=y likelihood=poisson,negative_binomial,categorical,gaussian loss=log "
        "sample_sizes=all replications=40 estimator=bayes baseline=null",
        data=pd.DataFrame({"y": y}),
    )
    losses = result.table("held_out").set_index("likelihood").log_loss
    values, counts = np.unique(y, return_counts=True)
    table = Data(values, counts=counts) if 2 * len(values) <= len(y) else Data(y)
    folds = shuffled(table, 100).outcomes.reshape(10, 10).T
    by_hand = [-stats.nbinom.logpmf(fold, y.sum() - fold.sum() + 0.5, 90 / 91).mean() for fold in folds]
    assert losses["poisson"] == pytest.approx(np.mean(by_hand) / np.log(2))
    first = summary(stored(result)).splitlines()[0]
    assert "negative_binomial predicts best, ahead of poisson" in first and "gaussian" not in first
    standings = result.standings.set_index("likelihood").standing
    assert list(standings[["negative_binomial", "poisson", "categorical"]]) == ["best", "behind", "unranked"]


def test_a_spare_parameter_does_not_win_by_fitting_the_file():
    y = stats.nbinom.ppf((np.arange(60) + 0.5) / 60, 12, 0.75)  # a variance of 4/3 of the mean, as luck often gives
    result = run(
        "-m dataset.column=y likelihood=poisson,negative_binomial loss=log sample_sizes=[3000] replications=40 "
        "estimator=bayes baseline=null",
        data=pd.DataFrame({"y": y}),
    )
    assert result.results.risk[1] < result.results.risk[0]
    assert list(result.standings.standing) == ["close", "close"]


def test_a_rejected_model_gives_way_to_the_interval_that_does_not_assume_it():
    y = overdispersed()
    found = illustrated("likelihood=poisson", y=y)
    lead = summary(found).splitlines()[0]
    low, high = map(float, lead.partition("interval ")[2].partition(")")[0].split(" to "))
    assert (low, high) == pytest.approx(stats.t.interval(0.95, len(y) - 1, y.mean(), stats.sem(y)), abs=0.4)
    assert f"vary {y.var() / y.mean():.0f} times as much as a Poisson" in lead
    assert "likelihood=negative_binomial" in lead
    page = compose(found)
    leads = [block.text for section in page.sections for block in section.blocks if isinstance(block, Lead)]
    assert [text for text in leads if "95% interval" in text] == [lead] == leads[:1]
    model = next(chart for chart in page.charts if chart.name == "model-fit").lines[1]
    half = (model.x[1] - model.x[0]) / 2
    expected = len(y) * (stats.poisson.cdf(model.x + half, y.mean()) - stats.poisson.cdf(model.x - half, y.mean()))
    assert model.y == pytest.approx(expected, abs=1e-6)


def test_a_harmless_misfit_is_an_aside():
    text = summary(stored(run(QUICK, data=pd.DataFrame({"y": np.random.default_rng(0).gamma(3, size=2000)}))))
    assert "without assuming" not in text and "skewed to the right" in text and "likelihood=gamma" in text


def test_a_decision_on_groups_says_that_it_uses_their_spread():
    frame = pd.DataFrame({"y": overdispersed(), "arm": ["A", "B"] * 150})
    first = summary(stored(run(f"{QUICK} likelihood=poisson dataset.group=arm", data=frame))).splitlines()[0]
    assert "Within groups, the counts vary" in first and "observed spread" in first


def test_residuals_show_the_curve_that_a_line_lacks():
    x = np.linspace(-1, 1, 90)
    page = compose(illustrated("dataset.inputs=x", x=x, y=x + x**2))
    rows = next(chart for chart in page.charts if chart.name == "residuals").lines[0]
    assert np.sort(rows.y) == pytest.approx(np.sort(x**2 - np.mean(x**2)), abs=0.02)


@pytest.mark.parametrize(("p_value", "behind"), [(0.05 / 6 * 0.9, True), (0.05 / 6 * 1.1, False)])
def test_a_likelihood_is_behind_at_bonferronis_level_over_the_ordered_pairs(p_value, behind):
    def contender(losses):
        row = {"log_loss": [losses.mean()], "batches": [join_numbers(losses / len(losses))]}
        return Contender(SimpleNamespace(rows=lambda table: [Row(row, 0)]))

    noise = np.random.default_rng(0).normal(size=20)
    worse = noise - noise.mean() + stats.t.isf(p_value, 19) * SHARED_TRAINING * stats.sem(noise)
    first, second, third = map(contender, [np.ones(20), 1 + worse, 9 + worse])
    assert LikelihoodContest([first, second, third]).is_behind(second) == behind
