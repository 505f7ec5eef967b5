import shlex
import sys
from pathlib import Path

import riskcurve
from riskcurve.config import plugins
from riskcurve.config.catalogue import Catalogue
from riskcurve.config.composer import Composer

ROOT = Path(__file__).parents[1]
PLUG_IN = ROOT / "examples" / "geometric"
PROGRAM = [sys.executable, str(ROOT / "run.py")]


def run(command="", **more):
    """Without the tables that only figures need."""
    result = riskcurve.run(*shlex.split(command), "report=false", **more)
    assert not result.failures
    return result


def rows(command="", **more):
    return run(command, **more).results.set_index(["estimator", "n"])


def estimates(command="", estimator="mle", **more):
    table = run(f"replications=5 {command}", **more).estimates
    return table[table.estimator == estimator].set_index("parameter")


def catalogue():
    """Of the built-in options, and of the example plug-in."""
    plugins.allow_imports_from(PLUG_IN)
    return Catalogue(Composer([PLUG_IN]))


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def contents(folder):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
