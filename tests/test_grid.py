"""Every likelihood with every prior that fits and every loss, as found in conf/ and the example plug-in."""

import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import PLUG_IN, catalogue, run

from riskcurve import InputError
from riskcurve.risk.evaluation import compute_risks
from riskcurve.study.request import Request, parse_flags

OPTIONS = catalogue()
GROUPS = OPTIONS.option_class("dataset", "groups")
PAIRS = [
    (likelihood, prior)
    for likelihood in OPTIONS.composer.options("likelihood")
    for prior in OPTIONS.options_where("prior", OPTIONS.option_class("likelihood", likelihood).accepts)
    if likelihood != "recalibration"  # it needs a file, and test_scores.py tries it on one
    if prior not in ("beta_1_1", "beta_2_2", "beta_8_4", "none")  # without a model there is nothing to fit
    if prior != "independent" or likelihood == "beta_binomial"  # it shares the solver that prior=weak tries
]


def risks_by_loss(words):
    """A whole run for the squared loss. The others go into its config, as composing anew costs more than scoring."""
    study = Request(parse_flags(shlex.split(words))).study()

    @np.errstate(all="ignore")
    def table(loss):
        if loss == "squared":
            return run(words).results
        config = study.cells[0].config | {"loss": OPTIONS.composer.option("loss", loss)}
        return pd.DataFrame(compute_risks(study.builder.cell(config)))

    return table


@pytest.mark.parametrize(("likelihood", "prior"), PAIRS)
def test_sound_numbers_or_a_reason(likelihood, prior):
    words = f"likelihood={likelihood} prior={prior} loss=squared sample_sizes=[0,12] method=monte_carlo replications=10"
    if prior == "hierarchical" and GROUPS.fits(OPTIONS.option_class("likelihood", likelihood)):
        words += " dataset=groups dataset.values=[0.3,0.5,0.6,0.4,0.7] estimator=[mle,map,bayes]"
    if (likelihood, prior) == ("logistic", "hierarchical"):
        words += " dataset.dimensions=1 replications=3"  # each training set is fitted at many strengths
    table_for, refused = risks_by_loss(f"--config-dir '{PLUG_IN}' {words}"), set()
    for loss in OPTIONS.composer.options("loss"):
        try:
            table = table_for(loss)
        except InputError as error:
            assert "Use loss=" in str(error)
            refused.add(loss)
            continue
        assert len(table[table.estimator != "no_inputs"]) == 6 and table.p_undefined.between(0, 1).all()
        assert table.risk.isna().tolist() == (table.p_undefined == 1).tolist()
        assert not (table.risk < table.floor - 1e-7).any(), loss
        bayes = table[(table.estimator == "bayes") & (table.n == 12)].iloc[0]
        assert np.isfinite(bayes.finite_risk) or likelihood == "noisy_channel", loss  # a word beyond reach
    needed = {"squared"} if likelihood == "multivariate_gaussian" else {"squared", "zero_one", "reject"}
    assert not refused & (needed if likelihood != "geometric" else needed | {"log", "kl", "interval"})


@pytest.mark.parametrize("likelihood", OPTIONS.options_where("likelihood", GROUPS.fits))
def test_every_loss_on_groups(likelihood):
    has_labels = likelihood in ("bernoulli", "binomial")
    losses = [loss for loss in OPTIONS.composer.options("loss") if has_labels or loss != "code_length"]
    table_for = risks_by_loss(
        f"dataset=groups dataset.values=[0.3,0.5,0.6] likelihood={likelihood} loss=squared "
        "sample_sizes=[0,12] method=monte_carlo replications=10"
    )
    table = pd.concat(map(table_for, losses), ignore_index=True)
    assert len(table) == 8 * len(losses) and table.risk.isna().tolist() == (table.p_undefined == 1).tolist()
    assert not (table.risk < table.floor - 1e-7).any()
    assert np.isfinite(table.query("estimator == 'bayes' and n == 12").risk).all()
