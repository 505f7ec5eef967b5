import csv
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, run, write
from matplotlib.text import Text

import riskcurve
from riskcurve.wording import with_error

ODD = "<script>$a_b%&=1+1"
NAMES = [ODD, "=1+1", r"\input{x}^~#[a|b]", "$x$ 漢字"]


def said(command):
    return BeautifulSoup(run(command)._repr_html_(), "html.parser").get_text(" ")


@pytest.mark.parametrize(
    ("command", "phrases"),
    [
        ("", ["Bayes has the lowest risk at every size", "by 94% at n = 1", "about n = 30", "one truth"]),
        ("dataset.p=0.9 sample_sizes=[20,50,100]", ["MLE has the lowest risk", "conflicts"]),
        ("dataset.p=0.8 estimator=bayes sample_sizes=[1,2,5]", ["MLE passes Bayes between n = 1 and 2"]),
        ("prior=beta_1_1", ["MLE and MAP coincide"]),
        ("-m sample_sizes=5,10,20 prior.a=2,3,4", ["Bayes (a 2) has the lowest risk at every size"]),
        ("-m method=auto,monte_carlo sample_sizes=5", ["method=auto", "Bayes has the lowest risk at n = 5"]),
        ("-m method=monte_carlo replications=4 dataset.p=0.1,0.5 sample_sizes=200", ["no clear lead"]),
        ("method=monte_carlo replications=1 sample_sizes=20", ["No estimator can be ranked", "is doubtful"]),
        ("loss=kl", ["MLE is infinite at every size"]),
        ("sample_sizes=[0,5]", ["no estimate from MLE at n = 0"]),
        (
            "method=monte_carlo replications=20 sample_sizes=[500,1000]",
            ["too close to call", "replications would settle"],
        ),
        ("dataset.p=0.5 loss=reject", ["always reject"]),
        ("-m dataset.p=0.1,0.5,0.9 prior=beta_1_1,beta_8_4", ["lowest worst-case risk"]),
        ("-m prior=beta_1_1,beta_2_3", ["MAP (beta_1_1)", "paired differences"]),
        (
            "loss=kl estimator=map prior=beta_1_1 sample_sizes=50",
            ["No estimator has a finite risk", f"; {0.7**50:.2g})"],
        ),
    ],
)
def test_the_answer_is_said_in_words(command, phrases):
    text = said(command)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_risk_that_leaves_out_hard_cases_is_not_ranked():
    words = "dataset=values dataset.values=[1.5,2.5,2.6] prior=normal_inverse_gamma prior.mean=50 sample_sizes=2"
    result = run(f"{words} loss.of=variance")
    table = result.results.set_index("estimator")
    assert table.p_undefined["mle"] > 0 and table.risk["mle"] < table.risk["bayes"]
    assert "MLE" not in result.summary.splitlines()[-1]
    assert result.standings.set_index("estimator").standing["mle"] == "unranked"


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.123456, 0.0012, "0.1235 ± 0.0012"),
        (1234.5, 340, "1,234 ± 340"),
        (2.5e-7, 1.1e-8, "2.50e-7 ± 0.11e-7"),
        (0.123456, 0, "0.1235"),
    ],
)
def test_digits_follow_the_standard_error(value, error, text):
    assert with_error(value, error) == text


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("", {"risk", "relative", "bias-variance", "posterior", "sampling"}),
        ("loss=reject", {"risk", "relative", "rates", "posterior", "sampling"}),
        ("-m loss=squared,absolute dataset=die sample_sizes=5", {"risk", "risk-2"}),
        ("loss=interval dataset=die sample_sizes=5", {"risk", "coverage", "bias-variance"}),
    ],
)
def test_figures_appear_where_they_apply(command, expected):
    assert set(riskcurve.run(*command.split()).figures) == expected


@pytest.mark.parametrize(
    "command",
    [
        "-m prior=beta_1_1,beta_8_4 loss=squared,reject dataset.p=0.1,0.3,0.9",
        "dataset=normal dataset.sd=1e6 sample_sizes=[0,1,1e9] loss=absolute replications=50",
        "-m dataset=zipf prior.alpha=0.001,0.1,10 loss=log",
        "dataset.p=0 sample_sizes=3",
    ],
)
def test_no_label_is_clipped_or_overlaps(command):
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    for figure in riskcurve.run(*command.split()).figures.values():
        FigureCanvasAgg(figure).draw()
        (axes,) = figure.axes
        ticks = [tick.label1 for axis in (axes.xaxis, axes.yaxis) for tick in axis._update_ticks()]
        boxes = [each.get_window_extent() for each in [*figure.texts, *ticks, *figure.legends]]
        assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
        assert not any(first.overlaps(second) for i, first in enumerate(boxes) for second in boxes[:i])


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A classifier's report, with text in its classes and its title that is code in other languages."""
    frame = pd.DataFrame({"y": NAMES * 20, "x": [f"v{i % 8}" for i in range(80)]})
    words = ["-m", "dataset.column=y", "dataset.inputs=x", "loss=reject", "sample_sizes=[5,all]", "replications=20"]
    return riskcurve.run(
        *words, f"title='{ODD}'", "prior.alpha=1,2", data=frame, out=tmp_path_factory.mktemp("odd")
    ).out


def test_text_stays_text_in_the_page_and_the_tables(odd):
    page = BeautifulSoup((odd / "report.html").read_bytes(), "html.parser")
    menus = (ROOT / "src/riskcurve/report/templates/menus.js").read_text("utf-8").strip()
    assert [script.string for script in page("script")] == [menus] and page.h1.text == ODD
    assert set(NAMES) <= {cell.text for cell in page.find_all("td")}
    assert "<script>" not in (odd / "summary.md").read_text("utf-8").split("## Methods")[0].replace(r"\<", "")
    with (odd / "predictions.csv").open(encoding="utf-8", newline="") as file:
        assert {row["actual"] for row in csv.DictReader(file)} == {*NAMES} - {"=1+1"} | {"'=1+1"}
    assert set(riskcurve.load(odd).predictions.actual) == set(NAMES)


def test_text_stays_text_in_figures():
    name = ODD + r"$\bad{"
    frame = pd.DataFrame({name: range(20), "y": [i % 3 + 0.5 for i in range(20)]})
    result = riskcurve.run("dataset.column=y", f"dataset.inputs=['{name}']", "replications=5", data=frame, out="a")
    labels = [text for text in result.figures["fit"].findobj(Text) if text.get_text() == name]
    assert labels and not labels[0].get_parse_math()


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_the_latex_compiles_with_the_text_intact(odd):
    write("summary.tex", (odd / "summary.tex").read_bytes())
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "summary.tex"], check=True)
    subprocess.run(["pdftotext", "summary.pdf"], check=True)
    text = Path("summary.txt").read_text("utf-8")
    assert ODD in text and r"\input{x}" in text and "U+6F22" in text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_opens_offline_on_a_phone(odd):
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 360, "height": 640}
        )
        problems, requests = [], []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((odd / "report.html").as_uri())
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(widths) == len(list(odd.glob("figures/*.png"))) > 2 and all(widths)
    assert not problems and [url for url in requests if not url.startswith("data:")] == [(odd / "report.html").as_uri()]
