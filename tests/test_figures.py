"""The figures show the tables' numbers, and can be read."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from scipy import stats

import riskcurve
from riskcurve.cli import main
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Grid, Line, LineChart, MapChart
from riskcurve.report.document import compose
from riskcurve.report.figures import drawing
from riskcurve.wording import display_name


def page_of(result):
    return compose(Stored(result.tables, result.manifest))


def charts_of(result):
    return {chart.name: chart for chart in page_of(result).charts}


def drawn(chart):
    """The lines of the figure itself, by their labels in its legend."""
    figure = drawing.draw(chart)
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    return dict(zip(labels, figure.axes[0].get_lines(), strict=False))


@pytest.fixture(scope="module")
def priors():
    return riskcurve.run("-m", "prior=jeffreys,beta_8_4", "sample_sizes=[2,10,50]")


def test_risk_figures_show_the_results(priors):
    charts, results = charts_of(priors), priors.results
    risk, relative, parts = (drawn(charts[name]) for name in ("risk", "relative", "bias-variance"))
    baseline = results.query("estimator == 'mle' and prior == 'jeffreys'").risk.to_numpy()
    for (estimator, prior), rows in results.query("estimator != 'mle'").groupby(["estimator", "prior"]):
        label = f"{display_name(estimator)} ({prior})"
        assert risk[label].get_xydata() == pytest.approx(rows[["n", "risk"]].to_numpy())
        assert relative[label].get_ydata() == pytest.approx(rows.risk / baseline)
        if prior == "jeffreys":
            assert parts[f"{label} variance"].get_ydata() == pytest.approx(rows.variance)
            assert np.nan_to_num(parts[f"{label} bias²"].get_ydata()) == pytest.approx(rows.bias**2)
        else:
            assert label in charts["bias-variance"].caption


def test_every_curve_differs_in_grey(priors):
    assert len({line.get_marker() for line in drawn(charts_of(priors)["risk"]).values()}) == 5
    alike = LineChart("a", "", "", "x", "y", [Line(name, [1, 2], [1, 2], kind="smooth") for name in "abcdefghi"])
    assert len({str(line._unscaled_dash_pattern) for line in drawn(alike).values()}) == 9


def test_spikes_do_not_flatten_the_posteriors(priors):
    chart = charts_of(priors)["posterior"]
    last = [line for line in chart.lines if line.label.startswith("posterior")][-1]
    assert "jeffreys" in chart.title and 0.5 < max(last.y) / chart.y_range[1] < 1


def test_the_likelihood_of_three_tails_peaks_at_zero():
    charts = [chart for chart in page_of(riskcurve.run("experiment=three_tails")).charts if "posterior" in chart.name]
    assert len(charts) == 2
    for chart in charts:
        likelihood = chart.lines[-1]
        assert likelihood.y == pytest.approx(stats.beta(1, 4).pdf(likelihood.x), rel=1e-4)
        assert likelihood.x[0] < 1e-6 and chart.y_range[1] > 4


def test_only_what_bears_on_a_study_is_shown(priors):
    grids = [block for section in page_of(priors).sections for block in section.blocks if isinstance(block, Grid)]
    assert not any("natural parameter" in grid.header for grid in grids)
    assert "close to normal" in charts_of(priors)["sampling"].caption
    rare = charts_of(riskcurve.run("dataset.p=0.01", "sample_sizes=[5,20]", "loss=cost_matrix"))
    assert "does not follow" in rare["sampling"].caption
    assert "reject" not in (rare["rates"].title + rare["rates"].caption).lower()


def test_a_large_sweep_illustrates_its_best_cell():
    result = riskcurve.run("-m", "prior=beta_1_1", "prior.a=range(30,16,-1)", "estimator=bayes", "sample_sizes=5")
    assert "prior.a=17" in charts_of(result)["posterior"].title
    prior = result.table("updates").query("`prior.a` == 17 and curve == 'prior'")
    assert prior.y.to_numpy() == pytest.approx(stats.beta(17, 1).pdf(prior.x))


def test_fits_include_the_winning_degree():
    result = riskcurve.run("experiment=curve_fitting", "sample_sizes=10", "replications=20")
    assert any("degree=3" in chart.title for chart in page_of(result).charts if chart.name.startswith("fit"))


def test_a_map_never_ties_those_that_are_behind():
    words = "dataset.p=0.05,0.3,0.5", "prior=beta_2_2", "method=monte_carlo", "replications=100", "sample_sizes=[3,30]"
    result = riskcurve.run("-m", *words)
    chart = charts_of(result)["winners"]
    for row in result.table("standings").to_dict("records"):
        region = chart.regions[chart.rows.index(str(row["n"]))][chart.columns.index(str(row["dataset.p"]))]
        assert (display_name(row["estimator"]) in region or "all tie" in region) == (row["standing"] != "behind")


def test_a_map_has_every_label_and_no_letter_twice():
    names = [f"region {i}" for i in range(30)]
    figure = drawing.draw(MapChart("a", "", "", "x", "y", names, ["one"], [names], dict.fromkeys(names, "#808080")))
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == names
    assert len({text.get_text() for text in figure.axes[0].texts}) == 30


def test_the_files_own_group_sizes_lie_on_no_curve():
    frame = pd.DataFrame({"g": np.repeat(list("abcdefgh"), np.arange(8) * 6 + 5)})
    frame["y"] = np.random.default_rng(0).integers(2, size=len(frame))
    words = "dataset.column=y", "dataset.group=g", "sample_sizes=[2,4,all]", "replications=10"
    result = riskcurve.run(*words, data=frame)
    own, figure = result.table("cells").as_in_file.item(), drawing.draw(charts_of(result)["risk"])
    through = [set(line.get_xdata()) for line in figure.axes[0].get_lines() if own in line.get_xdata()]
    assert len(through) > 1 and all(x == {own} for x in through)
    assert "in the file" in figure.legends[0].get_texts()[-1].get_text()


def test_pdfs_embed_truetype():
    pdf = drawing.files([LineChart("a", "Risk ± α", "", "x", "y", [Line("a", [1, 2], [1, 2])])])["figures/a.pdf"]
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_chinese_labels_use_an_installed_font():
    if not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("no font for Chinese is installed")
    charts = [LineChart(word, word, "", "x", "y", [Line("a", [1, 2], [1, 2])]) for word in ("北京", "上海")]
    made = drawing.files(charts)
    assert made["figures/北京.png"] != made["figures/上海.png"]  # as boxes they are the same


def test_redirected_output_keeps_infinity(monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["loss=log", "sample_sizes=5", "report=false"]) == 0
    stream.flush()
    assert "∞" in stream.buffer.getvalue().decode()
