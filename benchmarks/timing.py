"""Whole processes, timed from outside."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = [sys.executable, str(Path(__file__).resolve().parents[1] / "run.py")]
# A child starts out with its parent's peak memory, so a small process in between does the measuring.
MEASURE = (
    "import os, subprocess, sys; _, status, used = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0); "
    "print(used.ru_maxrss); sys.exit(bool(status))"
)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(command, folder):
    measured = hasattr(os, "wait4")
    wrapper = [sys.executable, "-S", "-c", MEASURE] * measured
    start = time.perf_counter()
    output = subprocess.run([*wrapper, *command], cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    if not measured:
        return Timing(seconds, float("nan"), output)
    output, _, peak = output.rstrip().rpartition("\n")
    return Timing(seconds, int(peak) / (2**20 if sys.platform == "darwin" else 2**10), output)


def riskcurve(words, folder):
    return timed([*PROGRAM, *shlex.split(words), "out=out", "overwrite=true"], folder)
