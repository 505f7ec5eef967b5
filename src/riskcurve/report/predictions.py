"""For someone choosing when to abstain: what the fits do on rows that they are tested on."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import find_comparisons
from riskcurve.ranking.recommended import recommend
from riskcurve.ranking.stored import Stored, StoredCell, group_by
from riskcurve.ranking.thresholds import KEY, find_rules
from riskcurve.report.blocks import Block, Grid, Line, LineChart, LineKind, colour_of
from riskcurve.report.thresholds import LEAST_COST
from riskcurve.types import Array
from riskcurve.wording import display_name, pick_evenly

MOST_CLASSES, BINS = 12, 10


class Answers(NamedTuple):
    """These arrays hold one estimator's answers on the rows whose outcome is known."""

    estimator: str
    actual: list[str]
    action: list[str]
    right: Array
    probability: Array  # of the answer
    confidence: Array  # of the most probable class, which is what a threshold goes by
    counts: Array  # the observations that each row stands for


def blocks(stored: Stored) -> Iterator[Block]:
    """Yield the charts of error against coverage and of calibration, and the recommended rule's confusion table."""
    best, found = recommend(stored), find_rules(find_comparisons(stored)[0])
    cell = best.cell
    by_costs = found is not None and found.recommended is found.least_cost
    if not cell.places("predictions") or not (answers := list(_answers(cell, by_costs))):
        return
    settings = {key: value for key, value in cell.swept.items() if key != KEY}
    where = f" for {format_swept(settings)}" if settings else ""
    if any(fold >= 1 for fold in cell.column("predictions", "fold")):
        fitted = f"Each row is predicted by a fit to the folds that do not hold it{where}."
    else:
        fitted = f"Fitted to all the training rows{where}."
    yield f"{fitted} predictions.csv has each test row's action and probability."
    if any(row.number("reject_rate") >= 0 for row in cell.rows("results")):
        yield _coverage_chart(answers)
    yield _calibration_chart(answers)
    rule = ""
    if found:
        rule = f" under {LEAST_COST}" if by_costs else f" at the threshold {found.recommended.threshold:g}"
    yield _confusion(next((each for each in answers if each.estimator == best.estimator), answers[0]), rule)


def _coverage_chart(answers: list[Answers]) -> LineChart:
    lines = [_line(answers, i, *_error_by_coverage(each), kind="smooth") for i, each in enumerate(answers)]
    caption = (
        "Answering only the rows whose most probable class reaches a threshold. Pick the error that you can bear, "
        "and read off how many rows get an answer."
    )
    x_label, y_label = "Share of rows answered", "Error rate among them"
    return LineChart("error-coverage", "Error against coverage", caption, x_label, y_label, lines, "")


def _calibration_chart(answers: list[Answers]) -> LineChart:
    lines = [_line(answers, i, *_calibration(each)) for i, each in enumerate(answers)]
    low = min(float(np.min(line.x)) for line in lines)
    caption = "Rows in bins of their answer's probability. Below the diagonal, an estimator is surer than it should be."
    lines.append(Line("calibrated", [low, 1], [low, 1], kind="guide"))
    return LineChart(
        "calibration", "Calibration", caption, "Probability of the answer", "Share that is right", lines, ""
    )


def _answers(cell: StoredCell, by_costs: bool) -> Iterator[Answers]:
    """Yield the answers of each estimator that uses the inputs; `by_costs`, as if the cell had no threshold."""
    names, actual, action, best, probability, unforced = (
        cell.column("predictions", column)
        for column in ("estimator", "actual", "action", "best", "probability", "least_cost_action")
    )
    if by_costs and any(isinstance(each, str) and each for each in unforced):
        action = unforced
    counts = np.nan_to_num(cell.column("predictions", "rows") or np.ones(len(names)), nan=1)
    if not set(actual) & set(best):  # a number, whose event was decided
        return
    chances = np.array(probability)
    confidence = _confidence(cell, chances, len({*actual, *best} - {""}))
    answered = (i for i, label in enumerate(best) if label and actual[i] != "" and counts[i])
    for name, rows in group_by(answered, names.__getitem__).items():
        if name != "no_inputs":
            right, taken = np.array([actual[i] == best[i] for i in rows]), [action[i] for i in rows]
            yield Answers(name, [actual[i] for i in rows], taken, right, chances[rows], confidence[rows], counts[rows])


def _confidence(cell: StoredCell, chances: Array, classes: int) -> Array:
    """Return the probability of each row's most probable class, which is stored where it may not be the answer's."""
    stored = np.array(cell.column("predictions", "confidence"), float)
    if np.isfinite(stored).any():
        return stored
    return np.maximum(chances, 1 - chances) if classes == 2 else chances  # older folders never stored it


def _line(answers: list[Answers], i: int, x: Array, y: Array, kind: LineKind = "marked") -> Line:
    name = answers[i].estimator
    return Line(display_name(name), x, y, colour_of(name, [each.estimator for each in answers]), i, kind, layer=i)


def _error_by_coverage(answers: Answers) -> tuple[Array, Array]:
    """Return the share answered and its error rate at each threshold. Rows of equal confidence stay together."""
    order = np.argsort(-answers.confidence, kind="stable")
    ends = np.array(pick_evenly(np.flatnonzero(np.diff(answers.confidence[order], append=-1)).tolist(), 300))
    answered, wrong = (np.cumsum(counts[order])[ends] for counts in (answers.counts, answers.counts * ~answers.right))
    return answered / answered[-1], wrong / answered


def _calibration(answers: Answers) -> tuple[Array, Array]:
    bins = np.minimum(answers.probability * BINS, BINS - 1).astype(int)
    counts = np.bincount(bins, answers.counts)
    filled = counts >= min(5, counts.max())
    sure, right = (
        np.bincount(bins, values * answers.counts)[filled] for values in (answers.probability, answers.right)
    )
    return sure / counts[filled], right / counts[filled]


def _confusion(answers: Answers, rule: str) -> Grid:
    pairs, name = Counter[tuple[str, str]](), display_name(answers.estimator) + rule
    for actual, action, count in zip(answers.actual, answers.action, answers.counts.tolist(), strict=True):
        pairs[actual, action] += int(count)
    classes = sorted(set(answers.actual))
    if len(classes) > MOST_CLASSES:
        wrong = [[actual, action, f"{count:,}"] for (actual, action), count in pairs.most_common() if actual != action]
        rejections = " and rejections" if "reject" in answers.action else ""
        return Grid(
            f"The commonest mistakes{rejections} of {name}.", ["actual", "action", "rows"], wrong[:15], text_columns=2
        )
    actions = [*classes, *sorted(set(answers.action) - set(classes))]
    rows = [[actual, *(f"{pairs[actual, action]:,}" for action in actions)] for actual in classes]
    caption = f"Confusion table of {name}: test rows by their actual class (rows) and the action taken (columns)."
    return Grid(
        caption,
        ["actual", *actions],
        rows,
        {(i, i + 1) for i in range(len(classes))},
        bold="Bold marks the right answers.",
    )
