"""What is kept of an estimator's scores. It adds up over blocks, so memory does not grow with them."""

from dataclasses import dataclass, field

import numpy as np

from riskcurve.risk.moments import Moments, Segments
from riskcurve.risk.scoring import WITH_ERRORS, Scored
from riskcurve.types import Array

BATCHES = 32  # batch means, from which the paired error of any two rows follows
KEPT_LOSSES = 20_000
KEPT_ERROR_NUMBERS, FEWEST_ERRORS_KEPT = 2**17, 32
BY_CASE = tuple(f"case_{name}" for name in ("loss", "delta", *WITH_ERRORS))
STATED = ("estimate", "se", "lower", "upper")


@dataclass(frozen=True, eq=False)
class Summary:
    """A summary keeps what the results need of one estimator's scores. Its arrays have an entry for each size."""

    sums: dict[str, Array]  # weights: "all", "undefined", "infinite"; "any_infinite" counts sets
    moments: dict[str, Moments]  # "loss" (where finite), "delta", "error", the same by case, and other columns
    losses: Array = field(default_factory=lambda: np.empty(0))  # the first ones drawn
    approximation: str = ""
    failure: str = ""
    errors: tuple[Array, ...] = ()  # of the first estimates drawn, block by block
    replications: tuple[dict[str, Array], ...] = ()  # the training sets that are recorded, block by block

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            {name: value + other.sums[name] for name, value in self.sums.items()},
            {name: value + other.moments[name] for name, value in self.moments.items()},
            np.concatenate([self.losses, other.losses[: KEPT_LOSSES - len(self.losses)]]),
            self.approximation,
            self.failure or other.failure,
            self.errors + other.errors,
            self.replications + other.replications,
        )


def summarize(scored: Scored, baseline: Scored | None, sets: Segments, first_draw: int | None = None) -> Summary:
    """Return the summary of an estimator's scores. `first_draw` numbers the first set, where they are simulated."""
    loss, drawn = scored.columns["loss"], first_draw is not None
    finite = scored.defined & np.isfinite(loss)
    infinite = scored.defined & ~finite
    with_estimate, with_loss = sets.only(scored.defined), sets.only(finite)
    sums = {
        "all": sets.weight(),
        "undefined": sets.weight_of(~scored.defined),
        "infinite": sets.weight_of(infinite),
        "any_infinite": sets.count_of(infinite),
    }
    moments = {"loss": with_loss.moments(loss, drawn)}
    for name, values in scored.columns.items():
        if name != "loss":
            moments[name] = with_estimate.only(~np.isnan(values)).moments(values, drawn and name in WITH_ERRORS)
    if scored.error is not None:
        error = scored.error
        moments["error"] = with_estimate.moments(error[:, 0] if error.shape[1] == 1 else error)
    for name, values in scored.by_case.items():
        moments[f"case_{name}"] = with_loss.moments(values, spread=False)
    if baseline is not None:
        both = with_loss.only(baseline.defined & np.isfinite(baseline.columns["loss"]))
        moments["delta"] = both.moments(loss - baseline.columns["loss"], drawn)
        if scored.by_case:
            moments["case_delta"] = both.moments(scored.by_case["loss"] - baseline.by_case["loss"], spread=False)
    if first_draw is None:
        return Summary(sums, moments, approximation=scored.approximation)
    batches = (first_draw + np.flatnonzero(finite)) % BATCHES
    sums["batch_loss"], sums["batch_size"] = (
        np.bincount(batches, loss[finite], BATCHES),
        np.bincount(batches, None, BATCHES),
    )
    errors = _first_errors(scored, first_draw)
    return Summary(sums, moments, loss[finite][:KEPT_LOSSES], scored.approximation, scored.failure, errors)


def list_replications(scored: Scored, first_draw: int, end: int) -> dict[str, Array]:
    """Return a row for each training set with a number below `end`. One without an estimate has empty cells."""
    count = min(len(scored.defined), end - first_draw)
    given = scored.estimates | {"loss": scored.columns["loss"]}
    return {"replication": first_draw + 1 + np.arange(count)} | {
        name: np.where(scored.defined, given.get(name, np.nan), np.nan)[:count] for name in (*STATED, "loss", "truth")
    }


def _first_errors(scored: Scored, first_draw: int) -> tuple[Array, ...]:
    if scored.error is None:
        return ()
    wanted = max(KEPT_ERROR_NUMBERS // scored.error.shape[1], FEWEST_ERRORS_KEPT) - first_draw
    return (scored.error[:wanted][scored.defined[:wanted]],) if wanted > 0 else ()
