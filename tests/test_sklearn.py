"""scikit-learn models as estimators, against the same models fitted by hand."""

import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import rows, run
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from riskcurve.data import Features
from riskcurve.errors import InputError
from riskcurve.estimators.model_inputs import MatrixLayout

FILES = "dataset=table dataset.path=train.csv dataset.test=test.csv dataset.inputs=[x,z,town]"
CLASSES = f"{FILES} dataset.column=label estimator=sklearn"
AMOUNTS = f"{FILES} dataset.column=amount estimator=sklearn"
NEIGHBOURS = "estimator.model=sklearn.neighbors.KNeighborsClassifier"


def forest(trees=3):
    return make_pipeline(StandardScaler(), RandomForestClassifier(trees))


class Grumbler:
    """It has no base class, warns, and always answers with the first class."""

    def fit(self, x, y):
        warnings.warn("grumble", stacklevel=1)

    def predict(self, x):
        return np.zeros(len(x))


@pytest.fixture
def tables():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=120), "z": rng.normal(0, 9, 120), "town": rng.choice([*"pq"], 120)})
    table["amount"] = table.x + (table.town == "p") + rng.normal(size=120)
    table["label"] = np.where(table.amount > 0.5, "high", "low")
    table.loc[100:104, "label"] = "absent"
    table[:80].to_csv("train.csv", index=False)
    table[80:].to_csv("test.csv", index=False)
    return table[:80], table[80:]


def matrix(table):
    return np.column_stack([table.x, table.z, table.town == "p", table.town == "q"])


def test_chances_are_the_models_own_and_a_class_that_it_never_saw_gets_none(tables):
    train, test = tables
    result = run(f"{CLASSES} {NEIGHBOURS} estimator.args.n_neighbors=7 sample_sizes=all")
    chances = KNeighborsClassifier(7).fit(matrix(train), train.label).predict_proba(matrix(test))
    chances = np.column_stack([np.zeros(40), chances])
    brier = ((chances - pd.get_dummies(test.label).to_numpy()) ** 2).sum(axis=1).mean()
    assert result.results.set_index("estimator").risk["KNeighborsClassifier"] == pytest.approx(brier)
    listed = result.predictions.query("estimator == 'KNeighborsClassifier'")
    np.testing.assert_allclose(listed[["p[absent]", "p[high]", "p[low]"]], chances, atol=1e-9)


def test_a_regressor_has_predictions_but_no_interval(tables):
    train, test = tables
    result = run(f"{AMOUNTS} estimator.model=sklearn.neighbors.KNeighborsRegressor sample_sizes=all loss=absolute")
    errors = KNeighborsRegressor().fit(matrix(train), train.amount).predict(matrix(test)) - test.amount
    assert result.results.set_index("estimator").risk["KNeighborsRegressor"] == pytest.approx(errors.abs().mean())
    listed = result.predictions.query("estimator == 'KNeighborsRegressor'")
    assert listed.prediction.notna().all() and listed.lower.isna().all()


def test_least_squares_sees_the_training_sets_of_the_mle():
    found = rows(
        "dataset=sine likelihood=linear estimator=sklearn estimator.model=sklearn.linear_model.LinearRegression "
        "sample_sizes=12"
    )
    assert found.risk["LinearRegression", 12] == pytest.approx(found.risk["mle", 12])


def test_a_nested_random_state_follows_the_seed(tables):
    train, test = tables
    model = forest(4).set_params(randomforestclassifier__random_state=5).fit(matrix(train), train.label)
    result = run(f"{CLASSES} estimator.model={__name__}.forest estimator.args.trees=4 seed=5 sample_sizes=all")
    listed = result.predictions.query("estimator == 'forest'")
    np.testing.assert_allclose(listed[["p[high]", "p[low]"]], model.predict_proba(matrix(test)), atol=1e-9)


def test_errors_and_warnings_are_counted_and_a_keyword_goes_to_those_that_take_it(tables, recwarn):
    found = rows(
        f"{CLASSES} estimator.model=[sklearn.neighbors.KNeighborsClassifier,{__name__}.Grumbler] "
        "estimator.args.n_neighbors=15 loss=zero_one sample_sizes=[10,20] replications=3 workers=1"
    )
    assert found.p_undefined["KNeighborsClassifier"].tolist() == [1, 0]
    assert found.risk["Grumbler", 10] == pytest.approx((tables[1].label != "absent").mean())
    assert found.p_warned["Grumbler", 10] == 1 and found.p_warned["KNeighborsClassifier", 20] == 0
    assert not [each for each in recwarn if "grumble" in str(each.message)]


def test_a_missing_number_becomes_the_training_mean(tables):
    train, test = (table.assign(x=table.x.mask(table.index % 4 == 0)) for table in tables)
    train.to_csv("train.csv", index=False)
    test.to_csv("test.csv", index=False)
    train, test = (table.fillna({"x": train.x.mean()}) for table in (train, test))
    wrong = KNeighborsClassifier().fit(matrix(train), train.label).predict(matrix(test)) != test.label
    found = rows(f"{CLASSES} {NEIGHBOURS} loss=zero_one sample_sizes=all")
    assert found.risk["KNeighborsClassifier", 80] == pytest.approx(wrong.mean())


def test_sparse_and_dense_matrices_hold_the_same():
    inputs = Features(np.array([[2.0], [0]]), np.array([[1, -1], [0, 1]]), level_names={"a": "pq", "b": "rs"})
    expected = [[2, 0, 1, 0, 0], [0, 1, 0, 0, 1]]
    assert MatrixLayout().matrix(inputs, inputs).tolist() == expected
    assert MatrixLayout(sparse=True).matrix(inputs, inputs).toarray().tolist() == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (CLASSES, "estimator.model="),
        (f"{CLASSES} {NEIGHBOURS} estimator.args.n_neighbours=3", "Did you mean n_neighbors"),
        (f"{CLASSES} estimator.model=sklearn.svm.LinearSVC loss=log", "loss=zero_one"),
        (f"{CLASSES} estimator.model=sklearn.linear_model.Ridge", "is a regressor"),
        (f"{CLASSES} estimator.model=sklearn.preprocessing.StandardScaler", "lacks"),
        (f"{AMOUNTS} {NEIGHBOURS}", "is a classifier"),
        (f"{AMOUNTS} estimator.model=sklearn.linear_model.Ridge loss=interval", "loss=squared, absolute"),
        (f"dataset=coin estimator=sklearn {NEIGHBOURS}", "have none"),
    ],
)
def test_what_cannot_fit_is_refused(tables, command, message):
    with pytest.raises(InputError, match=message):
        run(command)


@pytest.mark.parametrize(
    ("words", "unlabelled", "predicts"),
    [("", 0, False), ("", 1, True), ("keep_predictions=true", 0, True), ("sample_sizes=[10,600]", 0, True)],
)
def test_a_short_curve_on_a_large_pool_fits_it_all_only_for_a_reason(words, unlabelled, predicts):
    x = np.random.default_rng(0).normal(size=5100)
    frame = pd.DataFrame({"x": x, "y": 2 * x + 0.5})
    frame[:5050].to_csv("train.csv", index=False)
    frame[5050:].assign(y=frame.y.mask(frame.index >= 5100 - unlabelled)).to_csv("test.csv", index=False)
    result = run(
        "dataset=table dataset.path=train.csv dataset.test=test.csv dataset.column=y dataset.inputs=[x] baseline=null "
        f"estimator=sklearn estimator.model=sklearn.linear_model.Ridge replications=2 sample_sizes=[10] {words}"
    )
    assert (result.predictions is not None) == predicts
    assert ("a fit to all 5,050 training rows" in result.summary) != predicts


def test_a_big_sweep_does_not_bring_back_the_fit_to_a_large_pool(monkeypatch):
    monkeypatch.setattr("riskcurve.study.kept_predictions.MOST_PREDICTIONS", 10)
    monkeypatch.setattr("riskcurve.study.kept_predictions.LARGE_POOL", 50)
    x = np.random.default_rng(0).normal(size=200)
    result = run(
        "-m dataset.column=y dataset.inputs=[x] estimator=sklearn estimator.model=sklearn.linear_model.Ridge "
        "replications=2 sample_sizes=5,100 seed=0,1",
        data=pd.DataFrame({"x": x, "y": x + 0.5}),
    )
    assert set(zip(result.predictions.sample_sizes, result.predictions.seed, strict=True)) == {(100, 0)}
