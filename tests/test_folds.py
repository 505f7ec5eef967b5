"""A table with inputs: its folds, its counts and clusters, and the predictions for new rows."""

import numpy as np
import pandas as pd
import pytest
from helpers import rows, run, write

from riskcurve import InputError
from riskcurve.datasets.table import TableDataset
from riskcurve.datasets.treebank import TaggedSample
from riskcurve.likelihoods.backoff import BackoffTaggerLikelihood
from riskcurve.likelihoods.linear import LinearLikelihood
from riskcurve.likelihoods.logistic import LogisticLikelihood
from riskcurve.likelihoods.naive_bayes import NaiveBayesLikelihood
from riskcurve.risk.folds import pool_folds
from riskcurve.risk.moments import Segments
from riskcurve.risk.summary import Summary
from riskcurve.sampling import folds

LINEAR = "dataset.column=y likelihood=linear estimator=mle sample_sizes=all"
CLASSES = "dataset.column=y likelihood=naive_bayes estimator=bayes baseline=null sample_sizes=all"


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    x, site = rng.normal(size=42), np.arange(42) // 3
    kind = np.array(["Ash", "Elm", "Oak"])[np.arange(42) % 3]
    y = 2 * x + (kind == "Oak") + rng.normal(size=14)[site] + 0.2 * rng.normal(size=42)
    return pd.DataFrame({"x": x, "kind": kind, "site": site, "y": y})


def opened(likelihood, frame, **keys):
    return TableDataset(path=frame, column="y", **keys).open(likelihood, None, 0)


def robust_error(losses, clusters):
    sums = (losses - losses.mean()).groupby(np.asarray(clusters)).sum()
    return np.sqrt((sums**2).sum() * len(sums) / (len(sums) - 1)) / len(losses)


def test_each_row_is_predicted_once_by_the_other_folds_and_estimates_use_all(frame):
    result = run(f"{LINEAR} dataset.inputs=x loss=squared", data=frame)
    found = result.predictions
    assert found.row.tolist() == list(range(2, 44)) and sorted(found.fold.value_counts()) == [10, 10, 11, 11]
    for fold in range(1, 5):
        held = found.fold == fold
        line = np.polyfit(frame.x[~held], frame.y[~held], 1)
        np.testing.assert_allclose(found.prediction[held], np.polyval(line, frame.x[held]))
    assert result.results.n[0] == 31
    assert result.results.risk[0] == pytest.approx(((found.prediction - frame.y) ** 2).mean())
    np.testing.assert_allclose(result.estimates.estimate[:2], np.polyfit(frame.x, frame.y, 1)[::-1])


@pytest.mark.parametrize("counts", [None, np.array([0, 1, 7, 2, 300, 5, 10**8, 3, 4 * 10**8], float)])
def test_folds_share_out_each_class_evenly(counts):
    strata = np.array([0, 0, 0, 0, 0, 1, 1, 2, 0])
    held = folds.split(strata, 4, 1, counts)
    np.testing.assert_array_equal(held.sum(axis=0), 1 if counts is None else counts)
    for chosen in (strata >= 0, strata == 0, strata == 1, strata == 2):
        assert np.ptp(held[:, chosen].sum(axis=1)) <= 1


def test_counts_are_dealt_at_random_as_single_observations_are():
    held = [folds.split(np.zeros(2, int), 4, seed, np.array([30.0, 70.0]))[2, 0] for seed in range(400)]
    assert np.mean(held) == pytest.approx(7.5, abs=0.3)
    assert np.var(held) == pytest.approx(25 * 0.3 * 0.7 * 75 / 99, rel=0.2)


def test_a_frequency_table_gives_what_its_people_give_one_a_row():
    table = pd.DataFrame({"arm": list("aabbc"), "y": ["no", "yes"] * 2 + ["no"], "n": [300, 100, 80, 320, 0]})
    words = f"{CLASSES} dataset.inputs=arm loss=log"
    counted, listed = (
        run(f"{words} dataset.count=n", data=table),
        run(words, data=table.loc[table.index.repeat(table.n)]),
    )
    assert counted.results.n[0] == listed.results.n[0] == 600 and counted.predictions.rows.sum() == 800
    np.testing.assert_allclose(counted.results[["risk", "test_se"]], listed.results[["risk", "test_se"]], rtol=0.02)
    pd.testing.assert_frame_equal(counted.estimates, listed.estimates)


def test_clusters_stay_together_and_widen_the_error(frame):
    words = f"{LINEAR} dataset.inputs=x dataset.cluster=site loss=squared"
    result = run(words, data=frame)
    assert (result.predictions.fold.groupby(frame.site).nunique() == 1).all()
    losses = (result.predictions.prediction - frame.y) ** 2
    assert result.results.test_se[0] == pytest.approx(robust_error(losses, frame.site))
    result = run(words, data=frame[:21], test=frame[21:])
    losses = (result.predictions.prediction - result.predictions.actual) ** 2
    assert result.results.test_se[0] == pytest.approx(robust_error(losses, frame.site[21:]))


@pytest.mark.parametrize("test", ["", "dataset.test=bank.conllu"])
def test_the_words_of_a_sentence_are_one_cluster(test):
    rng = np.random.default_rng(0)
    tags = rng.choice(["A", "B"], 20, p=[0.75, 0.25])
    write("bank.conllu", "\n".join("".join(f"{i}\tw\t_\t{tag}\t_\t_\n" for i in (1, 2, 3)) for tag in tags))
    words = f"dataset=treebank likelihood.contexts=[word] estimator=mle loss=zero_one sample_sizes=all {test}"
    result = run(words, data="bank.conllu")
    wrong = (result.predictions.action != result.predictions.actual).astype(float)
    assert result.results.test_se[0] == pytest.approx(robust_error(wrong, np.arange(60) // 3))


def test_a_fold_knows_only_the_words_and_levels_of_its_training_part():
    table = pd.DataFrame({"y": list("ab") * 4, "id": list("stuvwxyz"), "note": [f"all w{i}" for i in range(8)]})
    for fold in opened(NaiveBayesLikelihood(), table, inputs="id", text="note").folds:
        trained = table.drop(np.array(fold.queries.columns["row"]) - 2)
        assert fold.data.inputs.level_names == {"id": trained.id.tolist()}
        assert set(fold.data.inputs.vocabulary) == set(" ".join(trained.note).split())
        assert (fold.truth.inputs.levels == -1).all() and (fold.truth.inputs.words.sum(axis=1) == 1).all()
    bank = TaggedSample().open(BackoffTaggerLikelihood(), None, 0)
    assert sum(len(fold.truth.weights) for fold in bank.folds) == len(bank.data)
    assert all(fold.pool_size == bank.pool_size and (fold.test_words < 0).any() for fold in bank.folds)


def test_new_rows_all_stay_and_say_what_is_odd_about_them(frame):
    write("new.csv", "x,kind\n1,Oak\n1,OAK\n1,Yew\nNA,Oak\n")
    result = run(f"{LINEAR} dataset.inputs=[x,kind] dataset.test=new.csv", data=frame)
    design = np.column_stack([frame.x, pd.get_dummies(frame.kind)]).astype(float)
    slope, *levels = np.linalg.lstsq(design, frame.y, rcond=None)[0]
    found = result.predictions
    np.testing.assert_allclose(found.prediction, slope + np.array([levels[2], levels[2], np.mean(levels), np.nan]))
    assert "kind=Yew" in found.note[2] and "missing x" in found.note[3] and "kind=Yew" in result.summary


def test_predictions_give_each_class_its_chance_or_say_why_not():
    table = pd.DataFrame({"y": list("aaab"), "x": [1.5, 2.5, 4.0, 3.5], "kind": list("uuvv")})
    new = pd.DataFrame({"y": ["A"], "x": [2.5], "kind": ["v"]})
    words = "dataset.column=y likelihood=naive_bayes estimator=mle sample_sizes=all"
    found = run(f"{words} dataset.inputs=kind", data=table, test=new).predictions
    assert found[["actual", "p[a]", "p[b]"]].values.tolist() == [["a", pytest.approx(0.5), pytest.approx(0.5)]]
    found = run(f"{words} dataset.inputs=x", data=table, test=new).predictions  # b has no variance
    assert found["p[a]"].isna().all() and "does not exist" in found.note[0]


def test_missing_inputs_are_kept_where_the_model_copes_unless_rows_must_be_complete(frame, monkeypatch):
    monkeypatch.setattr(NaiveBayesLikelihood, "skips_missing_inputs", True)
    frame["y"] = frame.y > 0
    frame.loc[0, "x"], frame.loc[1, "kind"] = np.nan, None
    inputs = ["x", "kind"]
    kept, dropped = (opened(model, frame, inputs=inputs) for model in (NaiveBayesLikelihood(), LogisticLikelihood()))
    assert np.isnan(kept.data.inputs.numbers[0, 0]) and kept.data.inputs.levels[1, 0] == -1
    same = opened(NaiveBayesLikelihood(), frame, inputs="site", complete=inputs)
    assert (len(kept.data), len(dropped.data)) == (42, 40) and kept.rows_read != dropped.rows_read == same.rows_read


def test_the_reference_comes_first(frame):
    source = opened(LinearLikelihood(), frame, inputs=["kind", "site"], categories="site", reference=["oak", 5])
    assert [levels[:2] for levels in source.data.inputs.level_names.values()] == [["Oak", "Ash"], ["5", "0"]]


def test_a_tiny_share_leaves_one_row_out(frame):
    design = np.column_stack([np.ones(9), frame.x[:9]])
    hat = design @ np.linalg.pinv(design)
    press = np.mean(((frame.y[:9] - hat @ frame.y[:9]) / (1 - np.diag(hat))) ** 2)
    found = rows(f"{LINEAR} dataset.inputs=x loss=squared dataset.test_share=0.0001", data=frame[:9])
    assert found.risk["mle", 8] == pytest.approx(press)


@pytest.mark.parametrize(
    ("size", "words", "hint"),
    [
        (1, "", "at least 2 rows"),
        (3, "dataset.cluster=site", "at least 2 clusters"),
        (9, "dataset.reference=Yew", "no input has the level Yew"),
        (2000, "dataset.test_share=0.0001", "larger share"),
    ],
)
def test_what_cannot_be_cross_validated_is_refused(frame, size, words, hint):
    with pytest.raises(InputError, match=hint):
        run(f"{LINEAR} dataset.inputs=[x,kind] {words}", data=frame.iloc[np.arange(size) % 42])


def test_copies_of_a_row_do_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    once = pd.DataFrame({"x": rng.normal(size=40), "y": rng.normal(size=40), "who": range(40)})
    words = "dataset.column=y dataset.inputs=x likelihood=linear estimator=mle sample_sizes=all"
    single = run(words, data=once).estimates
    copied = run(f"{words} dataset.cluster=who", data=pd.concat([once] * 9)).estimates
    assert (copied.upper - copied.lower).to_numpy() == pytest.approx(single.upper - single.lower, rel=0.25)


def test_the_simulations_error_is_that_of_a_stratified_mean():
    losses = np.random.default_rng(0).normal(np.arange(5)[:, None], size=(5, 3))
    sums = {"all": np.array([3.0])} | dict.fromkeys(["undefined", "infinite", "any_infinite"], np.zeros(1))
    folds = [Summary(sums, {"loss": Segments.single(np.ones(3)).moments(each)}) for each in losses]
    whole = pool_folds(folds, np.full(5, 0.2)).moments["loss"]
    assert whole.mean == pytest.approx([losses.mean()])
    assert whole.standard_error == pytest.approx([np.sqrt((0.2**2 * losses.var(axis=1, ddof=1) / 3).sum())])
