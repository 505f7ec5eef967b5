"""Each job on one's own table, with the defaults, small and large: `python benchmarks/jobs.py [NAME ...]`."""

import shlex
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
import timing

import riskcurve

ROWS = (300, 30_000)
INPUTS = "dataset.inputs=[a,b,c,d,e,region]"
JOBS = {
    "chance": "dataset.column=bought",
    "categories": "dataset.column=shop",
    "mean": "dataset.column=a",
    "amounts": "dataset.column=spent likelihood=gamma",
    "counts": "dataset.column=orders dataset.exposure=visits likelihood=negative_binomial",
    "trials": "dataset.column=orders dataset.trials=visits likelihood=beta_binomial",
    "lifetimes": "dataset.column=months dataset.event=left likelihood=weibull",
    "vectors": "dataset.column=[a,b,c]",
    "arms": "dataset.column=bought dataset.group=page",
    "group-rates": "dataset.column=orders dataset.trials=visits dataset.group=shop",
    "group-means": "dataset.column=spent dataset.group=shop",
    "regression": f"dataset.column=spent {INPUTS}",
    "naive-bayes": f"dataset.column=bought {INPUTS}",
    "logistic": f"dataset.column=bought {INPUTS} likelihood=logistic",
    "three-classes": f"dataset.column=plan {INPUTS} likelihood=logistic loss=log",
    "scores": "dataset.column=bought dataset.probability=chance loss=reject",
    "target": "dataset.column=spent target.width=1",
    "scikit-learn": f"dataset.column=spent {INPUTS} estimator=sklearn estimator.model=sklearn.linear_model.Ridge",
}


def from_python(words):
    start = time.perf_counter()
    riskcurve.run(*shlex.split(words), "report=false")
    return time.perf_counter() - start


if __name__ == "__main__":
    print("Seconds: the command with its report; a sweep of three seeds, without; a call from Python, without")
    with TemporaryDirectory() as scratch, chdir(scratch):
        for rows in ROWS:
            inputs.write_customers(Path(f"{rows}.csv"), rows)
        for name in sys.argv[1:] or JOBS:
            for rows in ROWS:
                words = f"dataset=table dataset.path={rows}.csv {JOBS[name]}"
                command = timing.riskcurve(words, scratch)
                sweep = timing.riskcurve(f"-m {words} seed=0,1,2 report=false", scratch)
                times = "".join(f"{each:7.1f}" for each in (command.seconds, sweep.seconds, from_python(words)))
                print(f"{name:14}{rows:7,} rows{times}{command.megabytes:6.0f} MB", flush=True)
