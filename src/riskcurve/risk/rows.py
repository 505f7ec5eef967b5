"""From summaries to the rows of the results."""

from collections.abc import Iterable, Mapping
from math import isfinite, isnan
from typing import Any

import numpy as np

from riskcurve.data import Truth
from riskcurve.risk.cell import Cell
from riskcurve.risk.methods import Part, Summaries
from riskcurve.risk.scoring import over_cases
from riskcurve.risk.summary import FOLDS, Summary
from riskcurve.risk.tails import INFINITE, Tail
from riskcurve.tables import from_rows
from riskcurve.types import Array, Table

Row = dict[str, Any]
NAN = float("nan")
LEADING = ("estimator", "n", "risk", "risk_se", "method", "approximation", "floor", "delta", "delta_se")
SUMMARISED = ("loss", "delta", "error", "case_loss", "case_delta")


def results(cell: Cell, summaries: Iterable[tuple[Part, Summaries]], tails: Mapping[tuple[str, int], Tail]) -> Table:
    truth = cell.source.truth
    floor = float(over_cases(cell.loss.floor(truth), truth.weights, 1)[0])
    rows: dict[tuple[str, int], Row] = {}
    for part, by_estimator in summaries:
        for name, summary in by_estimator.items():
            drawn = part.method == "monte_carlo"
            fixed = dict.fromkeys(LEADING) | {
                "estimator": name,
                "method": part.method,
                "approximation": summary.approximation,
                "floor": floor,
            }
            columns = _columns(summary, drawn)
            for n, values in zip(
                part.sizes, zip(*(column.tolist() for column in columns.values()), strict=True), strict=True
            ):
                rows[name, n] = fixed | {"n": n}
                rows[name, n].update(zip(columns, values, strict=True))
            if drawn:
                rows[name, n] |= _spread(summary)
            if truth.test_rows is not None:
                rows[name, n] |= _test_errors(summary, truth)
    for key, tail in tails.items():
        _apply_tail(rows[key], tail)
    for (_, n), row in rows.items():
        _compare(row, rows[cell.baseline.name, n] if cell.baseline else None)
    table = from_rows([rows[estimator.name, n] for estimator in cell.estimators for n in cell.sizes])
    return table | {name: values.tolist() for name, values in cell.loss.derived(np.array(table["risk"])).items()}


def _columns(summary: Summary, drawn: bool) -> dict[str, Array]:
    sums, moments = summary.sums, summary.moments
    loss = moments["loss"]
    columns = {
        "risk": np.where(sums["any_infinite"] > 0, np.inf, loss.mean),
        "risk_se": loss.standard_error if drawn else 0 * loss.weight,
        "p_undefined": sums["undefined"] / sums["all"],
        "p_infinite": sums["infinite"] / sums["all"],
        "finite_risk": loss.mean,
    }
    if delta := moments.get("delta"):
        columns |= {"delta": delta.mean, "delta_se": delta.standard_error if drawn else 0 * delta.weight}
    if error := moments.get("error"):
        variance = error.scatter / error.weight
        vector = variance.ndim > 1
        columns["bias"] = np.linalg.norm(error.mean, axis=1) if vector else error.mean
        columns["variance"] = variance.sum(axis=1) if vector else variance
    return columns | {name: value.mean for name, value in moments.items() if name not in SUMMARISED}


def _spread(summary: Summary) -> Row:
    """Of the simulated losses. `top_share` is the part of their sum that the worst hundredth adds."""
    row = {"failure": summary.failure, "folds": _joined(summary.sums["fold_loss"] / summary.sums["fold_size"])}
    losses = np.sort(summary.losses)
    if not len(losses):
        return row | dict.fromkeys(("median", "q10", "q90", "top_share"), NAN)
    low, median, high = np.interp(np.array([0.1, 0.5, 0.9]) * (len(losses) - 1), np.arange(len(losses)), losses)
    top = (losses[-max(len(losses) // 100, 1) :] - median).sum() / (np.abs(losses).sum() or 1)
    return row | {"median": float(median), "q10": float(low), "q90": float(high), "top_share": float(top)}


def _test_errors(summary: Summary, truth: Truth) -> Row:
    by_case = summary.moments["case_loss"].mean[0]
    delta = summary.moments.get("case_delta")
    assert truth.test_rows is not None
    # Each case's pull on the mean. Those of one cluster add up before they are squared.
    pulls = _pulls(by_case, truth)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], len(pulls))
    folds = np.bincount(np.arange(len(pulls)) % FOLDS, signs * pulls, FOLDS)
    return {
        "test_se": float(np.linalg.norm(pulls)),
        "delta_test_se": float(np.linalg.norm(_pulls(delta.mean[0], truth))) if delta else NAN,
        "test_folds": _joined(folds),
    }


def _pulls(values: Array, truth: Truth) -> Array:
    """Terms whose squares add up to the variance of the mean over the test rows."""
    assert truth.test_rows is not None
    pulls = truth.weights * (values - (truth.weights * values).sum())
    if truth.clusters is None:
        pulls, units = pulls / np.sqrt(truth.test_rows), truth.test_rows.sum()
    else:
        pulls = np.bincount(truth.clusters, pulls)
        units = np.float64(len(pulls))
    return pulls * np.sqrt(units / (units - 1))


def _joined(values: Array) -> str:
    return " ".join(f"{value:.9g}" for value in values.tolist())


def _apply_tail(row: Row, tail: Tail) -> None:
    if row["p_undefined"] == 1:
        return
    index = tail.indices.get("loss", 0)
    if tail.reaches_infinity:
        row["risk"] = np.inf
    if index >= INFINITE:
        row |= {key: np.inf for key in ("risk", "finite_risk", "variance") if key in row}
    if 2 * index >= INFINITE and row["method"] == "monte_carlo":
        row["risk_se"] = NAN  # the loss has no variance, so the simulated one misleads
    for key in tail.indices.keys() - {"loss"}:
        if tail.indices[key] >= INFINITE:
            row[key] = np.inf


def _compare(row: Row, baseline: Row | None) -> None:
    """Settles what the infinite and the missing risks mean for the errors and the paired difference."""
    drawn = row["method"] == "monte_carlo"
    if not isfinite(row["risk"]):
        row["risk_se"] = NAN if drawn or isnan(row["risk"]) else 0.0
    if baseline is None:
        row["delta"] = row["delta_se"] = NAN
        return
    gap = row["risk"] - baseline["risk"]
    if not isfinite(gap):
        row["delta"], row["delta_se"] = gap, NAN if drawn or isnan(gap) else 0.0
    elif row["delta"] is None:  # exact, but not over the same list of training sets
        paired = row["p_undefined"] == baseline["p_undefined"] == 0
        row["delta"], row["delta_se"] = (gap, baseline["risk_se"]) if paired else (NAN, NAN)
    elif drawn and row is not baseline and isnan(row["risk_se"] + baseline["risk_se"]):
        row["delta_se"] = NAN
    for risk, error in (("risk", "test_se"), ("delta", "delta_test_se")):
        if error in row and not isfinite(row[risk]):
            row[error] = NAN
