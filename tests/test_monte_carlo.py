import numpy as np
import pandas as pd
import pytest
from helpers import rows, run, write

import riskcurve

ALL_LOSSES = "squared,absolute,zero_one,reject,cost_matrix,log,kl,hellinger,interval"
EXACT = ["bernoulli", "binomial", "categorical", "multinomial", "poisson", "exponential", "gaussian_mean"]


@pytest.mark.parametrize("likelihood", EXACT)
def test_simulation_agrees_with_exact(likelihood):
    table = run(
        f"-m likelihood={likelihood} loss={ALL_LOSSES} method=exact,monte_carlo sample_sizes=9 replications=3000"
    ).results
    exact, drawn = (table[table.method == method].reset_index() for method in ("exact", "monte_carlo"))
    assert np.isinf(exact.risk).tolist() == np.isinf(drawn.risk).tolist()
    finite = np.isfinite(exact.risk) & (drawn.risk_se > 1e-12)
    assert finite.sum() >= 12
    assert (abs(drawn.risk - exact.risk) < 4.5 * drawn.risk_se + 1 / 3000)[finite].all()


def test_two_standard_errors_cover_about_95_percent():
    words, seeds = "dataset=arrivals sample_sizes=[5,50] estimator=bayes", 300
    exact = rows(words).loc["bayes"]
    drawn = rows(f"-m {words} method=monte_carlo replications=1000 seed=range({seeds})").loc["bayes"]
    for column in ("risk", "delta"):
        covered = abs(drawn[column] - exact[column][drawn.index]) < 2 * drawn[f"{column}_se"]
        assert 0.925 < covered.mean() < 0.98


@pytest.mark.parametrize(
    "model",
    [
        *(f"likelihood={name}" for name in [*EXACT, "gaussian"]),
        "likelihood=gamma replications=200",
        "likelihood=multivariate_gaussian",
        "prior=mixture",
        "prior=discrete",
    ],
)
def test_nothing_beats_bayes_under_its_own_prior(model):
    losses = "squared,absolute,log,kl,interval" if "multivariate" in model else ALL_LOSSES.replace(",hellinger", "")
    table = run(f"-m dataset=from_prior loss={losses} baseline=bayes sample_sizes=4 replications=1000 {model}").results
    others = table[(table.estimator != "bayes") & (table.p_undefined == 0)]
    assert len(others) >= 5
    assert not (others.delta < -3.5 * others.delta_se - 1e-12).any()


def test_an_improper_prior_has_no_bayes_risk():
    with pytest.raises(riskcurve.InputError, match="proper"):
        run("dataset=from_prior likelihood=poisson prior=jeffreys")


@pytest.mark.parametrize(
    "model", ["dataset=die method=monte_carlo", "dataset=sine", "dataset=lifetimes loss=reject", "dataset=blobs"]
)
def test_a_row_depends_on_its_own_settings_alone(model):
    alone = rows(f"{model} replications=300 estimator=bayes sample_sizes=20 workers=1 seed=1").loc["bayes", 20]
    among = rows(f"-m {model} replications=300 sample_sizes=[10,20] seed=0,1")
    among = among[among.seed == 1].loc["bayes", 20]
    assert alone.dropna().to_dict() == among[alone.dropna().index].to_dict()


def test_priors_see_the_same_training_sets():
    table = rows("-m dataset=waits prior.shape_shape=2,5 sample_sizes=10 replications=50")
    assert table.risk["mle"].nunique() == 1 and table.risk["map"].nunique() == 2


def test_a_custom_estimator_sees_the_same_training_sets():
    write("own_mean.py", "def average(x):\n    return sum(x) / len(x)\n")
    found = rows(
        "dataset=arrivals estimator=custom estimator.function=own_mean.average sample_sizes=7 replications=400"
    )
    assert found.delta["average", 7] == pytest.approx(0, abs=1e-12)
    assert found.risk["average", 7] == pytest.approx(3 / 7, abs=4 * found.risk_se["average", 7])


def test_a_custom_estimators_infinite_risk_is_found():
    write("own_plug.py", "def share(x):\n    return x.mean()\n\ndef rate(x):\n    return 1 / x.mean()\n")
    words = "estimator=custom replications=20 estimator.function=own_plug"
    assert rows(f"{words}.share loss=kl sample_sizes=200").risk["share", 200] == np.inf
    assert np.isinf(rows(f"{words}.rate dataset=lifetimes sample_sizes=[2,9]").risk["rate"]).tolist() == [True, False]


def test_a_custom_estimator_may_fail_on_some_samples():
    write(
        "own_picky.py",
        "def picky(x):\n    if not x[0]:\n        raise ValueError('a tail came first')\n    return x.mean()\n",
    )
    result = run("estimator=[bayes,custom] estimator.function=own_picky.picky sample_sizes=5 replications=2000")
    assert result.results.set_index("estimator").p_undefined["picky"] == pytest.approx(0.7, abs=0.04)
    assert "a tail came first" in result.summary


@pytest.mark.parametrize("values", ["[1.5,2.5,7,0.5]", "[1.5,2.5] dataset.counts=[3,9]"])
def test_a_custom_estimator_gets_the_resamples_of_observed_data(values):
    write("own_mean.py", "def average(x):\n    return sum(x) / len(x)\n")
    words = "estimator=custom estimator.function=own_mean.average sample_sizes=[2,9] replications=50"
    assert rows(f"dataset=values dataset.values={values} {words}").delta["average"].abs().max() < 1e-12


def test_the_floor_under_a_prior_is_the_mean_over_its_truths():
    floor = rows("dataset=from_prior prior=beta_1_1 loss=zero_one sample_sizes=3").floor
    assert floor.to_numpy() == pytest.approx(1 / 4, abs=0.006)


def test_a_long_table_gives_the_same_risk_drawn_singly_or_by_counts():
    x = np.random.default_rng(0).gamma(2, size=1200).repeat(2)
    table = rows(
        "dataset=table dataset.column=x estimator=mle sample_sizes=[4800,4801] replications=2000",
        data=pd.DataFrame({"x": x}),
    )
    n = table.index.get_level_values("n")
    assert (abs(table.risk - x.var() / n) < 3 * table.risk_se).all()
