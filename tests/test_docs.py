import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from helpers import PLUG_IN, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXTRAS = {"engine=dask": "distributed", "hydra/launcher=joblib": "hydra_plugins"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    return [words[2:] for words in lines if words[:2] == ["python", "run.py"]]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_every_command_runs(page, cli):
    for folder in ("examples", "src/riskcurve/samples"):
        shutil.copytree(ROOT / folder, folder)
    for words in commands(page):
        if all(find_spec(module) for word, module in EXTRAS.items() if word in words):
            status, _, errors = cli(*words)
            assert status == 0, errors
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], check=True)


def test_the_reference_is_what_conf_says():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run `make docs`"


def test_the_plug_in_is_shown_whole_and_is_short():
    source = (PLUG_IN / "geometric.py").read_text("utf-8")
    assert source in blocks(ROOT / "docs" / "extending.md", "python") and source.count("\n") < 60


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
