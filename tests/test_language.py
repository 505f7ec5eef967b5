import numpy as np
import pytest
from helpers import estimates, rows, run, write
from scipy.optimize import minimize
from scipy.special import rel_entr


def conllu(*sentences):
    lines = [
        "# text = a comment\n"
        + "".join(f"{i}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for i, (word, tag) in enumerate(pairs, 1))
        for pairs in ([token.split("/") for token in sentence.split()] for sentence in sentences)
    ]
    return "\n".join(lines) + "\n"


def test_held_out_text_has_one_unknown_word():
    train, test = write("train.txt", "The cat, the DOG."), write("test.txt", "the bird; a cat")
    row = rows("dataset=text loss=log sample_sizes=all", data=train, test=test).loc["bayes", 4]
    expected = -np.log2([3 / 8, 1 / 8, 1 / 8, 2 / 8]).mean()
    assert (row.risk, row.perplexity) == pytest.approx((expected, 2**expected))


def test_a_folder_is_one_text():
    write("texts/a.txt", "one two"), write("texts/b.txt", "two two")
    assert estimates("dataset=text", data="texts").estimate.to_dict() == {"probs[two]": 0.75, "probs[one]": 0.25}


def test_a_sweep_over_alpha_names_the_best_smoothing():
    result = run("-m dataset=zipf loss=kl estimator=bayes prior.alpha=0.01,0.5,20 sample_sizes=[1000,2000,5000]")
    assert "Bayes (alpha 0.5) has the lowest risk at every size" in result.summary


def test_backoff_by_hand():
    extra = "1-2\tcannot\t_\t_\t_\t_\t_\t_\t_\t_\n"
    empty = "2.1\tgone\t_\tV\t_\t_\t_\t_\t_\t_\n"
    train = write(
        "train.conllu", extra + conllu("can/V fish/N", "can/N fish/N", "can/V").replace("\n\n", f"\n{empty}\n", 1)
    )
    test = write("test.conllu", conllu("can/V swim/N"))
    found = rows(
        "dataset=treebank likelihood.contexts=[word] prior.alpha=2 loss=log sample_sizes=all", data=train, test=test
    )
    assert found.risk["mle", 3] == pytest.approx(-np.log2([2 / 3, 3 / 5]).mean())
    overall = np.array([3 + 2, 2 + 2]) / 9
    assert found.risk_known["bayes", 3] == pytest.approx(-np.log2((2 + 2 * overall[1]) / 5))
    assert found.risk_unknown["bayes", 3] == pytest.approx(-np.log2(overall[0]))
    assert found.unknown_share["bayes", 3] == 0.5


def test_spelling_weighs_the_channel_against_the_language_model():
    words = write("words.csv", "word,count\nletter,5\nlater,9\nbetter,200\nnull,3\n")
    pairs = write("pairs.csv", "typed,intended\nleter,letter\nnul,null\nzzzzzzzz,later\n")
    result = run("dataset=misspellings estimator=mle loss=zero_one sample_sizes=all", data=words, test=pairs)
    assert result.predictions.action.tolist() == ["letter", "null", "zzzzzzzz"]
    assert result.results.risk[0] == pytest.approx(1 / 3)


def maxent(counts, more):
    found = estimates(
        f"dataset=values dataset.values=[1,2,3,4,5,6] 'dataset.counts={counts}' likelihood=maxent sample_sizes=3 {more}"
    )
    return found.estimate[[f"probs[{face}]" for face in range(1, 7)]].to_numpy()


@pytest.mark.parametrize("seed", range(3))
def test_maxent_solves_the_constrained_entropy_problem(seed):
    rng, x = np.random.default_rng(seed), np.arange(1, 7)
    counts, base, table = rng.integers(1, 9, 6), rng.integers(1, 4, 6), np.array([x**0, x, x**2])
    means = {"type": "eq", "fun": lambda p: table @ (p - counts / counts.sum())}
    best = minimize(
        lambda p: rel_entr(p, base).sum(), np.full(6, 1 / 6), bounds=[(1e-9, 1)] * 6, constraints=means, tol=1e-14
    )
    np.testing.assert_allclose(
        maxent(counts.tolist(), f"likelihood.features=[x,x2] 'likelihood.base={base.tolist()}'"), best.x, atol=1e-6
    )


def test_maxent_on_the_boundary_and_with_redundant_features():
    np.testing.assert_allclose(maxent([0, 0, 0, 0, 0, 4], ""), np.eye(6)[5], atol=1e-12)
    counts = [1, 2, 2, 3, 5, 7]
    np.testing.assert_allclose(
        maxent(counts, "likelihood.features=[x,x,[2,4,6,8,10,12],[1,1,1,1,1,1]]"), maxent(counts, ""), rtol=1e-9
    )
