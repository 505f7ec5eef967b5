import numpy as np
import pandas as pd
import pytest
from helpers import rows, run
from scipy import stats
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

import riskcurve

ALL = "dataset.column=label sample_sizes=all"


def documents(seed, n, classes=3, size=40):
    rng, topics = np.random.default_rng(seed), np.random.default_rng(0).dirichlet(np.full(size, 2), classes)
    labels = np.arange(n) % classes
    texts = [" ".join(f"w{i}" for i in rng.choice(size, 8, p=topics[label])) for label in labels]
    return pd.DataFrame({"label": [f"c{label}" for label in labels], "text": texts})


def clouds(seed, n, classes=3):
    labels, noise = np.arange(n) % classes, np.random.default_rng(seed).standard_normal((n, 2))
    return pd.DataFrame(
        {"label": [f"c{k}" for k in labels], "a": labels + noise[:, 0], "b": 10 * noise.sum(axis=1) - labels}
    )


def assert_predicts(result, estimator, probs, test, tolerance=1e-9):
    found = result.predictions[result.predictions.estimator == estimator]
    np.testing.assert_allclose(found.probability, probs.max(axis=1), atol=tolerance)
    own = probs[np.arange(len(test)), test.label.str[1].astype(int)]
    assert result.results.set_index("estimator").risk[estimator] == pytest.approx(
        -np.log2(own).mean(), abs=10 * tolerance
    )


def counted(train, test):
    counter = CountVectorizer().fit(train.text)
    return counter.transform(train.text), counter.transform(test.text)


def test_map_naive_bayes_is_scikit_learns():
    train, test = documents(1, 50), documents(2, 20)
    x, new = counted(train, test)
    result = run(f"{ALL} dataset.text=text prior=dirichlet prior.alpha=2 loss=log", data=train, test=test)
    assert_predicts(result, "map", MultinomialNB(alpha=1).fit(x, train.label).predict_proba(new), test)


def test_bayes_uses_the_dirichlet_multinomial():
    train, test = documents(1, 50), documents(2, 20)
    x, new = (each.toarray() for each in counted(train, test))
    members = [(train.label == f"c{k}").to_numpy() for k in range(3)]
    scores = [
        np.log(own.sum() + 1) + stats.dirichlet_multinomial.logpmf(new, x[own].sum(axis=0) + 2, new.sum(axis=1))
        for own in members
    ]
    result = run(f"{ALL} dataset.text=text prior=dirichlet loss=log", data=train, test=test)
    assert_predicts(result, "bayes", softmax(np.array(scores).T, axis=1), test)


@pytest.mark.parametrize("classes", [2, 3])
def test_map_logistic_is_scikit_learns(classes):
    train, test = clouds(1, 60, classes), clouds(2, 20, classes)
    model = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-12).fit(train[["a", "b"]], train.label)
    words = f"{ALL} dataset.inputs=[a,b] likelihood=logistic prior=gaussian_weights prior.precision=2 loss=log"
    result = run(words, data=train, test=test)
    assert_predicts(result, "map", model.predict_proba(test[["a", "b"]]), test, 1e-7)
    assert result.results.approximation.tolist()[:3] == ["", "", ""]


@pytest.mark.parametrize(("classes", "precision"), [(2, 1), (4, 1), (3, 0.02)])
def test_sparse_logistic_is_scikit_learns(classes, precision):
    train, test = documents(1, 400, classes, 500), documents(2, 50, classes, 500)
    x, new = counted(train, test)
    model = LogisticRegression(C=1 / precision, solver="newton-cg", tol=1e-12).fit(x, train.label)
    prior = f"prior=gaussian_weights prior.precision={precision}"
    result = run(f"{ALL} dataset.text=text likelihood=logistic {prior} loss=log", data=train, test=test)
    assert_predicts(result, "map", model.predict_proba(new), test, 5e-4)
    assert result.results.approximation.tolist()[2] == "laplace_diagonal"
    assert result.results.p_undefined.tolist()[:3] == [1, 0, 0]  # so many words separate the classes


def test_gaussian_classes_against_scipy():
    train, test = clouds(1, 45), clouds(2, 12)
    groups = [part[["a", "b"]] for _, part in train.groupby("label")]
    scores = [stats.multivariate_normal(x.mean(), x.cov(ddof=0)).logpdf(test[["a", "b"]]) for x in groups]
    result = run(f"{ALL} dataset.inputs=[a,b] likelihood=gaussian_classes loss=log", data=train, test=test)
    assert_predicts(result, "mle", softmax(np.array(scores).T, axis=1), test)


@pytest.mark.parametrize("likelihood", ["naive_bayes", "gaussian_classes", "logistic"])
def test_missing_classes_and_constant_columns_break_nothing(likelihood):
    words = (
        f"dataset.column=label dataset.inputs=[a,b,c] likelihood={likelihood} loss=zero_one sample_sizes=[1,2,30] "
        "replications=20"
    )
    found = rows(words, data=clouds(1, 60).assign(c=1.5))
    assert found.risk["bayes"].between(0, 1).all() and found.risk["bayes", 30] < found.risk["bayes", 1]


def test_rows_without_a_label_get_a_prediction():
    test = clouds(2, 6).assign(label=["c0", None, "c2", None, "c1", "c0"])
    result = run(
        f"{ALL} dataset.inputs=[a,b] estimator=mle loss=reject loss.confidence=0.6", data=clouds(1, 60), test=test
    )
    found = result.predictions
    assert len(found) == 6 and ((found.action == "reject") == (found.probability < 0.6)).all()
    known = found[found.actual != ""]
    costs = np.where(known.action == "reject", 0.35, known.action != known.actual)
    assert result.results.risk[0] == pytest.approx(costs.mean())


def test_a_joint_table_gives_its_marginals_and_independence():
    result = riskcurve.run("dataset=joint", "sample_sizes=2", "loss=zero_one")
    facts = result.table("marginals").set_index("quantity").value
    assert float(facts["p(sky = grey)"]) == pytest.approx(0.3 * 0.9 + 0.7 * 0.3)
    assert (facts["The inputs are independent"], facts["The inputs are independent given the class"]) == ("no", "yes")
    information = (
        stats.entropy([0.48, 0.52], base=2)
        - 0.3 * stats.entropy([0.9, 0.1], base=2)
        - 0.7 * stats.entropy([0.3, 0.7], base=2)
    )
    assert float(facts["Mutual information of sky and the class (bits)"]) == pytest.approx(information, rel=1e-5)


@pytest.mark.parametrize(
    "words", ["dataset=topics", "dataset=topics likelihood=logistic dataset.size=20", "dataset=blobs"]
)
def test_simulated_classes_are_learnt(words):
    found = rows(f"{words} loss=zero_one sample_sizes=[10,20000] replications=2 estimator=bayes").loc["bayes"]
    assert found.risk[10] > found.risk[20_000] == pytest.approx(found.floor[10], abs=0.005)
    if "blobs" in words:
        assert found.floor[10] == pytest.approx(stats.norm.cdf(-1), abs=0.01)
