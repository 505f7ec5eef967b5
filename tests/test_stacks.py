"""Cells that are scored in one batch give what each gives alone."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, contents, run, write

import riskcurve
from riskcurve.errors import InputError
from riskcurve.priors.beta import BetaPrior
from riskcurve.risk.stacking import can_stack
from riskcurve.store import csv_files, journal
from riskcurve.study import run as running
from riskcurve.study import stacks

COIN = "-m prior=beta prior.a=0.5,1,40 dataset.p=0,0.3 prior.b=1,2 sample_sizes=[0,1,7,60]"
COUNTS = "-m dataset=arrivals prior=gamma prior.shape=0,0.5,90 prior.rate=0,2 sample_sizes=[1,9]"
SIGNUPS = f"dataset=table dataset.path='{ROOT / 'examples/signups.csv'}' dataset.column=signed_up"
LOSSES = ["squared", "absolute", "interval", "log", "kl"]
STUDIES = [
    *(f"{COIN} loss={loss}" for loss in [*LOSSES, "zero_one", "reject", "code_length"]),
    *(f"{COUNTS} loss={loss}" for loss in LOSSES),
    f"-m {SIGNUPS} prior=beta prior.a=0.5,2,90 loss=squared,log,reject prior.b=1,30 sample_sizes=[1,20]",
    "-m dataset=values dataset.values=[0,3,1,1,4] likelihood=poisson prior=gamma prior.shape=0,2 sample_sizes=[1,3]",
    "-m prior=beta_2_3,jeffreys,beta_8_4,beta_1_1 loss=reject,squared sample_sizes=[3]",
]


@pytest.fixture
def stack_sizes(monkeypatch):
    sizes, save = [], running.save
    monkeypatch.setattr(running, "save", lambda file, done: (sizes.append(len(done.places)), save(file, done)))
    return sizes


@pytest.mark.parametrize("study", STUDIES)
def test_a_stack_writes_the_bytes_of_its_cells(study, stack_sizes, monkeypatch):
    run(f"{study} out=stacked")
    assert max(stack_sizes) > 1
    monkeypatch.setattr(stacks, "room_for_priors", lambda cell: 1)
    run(f"{study} out=apart")
    assert contents("stacked") == contents("apart")


def test_stacked_risks_follow_the_formula():
    table = run("-m prior=beta prior.a=1,2,5 dataset.p=0.1,0.6 prior.b=1,3 estimator=bayes").results
    bayes = table[table.estimator == "bayes"]
    p, a, b, n = (bayes[name] for name in ("dataset.p", "prior.a", "prior.b", "n"))
    assert np.allclose(bayes.risk, (n * p * (1 - p) + (a - p * (a + b)) ** 2) / (n + a + b) ** 2, rtol=1e-12, atol=0)
    assert list(a) == sorted(a)


def test_a_key_that_refers_to_the_prior_follows_it():
    table = run("-m prior=beta prior.a=0.2,0.4 'dataset.p=${prior.a}' sample_sizes=[1] estimator=mle").results
    assert table.risk.tolist() == pytest.approx([0.2 * 0.8, 0.4 * 0.6])


def test_a_bad_prior_in_a_stack_is_named():
    with pytest.raises(InputError, match=r"In the cell prior.sd=0.9"):
        run("-m prior=beta prior.mean=0.5 prior.sd=0.1,0.2,0.9")


def test_a_stopped_sweep_keeps_its_stacks(stack_sizes, monkeypatch):
    study, collect = f"{COIN} loss=log", running.collect
    run(f"{study} out=whole")
    monkeypatch.setattr(running, "collect", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(f"{study} out=stopped")
    first = next(line for line in Path("stopped/journal.jsonl").read_bytes().splitlines(True) if line.strip())
    write("stopped/journal.jsonl", first * 2)
    monkeypatch.setattr(running, "collect", collect)
    stack_sizes.clear()
    run(f"{study} out=stopped")
    assert stack_sizes == [6]
    assert contents("stopped") == contents("whole")
    assert np.isinf(riskcurve.load("stopped").results.risk).any()


def test_the_journal_gives_back_infinities():
    done = journal.Finished(journal.Job(3, False), {"t": {"x": [np.inf, -np.inf, np.float64(0.1)]}}, stacked=[4, 9])
    with Path("journal").open("wb") as file:
        journal.save(file, done)
    assert list(journal.read_saved([Path("journal").read_bytes()])) == [done]
    assert json.loads(Path("journal").read_bytes())[1] == [4, 9]


def test_any_number_reads_back_from_its_file():
    floats = np.random.default_rng(0).integers(0, 2**64, 9000, np.uint64).view(float).tolist()
    floats[:6] = [np.inf, -np.inf, np.nan, -0.0, 1e-5, 1e22]
    table = {"x": floats, "text": ["null", "-0.0,", "],["] * 3000, "whole": [2**64, -3, 0] * 3000, "y": floats[::-1]}
    path = write("t.csv", b"".join(csv_files.to_csv(table)))
    pd.testing.assert_frame_equal(
        pd.DataFrame(csv_files.from_csv(path.open("rb"), path.name, ["text"], {})),
        pd.DataFrame(table),
        check_exact=True,
    )
    assert np.allclose(pd.read_csv(path).y, table["y"], rtol=1e-10, atol=1e-300, equal_nan=True)
    assert path.read_text().splitlines()[4].startswith("0.0,null,18446744073709551616,")
    assert csv_files.from_csv(path.open("rb"), path.name, ["text"], {"x": 1e-5})["text"] == ["-0.0,"]


def test_the_first_row_decides_the_order_of_the_columns():
    write("own.py", "def middle(x): return sorted(x)[len(x) // 2]")
    study = "estimator=[bayes,custom] estimator.function=own.middle sample_sizes=[3] replications=5"
    mixed, simulated = (list(run(f"{study} method={method}").results) for method in ("auto", "monte_carlo"))
    assert mixed[-6:] == ["whole_se", "delta_whole_se", "median", "q10", "q90", "top_share"]
    assert simulated[-6:] == ["median", "q10", "q90", "top_share", "whole_se", "delta_whole_se"]


def test_a_subclass_of_a_conjugate_prior_is_not_stacked():
    class Scalar(BetaPrior):
        def mode(self):
            return (max(self.a - 1, 0) / (self.a + self.b - 2),)  # which a batch of priors would break

    assert can_stack(BetaPrior(2, 3)) and not can_stack(Scalar(2, 3))


def test_each_prior_of_a_sweep_has_its_own_rule_of_least_cost():
    study = "prior=beta dataset.p=0.3 loss=reject loss.confidence=0.9 estimator=bayes baseline=null sample_sizes=[4]"
    swept = run(f"-m {study} prior.a=1,9").table("least_cost")
    alone = [run(f"{study} prior.a={a} loss.confidence=null").results.risk.item() for a in (1, 9)]
    assert swept["prior.a"].tolist() == [1, 9] and swept.risk.tolist() == pytest.approx(alone)
    assert alone[0] != pytest.approx(alone[1])


def test_cells_saved_without_their_figures_tables_are_run_again_for_a_report(monkeypatch):
    words = ["-m", "dataset.p=0.2,0.4", "sample_sizes=[3]"]
    monkeypatch.setattr(riskcurve.Result, "write_report", lambda result: None)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(running, "collect", lambda *_: 1 / 0)
        riskcurve.run(*words, "report=false", out="stopped")
    riskcurve.run(*words, out="stopped"), riskcurve.run(*words, out="whole")
    assert contents("stopped") == contents("whole")
