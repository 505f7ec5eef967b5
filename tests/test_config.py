import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from helpers import catalogue, rows, run, write

import riskcurve
from riskcurve.errors import InputError
from riskcurve.study.request import Request, parse_flags


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("prior=betta", "Did you mean beta"),
        ("sample_size=10", "sample_sizes"),
        ("+typo=1", "no key typo"),
        ("dataset.q=1", "no key dataset.q"),
        ("dataset.rate=1", "arrivals"),
        ("dataset.p=1.5", "from 0 to 1"),
        ("seed=abc", "whole number"),
        ("sample_sizes=[-1]", "sample_sizes"),
        ("sample_sizes=[]", "sample_sizes"),
        ("sample_sizes=all", "simulated"),
        ("replications=1e12", "100,000,000"),
        ("likelihood=poisson prior=beta_2_3", "gamma"),
        ("likelihood=poisson dataset=sine", "arrivals"),
        ("dataset=die dataset.probs=[0.5,0.4]", "sum"),
        ("prior=beta prior.mean=0.5 prior.sd=0.6", "below 0.5"),
        ("prior=beta_1_1,beta_2_3", "-m"),
        ("-m dataset.p=range(0,0)", "empty sweep"),
        ("-m seed=range(1000) dataset.p=range(0,1,0.001)", "100,000"),
        ("-m dataset.p=0.5,7", "dataset.p=7"),
        ("dataset=waits method=exact", "method=auto"),
        ("estimator=custom", "estimator.function"),
        ("estimator=custom estimator.function=nowhere.f", "working folder"),
        ("dataset=table", "dataset.path"),
        ("dataset=table dataset.path=none.csv", "no file"),
        ("dataset=zipf dataset.size=1e12", "dataset.size"),
        ("baseline=mel", "mle"),
        ("loss.of=variance", "Choose from: p"),
        ("hydra/launcher=nothing", "basic"),
        ("hydra.lancher.n_jobs=2 out=here", "hydra.lancher"),
        ("hydra.launcher.n_jobs=2", "needs a launcher"),
        ("hydra.job.chdir=true", "hydra.job.chdir"),
        ("+hydra.callbacks.log._target_=a.B", "hydra.callbacks"),
        ("+hydra.sweeper.params={seed:1}", "-m"),
        ("-m seed=1,2 'hydra.sweep.dir=s${seed}'", "seed"),
        ("~dataset.nope", "no key dataset.nope"),
        ("~seed=4", "its value is 0"),
        ("-m seed=range(0,3,0)", "step"),
        ("-m dataset=coin,die dataset={p:0},{p:1}", "swept twice"),
        ("bogus", "--help"),
        ("report nowhere", "not a result folder"),
    ],
)
def test_bad_config_says_what_to_type(cli, command, hint):
    status, _, error = cli(*shlex.split(command))
    assert status == 2 and hint in error and error.count("\n") == 1
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("typed", "sizes"), [("[1e3]", [1000]), ("100", [100]), ("[20,10,10]", [10, 20])])
def test_sizes_mean_what_they_look_like(typed, sizes):
    assert rows(f"sample_sizes={typed}").loc["mle"].index.tolist() == sizes


@pytest.mark.parametrize("word", ["likelihood=poisson", "prior=gamma", "dataset=arrivals"])
def test_one_group_chooses_the_others(word):
    assert rows(f"{word} dataset.rate=2 sample_sizes=4").risk["mle", 4] == pytest.approx(0.5)


@pytest.mark.parametrize("words", ["prior=beta_3_1.5", "prior=beta prior.lower=0.1 prior.upper=0.4 prior.mass=0.9"])
def test_ways_to_give_a_beta(words):
    from scipy import stats

    text = run(f"{words} sample_sizes=1").tables["cells"]["prior_text"][0]
    a, b = map(float, text.removeprefix("Beta(").removesuffix(")").split(","))
    assert (a, b) == (3, 1.5) if "_" in words else stats.beta(a, b).interval(0.9) == pytest.approx((0.1, 0.4), abs=1e-5)


def test_a_sweep_is_one_table_and_one_report(cli):
    assert (
        cli("prior=beta_1_1,beta_2_3", "-m", "dataset.p=range(0.1,0.4,0.1)", "sample_sizes=5", "hydra.sweep.dir=all")[0]
        == 0
    )
    table = pd.read_csv("all/results.csv")
    assert len(table) == 18 and sorted(set(table["dataset.p"])) == [0.1, 0.2, 0.3]
    assert len(list(Path().rglob("report.html"))) == 1


def test_the_python_call_writes_nothing():
    assert len(run("estimator=[map,bayes] baseline=null sample_sizes=3").results) == 2
    assert not list(Path().iterdir())


def test_list_describes_every_option(cli):
    listed, composer = cli("list")[1], catalogue().composer
    described = {line.split()[0] for line in listed.splitlines() if len(line.split()) > 2}
    assert set(composer.options("prior") + composer.options("experiment") + composer.options("loss")) <= described


def test_help_and_cfg(cli):
    assert "MLE, MAP and Bayes" in cli("--help")[1]
    assert "rate: 2" in cli("likelihood=poisson", "dataset.rate=2", "--cfg", "job")[1]


def test_a_users_option_finds_its_data_from_anywhere(monkeypatch):
    write("study/my data é.csv", "won\n1\n0\n0\n0\n")
    option = "\ufeff# @package _global_\ndefaults:\n  - override /dataset: table\ndataset:\n  path: my data é.csv\n"
    write("study/conf/experiment/mine.yaml", option)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert run("--config-dir ../study/conf experiment=mine").estimates.estimate[0] == 0.25


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("beta_2_3.yaml", "a: 1", "built-in"),
        ("mine.yml", "a: 1", ".yaml"),
        ("mine.yaml", "a: [1\nb: 2", "line 2"),
        ("mine.yaml", "a: 1\na: 2", "twice"),
        ("mine.yaml", "a: " + "[" * 50 + "]" * 50, "nesting"),
        (
            "mine.yaml",
            "k0: &k0 [1]\n" + "".join(f"k{i + 1}: &k{i + 1} [{f'*k{i},' * 9}]\n" for i in range(9)),
            "limits",
        ),
        ("mine.yaml", "a: !!binary YQ==", "binary"),
        ("mine.yaml", "_target_: os.getcwd", "subclass"),
    ],
)
def test_bad_yaml_is_refused_in_a_line(cli, name, text, hint):
    write(f"own/prior/{name}", text)
    status, _, error = cli("--config-dir", "own", "prior=mine")
    assert status == 2 and hint in error and error.count("\n") == 1


def test_a_users_loss_and_prior_plug_in():
    write(
        "own/own_parts.py",
        """
from riskcurve.distributions import Beta
from riskcurve.losses.base import Loss
from riskcurve.priors.scalar import ScalarPrior

class Doubled(Loss):
    def score(self, belief, truth):
        return {"loss": 2 * (belief.parameter("p").mean - truth.parameters["p"].mean) ** 2}

class Hump(ScalarPrior):
    def marginal(self, index=0):
        return Beta(2.0, 3.0)
""",
    )
    write("own/loss/doubled.yaml", "_target_: own_parts.Doubled")
    write("own/prior/hump.yaml", "_target_: own_parts.Hump")
    found = rows("--config-dir own loss=doubled prior=hump sample_sizes=10")
    assert found.risk.tolist() == pytest.approx((2 * rows("sample_sizes=10").risk).tolist(), rel=1e-6)


def test_a_key_of_the_prior_picks_the_prior_that_it_tunes(cli):
    assert "constant_sd: 2.5" in cli("likelihood=logistic", "prior.constant_sd=2.5", "--cfg", "job")[1]
    assert "standardize: false" in cli("likelihood=logistic", "prior.precision=3", "--cfg", "job")[1]


def request(command):
    return Request(parse_flags(shlex.split(command)))


def swept(command):
    return [value for cell in request(f"-m {command}").sweep.cells() for value in cell.swept.values()]


@pytest.mark.parametrize("name", ["1.10", "2_0", "007", "1e3", "true", "1.0", "+1"])
def test_names_keep_their_spelling(name):
    keys = f"dataset.labels=[{name},b] loss.costs={{{name}:{{b:1.50}}}} title={name}"
    write(
        "own/experiment/e.yaml",
        f"# @package _global_\ntitle: {name}\ndataset:\n  labels: [{name}, b]\n"
        f"loss:\n  costs:\n    {name}: {{b: 1.50}}",
    )
    for words in (keys, "--config-dir own experiment=e"):
        config = request(f"dataset=die loss=cost_matrix {words}").first.config
        assert (config["dataset"]["labels"], config["title"]) == ([name, "b"], name)
        assert config["loss"]["costs"] == {name: {"b": 1.5}}


def test_swept_names_are_stored_as_typed(cli):
    write("q.csv", "1.1,1.10,1e3\n0,1,1\n0,1,0\n0,1,0\n1,0,1\n")
    words = "-m dataset=table dataset.path=q.csv dataset.column=sort(1e3,1.10,1.1) sample_sizes=2 report=false out=o"
    assert cli(*words.split())[0] == cli(*words.split())[0] == cli("verify", "o")[0] == 0
    found = riskcurve.load("o").estimates.query("estimator == 'mle'")
    assert dict(zip(found["dataset.column"], found.estimate, strict=True)) == {"1.1": 0.25, "1.10": 0.75, "1e3": 0.5}


def test_numbers_stay_numbers():
    assert swept("dataset.p=0.50,0.5,1e-1") == [0.5, 0.1]
    words = "dataset=values likelihood=binomial dataset.values=[1_000,2e3,3.0] dataset.trials=1e4 sample_sizes=1"
    assert run(words).estimates.estimate[0] == pytest.approx(0.1001)
    dataset = request("dataset=table likelihood=binomial dataset.trials=10 dataset.sheet=1").first.config["dataset"]
    assert (dataset["trials"], dataset["sheet"]) == (10, 1)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("sort(range(0.3,0.75,0.2),reverse=true)", [0.7, 0.5, 0.3]),
        ("sort(range(9,1,-3))", [3, 6, 9]),
        ("range(-0.3,0.1,0.1)", [-0.3, -0.2, -0.1, 0]),
        ("sort(1e1,2.0,3)", [2, 3, 10]),
        ("int(choice(1.0,2.50))", [1, 2]),
    ],
)
def test_a_sweep_has_the_values_that_it_states(sweep, values):
    assert swept(f"dataset=normal dataset.mean={sweep}") == values


def test_a_shuffle_is_the_same_every_time():
    first, second = (swept("seed=shuffle(range(9))") for _ in range(2))
    assert first == second != sorted(first) == list(range(9))


@pytest.mark.parametrize(
    "words",
    [
        "++dataset={p:0.9} dataset=coin",
        "dataset.p=0.1 dataset={p:0.2} dataset.p=0.9",
        "-m dataset=coin dataset={p:0.9},{p:1}",
    ],
)
def test_a_mapping_adds_to_its_option(words):
    dataset = request(f"{words} likelihood=bernoulli").first.config["dataset"]
    assert dataset["p"] == 0.9 and dataset["_target_"].endswith("Coin")


def test_a_folder_is_named_as_typed():
    assert request("dataset.p=0.9 'hydra.run.dir=p${dataset.p}'").settings.out == "p0.9"
    assert request("seed=2 'hydra.run.dir=${hydra.job.override_dirname}'").settings.out == "seed=2"
    assert request("out=~results").settings.out == str(Path.cwd() / "~results")


def test_a_file_may_start_with_dashes_but_not_ask_for_callbacks():
    write("own/experiment/e.yaml", "---\n# @package _global_\nseed: 4\nhydra:\n  callbacks:\n    log: {_target_: a.B}")
    asked = request("--config-dir own experiment=e")
    assert asked.first.config["seed"] == 4
    with pytest.raises(InputError, match="callbacks"):
        _ = asked.settings


def test_a_kept_composer_sees_edited_added_and_removed_files():
    words = "--config-dir own experiment=e"
    for seed in (1, 2):
        write("own/experiment/e.yaml", f"# @package _global_\nseed: {seed}")
        assert request(words).first.config["seed"] == seed
    assert request(words).composer is request(words).composer
    Path("own/experiment/e.yaml").rename("own/experiment/f.yaml")
    assert request("--config-dir own experiment=f").first.config["seed"] == 2
    with pytest.raises(InputError, match="no experiment=e"):
        _ = request(words).first


def test_runs_leave_nothing_in_a_kept_composer():
    write("own/experiment/e.yaml", "# @package _global_\ntarget: {risk: 0.5}")
    request("--config-dir own experiment=e").first.config["estimator"]["mle"].clear()
    config = request("--config-dir own").first.config
    assert config["target"] == {} and request("--config-dir own experiment=e").first.config["estimator"]["mle"]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(
            lambda a: request(f"--config-dir own prior=beta_{a}_7").first.config["prior"]["a"], range(1, 5)
        )
    assert list(found) == [1, 2, 3, 4]
