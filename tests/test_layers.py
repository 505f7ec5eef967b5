"""Imports run one way."""

import ast
import subprocess
import sys

from helpers import ROOT

SOURCE = ROOT / "src" / "riskcurve"
MATHEMATICS = ["numerics", "distributions", "priors", "likelihoods", "losses", "risk"]
ORDER = [
    "version errors types caching wording tables statistics numerics distributions data sets beliefs",
    "priors likelihoods losses estimators reading sampling datasets risk exhibits ranking",
    "report config store result study api cli __main__ __init__",
]


def test_the_mathematics_loads_no_framework():
    files = [
        path.relative_to(SOURCE.parent).with_suffix("") for name in MATHEMATICS for path in SOURCE.glob(f"{name}/*.py")
    ]
    code = f"import sys, {', '.join('.'.join(file.parts) for file in files)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=SOURCE.parent, capture_output=True, text=True, check=True)
    assert not {"hydra", "omegaconf", "pandas", "matplotlib", "scipy.stats"} & set(loaded.stdout.split())


def test_each_layer_imports_only_those_below_it():
    order, upward = " ".join(ORDER).split(), []
    for path in SOURCE.rglob("*.py"):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("riskcurve"):
                used = node.module.split(".")[1:2] or [each.name for each in node.names]
                upward += [(path.name, name) for name in used if order.index(name) > order.index(own)]
    assert upward == []
