import shlex
from pathlib import Path

import pandas as pd
import pytest
from helpers import catalogue, rows, run, write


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
