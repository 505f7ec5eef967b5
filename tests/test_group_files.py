"""Groups in a user's file, and `dataset.inputs=all`."""

import numpy as np
import pytest
from helpers import estimates, rows, run, write
from scipy import stats

from riskcurve.errors import InputError

TABLE = "dataset=table dataset.path=a.csv dataset.column=y"
GROUPS = f"{TABLE} dataset.group=g"
TOTALS = f"{GROUPS} dataset.trials=t"
ARMS = "g,y,t\n007,3,10\n1.0,30,40\n"
LABS = "g,y,t\nA,0,20\nB,4,20\nC,9,20\nD,1,1\nE,5,30\nF,14,25\n"


def test_all_is_every_other_column_and_in_a_list_a_name():
    table = np.random.default_rng(0).normal(size=(12, 3)).round(2)
    write("a.csv", ",all,y,b,id\n" + "".join(f"{i},{a},{y},{b},{i // 2}\n" for i, (a, y, b) in enumerate(table)))
    command = f"{TABLE} dataset.cluster=id sample_sizes=all estimator=mle dataset.inputs="
    fit = estimates(command + "all").dropna(subset="term").set_index("term").estimate
    expected = np.linalg.lstsq(np.c_[np.ones(12), table[:, [0, 2]]], table[:, 1], rcond=None)[0]
    assert fit[["intercept", "all", "b"]].tolist() == pytest.approx(expected)
    assert "b" not in set(estimates(command + "[all]").term)


def test_totals_rows_and_counts_are_the_same_data():
    singles = "007,1\n" * 3 + "007,0\n" * 7 + "1.0,1\n" * 30 + "1.0,0\n" * 10
    forms = {
        TOTALS: ARMS,
        GROUPS: "g,y\n" + singles,
        f"{GROUPS} dataset.count=c": "g,y,c\n007,1,3\n1.0,0,10\n007,0,7\n1.0,1,30\nnone,1,0\n",
    }
    risks = []
    for command, text in forms.items():
        write("a.csv", text)
        result = run(f"{command} dataset.reference='\"1.0\"' sample_sizes=all replications=20 estimator=bayes")
        fit = result.estimates[result.estimates.estimator == "bayes"]
        assert dict(zip(fit.parameter, fit.estimate, strict=True)) == pytest.approx(
            {"p[1.0]": 31 / 42, "p[007]": 1 / 3}
        )
        assert fit.parameter.iloc[0] == "p[1.0]"
        risks.append(result.results.risk.tolist())
    assert risks[0] == risks[1] == risks[2]


def test_truths_come_from_the_default_posterior_and_all_keeps_apart_from_a_typed_size():
    write("a.csv", ARMS)
    found = rows(f"{TOTALS} prior.a=50 prior.b=1 sample_sizes=[25,all] estimator=mle").loc["mle"]
    truths = stats.beta([4, 31], [8, 11])
    one_trial = truths.mean() * (1 - truths.mean()) - truths.var()
    for n, sizes in {25: 25, 26: np.array([10, 40])}.items():
        assert found.risk[n] == pytest.approx((one_trial / sizes).mean(), abs=4 * found.risk_se[n])


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("dataset.se=s", "g,y,s\nA,1.5,1\nB,3,2\nC,0,3\n", {1: 14 / 3, 4: 14 / 12}),
        ("dataset.exposure=s", "g,y,s\nA,3,2\nB,0,8\n", {5: (1.75 / 2 + 0.0625 / 8) / 2, 4: 1.8125 / 8}),
    ],
)
def test_n_counts_estimates_or_units_of_exposure(words, text, expected):
    write("a.csv", text)
    found = rows(f"{GROUPS} {words} sample_sizes=[4,all] estimator=mle replications=4000").loc["mle"]
    assert found.risk.to_dict() == pytest.approx(expected, rel=0.1)


def test_later_rows_score_each_group_alike_and_a_new_group_gets_the_priors_prediction():
    write("a.csv", LABS)
    write("b.csv", "g,y,t\nb,1,10\nC,50,100\nZ,2,3\nA,,\n")
    result = run(f"{TOTALS} dataset.test=b.csv sample_sizes=[5,all] replications=200 estimator=[mle,bayes]")
    risk = result.results.set_index(["estimator", "n"]).risk
    brier = ((0.2 - 0.1) ** 2 + 0.09 + (0.45 - 0.5) ** 2 + 0.25) / 2
    assert risk["mle", 20] == pytest.approx(brier)
    noise = np.mean([stats.hypergeom(20, successes, 5).var() / 25 for successes in (4, 9)])
    assert risk["mle", 5] - brier == pytest.approx(noise, rel=0.25)
    bayes = result.predictions.query("estimator == 'bayes'").set_index("group")
    fit = result.estimates.query("estimator == 'bayes'").set_index("parameter").estimate
    assert bayes["p[success]"][["b", "A"]].tolist() == pytest.approx(fit[["p[B]", "p[A]"]].tolist())
    assert fit["p[B]"] < bayes["p[success]"]["Z"] < fit["p[C]"]
    assert "prior's" in bayes.note["Z"] and "p[Z]" not in fit


def test_a_lead_is_tried_at_both_ends_of_the_spread():
    write("a.csv", LABS)
    result = run(f"{TOTALS} sample_sizes=all replications=200 estimator=pooled")
    risk = result.results.query("estimator == 'pooled'").risk.item()
    truths = result.tables["truths"]
    narrow, wide = (value for name, value in zip(truths["estimator"], truths["risk"], strict=True) if name == "pooled")
    assert narrow < risk < wide


@pytest.mark.parametrize(("likelihood", "c"), [("gaussian", 0), ("exponential", 2), ("poisson", 0)])
@pytest.mark.parametrize("more", ["", "D,2\nD,6\nE,3\nE,4\nF,9\nF,5\n"])
def test_groups_with_one_row_or_no_spread_get_a_finite_risk(likelihood, c, more):
    write("a.csv", f"g,y\nA,1\nA,4\nA,2\nA,7\nA,3\nB,5\nC,{c}\nC,{c}\n{more}")
    found = rows(f"{GROUPS} likelihood={likelihood} sample_sizes=[20] replications=10")
    assert np.isfinite(found.risk).all() and not found.p_undefined.any()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dataset.group=id", "single trials"),
        ("dataset.group=row likelihood=gaussian", "dataset.se"),
        ("dataset.group=g dataset.inputs=id", "takes no inputs"),
        ("dataset.group=g dataset.reference=C", "has no group C"),
        ("dataset.group=g likelihood=categorical", "Groups go with"),
        ("dataset.group=g dataset.se=id", "row 2, column 'id'"),
        ("dataset.group=g dataset.se=id likelihood=poisson", "gaussian_mean"),
        ("dataset.group=id likelihood=exponential", "rate is infinite"),
        ("dataset.se=id", "goes with dataset.group"),
    ],
)
def test_what_cannot_be_groups_is_refused_with_the_cause(words, cause):
    write("a.csv", "id,g,y\n" + "".join(f"{i},{'AB'[i % 2]},{int(i % 3 == 0)}\n" for i in range(20)))
    with pytest.raises(InputError, match=cause):
        run(f"{TABLE} {words}")


def test_a_gaussian_group_with_one_row_takes_the_variance_of_the_others():
    write("a.csv", "g,y\nA,1\nA,4\nA,2\nA,7\nA,3\nB,5\n")
    fit = estimates(f"{GROUPS} likelihood=gaussian sample_sizes=[5]", "bayes").loc["mean[B]"]
    assert [fit.lower, fit.upper] == pytest.approx(stats.t(4, 5, np.std([1, 4, 2, 7, 3], ddof=1)).interval(0.95))


@pytest.mark.parametrize("words", ["dataset.trials=t", "dataset.exposure=t", "dataset.count=t likelihood=poisson"])
def test_a_rare_training_set_without_events_makes_the_log_loss_infinite(words):
    write("a.csv", "g,y,t\nA,0,6\nA,50,60\nB,0,6\nB,50,60\n")
    found = rows(f"{GROUPS} {words} dataset.test=a.csv loss=log sample_sizes=[6,all] replications=5").risk
    assert found["mle", 6] == np.inf and np.isfinite([found["mle", 66], found["bayes", 6]]).all()
