"""Every likelihood with every loss, every reader and the report, small and large: `python benchmarks/width.py`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
import timing

import riskcurve
from riskcurve.config.composer import Composer

SLOWEST = 12
TABLE = "dataset=table dataset.column="
READERS = [
    ("table.csv", inputs.write_table, (10**6, 10**7), [f"{TABLE}won", f"{TABLE}amount"]),
    ("table.xlsx", inputs.write_table, (10**4, 10**5), [f"{TABLE}amount"]),
    ("words.txt", inputs.write_text, (10**6, 10**7), ["dataset=text loss=kl"]),
    ("bank.conllu", inputs.write_treebank, (10**5, 10**6), ["dataset=treebank loss=zero_one"]),
]
STUDIES = [
    "",
    "report=false",
    "-m dataset.p=range(0.005,1,0.01) prior=beta prior.a=range(1,101) prior.b=3",
    "method=monte_carlo replications=1e5 report=false",
    "method=monte_carlo replications=1e7 report=false",
]


def seconds(*words):
    start = time.perf_counter()
    riskcurve.run(*words, "report=false")
    return time.perf_counter() - start


def grid():
    """From Python: at the default sizes, at a large n, and for each cell of a sweep."""
    options, found = Composer().options, {}
    for likelihood in options("likelihood"):
        for loss in options("loss"):
            words = f"likelihood={likelihood}", f"loss={loss}"
            large = "all" if likelihood in ("backoff_tagger", "noisy_channel") else 10_000
            try:
                small_sweep = seconds("-m", *words, "seed=range(3)", "sample_sizes=10") / 3
                found[words] = seconds(*words), seconds(*words, f"sample_sizes={large}"), small_sweep
            except riskcurve.InputError:
                continue
    print(f"The slowest of {len(found)} pairs, in seconds: default sizes, n = 10,000, a sweep's cell at n = 10")
    for words in sorted(found, key=lambda words: -sum(found[words]))[:SLOWEST]:
        print(*(f"{each:6.2f}" for each in found[words]), *words, flush=True)


def show(words, folder, label=""):
    measured = timing.riskcurve(words, folder)
    print(f"{measured.seconds:6.2f} s {measured.megabytes:5.0f} MB  {label}riskcurve {words}", flush=True)


if __name__ == "__main__":
    grid()
    with TemporaryDirectory() as scratch:
        for words in STUDIES:
            show(words, scratch)
        for name, write, sizes, studies in READERS:
            for size in sizes:
                write(Path(scratch, name), size)
                for words in studies:
                    show(f"{words} dataset.path={name}", scratch, f"{size:,} rows or words: ")
