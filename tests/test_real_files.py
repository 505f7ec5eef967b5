"""Published and independently computed figures for public data sets."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import estimates, rows, run

RATS = "dataset.column=tumours dataset.trials=rats"
GAUSSIAN = "likelihood=gaussian dataset.column="


@pytest.mark.parametrize(
    ("file", "words", "parameter", "expected"),
    [
        ("tables/penguins.csv", "dataset.column=species", "probs[Adelie]", 152 / 344),
        ("tables/penguins.csv", f"{GAUSSIAN}body_mass_g", "mean", 4201.754386),
        ("tables/rat_tumours.csv", f"{RATS} likelihood=binomial", "p", 267 / 1739),
        ("tables/rat_tumours.csv", f"{RATS} likelihood=bernoulli", "p", 267 / 1739),
        (
            "tables/weldon_dice.csv",
            "dataset.column=fives_or_sixes dataset.count=throws dataset.trials=12",
            "p",
            0.337686,
        ),
        ("tables/horse_kicks.csv", "dataset.column=deaths likelihood=poisson", "rate", 0.61),
        ("tables/aircondit.csv", "likelihood=gamma", "shape", 0.706493),
        ("tables/aircondit7.csv", "likelihood=gamma", "shape", 1.057518),
        ("tables/faithful.csv", "dataset.column=[eruptions,waiting]", "mean[waiting]", 70.897059),
        (
            "regression/curvefitting.csv",
            "dataset.column=t dataset.inputs=x likelihood=polynomial dataset.test_share=0",
            "w[2]",
            -25.426102,
        ),
        ("as_saved/farms_by_state_de.csv", "'dataset.column=2022 Flaeche'", "mean", 1274.669231),
        ("as_saved/childcare_ratio_de.csv", "'dataset.column=Gruppen mit Kindern unter 3 Jahren'", "mean", 4.294737),
        (
            "as_saved/consumer_prices_de.csv",
            "dataset.column=Verbraucherpreisindex dataset.skip_rows=[6]",
            "mean",
            85.218687,
        ),
        ("as_saved/ticket_prices.csv", f"{GAUSSIAN}\"'Avg TP, $'\"", "mean", 135.229167),
        ("as_saved/ticket_buyers.csv", f"{GAUSSIAN}'% Sales'", "mean", 16.825),
        ("as_saved/state_lean.csv", "dataset.column=2021", "mean", -5.348066),
        ("as_saved/space_shuttle.csv", "dataset.column=Fail", "p", 7 / 23),
        ("as_saved/mammals.csv", "dataset.column=hoppers", "p", 11 / 107),
        ("as_saved/rodent_survey.xlsx", "dataset.column=Sex", "probs[F]", 49 / 83),
        ("as_saved/rodent_survey.xlsx", "dataset.column=Calibrated_Scale", "p", 84 / 88),
        ("as_saved/three_sheets.xlsx", "dataset.column=mpg", "mean", 20.090625),
        ("as_saved/three_sheets.xlsx", f"{GAUSSIAN}weight dataset.sheet=chickwts", "mean", 261.309859),
        ("as_saved/three_sheets.xlsx", "dataset.column=mag dataset.sheet=quakes", "mean", 4.6204),
    ],
)
def test_estimates(real, file, words, parameter, expected):
    assert estimates(words, data=real / file).estimate[parameter] == pytest.approx(expected, abs=1e-6)


def test_weights_with_a_unit_can_be_read(real):
    found = estimates(f"{GAUSSIAN}Weight_grams dataset.strip=g", data=real / "as_saved/rodent_survey.xlsx")
    assert 4 < found.estimate["mean"] < 300


@pytest.mark.parametrize(
    ("name", "n", "mean", "sd"),
    [
        ("NumAcc1", 3, 10000002, 1),
        ("NumAcc2", 1001, 1.2, 0.1),
        ("NumAcc3", 1001, 1000000.2, 0.1),
        ("NumAcc4", 1001, 10000000.2, 0.1),
        ("Michelso", 100, 299.8524, 0.0790105478190518),
    ],
)
def test_nist_means_and_variances(real, name, n, mean, sd):
    found = estimates("likelihood=gaussian", data=real / f"nist/{name}.csv").estimate
    np.testing.assert_allclose(found, [mean, sd**2 * (n - 1) / n], rtol=1e-12)


@pytest.mark.parametrize("name", ["Filip", "Longley", "Norris", "Pontius", *(f"Wampler{i}" for i in range(1, 6))])
def test_nist_regressions(real, name):
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)", (real / f"nist/{name}.dat").read_text(), re.M), float)
    model = f"likelihood=polynomial likelihood.degree={len(certified) - 1} dataset.inputs=x"
    model = "likelihood=linear dataset.inputs=[x1,x2,x3,x4,x5,x6]" if name == "Longley" else model
    found = estimates(f"{model} dataset.column=y dataset.test_share=0", data=real / f"nist/{name}.csv")
    np.testing.assert_allclose(found.estimate, certified, rtol=1e-7 if name == "Wampler5" else 1e-8)


@pytest.mark.parametrize(
    ("name", "size", "entropy", "bits"),
    [("alice29", 152_089, 4.567680, 701_502), ("asyoulik", 125_179, 4.808116, 606_448)],
)
def test_canterbury_codes(real, name, size, entropy, bits):
    found = rows(
        "dataset=text dataset.unit=char loss=code_length sample_sizes=9 replications=2", data=real / f"text/{name}.txt"
    ).iloc[0]
    assert (found.entropy, found.floor * size) == pytest.approx((entropy, bits), abs=1e-6)


def test_spam(real):
    words = "-m dataset.header=false dataset.column=1 dataset.text=2 loss=zero_one,reject,log replications=5"
    result = run(words, data=real / "text/sms_spam.tsv")
    bayes = result.results[result.results.estimator == "bayes"].groupby("loss").risk
    assert "5,574 rows" in result.summary and bayes.last()["zero_one"] < 0.02 and (bayes.last() < bayes.first()).all()


def test_penguins(real):
    inputs = "[island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex]"
    table = run(
        f"-m dataset.column=species dataset.inputs={inputs} loss=zero_one,reject,log replications=30",
        data=real / "tables/penguins.csv",
    ).results
    bayes = table[table.estimator == "bayes"].groupby("loss").risk
    assert (bayes.last() < bayes.first() / 3).all()


@pytest.mark.parametrize(
    ("train", "test", "words", "low", "high"),
    [
        (
            "en_ewt-ud-train",
            "en_ewt-ud-test",
            "likelihood.contexts=[word] estimator=mle",
            21_625.49 / 25_094,
            21_625.51 / 25_094,
        ),
        ("en_ewt-ud-train", "en_ewt-ud-test", "", 0.92, 1),
        ("en_ewt-ud-dev", "en_ewt-ud-test", "likelihood=logistic estimator=map baseline=map", 0.90, 1),
        ("de_gsd-ud-dev", "de_gsd-ud-test", "", 0.85, 1),
    ],
)
def test_tagging_accuracy(real, train, test, words, low, high):
    files = {"data": real / f"treebank/{train}.conllu", "test": real / f"treebank/{test}.conllu"}
    risks = rows(f"dataset=treebank loss=zero_one sample_sizes=all {words}", **files).risk
    assert (1 - risks.sort_index().drop("no_inputs", errors="ignore")).between(low, high).all()


@pytest.mark.parametrize(("number", "needed"), [(1, 0.80), (2, 0.73)])
def test_spelling_beats_norvigs_corrector_by_five_points(real, number, needed):
    files = {"data": real / "spelling/word_counts.csv", "test": real / f"spelling/spell-testset{number}.csv"}
    assert (1 - rows("dataset=misspellings loss=zero_one sample_sizes=all", **files).risk >= needed).all()


def test_shrinking_halves_the_error_of_early_batting_averages(real):
    season = pd.read_csv(real / "tables/efron_morris.csv")
    rest = {"Hits": season["SeasonHits"] - season["Hits"], "At-Bats": season["RemainingAt-Bats"]}
    season.assign(**rest).to_csv("rest.csv", index=False)
    result = run(
        f"dataset=table dataset.path={real}/tables/efron_morris.csv dataset.test=rest.csv dataset.column=Hits "
        "dataset.trials=At-Bats dataset.group=LastName sample_sizes=all"
    )
    later = result.predictions
    errors = ((later["p[success]"] - later.actual / later.trials) ** 2).groupby(later.estimator).mean()
    assert errors["bayes"] < errors["mle"] / 2
    risk = result.results.set_index("estimator").risk
    assert risk["mle"] - risk["bayes"] == pytest.approx(errors["mle"] - errors["bayes"])
