"""The manual's commands and examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from collections import defaultdict
from importlib.util import find_spec

import pytest
from helpers import PLUG_IN, ROOT

README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
EXTRAS = {"engine=dask": "distributed", "hydra/launcher=joblib": "hydra_plugins"}
DRAWN = 2  # of the first commands; drawing is slow, so the others write their reports with empty figures


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    split = (shlex.split(line, comments=True) for line in lines)
    return [words[2:] for words in split if words[:2] == ["python", "run.py"]]


def new_commands(page):
    """Return the commands that no earlier page has."""
    earlier = [words for other in PAGES[: PAGES.index(page)] for words in commands(other)]
    return [words for words in commands(page) if words not in earlier]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def checkout():
    for folder in ("examples", "src/riskcurve/samples"):
        shutil.copytree(ROOT / folder, folder)


@pytest.mark.parametrize("page", [page for page in PAGES if new_commands(page)], ids=lambda page: page.name)
def test_every_command_runs(page, cli, checkout, monkeypatch):
    for words in new_commands(page):
        if words not in commands(README)[:DRAWN]:
            monkeypatch.setattr("riskcurve.report.figures.drawing.files", lambda charts: defaultdict(bytes))
        if all(find_spec(module) for word, module in EXTRAS.items() if word in words):
            status, _, errors = cli(*words)
            assert status == 0, (words, errors)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_every_python_example_runs(page, checkout):
    for code in blocks(page, "python"):
        exec(code, {"__name__": "__main__"})


def test_no_command_stands_where_it_is_not_run():
    for page in PAGES:
        if page.name != "benchmarks.md":  # its commands need large files
            assert page.read_text("utf-8").count("python run.py ") == len(commands(page)), page.name


def test_the_reference_is_what_conf_says():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run `make docs`"


def test_the_plug_in_is_shown_whole_and_is_short():
    source = (PLUG_IN / "geometric.py").read_text("utf-8")
    assert source in blocks(ROOT / "docs" / "extending.md", "python") and source.count("\n") < 60


@pytest.mark.parametrize("path, page", [("log_logistic/log_logistic.py", "extending.md"), ("trial.py", "recipes.md")])
def test_an_example_is_shown_as_it_is(path, page):
    assert (ROOT / "examples" / path).read_text("utf-8") in blocks(ROOT / "docs" / page, "python")


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, path, anchor)


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in README.read_text("utf-8")] == []


def test_the_architecture_names_every_layer():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    source = ROOT / "src" / "riskcurve"
    layers = [f"{path.parent.name}/" for path in source.glob("*/__init__.py")]
    layers += [path.name for path in source.glob("[!_]*.py")]
    assert [layer for layer in layers if f"`{layer}`" not in text] == []
