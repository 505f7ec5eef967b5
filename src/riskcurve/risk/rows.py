"""From summaries to the rows of the results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import nan

import numpy as np

from riskcurve.risk.cell import Cell
from riskcurve.risk.column_errors import exact_errors, settle_model_se, simulation_errors
from riskcurve.risk.finite_sample import finite_sample_errors, input_errors
from riskcurve.risk.floor import floor_of
from riskcurve.risk.folds import pool_folds
from riskcurve.risk.methods import Part, Summaries, merge_summaries
from riskcurve.risk.summary import BY_CASE, Summary
from riskcurve.risk.tails import Tail, with_tail
from riskcurve.tables import join_numbers
from riskcurve.types import Array, Record, Table

LEADING = ("risk", "risk_se", "method", "approximation", "floor", "delta", "delta_se")
WHOLE_ERRORS, MODEL_ERRORS = ("whole_se", "delta_whole_se"), ("model_se", "model_se_se")  # these are worked out last
SUMMARISED = ("loss", "delta", "error", *BY_CASE)


@dataclass
class Scoring:
    """A scoring holds what is known so far of the risks of one cell, or of one of its folds or other truths."""

    parts: dict[tuple[int, str], tuple[Part, Summaries]] = field(default_factory=dict)  # by first size and estimator
    tails: dict[tuple[str, int], Tail] = field(default_factory=dict)  # by estimator and size

    def add(self, other: "Scoring") -> None:
        """Take in more parts, or more blocks of the same parts."""
        for key, (part, summaries) in other.parts.items():
            self.parts[key] = part, merge_summaries(self.parts[key][1], summaries) if key in self.parts else summaries
        self.tails |= other.tails


def tabulate_risks(cell: Cell, scorings: Sequence[Scoring]) -> Table:
    """Return a row for each prior, estimator and size, from the cell's scoring or from that of each of its folds."""
    names, sizes = [each.name for each in cell.estimators], {n: place for place, n in enumerate(cell.sizes)}
    rows = np.arange(len(cell.priors) * len(names) * len(sizes)).reshape(-1, len(names), len(sizes))
    columns, paired, floor = _Columns(rows.size), np.zeros(rows.size, bool), floor_of(cell)
    pieces = [
        (rows[:, names.index(name), [sizes[n] for n in part.sizes]].ravel(), key, part, name)
        for key, (part, by_estimator) in scorings[0].parts.items()
        for name in by_estimator
    ]
    # The columns stand in the order in which the rows bring them, whichever part was scored first.
    for own, key, part, name in sorted(pieces, key=lambda piece: piece[0][0]):
        summary, by_fold = _pool_if_folded(cell, [scoring.parts[key][1][name] for scoring in scorings])
        found = _columns_of_part(cell, part, summary, floor) | by_fold
        settled = WHOLE_ERRORS + MODEL_ERRORS if "model_variance" in found else WHOLE_ERRORS
        columns.fill(own, found | dict.fromkeys(settled, nan))
        paired[own] = "delta" in summary.moments
        for scoring, (n, row) in product(scorings, zip(part.sizes, own[: len(part.sizes)].tolist(), strict=True)):
            if tail := scoring.tails.get((name, n)):
                columns.fill(row, with_tail(columns.row(row), tail, summary.losses))
    baseline = rows[:, [names.index(cell.baseline.name)] * len(names)].ravel() if cell.baseline else None
    _compare(columns, baseline, paired)
    _add_whole_errors(columns, cell.source.truth.observed)
    settle_model_se(columns)
    columns.update(cell.loss.derived(columns["risk"]))
    keys: Table = {
        "estimator": [name for name in names for _ in sizes] * len(rows),
        "n": [*sizes] * (len(rows) * len(names)),
    }
    return keys | {name: values.tolist() for name, values in columns.items()}


class _Columns(dict[str, Array]):
    """Columns are filled in part by part. An entry that no part fills stays empty."""

    def __init__(self, height: int) -> None:
        self._height = height

    def fill(self, rows: Array | int, given: Record) -> None:
        """Write the given values into these rows, and add the columns that are new."""
        for name, values in given.items():
            if name not in self:
                self[name] = (
                    np.full(self._height, "", object) if isinstance(values, str) else np.full(self._height, nan)
                )
            self[name][rows] = values

    def row(self, place: int) -> Record:
        """Return one row, with every column so far."""
        return {name: values[place] for name, values in self.items()}


def _pool_if_folded(cell: Cell, summaries: Sequence[Summary]) -> tuple[Summary, Record]:
    """Return one summary, and under cross-validation the columns that keep each fold's risk and share."""
    if not cell.folds:
        return summaries[0], {}
    tested = np.array([fold.source.test_size for fold in cell.folds])
    shares = tested / tested.sum()
    risks = np.concatenate([_means(summary, False)["risk"] for summary in summaries])
    return pool_folds(summaries, shares), {"fold_risks": join_numbers(risks), "fold_shares": join_numbers(shares)}


def _columns_of_part(cell: Cell, part: Part, summary: Summary, floor: float) -> Record:
    """Return a part's columns. Where each training set has its own truth, the summary's floor replaces `floor`."""
    drawn = part.method == "monte_carlo"
    fixed = dict.fromkeys(LEADING, nan) | {
        "method": part.method,
        "approximation": summary.approximation,
        "floor": floor,
    }
    found = _means(summary, drawn)
    found |= simulation_errors(summary) if drawn else exact_errors(found)
    if "bias_se" in found and (doubt := cell.source.truth.errors.get(cell.loss.judged)):
        found["bias_se"] = np.hypot(found["bias_se"], doubt)  # the truth itself was found by simulation
    more = _describe_losses(summary) if drawn else {}
    if cell.source.truth.test_rows is not None:
        more |= finite_sample_errors(summary, cell)
        found |= {name: np.hypot(found[name], error) for name, error in input_errors(summary, cell).items()}
    return fixed | found | more


def _means(summary: Summary, drawn: bool) -> dict[str, Array]:
    """Return the risk and the other means over the training sets, with an entry for each size."""
    sums, moments = summary.sums, summary.moments
    loss = moments["loss"]
    finite_risk = loss.mean
    columns = {
        "risk": np.where(sums["any_infinite"] > 0, np.inf, finite_risk),
        "risk_se": loss.standard_error if drawn else np.zeros_like(loss.weight),
        "p_undefined": sums["undefined"] / sums["all"],
        "p_infinite": sums["infinite"] / sums["all"],
        "finite_risk": finite_risk,
    }
    if delta := moments.get("delta"):
        columns |= {"delta": delta.mean, "delta_se": delta.standard_error if drawn else np.zeros_like(delta.weight)}
    if error := moments.get("error"):
        variance = error.scatter / error.weight
        vector = variance.ndim > 1
        columns["bias"] = np.linalg.norm(error.mean, axis=1) if vector else error.mean
        columns["variance"] = variance.sum(axis=1) if vector else variance
    return columns | {name: value.mean for name, value in moments.items() if name not in SUMMARISED}


def _describe_losses(summary: Summary) -> Record:
    """Describe the simulated losses. `top_share` is the part of their sum that the worst hundredth adds."""
    row = {"failure": summary.failure, "folds": join_numbers(summary.sums["batch_loss"] / summary.sums["batch_size"])}
    losses = np.sort(summary.losses)
    if not len(losses):
        return row | dict.fromkeys(("median", "q10", "q90", "top_share"), nan)
    low, median, high = np.interp(np.array([0.1, 0.5, 0.9]) * (len(losses) - 1), np.arange(len(losses)), losses)
    top = (losses[-max(len(losses) // 100, 1) :] - median).sum() / (np.abs(losses).sum() or 1)
    return row | {"median": float(median), "q10": float(low), "q90": float(high), "top_share": float(top)}


def _compare(columns: _Columns, baseline: Array | None, paired: Array) -> None:
    """Settle what the infinite and the missing risks mean for the errors and the paired differences.

    `baseline` has the place of each row's baseline, and `paired` says if the two were scored on the same sets.
    """
    risk, error, delta, delta_error = (columns[name] for name in ("risk", "risk_se", "delta", "delta_se"))
    drawn, has_risk = columns["method"] == "monte_carlo", np.isfinite(risk)

    def of_baseline(name: str) -> Array:
        return np.full(len(risk), nan) if baseline is None else columns[name][baseline]

    error[~has_risk] = np.where(drawn | np.isnan(risk), nan, 0)[~has_risk]
    gap = risk - of_baseline("risk")
    delta_error[drawn & (baseline != np.arange(len(risk))) & np.isnan(error + of_baseline("risk_se"))] = nan
    # Exact rows over different lists still differ by their gap, if neither left a training set out.
    complete = (columns["p_undefined"] == 0) & (of_baseline("p_undefined") == 0)
    np.copyto(delta, np.where(complete, gap, nan), where=~paired)
    np.copyto(delta_error, np.where(complete, of_baseline("risk_se"), nan), where=~paired)
    np.copyto(delta, gap, where=~np.isfinite(gap))
    np.copyto(delta_error, np.where(drawn | np.isnan(gap), nan, 0), where=~np.isfinite(gap))
    if "test_se" in columns:
        columns["test_se"][~has_risk] = columns["pool_se"][~has_risk] = nan
        columns["delta_test_se"][~np.isfinite(delta)] = nan
        columns["delta_pool_se"][~np.isfinite(delta + columns["pool_se"] + of_baseline("pool_se"))] = nan


def _add_whole_errors(columns: _Columns, observed: bool) -> None:
    """Inputs drawn from a simulated truth are part of the simulation, so their error joins its own."""
    for simulation, prefix in (("risk_se", ""), ("delta_se", "delta_")):
        of_data = np.hypot(columns.get(f"{prefix}test_se", 0), columns.get(f"{prefix}pool_se", 0))
        columns[f"{prefix}whole_se"] = np.hypot(columns[simulation], of_data)
        if not observed:
            columns[simulation] = columns[f"{prefix}whole_se"]
