"""Where a study runs never changes a byte of it."""

import logging
import os
import random
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import PROGRAM, contents, rows, run, write

import riskcurve
from riskcurve.config import plugins
from riskcurve.numerics.threads import map_on_idle_threads
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Line, LineChart
from riskcurve.report.document import compose
from riskcurve.report.formats import markup
from riskcurve.report.privacy import without_folders
from riskcurve.store.csv_files import to_csv
from riskcurve.study import processes, shipping
from riskcurve.study.engines import Local
from riskcurve.study.forecast import Forecast
from riskcurve.study.request import Request, parse_flags

SWEEP = [
    "-m",
    "seed=range(3)",
    "dataset=die",
    "method=monte_carlo",
    "replications=40000",
    "sample_sizes=[5,50]",
    "report=false",
]
LOOPBACK = {
    "host": "127.0.0.1",
    "protocol": "tcp",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
}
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
    write("unguarded.py", "import sys, riskcurve\nriskcurve.run(*sys.argv[1:])")
    subprocess.run([sys.executable, "unguarded.py", *SWEEP, word, "workers=2", "out=there"], check=True, timeout=120)
    cli(*SWEEP, "out=here")
    assert contents("there") == contents("here")


def test_a_cluster_survives_the_loss_of_a_worker():
    distributed = pytest.importorskip("distributed")
    marker = Path("died").absolute()
    write("home/fragile.py", DIES_ONCE.format(marker=str(marker)))  # where the workers cannot import it
    words = ["-m", "--config-dir", "home", "seed=range(8)", "estimator=custom", "estimator.function=fragile.mean"]
    words += ["sample_sizes=[5,9]", "replications=2000", "report=false"]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **LOOPBACK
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
    assert shared.risk.tolist() == alone.risk.tolist() and len(list(Path().glob("pid-*"))) == 2  # one worker, and this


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
    assert plugins.code_named_in([{group: {key: ["a.f", "b.g"]}}, {group: {key: "c.h"}}]) == ["a.f", "b.g", "c.h"]


def write_with_helpers(value):
    """An estimator that reaches its value through a helper, a package, and an import inside a function."""
    write("home/outer.py", "from middle import value\ndef f(x): return value()")
    write("home/middle.py", "def value():\n    from kit import inner\n    return inner.VALUE")
    write("home/kit/inner.py", "from .deep import VALUE")
    write("home/kit/deep.py", f"VALUE = {value}")


def test_an_edited_helper_is_another_study_and_is_sent_to_workers():
    words = f"--config-dir home {OWN} estimator.function=outer.f report=false"
    write_with_helpers(1)
    first = run(words, out="kept").results.set_index(["estimator", "n"]).bias["f", 4]
    write_with_helpers(3)
    with pytest.raises(riskcurve.InputError, match="overwrite"):
        run(words, out="kept")
    assert rows(words).bias["f", 4] - first == pytest.approx(2)
    packed = shipping.pack(plugins.find("estimator.function", "outer.f"), None)
    worker = "import sys; from riskcurve.study.shipping import run_packed; print(run_packed(sys.stdin.buffer.read()))"
    assert subprocess.run([sys.executable, "-c", worker], input=packed, capture_output=True).stdout.strip() == b"3"


def test_a_job_that_dies_loses_only_its_cell_and_the_callers_logging_stays():
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    write("home/mortal.py", "import os\ndef dies(x): os._exit(1)\ndef lives(x): return x.mean()")
    handlers = list(logging.root.handlers)
    words = f"-m --config-dir home {OWN} estimator.function=mortal.lives,mortal.dies hydra/launcher=joblib"
    with pytest.warns(RuntimeWarning, match="mortal.dies failed: Its job died"):
        result = riskcurve.run(*words.split(), "hydra.launcher.n_jobs=2", "report=false", out="o")
    assert "lives" in set(result.results.estimator) and logging.root.handlers == handlers


def test_a_cluster_without_workers_says_so(cli, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("riskcurve.study.cluster.GLANCE", 0.01)
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **LOOPBACK) as cluster:
        status, _, error = cli("engine=dask", f"engine.address={cluster.scheduler_address}", "engine.patience=0.1")
    assert status == 2 and "Waiting" in error and "no workers for" in error


def test_figures_drawn_in_threads_leave_the_settings_alone():
    import matplotlib

    from riskcurve.report.figures import drawing

    chart = LineChart("a", "", "", "x", "y", [Line("a", [1, 2], [1, 2])])
    with matplotlib.rc_context({"font.size": 23}), ThreadPoolExecutor(4) as threads:
        list(threads.map(drawing.draw, [chart] * 8))
        assert matplotlib.rcParams["font.size"] == 23


@pytest.mark.parametrize(("change", "status"), [(2e-12, 0), (1e-8, 1)])
def test_verify_tells_rounding_from_a_difference(cli, change, status):
    table = run("sample_sizes=[2,20] report=false", out="a").tables["results"]
    moved = {
        "risk": [risk * (1 + change) for risk in table["risk"]],
        "bias": [bias + 1e-16 for bias in table["bias"]],  # the MLE's is zero
    }
    Path("a/results.csv").write_bytes(b"".join(to_csv(table | moved)))
    write("a/manifest.json", Path("a/manifest.json").read_text().replace(f'"{np.__version__}"', '"1.0"'))
    found, said, _ = cli("verify", "a")
    assert found == status and "numpy" in said and "bias" not in said


def test_a_report_names_no_folder():
    files = [Path(f"ann lee/{year}/d.csv").absolute() for year in (1, 2)]
    for file in files:
        write(file, "y\n1\n0\n0\n0\n")
    write("ann lee/lost.py", f"def f(x): raise SystemExit({str(files[0].with_name('gone.txt'))!r}.join('\"\"'))")
    words = ["-m", "--config-dir", str(files[0].parents[1]), "dataset=table", "sample_sizes=[2]", "replications=5"]
    words.append("dataset.path=" + ",".join(f"'{file}'" for file in files))
    for more in ([], ["estimator=custom", "estimator.function=lost.f"]):
        with warnings.catch_warnings(action="ignore"):
            result = riskcurve.run(*words, *more)
        page = markup.markdown(compose(without_folders(Stored(result.tables, result.manifest))))
        assert ("gone.txt" if more else "2/d.csv") in page and Path.cwd().name not in page.replace("\\", "")
        assert "ann lee/" not in page and "This command repeats" not in page


def test_a_report_does_not_offer_to_repeat_a_dataframe():
    import pandas as pd

    result = riskcurve.run("sample_sizes=[2]", data=pd.DataFrame({"y": [0, 1, 1, 0]}))
    page = markup.markdown(compose(Stored(result.tables, result.manifest)))
    assert "used a DataFrame" in page and "repeats the run" not in page


def test_a_long_run_says_how_long():
    study = Request(parse_flags(["method=monte_carlo", "sample_sizes=[5]", "replications=100000000"])).study()
    assert "at least" in Forecast(study, cells=1, workers=2).news(5)
    assert Forecast(study, cells=1, workers=2, done=0.5).news(5) == ""
    slow = Forecast(study, cells=36, workers=2, done=0.01)
    assert "about 5 hours" in slow.news(5) and slow.news(10) == ""


def test_borrowed_threads_answer_in_the_order_of_the_pieces():
    last_is_done, by_thread = threading.Event(), {}

    def square(piece):
        by_thread[piece] = threading.get_ident()
        if piece == 5:
            last_is_done.set()
        assert last_is_done.wait(5)  # so the first piece cannot finish before the last
        return piece**2

    with Local().start(6) as engine:
        assert engine.executor.submit(map_on_idle_threads, square, range(6)).result(timeout=10) == [0, 1, 4, 9, 16, 25]
    assert by_thread[0] != by_thread[5]
    assert map_on_idle_threads(square, range(6)) == [0, 1, 4, 9, 16, 25]
    assert set(by_thread.values()) == {threading.get_ident()}


def test_a_borrowed_thread_raises_in_the_borrower_and_keeps_its_settings():
    both_have_begun = threading.Barrier(2, timeout=5)

    def invert(piece):
        both_have_begun.wait()
        return np.divide(1, piece)

    strict = np.errstate(divide="raise")(map_on_idle_threads)
    with Local().start(2) as engine, pytest.raises(FloatingPointError):
        engine.executor.submit(strict, invert, [1.0, 0.0]).result(timeout=10)


def test_a_borrower_does_all_the_pieces_once_when_every_thread_is_busy():
    all_are_busy, done = threading.Barrier(2, timeout=5), []

    def borrow(pieces):
        all_are_busy.wait()
        answers = map_on_idle_threads(lambda piece: done.append(piece) or piece.upper(), pieces)
        all_are_busy.wait()
        return "".join(answers)

    with Local().start(2) as engine:
        assert list(engine.executor.map(borrow, ["abcd", "wxyz"], timeout=10)) == ["ABCD", "WXYZ"]
    assert sorted(done) == list("abcdwxyz")


def test_thousands_of_groups_give_the_same_bytes_for_any_workers(monkeypatch):
    def watched(function, blocks):
        return map_on_idle_threads(lambda block: threads.add(threading.get_ident()) or function(block), blocks)

    rng, threads = np.random.default_rng(0), set()
    n = rng.integers(3, 40, 2000)
    totals = zip(rng.binomial(n, rng.beta(6, 14, len(n))), n, strict=True)
    write("g.csv", "g,k,n\n" + "".join(f"g{place},{k},{size}\n" for place, (k, size) in enumerate(totals)))
    words = "dataset=table dataset.path=g.csv dataset.column=k dataset.trials=n dataset.group=g prior=hierarchical"
    monkeypatch.setattr("riskcurve.exhibits.group_comparisons.map_on_idle_threads", watched)
    for workers in (1, 2):
        threads.clear()
        run(f"{words} estimator=mle baseline=null replications=2 sample_sizes=all workers={workers} out=w{workers}")
        assert len(threads) == workers
    assert contents("w1") == contents("w2") and "comparisons.csv" in contents("w1")


def test_a_search_for_a_target_is_not_taken_for_a_block():
    words = ["method=monte_carlo", "sample_sizes=[5]", "replications=100000000", "target.risk=0.01"]
    forecast = Forecast(Request(parse_flags(words)).study(), cells=1, workers=2)
    assert forecast.news(5) == "" and "at least 90 seconds" in forecast.news(90)
