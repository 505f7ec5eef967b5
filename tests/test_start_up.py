"""A command loads only what it needs."""

import subprocess
import sys

from helpers import ROOT


def loaded_by(*commands):
    """Return the modules that a new process has loaded after these commands, which must succeed."""
    code = f"import sys; from riskcurve.cli import main; assert not any(map(main, {commands})); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT / "src", capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_help_and_version_load_no_library():
    assert not {"numpy", "hydra", "yaml"} & loaded_by(["--help"], ["--version"], ["report", "-h"])


def test_a_coin_loads_nothing_of_other_studies(tmp_path):
    others = ["likelihoods.regression", "likelihoods.logistic", "checks", "targets.search", "estimators.scikit_learn"]
    unused = {"cloudpickle", "pandas", "matplotlib", "scipy.stats", *(f"riskcurve.{name}" for name in others)}
    assert not unused & loaded_by(["report=false", f"out={tmp_path / 'coin'}"])
