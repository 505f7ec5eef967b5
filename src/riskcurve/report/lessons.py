"""What a lesson shows, where that is not who has the lowest risk.

A lesson's own paragraph is fixed, and its settings can be overridden. So its point is worked out from the tables.
"""

from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from riskcurve.ranking.comparison import find_comparisons
from riskcurve.ranking.stored import Row, Stored, group_by
from riskcurve.report import examples
from riskcurve.report.blocks import Chart
from riskcurve.report.illustrated import cells_with, coordinates, one_of_each
from riskcurve.wording import display_name, number


class Finding(NamedTuple):
    """A finding is the sentence that opens a lesson, with its figure if that is not the one of the risks."""

    sentence: str
    figure: Chart | None = None


def finding(stored: Stored) -> Finding | None:
    """Return the point of a lesson, or None where the risks are the point."""
    if len(stored.cells) == 1:
        kinds = [_bayes_rule, _central_limit, _maximum_entropy, _huffman_code, _unseen_outcomes]
    elif stored.swept == ["likelihood"]:
        kinds = [_matched_moments]
    elif stored.swept == ["loss"]:
        kinds = [_divergences]
    else:
        kinds = []
    return next((each for kind in kinds for each in kind(stored)), None)


def _bayes_rule(stored: Stored) -> Iterator[Finding]:
    """Yield the posterior of the input that says most, for the class that it makes likelier by the largest factor."""
    rows = stored.cells[0].rows("posteriors")
    weights = np.array([row.number("p(x)") for row in rows])
    if not np.isclose(weights.sum(), 1):  # there is no joint table, or only a part of a long one is stored
        return
    columns = [column for column in rows[0].table if column not in ("x", "p(x)", "best action")]
    classes = [column.removeprefix("p(").removesuffix(" | x)") for column in columns]
    posteriors = np.array([[row.number(column) for column in columns] for row in rows])
    prior = weights @ posteriors
    case = np.nanargmax(rel_entr(posteriors, prior).sum(axis=1))
    raised, posterior = np.nanargmax(posteriors[case] / prior), posteriors[case]
    action, likeliest = rows[case].text("best action"), posterior.argmax()
    chances = f"{number(posterior[raised], 3)}, against {number(prior[raised], 3)} beforehand"
    sentence = f"Given {rows[case].text('x')}, the chance of {classes[raised]} is {chances}"
    if action != classes[likeliest] and np.sum(np.isclose(posterior, posterior.max())) == 1:
        sentence += f"; at these costs the best action is {action}, though {classes[likeliest]} is likelier"
    yield Finding(f"{sentence}.")


def _central_limit(stored: Stored) -> Iterator[Finding]:
    """Yield how near to normal the error is, where a single estimator leaves nothing to rank."""
    rows = stored.cells[0].rows("sampling")
    if not rows or stored.cells[0].facts.text("data") != "simulated" or len(find_comparisons(stored)[0].curves) > 1:
        return
    by_size = group_by(rows, lambda row: row.number("n"))
    smallest, largest = min(by_size), max(by_size)
    before, after = (examples.distance_from_normal(*coordinates(by_size[n])) for n in (smallest, largest))
    how = "close to" if after < examples.NEARLY_NORMAL else "not close to"
    start = f", against {before:.2f} at n = {smallest:,}" if smallest < largest else ""
    yield Finding(
        f"At n = {largest:,} the error of {display_name(rows[0].text('curve'))} is {how} normal: "
        f"the two distribution functions differ by up to about {after:.2f}{start}.",
        next(examples.sampling(stored)),
    )


def _maximum_entropy(stored: Stored) -> Iterator[Finding]:
    """Yield that the two problems have one solution, if the two optima in the table of duality agree."""
    cell = stored.cells[0]
    optima, moments = cell.column("duality", "value")[:2], cell.rows("moments")
    if optima and moments and np.isclose(*optima) and _are_matched(moments):
        shared = f"mean of {moments[0].text('statistic')}, {number(moments[0].number('mean in the data'))}"
        yield Finding(
            f"Of all distributions with the data's {'mean statistics' if moments[1:] else shared}, "
            "the MLE is the one of maximum entropy: the two problems have the same optimum."
        )


def _huffman_code(stored: Stored) -> Iterator[Finding]:
    first = stored.cells[0].rows("results")[0]
    length, entropy = first.number("floor"), first.number("entropy")
    if stored.cells[0].places("code") and isfinite(length + entropy):
        yield Finding(
            f"The Huffman code of the truth takes {number(length)} bits per symbol, "
            f"against an entropy of {number(entropy)}."
        )


def _unseen_outcomes(stored: Stored) -> Iterator[Finding]:
    """Yield what smoothing gives to the outcomes that the data lack, if the estimates are chances of outcomes."""
    rows = group_by(stored.cells[0].rows("estimates"), lambda row: row.text("estimator"))
    mle, bayes = (np.array([row.number("estimate") for row in rows.get(name, [])]) for name in ("mle", "bayes"))
    are_chances = len(mle) == len(bayes) > 2 and np.allclose([mle.sum(), bayes.sum()], 1)
    if are_chances and (unseen := mle == 0).any():
        yield Finding(
            f"The data lack {unseen.sum():,} of the {len(mle):,} outcomes: "
            f"MLE gives those no chance, and Bayes gives them {number(bayes[unseen].sum(), 3)} in all."
        )


def _matched_moments(stored: Stored) -> Iterator[Finding]:
    cells = one_of_each(stored, "moments", "model")
    if len(cells) > 1 and all(_are_matched(cell.rows("moments")) for cell in cells):
        row, model = cells[0].rows("moments")[0], cells[0].facts.text("model")
        yield Finding(
            f"In each of {len(cells)} exponential families, the MLE is the model whose mean statistics equal the "
            f"data's: for {model}, the mean of {row.text('statistic')} is {number(row.number('mean in the data'))} "
            "in both."
        )


def _are_matched(moments: list[Row]) -> bool:
    return np.allclose(*coordinates(moments, "mean in the data", "mean under the MLE"))


def _divergences(stored: Stored) -> Iterator[Finding]:
    for cell in cells_with(stored, "divergences")[:1]:
        row = cell.rows("divergences")[-1]
        whole, entropy, forward, backward = (
            number(row.number(column)) for column in ("cross-entropy", "entropy of p", "KL(p ‖ q)", "KL(q ‖ p)")
        )
        yield Finding(
            f"Cross-entropy is entropy plus KL: {whole} = {entropy} + {forward} bits, for what "
            f"{display_name(row.text('estimator'))} predicts from one training set of {row.number('n'):,}. "
            f"In the other direction KL is {backward}."
        )
