import os
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quiet_arithmetic():
    import numpy as np  # only once the number of its threads is set

    with np.errstate(all="ignore"):
        yield


@pytest.fixture(scope="session")
def real():
    if not (folder := os.environ.get("RISKCURVE_DATA")):
        pytest.skip("set RISKCURVE_DATA to the folder of real data files (see docs/architecture.md)")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and gives its status, output and errors."""
    from riskcurve.cli import main

    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run
