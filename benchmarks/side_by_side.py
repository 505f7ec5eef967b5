"""Each workload beside its peer: `python benchmarks/side_by_side.py [NAME ...]`. It fails if the answers differ."""

import compileall
import io
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import inputs
import numpy as np
import pandas as pd
from timing import riskcurve, timed

PEERS = Path(__file__).resolve().parent / "peers"
ROUNDS = int(os.environ.get("ROUNDS", 5))
RATES = "0.05,0.15,0.25,0.35,0.45,0.55,0.65,0.75,0.85,0.95"
WORDS = "dataset=zipf prior.alpha=1 estimator=bayes baseline=bayes loss=kl sample_sizes=[1e2,1e3,1e4,1e5,1e6]"
CURVES = "dataset=sine likelihood.degree=9 likelihood.noise_sd=0.3 estimator=map sample_sizes=[15,30,100,300,1000]"
TABLE = (
    "dataset=table dataset.path={0}_train.csv dataset.test={0}_test.csv dataset.column=label estimator=map baseline=map"
)
MEDIANS = (
    "dataset=normal dataset.mean=0 dataset.sd=1 likelihood=gaussian_mean estimator=custom baseline=null "
    "sample_sizes=[10,30,100] replications=100000"
)
EIGHT = (
    "dataset=table dataset.path={0}_train.csv dataset.test={0}_test.csv dataset.column=y dataset.inputs=all "
    "baseline=null"
)
R_PACKAGES = {"coin.R": "SimDesign", "interval.R": "SimDesign", "groups.R": "lme4"}


class Workload(NamedTuple):
    goal: float
    peer: str
    words: str
    tolerance: float | None = 1e-9  # None where the peer fits another model, or none


WORKLOADS = {
    "coin": Workload(10, "coin.R", "method=monte_carlo replications=10000"),
    "sweep": Workload(
        25,
        f"sweep.py -m p={RATES} a=range(1,21) hydra/hydra_logging=disabled",
        f"-m dataset.p={RATES} prior=beta prior.a=range(1,21) prior.b=3",
    ),
    "words": Workload(6, "words_simulated.py", f"{WORDS} dataset.size=50000"),
    "words-exact": Workload(2, "words_exact.py", f"{WORDS} dataset.size=1e7 method=exact"),
    "curves": Workload(8, "curves_sklearn.py", f"{CURVES} replications=2000"),
    "curves-many": Workload(2, "curves_qr.py", f"{CURVES} replications=100000"),
    "documents": Workload(
        2,
        "documents_sklearn.py",
        f"-m {TABLE.format('documents')} dataset.text=text prior=dirichlet prior.alpha=1.1,2,11 loss=zero_one "
        "sample_sizes=[50,100,300,1000,2000,5000,10000,all] replications=20",
    ),
    "tagger": Workload(
        2.5,
        "tagger_sklearn.py",
        f"{TABLE.format('tokens')} dataset.inputs=[word,before,after,suffix,prefix,shape,tag,tags] "
        "likelihood=logistic prior=gaussian_weights loss=log sample_sizes=all",
        1e-5,
    ),
    "function": Workload(1.4, "medians_loop.py middle", f"{MEDIANS} estimator.function=own_code.middle"),
    "batched": Workload(
        5, "medians_loop.py middles", f"{MEDIANS} estimator.function=own_code.middles estimator.takes=batch"
    ),
    "generator": Workload(
        3,
        "interval.R",
        "dataset=custom dataset.function=own_code.measurements dataset.truth=1 likelihood=gaussian estimator=custom "
        "estimator.function=own_code.student baseline=null loss=interval sample_sizes=[5,20,50,100] replications=20000",
    ),
    "cells": Workload(
        0.33, "grid_numpy.py", "-m dataset.p=range(0.005,1,0.01) prior=beta prior.a=range(1,11) prior.b=range(1,11)"
    ),
    "rows": Workload(0.5, "column_pandas.py", "dataset=table dataset.path=large.csv dataset.column=amount", None),
    "ridge": Workload(
        5,
        "learning_sklearn.py ridge",
        f"{EIGHT.format('numbers')} likelihood=linear estimator=bayes sample_sizes=[10,20,50,100,1000] "
        "replications=2000",
        None,
    ),
    "logistic": Workload(
        5,
        "learning_sklearn.py logistic",
        f"{EIGHT.format('labels')} likelihood=logistic estimator=bayes loss=log sample_sizes=[30,100,300] "
        "replications=100",
        None,
    ),
    "forest": Workload(
        1,
        "learning_sklearn.py forest",
        f"{EIGHT.format('numbers')} likelihood=linear estimator=sklearn sample_sizes=[30,100,300] replications=30 "
        "estimator.model=sklearn.ensemble.RandomForestRegressor",
    ),
    "groups": Workload(
        3,
        "groups.R",
        "dataset=table dataset.path=groups.csv dataset.column=events dataset.trials=trials dataset.group=row "
        "estimator=bayes baseline=null sample_sizes=all replications=1",
        None,
    ),
}


def lacking(script):
    if script.endswith(".R"):
        check = ["Rscript", "-e", f"library({R_PACKAGES[script]})"]
        found = shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode
        return "" if found else f"R with {R_PACKAGES[script]}"
    return "scikit-learn" if "sklearn" in script and not find_spec("sklearn") else ""


def agree(ours, theirs, tolerance):
    """Within the tolerance and five standard errors. A risk that has no standard error cannot be compared."""
    keys = [column for column in theirs if not column.startswith("risk")]
    both = theirs.merge(ours, on=keys, suffixes=("_peer", ""))
    allowed = tolerance * both.risk.clip(lower=1) + 5 * np.hypot(both.risk_se, both.risk_se_peer)
    return len(both) == len(theirs) > 0 and (abs(both.risk - both.risk_peer) <= allowed)[both.risk_se.notna()].all()


def compare(name, folder):
    goal, peer, words, tolerance = WORKLOADS[name]
    script, *options = peer.split()
    if missing := lacking(script):
        print(f"{name:12} skipped: {missing} is not installed")
        return True
    command = ["Rscript" if script.endswith(".R") else sys.executable, str(PEERS / script), *options]
    pairs = [(riskcurve(f"{words} report=false", folder), timed(command, folder)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    same, verdict = True, "not alike"
    if tolerance is not None:
        same = agree(pd.read_csv(folder / "out/results.csv"), pd.read_csv(io.StringIO(theirs.output)), tolerance)
        verdict = "agree" if same else "DIFFER"
    ratio = theirs.seconds / ours.seconds
    print(
        f"{name:12}{ours.seconds:7.2f} s{ours.megabytes:6.0f} MB{theirs.seconds:8.2f} s{theirs.megabytes:6.0f} MB"
        f"{ratio:7.2f}x{goal:6g}x  {verdict}{'' if ratio >= goal else ', short of the goal'}",
        flush=True,
    )
    return same


if __name__ == "__main__":
    compileall.compile_dir(PEERS.parents[1] / "src", quiet=1)  # as pip has done for the peers' libraries
    print(f"{'workload':12}{'riskcurve':>18}{'peer':>19}{'ratio':>8}{'goal':>7}  answers")
    with TemporaryDirectory() as scratch:
        inputs.write_classifier_files(Path(scratch))
        inputs.write_everyday_files(Path(scratch))
        shutil.copy(PEERS.with_name("own_code.py"), scratch)
        chosen = sys.argv[1:] or WORKLOADS
        if "rows" in chosen:
            inputs.write_table(Path(scratch, "large.csv"), 5_000_000)
        agreed = [compare(name, Path(scratch)) for name in chosen]
    sys.exit(not all(agreed))
