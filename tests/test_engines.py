"""Where a study runs never changes a byte of it."""

import subprocess
from pathlib import Path

import pytest
from helpers import PROGRAM, contents, write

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
