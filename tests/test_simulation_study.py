"""The columns of a simulation study with their errors, its replications, and its report."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import riskcurve
from riskcurve.errors import InputError
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Grid
from riskcurve.report.document import compose

NORMAL = ("dataset=normal", "dataset.mean=1", "dataset.sd=2", "likelihood=gaussian_mean", "estimator=mle")
TEST_OF_ZERO = (*NORMAL, "loss=interval", "loss.null_value=0", "sample_sizes=[20]")
SEEDS = "seed=range(60)"


def test_exact_power_and_model_se():
    row = riskcurve.run(*TEST_OF_ZERO).results.iloc[0]
    se, z = 2 / np.sqrt(20), stats.norm.ppf(0.975)
    assert row.method == "exact"
    assert row.power == pytest.approx(stats.norm.sf(z - 1 / se) + stats.norm.cdf(-z - 1 / se))
    assert (row.bias, row.variance, row.model_se) == pytest.approx((0, se**2, se), abs=1e-9)
    assert row.power_se == row.coverage_se == row.bias_se == row.variance_se == 0


def test_absolute_error_judges_the_median():
    words = ("dataset=coin", "dataset.p=0.3", "prior=beta", "prior.a=1", "prior.b=1", "sample_sizes=[6]")
    row = riskcurve.run(*words, "loss=absolute").results.set_index("estimator").loc["bayes"]
    heads = np.arange(7)
    medians, chances = stats.beta.median(1 + heads, 7 - heads), stats.binom.pmf(heads, 6, 0.3)
    assert row.bias == pytest.approx(chances @ medians - 0.3)
    assert row.variance == pytest.approx(chances @ medians**2 - (chances @ medians) ** 2)


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        (
            ("likelihood=poisson", "estimator=mle", "loss=interval", "loss.null_value=2"),
            ("bias", "variance", "coverage", "width", "power", "model_se"),
        ),
        (("dataset=die", "dataset.probs=[0.8,0.15,0.05]", "estimator=bayes", "baseline=null"), ("bias", "variance")),
        (("dataset=coin", "dataset.p=0.75", "estimator=mle", "loss=reject"), ("reject_rate", "error_rate")),
    ],
)
def test_errors_match_the_spread_over_seeds(words, columns):
    results = riskcurve.run("-m", *words, SEEDS, "method=monte_carlo", "replications=400", "sample_sizes=[5]").results
    for column in columns:
        assert results[f"{column}_se"].mean() == pytest.approx(results[column].std(), rel=0.27), column


def test_the_error_of_a_norm_covers_a_bias_of_zero():
    words = ("dataset=die", "estimator=mle", "method=monte_carlo", "replications=200", "sample_sizes=[5]")
    results = riskcurve.run("-m", *words, SEEDS).results
    assert results.bias_se.mean() == pytest.approx(np.sqrt((results.bias**2).mean()), rel=0.27)


def test_under_folds_a_rate_has_the_error_of_the_same_risk():
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    frame = pd.DataFrame({"x": x, "y": np.where(x + rng.normal(size=60) > 0, "yes", "no")})
    words = ("dataset.column=y", "dataset.inputs=[x]", "estimator=map", "baseline=null", "sample_sizes=[12]")
    costs = ("loss=reject", "loss.reject_cost=0.9", "loss.error_cost=1", "replications=40", "keep_replications=true")
    result = riskcurve.run(*words, *costs, data=frame)
    row = result.results.iloc[0]
    assert row.error_rate_se == pytest.approx(row.risk_se) and row.risk_se > 0
    assert list(result.replications.replication) == list(range(1, 41))
    assert result.replications.loss.mean() == pytest.approx(row.risk)


def test_replications_give_the_summary(cli):
    riskcurve.run(*TEST_OF_ZERO, "keep_replications=true", "replications=17000", "report=false", out="kept")
    result = riskcurve.load("kept")
    row, each = result.results.iloc[0], result.replications
    assert list(each) == ["estimator", "n", "replication", "estimate", "se", "lower", "upper", "loss"]
    assert each.replication.is_unique and len(each) == 17000
    assert row.risk == pytest.approx(each.loss.mean())
    assert row.bias == pytest.approx(each.estimate.mean() - 1)
    assert row.bias_se == pytest.approx(each.estimate.sem())
    assert row.coverage == pytest.approx(((each.lower <= 1) & (each.upper >= 1)).mean())
    assert row.power == pytest.approx(((each.lower > 0) | (each.upper < 0)).mean())
    assert cli("verify", "kept")[0] == 0


def test_a_vector_keeps_only_its_loss():
    each = riskcurve.run("dataset=die", "keep_replications=true", "replications=5", "sample_sizes=[4]").replications
    assert each.loss.notna().all() and each[["estimate", "se", "lower", "upper"]].isna().all(axis=None)


@pytest.mark.parametrize(("word", "reason"), [("replications=3000000", "limit"), ("method=exact", "simulates")])
def test_replications_that_cannot_be_kept_are_refused(word, reason):
    with pytest.raises(InputError, match=reason):
        riskcurve.run(*TEST_OF_ZERO, "keep_replications=true", word)


OWN = """
def draw(n, rng, mean):
    return {"x": rng.normal(mean, 1, n)}

def honest(sample):
    return {"estimate": sample["x"].mean(), "se": len(sample["x"]) ** -0.5}

def bold(sample):
    return {"estimate": sample["x"].mean(), "se": 0.5 * len(sample["x"]) ** -0.5}

def shrunk(sample, by):
    return by * sample.mean()
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "study_methods.py").write_text(OWN)


def test_swept_arguments_compete_and_other_estimators_appear_once(own):
    words = ("estimator=custom", "estimator.function=study_methods.shrunk", "estimator.args.by=0.2,0.5,0.9")
    result = riskcurve.run("-m", *NORMAL[:-1], *words, "sample_sizes=[4]", "replications=2000", "workers=1")
    best = result.standings.query("standing == 'best'")
    assert list(best["estimator.args.by"]) == [0.5]  # by² + (1 - by)² is least there
    assert "shrunk (by 0.5) has the lowest risk" in result.summary.lower() and "MLE (" not in result.summary


def test_the_report_of_a_study_without_a_model(own):
    generator = ("dataset=custom", "dataset.function=study_methods.draw", "dataset.args.mean=0,1")
    analyses = ("estimator=custom", "estimator.function=[study_methods.honest,study_methods.bold]", "loss=interval")
    rest = ("dataset.truth=${dataset.args.mean}", "loss.null_value=0", "sample_sizes=[4,16]", "replications=600")
    result = riskcurve.run("-m", *generator, *analyses, *rest, "workers=1")
    document = compose(Stored(result.tables, result.manifest))
    blocks = [block for section in document.sections for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Grid) and "empirical SE" in block.header]
    assert len(tables) == 2
    first = dict(zip(tables[1].header, tables[1].rows[0], strict=True))
    for column, expected in {"bias": 0, "empirical SE": 0.5, "coverage": 0.95, "power": 0.516}.items():
        value, error = map(float, first[column].split(" ± "))
        assert abs(value - expected) < 4 * error < 0.1
    assert float(first["model SE"]) == 0.5
    assert "falls short of 95% for bold (" in result.summary and "honest (down" not in result.summary
    claims = [line for line in result.summary.splitlines() if "lowest" in line]
    assert claims and all("with coverage" in line for line in claims)
    assert not any(word in document.sections[-1].blocks[0] for word in ("model", "prior"))

    drawn = result.table("intervals").query("estimator == 'bold' and `dataset.args.mean` == 0")
    chart = [chart for chart in document.charts if chart.name.startswith("intervals")][1]
    (misses,) = [line for line in chart.lines if line.label == "misses"]
    assert len(drawn) == 100 and len(misses.x) == ((drawn.lower > 0) | (drawn.upper < 0)).sum()


def test_a_coverage_figure_draws_the_nominal_level():
    result = riskcurve.run(*NORMAL, "loss=interval", "loss.level=0.8", "sample_sizes=[5,10]")
    charts = {chart.name: chart for chart in compose(Stored(result.tables, result.manifest)).charts}
    assert list(charts["coverage"].lines[-1].y) == [0.8, 0.8]
    assert "with coverage 80.0% for a nominal 80%" in result.summary and "width" in result.summary
