"""The page's order, its tables and its links, and how it behaves in a browser."""

import csv
import shutil
from collections import Counter
from itertools import product

import pytest
from bs4 import BeautifulSoup
from helpers import run

import riskcurve
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Chart, Command, Document, Grid, Lead, Section
from riskcurve.report.document import compose
from riskcurve.report.formats import files, markup

TRUTHS, PRIORS = ("0.1", "0.6"), ("1", "2", "3", "4", "5")
LESSON = "A long lesson. " * 60


def document_of(result):
    return compose(Stored(result.tables, result.manifest))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """Two comparisons of eleven curves each."""
    words = [f"dataset.p={','.join(TRUTHS)}", f"prior.a={','.join(PRIORS)}", "sample_sizes=[5]", f"lesson='{LESSON}'"]
    return riskcurve.run("-m", *words, out=tmp_path_factory.mktemp("sweep"))


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def test_the_answer_comes_first_and_once():
    document = document_of(run())
    *leads, figure = document.sections[0].blocks
    assert "lowest risk" in leads[0].text and isinstance(figure, Chart) and figure.name == "risk"
    texts = Counter(block.text for each in document.sections for block in each.blocks if isinstance(block, Lead))
    assert set(texts.values()) == set(Counter(chart.title for chart in document.charts).values()) == {1}


def test_every_link_leads_somewhere_and_each_csv_is_its_table(sweep):
    page = BeautifulSoup((sweep.out / "report.html").read_bytes(), "html.parser")
    for target in (link["href"] for link in page.find_all("a")):
        assert page.find(id=target[1:]) if target.startswith("#") else (sweep.out / target).is_file()
    for number, figure in enumerate(page.find_all("figure"), 1):
        assert figure.figcaption.text.startswith(f"Figure {number}.") and figure.a["href"].endswith(".pdf")
    for number, grid in enumerate(page.select(".grid"), 1):
        with (sweep.out / grid.a["href"]).open(encoding="utf-8-sig", newline="") as file:
            assert list(csv.reader(file)) == [[cell.text for cell in row(["th", "td"])] for row in grid("tr")]
        assert grid.p.text.startswith(f"Table {number}.") and ("Bold" in grid.p.text) == bool(grid.b)


def test_a_sweep_of_36_cells_has_every_risk():
    result = run("-m dataset.p=0.1,0.2,0.4,0.8 prior.a=range(2,11) sample_sizes=[7]")
    document = document_of(result)
    shown = {values: [grid.rows[0][j] for j in own] for grid in document.grids for values, own in grid.cells.items()}
    assert len(shown) == 36 and not document.left_out
    for row in result.results.query("estimator != 'mle'").to_dict("records"):
        assert pytest.approx(row["risk"], rel=1e-3) in map(float, shown[str(row["dataset.p"]), str(row["prior.a"])])
    assert sum("of 19 curves" in grid.caption for grid in document.grids) == 4


def test_a_sweep_too_large_says_so(monkeypatch):
    monkeypatch.setattr("riskcurve.report.document.MOST_CELLS", 12)
    document = document_of(run("-m dataset.p=range(0.1,0.75,0.05) sample_sizes=[3]"))
    assert "12 of its 13 comparisons" in document.left_out and sum(bool(grid.cells) for grid in document.grids) == 12


@pytest.mark.parametrize("method", ["exact", "monte_carlo"])
def test_a_number_that_is_not_bold_does_not_look_like_the_bold_one(method):
    words = f"-m prior.a=2,2.00001 dataset.p=0.9 estimator=bayes baseline=bayes sample_sizes=[2] method={method}"
    grid = next(grid for grid in document_of(run(words)).grids if grid.cells)
    texts = [text for name, text in zip(grid.header, grid.rows[0], strict=True) if name.startswith("Bayes")]
    assert len(grid.strong) == 1 and len(set(texts)) == 2
    assert ("(behind) marks" in grid.caption) == (method == "monte_carlo")


def test_latex_keeps_a_commands_quotes_straight():
    text = markup.latex(Document("", "", [Section("Methods", [Command("run 'a=[1]' \"b\"")])]))
    assert r"run \textquotesingle{}a={[}1{]}\textquotesingle{} \textquotedbl{}b\textquotedbl{}" in text


def test_the_menus_go_to_each_cell(sweep, browser):
    page, problems = browser.new_page(viewport={"width": 1100, "height": 800}), []
    page.on("console", lambda message: problems.append(message.text))
    page.goto((sweep.out / "report.html").as_uri())
    figure = page.locator(".first img").bounding_box()
    assert figure["y"] + figure["height"] < 800
    for p, a in product(TRUTHS[::-1], PRIORS[::-4]):
        page.locator("select").nth(0).select_option(p)
        page.locator("select").nth(1).select_option(a)
        chosen = page.locator(".chosen").last
        assert chosen.inner_text() == f"Bayes (a {a})" and 40 < chosen.bounding_box()["y"] < 780
        assert page.locator("section:has(.chosen) h2").inner_text() == f"dataset.p={p}"
    assert not problems


def test_a_phone_without_scripts_has_the_answer_first_and_keeps_the_n_column(sweep, browser):
    page = browser.new_page(viewport={"width": 375, "height": 667}, java_script_enabled=False)
    page.goto((sweep.out / "report.html").as_uri())
    assert page.locator(".lead").first.bounding_box()["y"] < 200 and not page.locator("#menus").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    frames = page.evaluate("""[...document.querySelectorAll(".scroll")].map(frame => {
        frame.scrollLeft = 999;
        const place = frame.querySelector("td.stays").getBoundingClientRect().x - frame.getBoundingClientRect().x;
        return [frame.scrollLeft > 1, frame.querySelector(".cue").offsetWidth > 100, Math.abs(place) < 2];
    })""")
    assert {tuple(each) for each in frames} == {(True, True, True), (False, False, True)}


def test_print_cuts_off_no_table_and_breaks_no_number(browser):
    wide = Grid("Wide.", ["n", *["a_long_heading"] * 20], [["1", *["0.12345 ± 0.00012"] * 20]], text_columns=0)
    page = browser.new_page(viewport={"width": 700, "height": 900})  # A4, less its margins
    page.set_content(files.render(Document("", "", [Section("Tables", [wide])]))["report.html"].decode())
    page.emulate_media(media="print")
    box = page.locator("table").bounding_box()
    assert box["x"] + box["width"] <= 700
    assert page.locator("td").first.evaluate("cell => getComputedStyle(cell).overflowWrap") == "normal"
