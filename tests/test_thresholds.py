"""The page of a study with a reject option: its rule, its numbers, and the rule of least expected cost."""

import numpy as np
import pandas as pd
import pytest
from helpers import run
from pytest import approx

from riskcurve.losses.decision import CostMatrix
from riskcurve.ranking.stored import Stored
from riskcurve.report import predictions, thresholds
from riskcurve.report.blocks import Chart, Grid
from riskcurve.wording import percent, with_error

FILE = "dataset.column=y dataset.inputs=[x] sample_sizes=all"
BAYES = f"{FILE} estimator=bayes baseline=null"
COSTS = "loss=cost_matrix loss.costs={bad:{bad:0,good:20,reject:1},good:{bad:5,good:0,reject:1}}"


def cases(seed=0, rows=200):
    rng = np.random.default_rng(seed)
    bad = rng.random(rows) < 0.3
    return pd.DataFrame({"x": rng.normal(2 * bad), "y": np.where(bad, "bad", "good")})


def stored(result, **replaced):
    return Stored(dict(result.tables) | replaced, result.manifest)


def charts(blocks):
    return {block.name: block for block in blocks if isinstance(block, Chart)}


def costs(rows, column):
    return np.select([rows[column] == "reject", rows[column] == rows.actual, rows.actual == "bad"], [1, 0, 20], 5)


@pytest.fixture(scope="module")
def sweep():
    return run(f"-m {BAYES} {COSTS} loss.confidence=0.5,0.7,0.8", data=cases())


@pytest.mark.parametrize(
    ("words", "tested"),
    [
        (f"{BAYES} {COSTS}", False),
        (f"{BAYES} {COSTS}", True),
        (f"{BAYES} loss=reject sample_sizes=[10,30] replications=40", False),
        ("loss=reject dataset.p=0.7 sample_sizes=[3,9]", None),
    ],
)
def test_the_rule_beside_the_thresholds_is_a_run_without_one(words, tested):
    data = {} if tested is None else {"data": cases()} | ({"test": cases(1)} if tested else {})
    swept, alone = run(f"-m {words} loss.confidence=0.6,0.9", **data), run(words, **data).results
    columns = ["risk", "whole_se", "reject_rate", "error_rate"]
    assert swept.table("least_cost")[columns].to_numpy() == approx(alone[alone.n == alone.n.max()][columns].to_numpy())
    assert len(swept.results) == 2 * len(alone)


def test_the_opening_has_the_numbers_of_the_tables(sweep):
    lead, remarks, chart, grid = thresholds.opening(stored(sweep))
    least, choice, results = sweep.table("least_cost").iloc[0], sweep.choices.iloc[0], sweep.results
    assert least.risk < results.risk.min()
    assert lead.text.startswith(
        f"Pass on cases whose chance of good is between 0.2 and 0.95: cost {with_error(least.risk, least.whole_se)}, "
        f"with {percent(least.reject_rate)} passed on and {percent(least.error_rate)} wrong."
    )
    assert f"below {choice['loss.confidence']:g}: cost {with_error(choice.risk, choice.whole_se)}" in remarks.text
    assert list(chart.lines[0].x) == [0.5, 0.7, 0.8] and list(chart.lines[0].y) == results.risk.tolist()
    assert chart.lines[1].y == [least.risk] * 2
    assert [row[2] for row in grid.rows] == [f"{share:.1%}" for share in [least.reject_rate, *results.reject_rate]]
    assert grid.strong == {(0, 1)}


def test_the_extra_cost_is_paired_as_between_cells(sweep):
    both = run(f"-m {BAYES} {COSTS} loss.confidence=0.5,null", data=cases())
    gap = stored(both).risks.gaps([0], [1])
    for result in (sweep, both):
        assert thresholds.opening(stored(result))[-1].rows[1][-1] == with_error(gap.value.item(), gap.error.item())


def test_a_cheaper_threshold_is_recommended_with_its_own_confusion_table(sweep):
    dear = stored(sweep, least_cost=sweep.tables["least_cost"] | {"risk": [9.0]})
    pick = sweep.choices["loss.confidence"].item()
    lead, remarks, *_ = thresholds.opening(dear)
    assert lead.text.startswith(f"Pass on cases below {pick:g}") and "least expected cost" in remarks.text
    rows = sweep.predictions[sweep.predictions["loss.confidence"] == pick]
    assert costs(rows, "least_cost_action").mean() == approx(sweep.table("least_cost").risk.item())
    for tables, column in ((dear, "action"), (stored(sweep), "least_cost_action")):
        *_, confusion = predictions.blocks(tables)
        assert [list(map(int, row[1:])) for row in confusion.rows] == pd.crosstab(
            rows.actual, rows[column]
        ).values.tolist()


@pytest.mark.parametrize("dropped", [(), ("confidence", "least_cost_action")])
def test_error_against_coverage_passes_through_each_threshold(sweep, dropped):
    kept = {name: values for name, values in sweep.tables["predictions"].items() if name not in dropped}
    (line,) = charts(predictions.blocks(stored(sweep, predictions=kept)))["error-coverage"].lines
    answered = 1 - sweep.results.reject_rate
    assert np.interp(answered, line.x, line.y) == approx((sweep.results.error_rate / answered).tolist())


def test_one_cell_opens_with_its_rule_and_only_with_a_reject_option():
    result = run(f"{FILE} loss=reject loss.reject_cost=0.2", data=cases())
    (lead,) = thresholds.opening(stored(result))
    assert lead.text.startswith("Pass on cases below 0.8 confidence: cost") and "% wrong" in lead.text
    assert "no_inputs" in set(result.results.estimator)
    for chart in charts(predictions.blocks(stored(result))).values():
        assert "Ignoring the inputs" not in [line.label for line in chart.lines]
    plain = stored(run(f"{BAYES} loss=cost_matrix", data=cases()))
    blocks = list(predictions.blocks(plain))
    assert not thresholds.opening(plain) and set(charts(blocks)) == {"calibration"} and isinstance(blocks[-1], Grid)


def test_a_threshold_of_ones_own_comes_first_though_it_is_dearer():
    result = run(f"{BAYES} {COSTS} loss.confidence=0.5", data=cases(rows=2000))
    lead, remarks, _ = thresholds.opening(stored(result))
    assert lead.text.startswith("Pass on cases below 0.5 confidence") and "none passed on" in lead.text
    assert "is the one to use" in remarks.text and remarks.text.endswith(" less.")


@pytest.mark.parametrize(("passing", "words"), [(1, "between 0.125 and 0.5"), (3, "nothing"), (0, "between 0 and 1")])
def test_the_rule_in_words(passing, words):
    matrix = {"a": {"a": 0, "b": 2, "reject": passing}, "b": {"a": 8, "b": 0, "reject": passing}}
    assert words in CostMatrix(costs=matrix, labels=["a", "b"]).exhibits(None)["reject_rule"]["least_cost"][0]
