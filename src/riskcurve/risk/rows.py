"""From summaries to the rows of the results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot, isfinite, isnan, nan

import numpy as np

from riskcurve.risk.cell import Cell
from riskcurve.risk.column_errors import exact_errors, settle_model_se, simulation_errors
from riskcurve.risk.finite_sample import finite_sample_errors, input_errors
from riskcurve.risk.floor import floor_of
from riskcurve.risk.folds import over_folds
from riskcurve.risk.methods import Part, Summaries, merged
from riskcurve.risk.summary import BY_CASE, Summary
from riskcurve.risk.tails import Tail, apply_tail
from riskcurve.tables import from_rows, spaced
from riskcurve.types import Array, Row, Table

LEADING = ("estimator", "n", "risk", "risk_se", "method", "approximation", "floor", "delta", "delta_se")
SUMMARISED = ("loss", "delta", "error", *BY_CASE)


@dataclass
class Scoring:
    """What is known so far of the risks of one cell, or of one of its folds or other truths."""

    parts: dict[tuple[int, str], tuple[Part, Summaries]] = field(default_factory=dict)  # by first size and estimator
    tails: dict[tuple[str, int], Tail] = field(default_factory=dict)  # by estimator and size

    def add(self, other: "Scoring") -> None:
        """Take in more parts, or more blocks of the same parts."""
        for key, (part, summaries) in other.parts.items():
            self.parts[key] = part, merged(self.parts[key][1], summaries) if key in self.parts else summaries
        self.tails |= other.tails


def results(cell: Cell, scorings: Sequence[Scoring]) -> Table:
    """Return a row for each estimator and size, from the cell's scoring or from that of each of its folds."""
    floor, rows = floor_of(cell), dict[tuple[str, int], Row]()
    for key, (part, by_estimator) in scorings[0].parts.items():
        for name in by_estimator:
            summary, by_fold = _over_folds(cell, [scoring.parts[key][1][name] for scoring in scorings])
            for row in _rows(cell, part, summary, floor):
                row.update(by_fold, estimator=name)
                rows[name, row["n"]] = row
                for scoring in scorings:
                    if tail := scoring.tails.get((name, row["n"])):
                        apply_tail(row, tail, summary.losses)
    for (_, n), row in rows.items():
        _compare(row, rows[cell.baseline.name, n] if cell.baseline else None)
    observed = cell.source.truth.observed
    for row in rows.values():
        _add_whole_errors(row, observed)
        settle_model_se(row)
    table = from_rows([rows[estimator.name, n] for estimator in cell.estimators for n in cell.sizes])
    return table | {name: values.tolist() for name, values in cell.loss.derived(np.array(table["risk"])).items()}


def _over_folds(cell: Cell, summaries: Sequence[Summary]) -> tuple[Summary, Row]:
    if not cell.folds:
        return summaries[0], {}
    tested = np.array([fold.source.test_size for fold in cell.folds])
    shares = tested / tested.sum()
    risks = np.concatenate([_columns(summary, False)["risk"] for summary in summaries])
    return over_folds(summaries, shares), {"fold_risks": spaced(risks), "fold_shares": spaced(shares)}


def _rows(cell: Cell, part: Part, summary: Summary, floor: float) -> list[Row]:
    """Where each training set has its own truth, the summary's mean floor takes the place of `floor`."""
    drawn = part.method == "monte_carlo"
    fixed = dict.fromkeys(LEADING) | {"method": part.method, "approximation": summary.approximation, "floor": floor}
    found = _columns(summary, drawn)
    found |= simulation_errors(summary) if drawn else exact_errors(found)
    if "bias_se" in found and (doubt := cell.source.truth.errors.get(cell.loss.judged)):
        found["bias_se"] = np.hypot(found["bias_se"], doubt)  # the truth itself was found by simulation
    more = _spread(summary) if drawn else {}
    if cell.source.truth.test_rows is not None:
        more |= finite_sample_errors(summary, cell)
        found |= {name: np.hypot(found[name], error) for name, error in input_errors(summary, cell).items()}
    shared = fixed | dict.fromkeys(found) | more
    rows = [dict(shared, n=n) for n in part.sizes]
    for name, values in found.items():
        for row, value in zip(rows, values.tolist(), strict=True):
            row[name] = value
    return rows


def _columns(summary: Summary, drawn: bool) -> dict[str, Array]:
    sums, moments = summary.sums, summary.moments
    loss = moments["loss"]
    finite_risk = loss.mean
    columns = {
        "risk": np.where(sums["any_infinite"] > 0, np.inf, finite_risk),
        "risk_se": loss.standard_error if drawn else 0 * loss.weight,
        "p_undefined": sums["undefined"] / sums["all"],
        "p_infinite": sums["infinite"] / sums["all"],
        "finite_risk": finite_risk,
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
    """Describe the simulated losses. `top_share` is the part of their sum that the worst hundredth adds."""
    row = {"failure": summary.failure, "folds": spaced(summary.sums["fold_loss"] / summary.sums["fold_size"])}
    losses = np.sort(summary.losses)
    if not len(losses):
        return row | dict.fromkeys(("median", "q10", "q90", "top_share"), nan)
    low, median, high = np.interp(np.array([0.1, 0.5, 0.9]) * (len(losses) - 1), np.arange(len(losses)), losses)
    top = (losses[-max(len(losses) // 100, 1) :] - median).sum() / (np.abs(losses).sum() or 1)
    return row | {"median": float(median), "q10": float(low), "q90": float(high), "top_share": float(top)}


def _compare(row: Row, baseline: Row | None) -> None:
    """Settle what the infinite and the missing risks mean for the errors and the paired difference."""
    drawn = row["method"] == "monte_carlo"
    if not isfinite(row["risk"]):
        row["risk_se"] = nan if drawn or isnan(row["risk"]) else 0.0
    gap = nan if baseline is None else row["risk"] - baseline["risk"]
    if baseline is None or not isfinite(gap):
        row["delta"], row["delta_se"] = gap, nan if drawn or isnan(gap) else 0.0
    elif row["delta"] is None:  # exact, but not over the same list of training sets
        paired = row["p_undefined"] == baseline["p_undefined"] == 0
        row["delta"], row["delta_se"] = (gap, baseline["risk_se"]) if paired else (nan, nan)
    elif drawn and row is not baseline and isnan(row["risk_se"] + baseline["risk_se"]):
        row["delta_se"] = nan
    if "test_se" not in row:
        return
    if not isfinite(row["risk"]):
        row["test_se"] = row["pool_se"] = nan
    if not isfinite(row["delta"]):
        row["delta_test_se"] = nan
    if baseline is None or not isfinite(row["delta"] + row["pool_se"] + baseline["pool_se"]):
        row["delta_pool_se"] = nan


def _add_whole_errors(row: Row, observed: bool) -> None:
    """Inputs drawn from a simulated truth are part of the simulation, so their error joins its own."""
    risk = hypot(row["risk_se"], row.get("test_se", 0), row.get("pool_se", 0))
    delta = hypot(row["delta_se"], row.get("delta_test_se", 0), row.get("delta_pool_se", 0))
    row["whole_se"], row["delta_whole_se"] = risk, delta
    if not observed:
        row["risk_se"], row["delta_se"] = risk, delta
