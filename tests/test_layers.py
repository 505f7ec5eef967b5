"""Imports run one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from helpers import ROOT, write

SOURCE = ROOT / "src" / "riskcurve"
MATHEMATICS = ["numerics", "distributions", "priors", "likelihoods", "losses", "checks", "risk", "targets"]
ORDER = [
    "version errors types paths caching wording tables statistics numerics distributions data sets beliefs",
    "priors likelihoods losses estimators reading sampling checks datasets risk targets exhibits ranking",
    "report config store result study api cli __main__ __init__",
]


def test_the_mathematics_loads_no_framework():
    files = [
        path.relative_to(SOURCE.parent).with_suffix("") for name in MATHEMATICS for path in SOURCE.glob(f"{name}/*.py")
    ]
    code = f"import sys, {', '.join('.'.join(file.parts) for file in files)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=SOURCE.parent, capture_output=True, text=True, check=True)
    assert not {"hydra", "omegaconf", "pandas", "matplotlib", "scipy.stats"} & set(loaded.stdout.split())


def imports(package):
    """Return, for each module, the modules of the package that it imports anywhere, by their dotted names."""
    places = {path: path.relative_to(package.parent).with_suffix("").parts for path in package.rglob("*.py")}
    names = {path: ".".join(parts).removesuffix(".__init__") for path, parts in places.items()}
    found = {name: set() for name in names.values()}
    for path, name in names.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                found[name] |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = ".".join(filter(None, [*places[path][: -node.level], node.module]))
                found[name] |= {whole if (whole := f"{base}.{each.name}") in found else base for each in node.names}
    return {name: used & found.keys() for name, used in found.items()}


def layer(module):
    return " ".join(ORDER).split().index([*module.split("."), "__init__"][1])


def test_every_form_of_import_is_seen():
    forms = ["import p.b", "def f():\n from p import b", "if TYPE_CHECKING:\n from p.b import x", "from . import b"]
    package = write("p/b.py", "").parent
    for form in forms:
        write("p/a.py", form)
        assert imports(package) == {"p.a": {"p.b"}, "p.b": set()}


def test_each_layer_imports_only_those_below_it():
    assert [(name, each) for name, used in imports(SOURCE).items() for each in used if layer(each) > layer(name)] == []


def test_no_files_import_each_other():
    TopologicalSorter(imports(SOURCE)).prepare()  # it raises an error that names the cycle
