"""For every dataset in conf/, the rows that an estimator is given are those from which the MLE is worked out."""

import pytest
from helpers import ROOT, rows, write

from riskcurve.config.composer import Composer
from riskcurve.estimators.base import Estimator
from riskcurve.sets import Batch
from riskcurve.statistics import concatenate

SIGNUPS = f"dataset.path='{ROOT}/examples/signups.csv' dataset.column=signed_up"
PAYMENTS = f"dataset.path='{ROOT}/examples/payments.csv' dataset.column=status dataset.inputs=[amount,hour,channel]"
SAMPLES = ROOT / "src" / "riskcurve" / "samples"
NEEDS = {
    "table": [
        SIGNUPS,
        PAYMENTS,
        f"dataset.path='{ROOT}/examples/payments.csv' dataset.column=amount dataset.group=channel",
        f"{PAYMENTS} likelihood=logistic",
        f"{SIGNUPS} dataset.test='{ROOT}/examples/signups.csv'",
    ],
    "text": [f"dataset.path='{SAMPLES}/story.txt'"],
    "treebank": ["dataset.path=tagged.conllu dataset.test=tagged.conllu"],
    "misspellings": [f"dataset.path='{SAMPLES}/story.txt' dataset.test='{SAMPLES}/misspellings.csv'"],
    "custom": ["dataset.function=test_contract.uniform dataset.truth=0.5"],
}
CASES = [(name, words) for name in Composer([]).options("dataset") for words in NEEDS.get(name, [""])]


def uniform(n, rng):
    return rng.random(n)


class FromRows(Estimator):
    def believe(self, training):
        model = training.likelihood
        return model.mle(concatenate([model.statistics(*Batch.whole(data)) for data in training.sets]))


@pytest.mark.parametrize(("dataset", "words"), CASES, ids=[name for name, _ in CASES])
def test_the_mle_from_the_rows_is_the_mle(dataset, words):
    sentences = ([("the", "DET"), (word, "NOUN"), ("runs", "VERB")] for word in ["dog", "cat", "runs"] * 15)
    lines = ("".join(f"{i}\t{w}\t_\t{tag}" + "\t_" * 6 + "\n" for i, (w, tag) in enumerate(s, 1)) for s in sentences)
    write("tagged.conllu", "\n".join(lines))
    table = rows(
        f"dataset={dataset} {words} estimator=mle estimator.again._target_=test_contract.FromRows "
        "sample_sizes=[30] method=monte_carlo replications=4 workers=1"
    )
    mle, again = table.loc["mle", 30], table.loc["again", 30]
    assert mle.p_undefined == again.p_undefined < 1
    assert again.risk == pytest.approx(mle.risk, rel=1e-7) and again.delta == pytest.approx(
        0, abs=1e-7 * mle.risk + 1e-15
    )
