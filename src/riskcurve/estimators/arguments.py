"""Training sets as the arguments of a user's function. Each is a copy, which the function may change."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

import numpy as np

from riskcurve.estimators.base import Training
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.likelihoods.terms import Terms
from riskcurve.sets import RAW_CHUNK, Sets, chunk_sizes
from riskcurve.statistics import Tallies
from riskcurve.types import Array

Arguments = tuple[object, ...]
Stack = tuple[Array, ...]  # (samples,), (times, events) or (X, y), with training sets on the first axis of each

WHOLE_OUTCOMES = (Outcome.BINARY, Outcome.SUCCESSES, Outcome.COUNT)


def samples(training: Training, terms: Terms | None) -> Iterator[Arguments]:
    """Yield `(sample,)`, `(times, events)`, `(X, y)`, or with groups `(samples,)`, for each training set."""
    model = training.likelihood
    if model.schema.groups:
        yield from ((list(groups),) for (stack,) in group_stacks(training) for groups in stack)
    elif terms or isinstance(model, Parametric):
        for stack in stacks(training.sets, terms):
            yield from zip(*stack, strict=True)
    elif isinstance(model, NoLikelihood) and model.paired:
        yield from (tuple(deepcopy(data.outcomes)) for data in training.sets)
    else:
        yield from ((deepcopy(data.outcomes),) for data in training.sets)


def stacks(sets: Sets, terms: Terms | None) -> Iterator[Stack]:
    """Yield the training sets in order, as many at a time as have one size and fit in memory."""
    waiting: list[Stack] = []
    held = 0
    for stack in _pieces(sets, terms):
        if waiting and (held + stack[0].size > RAW_CHUNK or stack[0].shape[1:] != waiting[0][0].shape[1:]):
            yield _concatenate(waiting)
            waiting, held = [], 0
        waiting.append(stack)
        held += stack[0].size
    if waiting:
        yield _concatenate(waiting)


def group_stacks(training: Training) -> Iterator[Stack]:
    """Yield the samples of some training sets at a time, shaped (training sets, groups, n).

    Where the groups differ in size, the array is shaped (training sets, groups) and each entry is a sample.
    """
    count = len(training.likelihood.schema.groups)
    for batch in training.sets.batches:
        assert batch.table.groups is not None
        for rows in batch.observations():
            groups = batch.table.groups[rows]
            outcomes = np.take_along_axis(batch.table.outcomes[rows], groups.argsort(axis=1, kind="stable"), axis=1)
            places = np.arange(len(rows))[:, None] * count + groups
            sizes = np.bincount(places.ravel(), minlength=len(rows) * count)
            if np.ptp(sizes) == 0:
                yield (outcomes.reshape(len(rows), count, sizes[0]),)
            else:
                yield (np.fromiter(np.split(outcomes.ravel(), sizes.cumsum()[:-1]), object).reshape(-1, count),)


def distinct_statistics(training: Training) -> tuple[Iterable[Arguments], Array]:
    """Return each distinct `(total, n)` or `(counts,)`, and the place of each training set's among them."""
    statistics = training.statistics
    if isinstance(statistics, Tallies):
        counts = statistics.counts[:, 0].round().astype(int)
        places: dict[bytes, int] = {}
        back = np.array([places.setdefault(row.tobytes(), len(places)) for row in counts])
        return zip(counts[np.unique(back, return_index=True)[1]], strict=True), back
    if training.likelihood.schema.groups:  # each has an entry for every group, and they seldom repeat
        return zip(statistics.total.copy(), statistics.n.copy(), strict=True), np.arange(len(statistics.n))
    pairs = np.hstack(np.broadcast_arrays(statistics.total, statistics.n)).astype(float)
    pairs, back = np.unique(pairs, axis=0, return_inverse=True)
    totals, sizes = pairs.T.tolist()
    if training.likelihood.outcome in WHOLE_OUTCOMES:
        totals = map(_whole, totals)
    return zip(totals, map(_whole, sizes), strict=True), back.ravel()


def _whole(number: float) -> float:
    return int(number) if number.is_integer() else number


def _pieces(sets: Sets, terms: Terms | None) -> Iterator[Stack]:
    for batch in sets.batches:
        for rows in batch.observations():
            if terms is None:
                yield tuple(part[rows] for part in (batch.table.outcomes, batch.table.events) if part is not None)
                continue
            first = 0
            for count in chunk_sizes(len(rows), rows.shape[1] * len(terms.names)):
                some = rows[first : (first := first + count)]
                columns = terms.columns(batch.table.inputs[some.ravel()])
                yield columns.reshape(*some.shape, columns.shape[1]), batch.table.outcomes[some]


def _concatenate(parts: list[Stack]) -> Stack:
    return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))
