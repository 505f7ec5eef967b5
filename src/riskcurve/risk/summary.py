"""What is kept of an estimator's scores. It adds up over blocks, so memory does not grow with them."""

from dataclasses import dataclass, field

import numpy as np

from riskcurve.risk.moments import Moments, Segments
from riskcurve.risk.scoring import Scored
from riskcurve.types import Array

FOLDS = 32  # batch means, from which the paired error of any two rows follows
KEPT_LOSSES = 20_000
BY_CASE = ("case_loss", "case_delta")


@dataclass(frozen=True, eq=False)
class Summary:
    """Arrays have one entry for each sample size."""

    sums: dict[str, Array]  # weights: "all", "undefined", "infinite"; "any_infinite" counts sets
    moments: dict[str, Moments]  # "loss" (where finite), "delta", "error", the same by case, and other columns
    losses: Array = field(default_factory=lambda: np.empty(0))  # the first ones drawn
    approximation: str = ""
    failure: str = ""

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            {name: value + other.sums[name] for name, value in self.sums.items()},
            {name: value + other.moments[name] for name, value in self.moments.items()},
            np.concatenate([self.losses, other.losses[: KEPT_LOSSES - len(self.losses)]]),
            self.approximation,
            self.failure or other.failure,
        )


def summarize(scored: Scored, baseline: Scored | None, sets: Segments, first_draw: int | None = None) -> Summary:
    """`first_draw` is the number of the first set, where the sets are simulated."""
    loss, drawn = scored.columns["loss"], first_draw is not None
    finite = scored.defined & np.isfinite(loss)
    infinite = scored.defined & ~finite
    sums = {
        "all": sets.total(sets.weights),
        "undefined": sets.total(sets.weights * ~scored.defined),
        "infinite": sets.total(sets.weights * infinite),
        "any_infinite": sets.total(infinite.astype(float)),
    }
    moments = {"loss": sets.moments(loss, finite, drawn)}
    for name, values in scored.columns.items():
        if name != "loss":
            moments[name] = sets.moments(values, scored.defined & ~np.isnan(values), spread=False)
    if scored.error is not None:
        error = scored.error
        moments["error"] = sets.moments(error[:, 0] if error.shape[1] == 1 else error, scored.defined)
    if scored.by_case is not None:
        moments["case_loss"] = sets.moments(scored.by_case, finite, spread=False)
    if baseline is not None:
        both = finite & baseline.defined & np.isfinite(baseline.columns["loss"])
        moments["delta"] = sets.moments(loss - baseline.columns["loss"], both, drawn)
        if scored.by_case is not None and baseline.by_case is not None:
            moments["case_delta"] = sets.moments(scored.by_case - baseline.by_case, both, spread=False)
    if first_draw is None:
        return Summary(sums, moments, approximation=scored.approximation)
    folds = (first_draw + np.flatnonzero(finite)) % FOLDS
    sums["fold_loss"], sums["fold_size"] = (np.bincount(folds, loss[finite], FOLDS), np.bincount(folds, None, FOLDS))
    return Summary(sums, moments, loss[finite][:KEPT_LOSSES], scored.approximation, scored.failure)
