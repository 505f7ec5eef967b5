"""Observed data as a source: the population itself, or a pool with test rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from riskcurve.data import Data, Schema, Truth
from riskcurve.distributions import Bernoulli, Categorical, Distribution, Finite, Label, Point
from riskcurve.distributions.censored import CensoredPoint, CensoredSample
from riskcurve.distributions.point_cloud import PointCloud
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.family import Family
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.numerics.arrays import unique_rows
from riskcurve.sampling.independent import Independent, bind_family
from riskcurve.sampling.resampling import Pool, Population
from riskcurve.sampling.source import Details, Queries, Source, sizes_up_to
from riskcurve.types import Array, Name, Table

LABELLED = (Outcome.LABEL, Outcome.TALLIES, Outcome.WORD)
TWO_WAY = (Outcome.BINARY, Outcome.SUCCESSES)
ONE_LABEL = (Outcome.BINARY, Outcome.LABEL)  # their empirical distribution is drawn from directly
LARGEST_RESAMPLE = 5000  # the default sizes stop here where each row must be drawn
NUMERIC_WORK = 5000  # default replications × the cost of one fit, for a likelihood without closed forms
LARGEST_POOL = 10**9 - 1
SAMPLE_IS_TRUTH = "These risks take the sample for the truth: training sets are drawn from it with replacement."
NO_EVENT = "No lifetime ended. Taken for the truth, a rate of 0 makes the MLE right by definition."
NO_VARIETY = "The data have one outcome only. Taken for the truth, they make the MLE right by definition."


def single_outcomes(kind: Outcome, data: Data, size: int) -> Distribution:
    """Return the empirical distribution of one outcome: one trial, where a row holds several."""
    weights = data.weights
    if kind in TWO_WAY:
        return Bernoulli(weights @ data.outcomes / (weights.sum() if data.sizes is None else weights @ data.sizes))
    if kind in LABELLED:
        counts = weights @ data.outcomes if kind is Outcome.TALLIES else np.bincount(data.outcomes, weights, size)
        return Categorical(counts / counts.sum())
    if kind is Outcome.VECTOR:
        return PointCloud(data.outcomes, weights / weights.sum())
    if data.events is not None and data.censored:
        return CensoredSample.of_rows(data.outcomes, data.events, weights)
    return Finite.of(data.outcomes, data.counts)


def schema_of(likelihood: Likelihood, pool: Data, labels: Sequence[Name]) -> Schema:
    """Return what a likelihood may know of the pool. An empty pool is refused."""
    if not pool.size:
        raise InputError("The counts add up to 0, so there is nothing to learn from.")
    inputs, counts = (pool.inputs, pool.counts) if likelihood.takes_inputs else (None, None)
    return Schema(single_outcomes(likelihood.outcome, pool, len(labels)), labels, inputs, counts=counts)


def merge_equal_rows(data: Data) -> Data:
    """Return equal rows as one, with their count, where that makes the table much shorter."""
    if data.outcomes.ndim > 1 or not len(data):
        return data
    if all(part is None for part in (data.inputs, data.counts, data.sizes, data.events, data.groups)):
        values, counts = np.unique(data.outcomes, return_counts=True)  # far quicker than finding each row's place
        return Data(values, counts=counts) if 2 * len(values) <= len(data) else data
    beside = data.sizes if data.events is None else data.events
    first, back = unique_rows([data.outcomes] if beside is None else [beside, data.outcomes])
    return replace(data[first], counts=np.bincount(back, data.counts)) if 2 * len(first) <= len(data) else data


def open_population(
    likelihood: Likelihood, data: Data, labels: Sequence[Name], name: str, **details: Unpack[Details]
) -> Source:
    """Return the data as their own truth, from which training sets are drawn with replacement."""
    return open_merged_population(likelihood, merge_equal_rows(data), labels, name, **details)


def open_merged_population(
    likelihood: Likelihood, data: Data, labels: Sequence[Name], name: str, **details: Unpack[Details]
) -> Source:
    """Return what `open_population` does, for data whose equal rows are merged already. That spares a sort."""
    kind, family = likelihood.outcome, bind_family(likelihood, schema_of(likelihood, data, labels))
    text = f"with replacement from the {data.size:,} observations of {name}"
    truth, no_verdict = _own_truth(kind, family, data), _why_no_verdict(data, family.schema.outcome)
    details["sizes"], details["replications"] = _default_effort(kind, family, data)
    details["notes"] = [*details.get("notes", ()), SAMPLE_IS_TRUTH]
    if kind in ONE_LABEL:
        return Independent(likelihood=family, data=data, truth=truth, text=text, no_verdict=no_verdict, **details)
    return Population(
        likelihood=family,
        data=data,
        table=data,
        truth=truth,
        text=text,
        no_verdict=no_verdict,
        sums_are_known=data.sizes is None and not data.censored and kind is not Outcome.TALLIES,
        **details,
    )


def _own_truth(kind: Outcome, family: Parametric, data: Data) -> Truth:
    """Return the truth that the data stand for."""
    outcome = family.schema.outcome
    if kind in ONE_LABEL:
        return Truth(outcome, family.true_parameters(outcome))
    if kind is Outcome.COUNT and data.sizes is not None:  # the next row has an exposure of its own
        parameters = family.true_parameters(Point(data.weights @ data.outcomes / (data.weights @ data.sizes)))
        truth = replace(make_test_truth(kind, data, 0), test_rows=None, parameters=parameters)
    elif data.censored:
        truth = Truth(outcome, fit_parameters(family, data), has_density=False, censored=True)
    else:
        discrete = kind in (*TWO_WAY, Outcome.TALLIES, Outcome.COUNT)
        truth = Truth(outcome, family.true_parameters(outcome), has_density=discrete)
    if data.sizes is not None and not isinstance(family, Family):  # pooling the rows would give another value
        fitted = fit_parameters(family, data)
        return replace(truth, parameters={name: at for name, at in fitted.items() if np.isfinite(at.mean)})
    return truth


def _default_effort(kind: Outcome, family: Parametric, data: Data) -> tuple[list[int], int]:
    """Return the sizes and the replications that a study of a population has by default."""
    largest = max(data.size, 10)
    if kind in ONE_LABEL:
        return sizes_up_to(largest), int(np.clip(2 * 10**6 // (family.width * family.cost), 20, 10_000))
    largest = largest if len(data) <= LARGEST_RESAMPLE else LARGEST_RESAMPLE
    if isinstance(family, Family):
        return sizes_up_to(largest), 2000 if family.cost == 1 else 500
    # Every fit is a search, and every posterior a grid.
    affordable = min(NUMERIC_WORK / family.cost, 2e6 / family.work_of_a_set(data, 1))
    return sizes_up_to(largest, smallest=5, most=6), round_replications(affordable)


@np.errstate(all="ignore")
def fit_parameters(family: Parametric, data: Data) -> dict[str, Point]:
    """Return the MLE of all the rows, with their events or sizes. A parameter that they leave open is not finite."""
    fitted = family.maximize(family.statistics_of(data))
    return {name: Point(np.squeeze(value)) for name, value in zip(family.parameters, fitted, strict=True)}


def _why_no_verdict(data: Data, outcome: Distribution) -> str:
    if data.events is not None and data.censored:
        return "" if data.weights @ data.events else NO_EVENT
    return "" if np.any(outcome.variance > 0) else NO_VARIETY


def make_test_truth(kind: Outcome, test: Data, size: int, clusters: Array | None = None) -> Truth:
    """Return a truth whose cases are the test rows. Without inputs, equal outcomes are one case."""
    if kind in (*TWO_WAY, *LABELLED) and test.inputs is None:
        single = single_outcomes(kind, test, size)
        shares = single.mean if kind in LABELLED else np.array([1 - single.mean, single.mean])
        each = test.outcomes.sum(axis=1) if kind is Outcome.TALLIES else test.sizes
        total = test.weights.sum() if each is None else test.weights @ each
        test = Data(np.arange(len(shares)), None, np.rint(shares * total))
    if not test.weights.all():
        test = test[np.flatnonzero(test.weights)]
    outcome = Label(test.outcomes, size) if kind in LABELLED else Point(test.outcomes, test.outcomes.ndim - 1)
    return Truth(
        outcome if test.events is None else CensoredPoint(test.outcomes, events=test.events),
        censored=test.censored,
        inputs=test.inputs if test.sizes is None else test.sizes,
        weights=test.weights / test.weights.sum(),
        observed=True,
        has_density=False,
        test_rows=test.weights,
        clusters=None if clusters is None else np.unique(clusters, return_inverse=True)[1],
    )


def check_pool_size(data: Data) -> None:
    """Refuse more observations than NumPy can draw from without replacement."""
    if data.size > LARGEST_POOL:
        raise InputError(
            f"Training sets are drawn without replacement from at most {LARGEST_POOL:,} observations, "
            f"and there are {data.size:,}. Use part of the data."
        )


def open_pool(model: Likelihood, data: Data, truth: Truth, name: str, **details: Unpack[Details]) -> Source:
    """Return the data as a pool to draw from without replacement. `model` is bound to them already."""
    check_pool_size(data)
    assert truth.test_rows is not None
    data = data if model.takes_inputs else merge_equal_rows(data)
    work = model.work_of_a_set(data, len(truth.weights))
    details.setdefault(
        "sizes", sizes_up_to(data.size, smallest=min(5, data.size // 4) if data.size < 5000 else 50, most=9)
    )
    details.setdefault("replications", round_replications(2e6 / (work + min(model.width, 10**5))))
    if "queries" not in details:
        details["queries"] = _cases_as_queries(model, truth, truth.test_rows)
    text = f"without replacement from the {data.size:,} observations of {name}"
    scored = f", and scored on {truth.test_rows.sum():,.0f} test rows"
    return Pool(likelihood=model, table=data, data=data, truth=truth, text=text + scored, **details)


def _cases_as_queries(model: Likelihood, truth: Truth, test_rows: Array) -> Queries:
    """Return a query for each case of the truth, with its outcome and the test rows that it stands for."""
    seen = truth.outcome.nodes()[0][0].tolist()
    is_labelled = model.labels and model.outcome is not Outcome.VECTOR
    columns: Table = {"actual": [model.labels[int(i)] for i in seen] if is_labelled else seen}
    if isinstance(truth.outcome, CensoredPoint):
        columns["event"] = truth.outcome.events.astype(int).tolist()
    return Queries(truth.inputs, columns | {"rows": test_rows.astype(int).tolist()})


def round_replications(affordable: float) -> int:
    """Return the largest round number of replications that is affordable, and at least 10."""
    return max(count for count in (10, 20, 50, 100, 200, 500, 1000) if count <= max(affordable, 10))
