"""Where a study runs never changes a byte of it."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import PROGRAM, contents, rows, run, write

import riskcurve
from riskcurve.config import plugins
from riskcurve.study import processes

SWEEP = [
    "-m",
    "seed=range(3)",
    "dataset=die",
    "method=monte_carlo",
    "replications=40000",
    "sample_sizes=[5,50]",
    "report=false",
]
DIES_ONCE = """
import os, threading
def mean(x):
    if len(x) == 9 and "Dask" in threading.current_thread().name:
        try:
            os.close(os.open({marker!r}, os.O_CREAT | os.O_EXCL))
        except FileExistsError:
            pass
        else:
            os._exit(1)
    return x.mean()
"""


def program(*words):
    subprocess.run([*PROGRAM, *words], check=True, timeout=120)


@pytest.mark.parametrize(
    ("module", "word"),
    [
        ("distributed", "engine=dask"),
        ("hydra_plugins.hydra_joblib_launcher", "hydra/launcher=joblib"),
        ("hydra_plugins.hydra_submitit_launcher", "hydra/launcher=submitit_local"),
    ],
)
def test_other_engines_give_the_same_bytes(cli, module, word):
    pytest.importorskip(module)
    program(*SWEEP, word, "workers=2", "out=there")
    cli(*SWEEP, "out=here")
    assert contents("there") == contents("here")


def test_a_cluster_survives_the_loss_of_a_worker():
    distributed = pytest.importorskip("distributed")
    marker = Path("died").absolute()
    write("home/fragile.py", DIES_ONCE.format(marker=str(marker)))  # where the workers cannot import it
    words = ["-m", "--config-dir", "home", "seed=range(8)", "estimator=custom", "estimator.function=fragile.mean"]
    words += ["sample_sizes=[5,9]", "replications=2000", "report=false"]
    loopback = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
    ) as cluster:
        program(*words, "engine=dask", f"engine.address={cluster.scheduler_address}", "out=there")
    program(*words, "out=here")
    assert marker.exists() and contents("there") == contents("here")


OWN = "dataset=normal estimator=custom sample_sizes=[4,9] replications=200"
NOISY = """
import os, random, numpy as np
def noisy(x):
    open(f"pid-{os.getpid()}", "w").close()
    return np.random.normal() + random.gauss(0, 1)
def other(x):
    return np.random.normal(size=3).sum() + random.random()
"""


def test_random_code_repeats_wherever_it_runs(monkeypatch):
    write("noise.py", NOISY)
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    alone = rows(f"{OWN} estimator.function=noise.noisy workers=1").loc["noisy"]
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    assert alone.variance.tolist() == pytest.approx([2, 2], rel=0.3) and alone.variance.nunique() == 2
    assert [path.name for path in Path().glob("pid-*")] == [f"pid-{os.getpid()}"]
    for name in ("LEAST_TIMED", "WORTH_STARTING", "START_UP"):
        monkeypatch.setattr(processes, name, 1e-9)
    monkeypatch.setattr("riskcurve.study.engines.cores", lambda: 2)
    shared = rows(f"{OWN} estimator.function=[noise.other,noise.noisy]").loc["noisy"]
    assert shared.risk.tolist() == alone.risk.tolist() and len(list(Path().glob("pid-*"))) > 1


def test_a_generator_that_uses_the_global_state_can_be_verified(cli):
    write("old_style.py", "import numpy as np\ndef draw(n, rng): return np.random.normal(size=n)")
    before = np.random.get_state()[1].tolist()  # noqa: NPY002
    run("dataset=custom dataset.function=old_style.draw sample_sizes=[5] replications=20", out="kept")
    assert before == np.random.get_state()[1].tolist()  # noqa: NPY002
    assert cli("verify", "kept")[0] == 2 and cli("verify", "kept", "--trust")[0] == 0


def test_a_quick_study_starts_no_process(monkeypatch):
    monkeypatch.delattr(processes.Processes, "_pool")
    run("dataset=normal estimator=custom estimator.function=numpy.mean sample_sizes=[4] replications=8")


def test_an_edited_module_is_run_as_it_now_is():
    biases = []
    for value in (1, 3):
        write("edited.py", f"def f(x): return {value}")
        biases.append(rows(f"{OWN} estimator.function=edited.f").bias["f", 4])
    assert biases[1] - biases[0] == pytest.approx(2)


def test_a_function_redefined_in_a_notebook_is_another_study(monkeypatch):
    notebook = type(sys)("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    exec("def f(x): return 1", vars(notebook))
    run(f"{OWN} estimator.function=__main__.f workers=2", out="kept")
    exec("def f(x): return 3", vars(notebook))
    with pytest.raises(riskcurve.InputError, match="overwrite"):
        run(f"{OWN} estimator.function=__main__.f", out="kept")


def test_code_that_ends_its_worker_fails_only_its_cell(cli):
    write("fatal.py", "import os\ndef dies(x): os._exit(1)\ndef lives(x): return x.mean()")
    words = ["-m", *OWN.split(), "estimator.function=fatal.dies,fatal.lives", "workers=2", "report=false", "out=o"]
    status, _, errors = cli(*words)
    assert status == 1 and errors.count("ended the process") == 1
    assert "lives" in set(riskcurve.load("o").results.estimator)


@pytest.mark.parametrize(("group", "key"), [("estimator", "function"), ("estimator", "model"), ("dataset", "function")])
def test_verify_needs_trust_for_every_kind_of_foreign_code(group, key):
    assert plugins.named_in([{group: {key: ["a.f", "b.g"]}}, {group: {key: "c.h"}}]) == ["a.f", "b.g", "c.h"]
