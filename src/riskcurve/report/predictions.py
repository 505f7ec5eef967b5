"""For someone choosing when to abstain: what the fit to the whole pool does on the test rows."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from riskcurve.errors import described
from riskcurve.ranking.stored import Stored, StoredCell, grouped
from riskcurve.report.blocks import Block, Grid, Line, LineChart, colour_of
from riskcurve.types import Array
from riskcurve.wording import display_name, evenly

MOST_CLASSES, BINS = 12, 10


class Answers(NamedTuple):
    """One estimator's, on the rows whose outcome is known."""

    estimator: str
    actual: list[str]
    action: list[str]
    right: Array
    probability: Array


def blocks(stored: Stored) -> Iterator[Block]:
    cell = next((cell for cell in stored.cells if cell.places("predictions")), None)
    if cell is None or not (answers := list(_answers(cell))):
        return
    where = f" for {described(cell.swept)}" * bool(cell.swept)
    yield f"Fitted to the whole pool{where}. predictions.csv has each test row's action and probability."
    lines = [_line(answers, i, *_error_by_coverage(each), kind="smooth") for i, each in enumerate(answers)]
    caption = (
        "Answering only the most confident rows. Pick the error that you can bear, "
        "and read off how many rows get an answer."
    )
    yield LineChart(
        "error-coverage",
        "Error against coverage",
        caption,
        "Share of rows answered",
        "Error rate among them",
        lines,
        "",
    )
    lines = [_line(answers, i, *_calibration(each)) for i, each in enumerate(answers)]
    low = min(float(np.min(line.x)) for line in lines)
    caption = "Rows in bins of their confidence. Below the diagonal, an estimator is surer than it should be."
    lines.append(Line("calibrated", [low, 1], [low, 1], kind="guide"))
    yield LineChart(
        "calibration", "Calibration", caption, "Probability of the answer", "Share that is right", lines, ""
    )
    yield _confusion(max(reversed(answers), key=lambda each: each.right.mean()))


def _answers(cell: StoredCell) -> Iterator[Answers]:
    names, actual, action, best, probability = (
        cell.column("predictions", column) for column in ("estimator", "actual", "action", "best", "probability")
    )
    counts = np.array(cell.column("predictions", "rows") or np.ones(len(names)), int)
    if not set(actual) & set(best):  # a number, whose event was decided
        return
    for name, places in grouped(
        (i for i, label in enumerate(best) if label and actual[i] != ""), names.__getitem__
    ).items():
        rows = np.repeat(places, counts[places]).tolist()
        right = np.array([actual[i] == best[i] for i in rows])
        yield Answers(name, [actual[i] for i in rows], [action[i] for i in rows], right, np.array(probability)[rows])


def _line(answers: list[Answers], i: int, x: Array, y: Array, **more: Any) -> Line:
    name = answers[i].estimator
    return Line(display_name(name), x, y, colour_of(name, [each.estimator for each in answers]), i, layer=i, **more)


def _error_by_coverage(answers: Answers) -> tuple[Array, Array]:
    """A threshold cannot part rows of equal confidence."""
    order = np.argsort(-answers.probability, kind="stable")
    ends = np.array(evenly(np.flatnonzero(np.diff(answers.probability[order], append=-1)).tolist(), 300))
    return (ends + 1) / len(order), np.cumsum(~answers.right[order])[ends] / (ends + 1)


def _calibration(answers: Answers) -> tuple[Array, Array]:
    bins = np.minimum(answers.probability * BINS, BINS - 1).astype(int)
    counts = np.bincount(bins)
    filled = counts >= min(5, counts.max())
    sure, right = (np.bincount(bins, values)[filled] for values in (answers.probability, answers.right))
    return sure / counts[filled], right / counts[filled]


def _confusion(answers: Answers) -> Grid:
    pairs, name = (Counter(zip(answers.actual, answers.action, strict=True)), display_name(answers.estimator))
    classes = sorted(set(answers.actual))
    if len(classes) > MOST_CLASSES:
        wrong = [[actual, action, f"{count:,}"] for (actual, action), count in pairs.most_common() if actual != action]
        return Grid(
            f"The commonest mistakes and rejections of {name}.",
            ["actual", "action", "rows"],
            wrong[:15],
            text_columns=2,
        )
    actions = [*classes, *sorted(set(answers.action) - set(classes))]
    rows = [[actual, *(f"{pairs[actual, action]:,}" for action in actions)] for actual in classes]
    caption = f"Confusion table of {name}: test rows by their actual class (rows) and the action taken (columns)."
    return Grid(caption, ["actual", *actions], rows, {(i, i + 1) for i in range(len(classes))})
