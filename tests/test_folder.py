"""Results can be repeated, and are never lost or mixed."""

import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from helpers import PROGRAM, ROOT, contents, write

import riskcurve
from riskcurve.ranking.stored import Stored
from riskcurve.store.claim import claim_folder
from riskcurve.store.folder import Folder
from riskcurve.study import ledger
from riskcurve.study.tasks import Task

QUICK = ["sample_sizes=[2,20]", "report=false"]
COUNTED = """
import os, time
def mean(x):
    with open("calls", "a") as file:
        file.write("x")
    if os.path.exists("stall") and os.path.getsize("calls") > 3:
        time.sleep(60)
    return x.mean()
"""
SWEEP = [
    "-m",
    "seed=range(6)",
    "estimator=custom",
    "estimator.function=counted.mean",
    "replications=1",
    "sample_sizes=2e6",
]


def test_the_same_command_gives_the_same_bytes(cli):
    for out, workers in (("a", 1), ("b", 3)):
        cli("dataset=sine", "replications=200", "sample_sizes=[10,30]", f"out={out}", f"workers={workers}")
    assert contents("a") == contents("b") and "figures/risk.pdf" in contents("a")


def test_a_report_is_rebuilt_after_a_move_and_without_the_data(cli):
    data = write("d.csv", "y\n1\n0\n0\n")
    fresh = riskcurve.run(data=data, out="a")
    before = contents("a")
    data.unlink(), Path("a").rename("b"), Path("b/report.html").unlink(), shutil.rmtree("b/figures")
    assert cli("report", "b")[0] == 0 and contents("b") == before
    pd.testing.assert_frame_equal(riskcurve.load("b").results, fresh.results, check_exact=True)


def test_a_folder_of_format_1_opens_whole(cli):
    shutil.copytree(ROOT / "tests" / "format_1", "old")
    assert cli("report", "old")[0] == 0
    result = riskcurve.load("old")
    assert result.estimates.estimate.tolist()[:3] == pytest.approx([1 / 4, 2 / 7, 1 / 3])
    assert len(result.results) == 12 and {"risk", "posterior", "sampling"} <= set(result.figures)


def test_a_folder_of_format_1_gains_standings_in_memory_alone(cli):
    shutil.copytree(ROOT / "tests" / "format_1", "old")
    before, result = contents("old"), riskcurve.load("old")
    keys = ["prior", "estimator", "n"]
    assert result.standings[keys].equals(result.results[keys]) and contents("old") == before
    # Under Beta(8, 4) the estimates of p = 1/4 are far out, which 50 draws are enough to show.
    far_out = result.standings.query("prior == 'beta_8_4' and estimator != 'mle'")
    assert set(far_out.standing) == {"behind"}
    status, said, error = cli("verify", "old")
    assert status == 1 and "riskcurve 0.1.0" in said and "--trust" not in said + error


def test_standings_are_stored_without_a_report(cli):
    cli(*QUICK, "out=a")
    assert json.loads(Path("a/manifest.json").read_text())["format"] == 2
    stored = pd.read_csv("a/standings.csv")
    assert stored.query("standing == 'best'")[["estimator", "n"]].to_numpy().tolist() == [["bayes", 2], ["bayes", 20]]
    pd.testing.assert_frame_equal(stored, riskcurve.load("a").standings)


def test_verify_names_what_differs(cli):
    write("d.csv", "y\n1\n0\n0\n0\n")
    cli("-m", "dataset=table", "dataset.path=d.csv", "prior=beta_1_1,jeffreys", *QUICK, "out=a")
    assert cli("verify", "a")[0] == 0
    stored = Path("a/results.csv").read_text()
    write("a/results.csv", stored.replace("0.0937", "0.0938", 1))
    status, said, _ = cli("verify", "a")
    assert status == 1 and "row 2" in said and "risk" in said
    write("a/results.csv", stored), write("d.csv", "y\n0\n1\n0\n0\n")
    status, said, _ = cli("verify", "a")
    assert status == 1 and "hash" in said


def test_a_folder_is_data(cli, monkeypatch):
    monkeypatch.setenv("PRIVATE_WORD", "hush")
    write("marks.py", "open('ran', 'w').close()\n")
    cli(*QUICK, "out=a")
    config = Path("a/config.yaml").read_text()
    write("a/config.yaml", config.replace("riskcurve.datasets.coin.Coin", "marks.Coin"))
    assert cli("report", "a")[0] == 0
    status, _, error = cli("verify", "a")
    assert status == 2 and "--trust" in error and not Path("ran").exists()
    write("a/config.yaml", config.replace("p: 0.3", "p: ${oc.env:PRIVATE_WORD}"))
    assert "hush" not in str(cli("verify", "a")) + str(cli("report", "a")) + Path("a/report.html").read_text("utf-8")


def test_a_killed_sweep_finishes_only_its_missing_cells():
    write("counted.py", COUNTED), write("stall", "")
    command, journal = [*PROGRAM, *SWEEP, "report=false", "workers=1"], Path("a/journal.jsonl")
    with subprocess.Popen([*command, "out=a"]) as process:
        while process.poll() is None and not (journal.exists() and journal.read_bytes().count(b"\n") > 2):
            time.sleep(0.05)
        process.kill()
    saved = journal.read_bytes().count(b"\n") - 1
    write(journal, journal.read_bytes() + b'[[5,false],{"res')
    Path("stall").unlink(), Path("calls").unlink()
    subprocess.run([*command, "out=a"], check=True)
    assert Path("calls").stat().st_size == 6 - saved
    subprocess.run([*command, "out=b"], check=True)
    assert contents("a") == contents("b")


def test_a_full_disk_loses_nothing(cli, monkeypatch):
    words, original = ["-m", "seed=0,1", *QUICK], Path.open

    def no_room(path, *args, **more):
        if "results.csv" in path.name:
            raise OSError(28, "No space left on device")
        return original(path, *args, **more)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", no_room)
        assert cli(*words, "out=a")[0] == 1
    assert cli(*words, "out=a")[0] == cli(*words, "out=b")[0] == 0
    assert contents("a") == contents("b")


def test_one_failing_cell_does_not_lose_the_others(cli):
    loss = (
        "from riskcurve.losses.estimation import Squared\nclass Fussy(Squared):\n    def score(self, belief, truth):\n"
    )
    write(
        "own/fussy.py",
        loss + "        assert truth.outcome.mean < 0.5, 'too likely'\n        return super().score(belief, truth)\n",
    )
    write("own/loss/fussy.yaml", "_target_: fussy.Fussy")
    status, _, error = cli(
        "-m", "--config-dir", "own", "loss=fussy", "dataset.p=0.2,0.8,0.4", "sample_sizes=5", "out=a"
    )
    assert status == 1 and "dataset.p=0.8" in error
    assert set(pd.read_csv("a/results.csv")["dataset.p"]) == {0.2, 0.4}
    assert "too likely" in Path("a/report.html").read_text("utf-8")


def test_another_study_needs_overwrite_which_spares_other_files(cli):
    cli("sample_sizes=2", "out=a")
    write("a/notes.txt", "mine"), write("a/figures/mine.png", "mine")
    before = contents("a")
    status, _, error = cli(*QUICK, "out=a")
    assert status == 2 and "overwrite=true" in error and contents("a") == before
    assert cli(*QUICK, "out=a", "overwrite=true")[0] == 0
    assert [name for name in contents("a") if not name.endswith((".csv", ".json", ".yaml"))] == [
        "figures/mine.png",
        "notes.txt",
    ]


@pytest.mark.parametrize("key", ["data_hashes", "code_hash"])
def test_other_data_or_code_is_never_mixed_in(cli, key):
    cli(*QUICK, "out=a")
    manifest = json.loads(Path("a/manifest.json").read_text())
    write("a/manifest.json", json.dumps(manifest | {key: {"other": "1"}}))
    assert cli(*QUICK, "out=a")[0] == 2


def test_runs_in_the_same_second_get_folders_of_their_own():
    def claim(_):
        with claim_folder(None, {}, False) as folder:
            return folder.path

    with ThreadPoolExecutor(8) as threads:
        folders = list(threads.map(claim, range(8)))
    assert len(set(folders)) == 8


def test_an_edited_file_is_kept_aside(cli, caplog):
    cli(*QUICK, "out=a")
    config = Path("a/config.yaml").read_text()
    for number, more in enumerate(([], ["seed=1", "overwrite=true"]), 1):
        write("a/config.yaml", f"{config}# mine {number}")
        assert cli(*QUICK, "out=a", *more)[0] == 0
        assert Path(f"a/config.edited-{number}.yaml").read_text().endswith(f"mine {number}")
        assert f"config.edited-{number}.yaml" in caplog.text and "mine" not in Path("a/config.yaml").read_text()
    assert len(list(Path("a").rglob("*edited*"))) == 2


def test_overwrite_spares_the_runs_own_input(cli):
    cli(*QUICK, "out=a")
    before = contents("a")
    words = ["dataset=table", "dataset.path=a/results.csv", "dataset.column=estimator", "out=a", "overwrite=true"]
    status, _, error = cli(*words, *QUICK)
    assert status == 2 and "which this run reads" in error and contents("a") == before


def test_a_busy_folder_is_refused_until_it_is_free(cli):
    with claim_folder("a", {"versions": {}, "data_hashes": {}}, False):
        status, _, error = cli(*QUICK, "out=a", "overwrite=true")
    assert status == 2 and "Another run is writing" in error
    assert cli(*QUICK, "out=a", "overwrite=true")[0] == 0


def _table():
    write("d.csv", "x,y,z\n" + "".join(f"{i % 7},{'ab'[i % 3 == 0]},{i % 5 / 2}\n" for i in range(30)))
    return ["dataset=table", "dataset.path=d.csv", "dataset.inputs=[x]", "sample_sizes=[9]", "replications=4"]


@pytest.mark.parametrize(
    ("words", "stop"), [("method=monte_carlo replications=40000", 4), ("target.risk=0.01", 2), ("dataset.column=y", 7)]
)
def test_a_stopped_cell_carries_on_to_the_same_bytes(cli, monkeypatch, words, stop):
    words = [*(_table() if "column" in words else QUICK), *words.split(), "report=false", "workers=1"]
    ran, run, add = [], Task.run, ledger.Ledger.add

    def add_until_stopped(self, task, done):
        add(self, task, done)
        if self._taken[0] == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr(ledger, "SECONDS_BETWEEN", 0), monkeypatch.setattr(ledger, "SAVING_SHARE", 1e9)
    with monkeypatch.context() as patch:
        patch.setattr(ledger.Ledger, "add", add_until_stopped)
        assert cli(*words, "out=a")[0] == 130
    monkeypatch.setattr(Task, "run", lambda task: ran.append(task) or run(task))
    assert cli(*words, "out=b")[0] == 0
    whole = len(ran)
    assert cli(*words, "out=a")[0] == 0
    assert len(ran) - whole == whole - stop and contents("a") == contents("b")


def test_long_tables_go_through_the_disk_unchanged(monkeypatch):
    monkeypatch.setattr("riskcurve.store.folder.LARGEST_HELD", 0)
    words = ["-m", *_table(), "dataset.column=z,y", "estimator=mle", "report=false"]
    held, written = riskcurve.run(*words), riskcurve.run(*words, out="a")
    pd.testing.assert_frame_equal(held.predictions, written.predictions)
    cell = Stored(written.tables, written.manifest).cells[1]
    assert cell.column("predictions", "best") == held.predictions.query("`dataset.column` == 'y'").best.tolist()


def test_a_big_sweep_predicts_once_for_all_its_seeds(cli, monkeypatch):
    monkeypatch.setattr("riskcurve.study.kept_predictions.MOST_PREDICTIONS", 40)
    words = ["-m", *_table(), "dataset.column=z", "estimator=mle", "seed=3,4", "report=false"]
    assert set(riskcurve.run(*words, out="a").predictions.seed) == {3} and cli("verify", "a")[0] == 0
    assert set(riskcurve.run(*words, "keep_predictions=true").predictions.seed) == {3, 4}


def test_running_out_of_memory_is_said(cli, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    monkeypatch.setattr(Folder, "store", no_memory)
    status, _, error = cli(*QUICK, "out=a")
    assert status == 1 and "ran out of memory" in error


def test_a_big_sweep_still_predicts_for_each_different_fit(monkeypatch):
    monkeypatch.setattr("riskcurve.study.kept_predictions.MOST_PREDICTIONS", 40)
    words = ["-m", *_table(), "dataset.column=z", "estimator=mle", "seed=3,4", "loss=squared,absolute", "report=false"]
    kept = riskcurve.run(*words).predictions
    assert kept.groupby(["seed", "loss"]).size().to_dict() == {(3, "squared"): 30, (3, "absolute"): 30}
